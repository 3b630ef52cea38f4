/* Ring (Patarasuk and Yuan, 2009; hops as in NCCL 2.30, src/graph/tuning.cc): every rank sends to
 * the next and receives from the one before. The library lays one ring on each rail, so a domain's
 * NICs share the bytes that leave it. */
#include "model/algorithms/algorithm.h"

enum { BUFFER_SLOTS = 8 }; /* NCCL_STEPS */

/* A rooted operation on less than one slot of the library's buffer runs ahead of the ranks behind
 * it, so back to back it pays for one hop (NCCL 2.30, src/graph/tuning.cc). */
static void plan_chain(const fc_call *call, fc_schedule *chain) {
    const double exposed = fc_min(call->size_bytes * BUFFER_SLOTS / call->library->buffer_bytes, 1);
    const double inner_hops = (double)call->path->ranks - call->network.members;
    const double outer_hops = call->network.members - 1;
    fc_load_near(&chain->scale_up, &call->scale_up, 1 + (inner_hops - 1) * exposed,
                 call->size_bytes);
    fc_load_near(&chain->network, call->rails, 1 + (outer_hops - 1) * exposed,
                 fc_busiest_rail_bytes(call));
    chain->step_bytes = call->size_bytes;
}

/* Each pass has n - 1 steps of S / n, of which N - 1 cross the network. Across domains, one hop in
 * m leaves by a NIC and spares the scale-up ports; but every step passes through those hops, whose
 * proxy threads serve in turn the channels that its size brings into use. A domain of
 * several nodes shares that work among them. */
static void plan_loop(const fc_call *call, fc_schedule *ring) {
    const double ranks = (double)call->path->ranks;
    const double domains = call->network.members;
    const double sent_share = call->passes * (1 - 1 / ranks);
    const double sent_bytes = sent_share * call->size_bytes;
    fc_load_near(&ring->scale_up, &call->scale_up,
                 call->passes * (domains > 1 ? ranks - domains : fc_ring_hops(&call->scale_up)),
                 domains > 1 ? sent_bytes * call->scale_up.others : sent_bytes);
    fc_load_near(&ring->network, call->rails, call->passes * (domains - 1),
                 sent_share * fc_busiest_rail_bytes(call));
    ring->step_bytes = call->part_bytes;
    ring->overlap = call->library->ring_overlap;
    ring->scale_up.transfer_s += fc_local_copy_s(call);
    if (domains == 1) {
        return;
    }
    const double channels_in_use =
        call->part_bytes / (call->part_bytes + call->library->ring_pace_bytes);
    const double node_share =
        fc_min((double)call->path->ranks_per_node / call->scale_up.members, 1);
    ring->paced_hops =
        call->passes * (ranks - 1) * call->library->ring_pace * channels_in_use * node_share;
    if (call->library->ring_bytes_per_s > 0) {
        fc_load_hold(&ring->scale_up, sent_bytes / call->library->ring_bytes_per_s,
                     FC_LIMIT_CHANNELS);
    }
}

static void plan(const fc_call *call, fc_schedule *schedule) {
    if (fc_op_has_root(call->op)) {
        plan_chain(call, schedule);
    } else {
        plan_loop(call, schedule);
    }
}

const fc_algorithm_descriptor fc_ring_algorithm = {
    .algorithm = FC_ALGORITHM_RING,
    .needs = FC_HAS_PIPELINE,
    .offered_ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER | FC_OPS_ROOTED | FC_OPS_BARRIER,
    .style = FC_STYLE_PROTOCOLS,
    .formula = "n - 1 hops and (n - 1) / n x S in each pass, the bytes shared over the rails",
    .plan = plan};
