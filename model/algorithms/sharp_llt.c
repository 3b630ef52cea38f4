/* SHARP's low-latency tree (Graham et al., COMHPC 2016): each switch stores its children's small
 * payloads, adds them and passes the sum up; the root sends the result down. With no payload it is
 * the hardware barrier. */
#include "model/algorithms/algorithm.h"

/* A request larger than the payload is cut up, and a few pieces are in flight at once. Software
 * posts each piece. The library drives the tree with its Simple protocol, except for a barrier,
 * which has no data to fence. */
static void plan(const fc_call *call, fc_schedule *tree) {
    const fc_reduction_spec *engine = call->network.path->reduction;
    const double levels_s = (double)call->network.path->switch_levels * engine->level_s;
    const double round_trip_s = call->network.far_hop_s + levels_s;
    const double payload_bytes = fc_reduction_limits_of(engine).llt_payload_bytes;
    fc_direct_domain_load(call, &tree->scale_up);
    fc_load_far(&tree->network, call->rails, 1, call->rail_bytes);
    tree->network.transfer_s *= 1 + engine->header_bytes / payload_bytes;
    fc_load_hold(&tree->network,
                 call->rail_bytes * round_trip_s / (engine->llt_outstanding * payload_bytes),
                 FC_LIMIT_SWITCH);
    tree->start_s += levels_s;
    if (call->op == FC_OP_BARRIER) {
        tree->style |= FC_STYLE_FLAT;
    }
}

const fc_algorithm_descriptor fc_sharp_llt_algorithm = {
    .algorithm = FC_ALGORITHM_SHARP_LLT,
    .needs = FC_HAS_DOMAINS | FC_HAS_SHARP | FC_HAS_SIMPLE,
    .offered_ops = FC_OPS_ALLREDUCE | FC_OPS_BARRIER,
    .offered_if = FC_HAS_COLLNET_RANKS,
    .style = FC_STYLE_OFFLOADED,
    .formula =
        "one trip through the switch tree; S / m on each rail, a few payloads in each round trip",
    .plan = plan};
