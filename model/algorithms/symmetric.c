/* Symmetric-memory kernels (NCCL 2.27 on, src/sym_kernels.cc). Every rank's buffer has the same
 * address, so a kernel's threads store to all peers at once: no ring, and no work for each peer. */
#include "model/algorithms/algorithm.h"

/* Each rank sends all of S to every other and adds for itself: one hop, for n - 1 times S. */
static void plan_one_shot(const fc_call *call, fc_schedule *schedule) {
    const fc_leg *domain = &call->scale_up;
    fc_load_far(&schedule->scale_up, domain, 1, (domain->members - 1) * call->size_bytes);
    fc_load_near(&schedule->network, &call->network, 0, 0);
    schedule->step_bytes = call->part_bytes;
}

/* Each rank owns a part. Across domains it first trades that part along its rail. */
static void plan_parts(const fc_call *call, fc_schedule *schedule) {
    const fc_leg *network = &call->network;
    fc_direct_domain_load(call, &schedule->scale_up);
    schedule->scale_up.peers = 0;
    fc_load_far(&schedule->network, network, 1, network->others * call->even_bytes);
    schedule->network.peers = network->members - 1;
    schedule->network.transfer_s =
        schedule->network.bytes * fc_all_to_all_s_per_byte(call, network);
    schedule->step_bytes = call->part_bytes;
}

static const char formula[] =
    "one hop to all peers and (n - 1) / n x S in each pass, or one hop and (n - 1) S in all";

const fc_algorithm_descriptor fc_one_shot_algorithm = {
    .algorithm = FC_ALGORITHM_SYMMETRIC,
    .needs = FC_HAS_SYMMETRIC | FC_HAS_ONE_DOMAIN,
    .offered_ops = FC_OPS_ALLREDUCE | FC_OPS_BARRIER,
    .style = FC_STYLE_PROTOCOLS,
    .formula = formula,
    .plan = plan_one_shot};

const fc_algorithm_descriptor fc_two_shot_algorithm = {.algorithm = FC_ALGORITHM_SYMMETRIC,
                                                       .needs =
                                                           FC_HAS_SYMMETRIC | FC_HAS_ONE_DOMAIN,
                                                       .offered_ops = FC_OPS_ALLREDUCE,
                                                       .style = FC_STYLE_PROTOCOLS,
                                                       .formula = formula,
                                                       .plan = plan_parts};

const fc_algorithm_descriptor fc_symmetric_gather_algorithm = {
    .algorithm = FC_ALGORITHM_SYMMETRIC,
    .needs = FC_HAS_SYMMETRIC,
    .offered_ops = FC_OPS_GATHER,
    .style = FC_STYLE_PROTOCOLS,
    .formula = "one hop and (N - 1) / n x S along each rail, then one hop and (m - 1) / m x S in "
               "the domain",
    .plan = plan_parts};
