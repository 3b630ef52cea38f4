/* All-to-all and send/receive as plain messages, each straight to its destination. The library
 * shares its channels among a rank's peers (NCCL 2.30, src/enqueue.cc). */
#include "core/unit.h"
#include "model/algorithms/algorithm.h"

/* Small messages travel with their flags; larger ones first wait for room at the receiver. */
static double rendezvous_s(const fc_call *call, double peer_bytes) {
    return call->library->rendezvous_s * peer_bytes /
           (peer_bytes + call->library->rendezvous_bytes);
}

/* The channels also copy the rank's own part. */
void fc_exchange_plan(const fc_call *call, double near_parts, double messages,
                      double network_s_per_byte, fc_schedule *exchange) {
    const fc_leg *domain = &call->scale_up;
    fc_load *inner = &exchange->scale_up;
    fc_load_far(inner, domain, 1, near_parts * call->part_bytes);
    inner->peers = near_parts;
    inner->transfer_s = inner->bytes * fc_all_to_all_s_per_byte(call, domain);
    if (!call->on_copy_engines) {
        fc_load_hold(inner,
                     call->size_bytes /
                         (call->library->channels * call->library->channel_bytes_per_s),
                     FC_LIMIT_CHANNELS);
    }

    fc_load *outer = &exchange->network;
    fc_load_far(outer, &call->network, 1, fc_far_peers(call->path) * call->part_bytes);
    outer->peers = messages;
    outer->transfer_s = outer->bytes * network_s_per_byte;
    exchange->start_s += rendezvous_s(call, call->part_bytes);
}

/* More NICs bring more channels, and faster ones are assumed to. */
static double peer_bytes_per_s(const fc_call *call) {
    const fc_library_spec *library = call->library;
    const double nics =
        fc_max(call->path->nics_per_gpu, call->path->network.injection_bytes_per_s *
                                             FC_BITS_PER_BYTE / library->peer_nic_bits_per_s);
    return library->peer_bytes_per_s * fc_max(nics, 1);
}

/* In a domain of m, one peer starts with 1 / m of the channels and gets more once each holds
 * channel_size. Across the network one peer's channels have a top rate. */
static void plan_send(const fc_call *call, fc_schedule *shift) {
    const fc_library_spec *library = call->library;
    const double bytes = call->size_bytes;
    fc_load_near(&shift->scale_up, &call->scale_up, 1, bytes);
    fc_load_near(&shift->network, &call->network, 1, bytes);
    shift->start_s += rendezvous_s(call, bytes);
    if (call->scale_up.path->is_full_mesh) {
        shift->scale_up.transfer_s *= call->scale_up.members - 1; /* one link of them all */
    }
    if (call->network.members == 1) {
        const double first_bytes = bytes * fc_min(call->scale_up.members / library->channels, 1);
        fc_load_hold(&shift->scale_up,
                     fc_min(first_bytes, library->channel_bytes) / library->channel_bytes_per_s,
                     FC_LIMIT_CHANNELS);
        return;
    }
    shift->network.transfer_s /= call->network.path->transport->exchange_efficiency;
    if (call->path->network.members >= library->peer_rate_domains) {
        fc_load_hold(&shift->network, bytes / peer_bytes_per_s(call), FC_LIMIT_CHANNELS);
    }
}

static void plan(const fc_call *call, fc_schedule *schedule) {
    if (call->op == FC_OP_SENDRECV) {
        plan_send(call, schedule);
    } else {
        fc_exchange_plan(
            call, call->scale_up.members - 1, fc_far_peers(call->path),
            fc_cross_rail_s_per_byte(call, fc_exchange_efficiency(call, &call->network)), schedule);
    }
}

const fc_algorithm_descriptor fc_pairwise_algorithm = {
    .algorithm = FC_ALGORITHM_DIRECT,
    .needs = FC_HAS_ROUTES,
    .offered_ops = FC_OPS_ALLTOALL | FC_OPS_SENDRECV,
    .style = FC_STYLE_FLAT,
    .formula = "one hop, an overhead for each peer, and each "
               "byte once on the fabric that joins its two ranks",
    .plan = plan};
