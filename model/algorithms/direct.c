/* Direct (all-pairs in MSCCL; RCCL's direct AllGather): each rank owns one part and trades it with
 * every other rank at once, which fills all the links of a full mesh in one hop for each pass. */
#include "model/algorithms/algorithm.h"

void fc_direct_domain_load(const fc_call *call, fc_load *load) {
    const fc_leg *domain = &call->scale_up;
    const double sent_share = fc_op_has_root(call->op) ? 1 : call->passes * domain->others;
    fc_load_far(load, domain, call->passes, sent_share * call->size_bytes);
    load->peers = call->passes * (domain->members - 1);
    if (domain->path->exchange_bytes_per_s < domain->path->neighbour_bytes_per_s) {
        load->transfer_s *=
            domain->path->neighbour_bytes_per_s / domain->path->exchange_bytes_per_s;
    }
}

static void plan(const fc_call *call, fc_schedule *direct) {
    fc_direct_domain_load(call, &direct->scale_up);
    direct->scale_up.transfer_s += fc_local_copy_s(call);
    fc_load_near(&direct->network, &call->network, 0, 0);
    direct->step_bytes = call->part_bytes;
}

const fc_algorithm_descriptor fc_direct_algorithm = {
    .algorithm = FC_ALGORITHM_DIRECT,
    .needs = FC_HAS_ONE_DOMAIN,
    .offered_ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER | FC_OPS_BARRIER,
    .offered_if = FC_HAS_ALL_PAIRS,
    .style = FC_STYLE_PROTOCOLS,
    .formula = "one hop to all n - 1 peers and (n - 1) / n x S in each pass",
    .plan = plan};
