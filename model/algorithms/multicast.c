/* Broadcast by switches that copy each packet (as InfiniBand's multicast groups do): the root sends
 * once, whatever the rank count. On a fabric whose switches cannot copy, the data follows a double
 * binary tree. */
#include "model/algorithms/algorithm.h"

static double hops_on(const fc_fabric_path *fabric) {
    return fc_fabric_multicasts(fabric) ? 1 : (double)fc_ceil_log2(fabric->members);
}

static void plan(const fc_call *call, fc_schedule *copies) {
    fc_load_far(&copies->scale_up, &call->scale_up, hops_on(call->scale_up.path), call->size_bytes);
    fc_load_far(&copies->network, call->rails, hops_on(call->network.path), call->rail_bytes);
    copies->step_bytes = call->size_bytes;
}

const fc_algorithm_descriptor fc_multicast_algorithm = {
    .algorithm = FC_ALGORITHM_MULTICAST,
    .needs = FC_HAS_MULTICAST,
    .offered_ops = FC_OPS_BROADCAST,
    .style = FC_STYLE_PROTOCOLS,
    .formula = "one hop and S on each fabric whose switches copy",
    .plan = plan};
