/* Direct: each rank owns one part and trades it with every other rank at once, which fills all the
 * links of a full mesh in one hop for each pass. */
#include "model/algorithms/algorithm.h"

fc_load fc_direct_domain_load(const fc_call *call) {
    const fc_leg *domain = &call->scale_up;
    const double sent_share = fc_op_has_root(call->op) ? 1 : call->passes * domain->others;
    fc_load load = fc_far_load_on(domain, call->passes, sent_share * call->size_bytes);
    load.peers = call->passes * (domain->members - 1);
    load.transfer_s *=
        fc_max(domain->path->neighbour_bytes_per_s / domain->path->exchange_bytes_per_s, 1);
    return load;
}

static fc_schedule schedule(const fc_call *call) {
    fc_schedule direct = {.scale_up = fc_direct_domain_load(call),
                          .step_bytes = call->part_bytes,
                          .has_protocols = true};
    direct.scale_up.transfer_s += fc_local_copy_s(call);
    return direct;
}

const fc_algorithm_descriptor fc_direct_algorithm = {
    .algorithm = FC_ALGORITHM_DIRECT,
    .ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER | FC_OPS_BARRIER,
    .needs = FC_HAS_ONE_DOMAIN,
    .offered_ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER | FC_OPS_BARRIER,
    .offered_if = FC_HAS_MESH,
    .formula = "one hop to all n - 1 peers and (n - 1) / n x S in each pass",
    .schedule = schedule};
