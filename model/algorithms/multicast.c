/* Broadcast by switches that copy each packet: the root sends once, whatever the rank count. On a
 * fabric whose switches cannot copy, the data follows a double binary tree. */
#include "model/algorithms/algorithm.h"

static fc_load copies_on(const fc_leg *leg, double bytes) {
    const fc_fabric_path *fabric = leg->path;
    return fc_far_load_on(
        leg, fc_fabric_multicasts(fabric) ? 1 : (double)fc_ceil_log2(fabric->members), bytes);
}

static fc_schedule schedule(const fc_call *call) {
    return (fc_schedule){.scale_up = copies_on(&call->scale_up, call->size_bytes),
                         .network = copies_on(&call->network, call->rail_bytes),
                         .step_bytes = call->size_bytes,
                         .has_protocols = true};
}

const fc_algorithm_descriptor fc_multicast_algorithm = {
    .algorithm = FC_ALGORITHM_MULTICAST,
    .ops = FC_OPS_BROADCAST,
    .needs = FC_HAS_MULTICAST,
    .offered_ops = FC_OPS_BROADCAST,
    .formula = "one hop and S on each fabric whose switches copy",
    .schedule = schedule};
