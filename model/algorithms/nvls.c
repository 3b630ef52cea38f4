/* NVLS: the scale-up switches add what a rank reads and copy what it writes. */
#include "model/algorithms/algorithm.h"

/* AllReduce sends S for the switches to add and S / m of the result. The other operations save
 * bytes in one direction only, so S still bounds them. */
fc_load fc_nvls_domain_load(const fc_call *call) {
    const fc_leg *domain = &call->scale_up;
    const double bytes = call->size_bytes * (call->passes > 1 ? 2 - domain->others : 1);
    fc_load load = fc_far_load_on(domain, call->passes, bytes);
    const double stream_s = fc_reduction_stream_s(
        domain->path->reduction, bytes, domain->s_per_byte / call->library->nvls_efficiency,
        domain->path->members, 2 * domain->path->latency_s);
    fc_load_hold(&load, stream_s, FC_LIMIT_SWITCH);
    load.fill_s *= call->library->nvls_fill_share * domain->members;
    return load;
}

static fc_schedule schedule(const fc_call *call) {
    return (fc_schedule){.scale_up = fc_nvls_domain_load(call),
                         .start_s = call->library->nvls_start_s,
                         .is_offloaded = true};
}

const fc_algorithm_descriptor fc_nvls_algorithm = {
    .algorithm = FC_ALGORITHM_NVLS,
    .ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER | FC_OPS_ROOTED | FC_OPS_BARRIER,
    .needs = FC_HAS_ONE_DOMAIN | FC_NEEDS_NVLS,
    .offered_ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER | FC_OPS_BARRIER,
    .formula = "one hop in each pass; (1 + 1 / n) x S for AllReduce, otherwise S",
    .schedule = schedule};
