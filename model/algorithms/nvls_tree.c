/* NVLS inside each domain, and a double binary tree on each rail between them. Two domains only
 * trade their sums, so each NIC carries its share of S once, as it would under SHARP.
 * The stages and hops are those of NVLSTree in NCCL 2.30, src/graph/tuning.cc. */
#include "model/algorithms/algorithm.h"

static void plan(const fc_call *call, fc_schedule *tree) {
    fc_nvls_domain_plan(call, tree);
    fc_tree_network_load(call, &tree->network);
    if (call->library->nvls_tree_bytes_per_s > 0) {
        const double share = call->network.members > 2 ? call->library->nvls_tree_efficiency : 1;
        fc_load_hold(&tree->scale_up,
                     call->passes * call->size_bytes /
                         (share * call->library->nvls_tree_bytes_per_s),
                     FC_LIMIT_CHANNELS);
    }
    const double heads = fc_min((double)call->path->fewest_ranks, call->library->max_rails);
    tree->start_s += heads * call->library->nvls_rail_s;
    tree->step_bytes = fc_busiest_rail_bytes(call);
}

const fc_algorithm_descriptor fc_nvls_tree_algorithm = {
    .algorithm = FC_ALGORITHM_NVLS_TREE,
    .needs = FC_HAS_DOMAINS | FC_NEEDS_NVLS,
    .offered_ops = FC_OPS_ALLREDUCE | FC_OPS_BARRIER,
    .style = FC_STYLE_SIMPLE,
    .formula =
        "NVLS in the domain; 2 log2 N hops and 2 S / m on each rail, or S / m with two domains",
    .plan = plan};
