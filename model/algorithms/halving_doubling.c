/* Recursive halving and doubling (Thakur, Rabenseifner and Gropp, 2005), in Bruck's form, which
 * takes any rank count. NCCL's PAT is of this kind; as a barrier it is dissemination. */
#include "model/algorithms/algorithm.h"

/* ceil(log2 members) rounds in each pass move the same bytes as a ring, but to distant peers. */
static void load_rounds(const fc_call *call, const fc_leg *leg, double bytes, fc_load *load) {
    const double passes = call->op == FC_OP_BARRIER ? 1 : call->passes;
    fc_load_far(load, leg, passes * (double)fc_ceil_log2(leg->path->members),
                passes * leg->others * bytes);
    /* A round uses only the link to one peer of a full mesh. */
    const double links = leg->path->is_full_mesh ? leg->members - 1 : 1;
    load->transfer_s = load->bytes * links * fc_all_to_all_s_per_byte(call, leg) /
                       call->library->doubling_efficiency;
}

static void plan(const fc_call *call, fc_schedule *rounds) {
    load_rounds(call, &call->scale_up, call->size_bytes, &rounds->scale_up);
    load_rounds(call, &call->network, call->rail_bytes, &rounds->network);
    rounds->step_bytes = call->rail_bytes;
}

const fc_algorithm_descriptor fc_halving_doubling_algorithm = {
    .algorithm = FC_ALGORITHM_HALVING_DOUBLING,
    .offered_ops = FC_OPS_GATHER,
    .offered_if = FC_HAS_LONE_RANKS,
    .always_if = FC_HAS_OWN_LIBRARY,
    .style = FC_STYLE_PROTOCOLS | FC_STYLE_IN_TURN,
    .formula = "log2 m + log2 N hops and (n - 1) / n x S in each pass, one fabric after the other",
    .plan = plan};
