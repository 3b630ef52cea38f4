/* NVLS: the scale-up switches add what a rank reads and copy what it writes (NVIDIA,
 * "Upgrading Multi-GPU Interconnectivity with the Third-Generation NVSwitch"; the rate and the
 * start follow NCCL 2.30, src/graph/tuning.cc). */
#include "model/algorithms/algorithm.h"

/* AllReduce sends S for the switches to add and S / m of the result. The other operations save
 * bytes in one direction only, so S still bounds them. The symmetric kernels need no handshake over
 * buffers. */
void fc_nvls_domain_plan(const fc_call *call, fc_schedule *schedule) {
    const fc_leg *domain = &call->scale_up;
    const fc_library_spec *library = call->library;
    const fc_reduction_spec *engine = domain->path->reduction;
    const double bytes = call->size_bytes * (call->passes > 1 ? 2 - domain->others : 1);
    fc_load *load = &schedule->scale_up;
    fc_load_far(load, domain, call->passes, bytes);
    load->transfer_s *=
        fc_reduction_stretch(engine, domain->path->members) / library->nvls_efficiency;
    fc_load_hold(load, fc_reduction_credit_s(engine, bytes, 2 * domain->path->latency_s),
                 FC_LIMIT_SWITCH);
    load->fill_s *= library->nvls_fill_share * domain->members;
    if (library->buffers != FC_BUFFERS_SYMMETRIC || call->network.members > 1) {
        schedule->start_s += library->nvls_start_s;
    }
}

static void plan(const fc_call *call, fc_schedule *schedule) {
    fc_nvls_domain_plan(call, schedule);
    fc_load_near(&schedule->network, &call->network, 0, 0);
}

const fc_algorithm_descriptor fc_nvls_algorithm = {
    .algorithm = FC_ALGORITHM_NVLS,
    .needs = FC_HAS_ONE_DOMAIN | FC_NEEDS_NVLS,
    .offered_ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER | FC_OPS_BARRIER,
    .gathers_if = FC_HAS_GATHER_RANKS,
    .style = FC_STYLE_OFFLOADED,
    .formula = "one hop in each pass; (1 + 1 / n) x S for AllReduce, otherwise S",
    .plan = plan};
