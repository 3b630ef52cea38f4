/* Hierarchical: a ring inside each domain scatters the data over its ranks, a ring on each rail
 * joins the domains, and a ring inside each domain gathers the result. */
#include "model/algorithms/algorithm.h"

static fc_load ring_on(const fc_call *call, const fc_leg *leg, double bytes) {
    return fc_load_on(leg, call->passes * (leg->members - 1), call->passes * leg->others * bytes);
}

static fc_schedule schedule(const fc_call *call) {
    const double shard_bytes = call->part_bytes * call->network.members;
    fc_schedule stages = {.scale_up = ring_on(call, &call->scale_up, call->size_bytes),
                          .network = ring_on(call, &call->network, shard_bytes),
                          .start_s =
                              call->passes * call->library->launch_s, /* of the later stages */
                          .step_bytes = call->part_bytes,
                          .overlap = call->library->ring_overlap,
                          .in_turn = true,
                          .has_protocols = true};
    stages.scale_up.transfer_s += fc_local_copy_s(call) * call->network.members;
    return stages;
}

const fc_algorithm_descriptor fc_hierarchical_algorithm = {
    .algorithm = FC_ALGORITHM_HIERARCHICAL,
    .ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER,
    .needs = FC_HAS_DOMAINS | FC_HAS_NEIGHBOURS,
    .formula = "a ring of m on S, then a ring of N on S / m, in each pass",
    .schedule = schedule};
