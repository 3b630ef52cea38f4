/* All-to-all and send/receive as plain messages, each straight to its destination. */
#include "model/algorithms/algorithm.h"

/* NCCL shares 32 channels among a rank's peers, and gives one peer a further channel for each
 * 16 MiB (src/enqueue.cc). */
static const double channels = 32;
static const double channel_bytes = 16 * 1024 * 1024;

/* Small messages travel with their flags; larger ones first wait for room at the receiver. */
double fc_rendezvous_s(const fc_call *call, double peer_bytes) {
    return call->library->rendezvous_s * peer_bytes /
           (peer_bytes + call->library->rendezvous_bytes);
}

/* The channels also copy the rank's own part. */
fc_load fc_exchange_domain_load(const fc_call *call, double peers, double bytes) {
    const fc_leg *domain = &call->scale_up;
    fc_load load = fc_far_load_on(domain, 1, bytes);
    load.peers = peers;
    load.transfer_s =
        load.bytes * fc_exchange_s_per_byte(call, domain, domain->path->exchange_bytes_per_s);
    fc_load_hold(&load, call->size_bytes / (channels * call->library->channel_bytes_per_s),
                 FC_LIMIT_CHANNELS);
    return load;
}

static fc_schedule all_to_all(const fc_call *call) {
    const double near_peers = call->scale_up.members - 1;
    const double far_peers = (double)call->path->ranks - call->scale_up.members;
    fc_schedule exchange = {
        .scale_up = fc_exchange_domain_load(call, near_peers, near_peers * call->part_bytes),
        .network = fc_far_load_on(&call->network, 1, far_peers * call->part_bytes),
        .start_s = fc_rendezvous_s(call, call->part_bytes),
        .hops_are_flat = true};
    exchange.network.peers = far_peers;
    exchange.network.transfer_s = exchange.network.bytes * fc_cross_rail_s_per_byte(call);
    return exchange;
}

/* Across the network one peer's channels have a top rate, which the library lifts when there is
 * only one other domain to serve. */
static fc_schedule send_receive(const fc_call *call) {
    const fc_library_spec *library = call->library;
    const double bytes = call->size_bytes;
    fc_schedule shift = {.scale_up = fc_load_on(&call->scale_up, 1, bytes),
                         .network = fc_load_on(&call->network, 1, bytes),
                         .start_s = fc_rendezvous_s(call, bytes),
                         .hops_are_flat = true};
    if (call->scale_up.path->is_full_mesh) {
        shift.scale_up.transfer_s *= call->scale_up.members - 1; /* one link of them all */
    }
    if (call->network.members == 1) {
        const double first_channels = fc_max(channels / call->scale_up.members, 1);
        fc_load_hold(&shift.scale_up,
                     fc_min(bytes / first_channels, channel_bytes) / library->channel_bytes_per_s,
                     FC_LIMIT_CHANNELS);
        return shift;
    }
    shift.network.transfer_s /= call->network.path->transport->exchange_efficiency;
    if (call->network.members > 2) {
        fc_load_hold(&shift.network,
                     bytes / (library->peer_bytes_per_s * fc_max(call->path->nics_per_gpu, 1)),
                     FC_LIMIT_CHANNELS);
    }
    return shift;
}

static fc_schedule schedule(const fc_call *call) {
    return call->op == FC_OP_SENDRECV ? send_receive(call) : all_to_all(call);
}

const fc_algorithm_descriptor fc_pairwise_algorithm = {
    .algorithm = FC_ALGORITHM_DIRECT,
    .ops = FC_OPS_ALLTOALL | FC_OPS_SENDRECV,
    .needs = FC_HAS_ROUTES,
    .offered_ops = FC_OPS_ALLTOALL | FC_OPS_SENDRECV,
    .formula = "one hop, an overhead for each peer, and each "
               "byte once on the fabric that joins its two ranks",
    .schedule = schedule};
