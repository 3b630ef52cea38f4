/* Double binary tree (Sanders, Speck and Traeff, 2009) between domains, with a chain inside each.
 * Each tree carries half the data, and a domain that has children in one is a leaf in the other. */
#include "model/algorithms/algorithm.h"

/* log2 N hops in each pass. A domain sends S in each pass; with two domains, in one pass only.
 * From three on, one channel serves a parent and two children, and falls short of its NIC's rate.
 * Every hop stores and forwards, so the pipeline's F grows with the depth. */
void fc_tree_network_load(const fc_call *call, fc_load *load) {
    const fc_leg *network = call->rails;
    const bool has_children = network->members > 2;
    const double hops = call->passes * (double)fc_ceil_log2(network->path->members);
    fc_load_far(load, network, hops,
                (has_children ? call->passes : 1) * fc_busiest_rail_bytes(call));
    if (has_children) {
        load->transfer_s /= call->library->tree_network_efficiency;
    }
    load->fill_s += hops * call->library->tree_fill_slices * network->path->transport->slice_s;
}

/* The library lays one channel on each NIC, and a channel has a top rate (NCCL 2.30,
 * src/graph/tuning.cc). */
static void plan(const fc_call *call, fc_schedule *tree) {
    const fc_library_spec *library = call->library;
    fc_load_near(&tree->scale_up, &call->scale_up, call->passes * (call->scale_up.members - 1),
                 call->passes * call->size_bytes);
    tree->scale_up.transfer_s /= library->tree_chain_efficiency;
    fc_tree_network_load(call, &tree->network);
    if (library->tree_rail_bytes_per_s > 0 && call->network.members > 1) {
        const double channels = call->rail_count * call->path->nics_per_gpu;
        fc_load_hold(&tree->network,
                     call->passes * call->size_bytes /
                         (fc_max(channels, 1) * library->tree_rail_bytes_per_s),
                     FC_LIMIT_CHANNELS);
    }
    tree->step_bytes = call->size_bytes;
    if (call->network.members > 1) {
        tree->start_s += tree->scale_up.hops * library->tree_relay_s;
    }
}

const fc_algorithm_descriptor fc_tree_algorithm = {.algorithm = FC_ALGORITHM_TREE,
                                                   .offered_ops = FC_OPS_ALLREDUCE | FC_OPS_BARRIER,
                                                   .style = FC_STYLE_PROTOCOLS,
                                                   .formula =
                                                       "m - 1 + log2 N hops and S in each pass",
                                                   .plan = plan};
