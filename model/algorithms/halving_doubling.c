/* Recursive halving and doubling (Thakur, Rabenseifner and Gropp, 2005), in Bruck's form, which
 * takes any rank count. NCCL's PAT is of this kind; as a barrier it is dissemination. */
#include "model/algorithms/algorithm.h"

/* ceil(log2 members) rounds in each pass move the same bytes as a ring, but to distant peers. */
static fc_load rounds_on(const fc_call *call, const fc_leg *leg, double passes, double bytes) {
    const double rounds = (double)fc_ceil_log2(leg->path->members);
    fc_load load = fc_far_load_on(leg, passes * rounds, passes * leg->others * bytes);
    /* A round uses only the link to one peer of a full mesh. */
    const double links = leg->path->is_full_mesh ? fc_max(leg->members - 1, 1) : 1;
    load.transfer_s = load.bytes * links *
                      fc_exchange_s_per_byte(call, leg, leg->path->exchange_bytes_per_s) /
                      call->library->doubling_efficiency;
    return load;
}

static fc_schedule schedule(const fc_call *call) {
    const double passes = call->op == FC_OP_BARRIER ? 1 : call->passes;
    return (fc_schedule){.scale_up = rounds_on(call, &call->scale_up, passes, call->size_bytes),
                         .network = rounds_on(call, &call->network, passes, call->rail_bytes),
                         .step_bytes = call->rail_bytes,
                         .in_turn = true,
                         .has_protocols = true};
}

const fc_algorithm_descriptor fc_halving_doubling_algorithm = {
    .algorithm = FC_ALGORITHM_HALVING_DOUBLING,
    .ops = FC_OPS_ALLREDUCE | FC_OPS_GATHER | FC_OPS_BARRIER,
    .offered_ops = FC_OPS_GATHER,
    .offered_if = FC_HAS_LONE_RANKS,
    .formula = "log2 m + log2 N hops and (n - 1) / n x S in each pass, one fabric after the other",
    .schedule = schedule};
