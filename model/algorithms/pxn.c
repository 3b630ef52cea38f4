/* All-to-all with PXN (NCCL's user guide, NCCL_P2P_PXN_LEVEL): a rank hands each part to the GPU of
 * its node that is on the destination's rail. That GPU merges its node's parts into one message,
 * and no traffic changes rail. */
#include "model/algorithms/algorithm.h"

/* With g ranks in a node, (g - 1) / g of the network's bytes first cross the scale-up fabric. */
static void plan(const fc_call *call, fc_schedule *exchange) {
    const double messages = fc_far_peers(call->path) / (double)call->path->ranks_per_node;
    fc_exchange_plan(call, (double)call->path->ranks - 1 - messages, messages,
                     fc_all_to_all_s_per_byte(call, &call->network), exchange);
}

const fc_algorithm_descriptor fc_pxn_algorithm = {
    .algorithm = FC_ALGORITHM_HIERARCHICAL,
    .needs = FC_HAS_DOMAINS | FC_HAS_NEIGHBOURS | FC_HAS_PXN,
    .offered_ops = FC_OPS_ALLTOALL,
    .style = FC_STYLE_FLAT,
    .formula = "PXN: a hop to the destination's rail, then one merged message to each remote node",
    .plan = plan};
