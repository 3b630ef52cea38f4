/* All-to-all with PXN: a rank hands each part to the GPU of its node that is on the destination's
 * rail. That GPU merges its node's parts into one message, and no traffic changes rail. */
#include "model/algorithms/algorithm.h"

/* With g ranks in a node, (g - 1) / g of the network's bytes first cross the scale-up fabric. */
static fc_schedule schedule(const fc_call *call) {
    const double near_peers = call->scale_up.members - 1;
    const double far_peers = (double)call->path->ranks - call->scale_up.members;
    const double messages = far_peers / (double)call->path->ranks_per_node;
    const double copies = near_peers + far_peers - messages;
    fc_schedule exchange = {
        .scale_up = fc_exchange_domain_load(call, copies, copies * call->part_bytes),
        .network = fc_far_load_on(&call->network, 1, far_peers * call->part_bytes),
        .start_s = fc_rendezvous_s(call, call->part_bytes),
        .hops_are_flat = true};
    exchange.network.peers = messages;
    exchange.network.transfer_s =
        exchange.network.bytes *
        fc_exchange_s_per_byte(call, &call->network, call->network.path->exchange_bytes_per_s);
    return exchange;
}

const fc_algorithm_descriptor fc_pxn_algorithm = {
    .algorithm = FC_ALGORITHM_HIERARCHICAL,
    .ops = FC_OPS_ALLTOALL,
    .needs = FC_HAS_DOMAINS | FC_HAS_NEIGHBOURS | FC_HAS_PXN,
    .offered_ops = FC_OPS_ALLTOALL,
    .formula = "PXN: a hop to the destination's rail, then one merged message to each remote node",
    .schedule = schedule};
