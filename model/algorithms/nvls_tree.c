/* NVLS inside each domain, and a double binary tree on each rail between them. Two domains only
 * trade their sums, so each NIC carries its share of S once, as it would under SHARP. */
#include "model/algorithms/algorithm.h"

static fc_schedule schedule(const fc_call *call) {
    return (fc_schedule){.scale_up = fc_nvls_domain_load(call),
                         .network = fc_tree_network_load(call, call->library->nvls_tree_efficiency),
                         .start_s = call->library->nvls_start_s,
                         .step_bytes = call->rail_bytes};
}

const fc_algorithm_descriptor fc_nvls_tree_algorithm = {
    .algorithm = FC_ALGORITHM_NVLS_TREE,
    .ops = FC_OPS_ALLREDUCE,
    .needs = FC_HAS_DOMAINS | FC_NEEDS_NVLS,
    .offered_ops = FC_OPS_ALLREDUCE,
    .formula =
        "NVLS in the domain; 2 log2 N hops and 2 S / m on each rail, or S / m with two domains",
    .schedule = schedule};
