/* What a proposal must keep to, and which of two is the better. */
#ifndef FC_STUDIES_PLAN_PROPOSAL_H
#define FC_STUDIES_PLAN_PROPOSAL_H

#include "studies/plan/study.h"

/* Reals are infinite where there is no limit. */
typedef struct {
    double span_days;
    double cost_usd;
    double facility_watts;
    int64_t most_gpus;
    int64_t fixed_gpus; /* FC_AUTO if the size is free */
    bool needs_price;
} fc_limits;

fc_limits fc_limits_of(const fc_scenario *scenario);

/* Only the deadline and a size far past any cluster built. */
fc_limits fc_limits_relaxed(const fc_limits *limits);

/* Only a budget and the largest size. */
fc_limits fc_limits_of_budget(const fc_limits *limits, double budget_usd);

/* "goal.budget = $50M"; FC_WITHIN_LIMITS names the deadline. */
fc_phrase fc_limit_name(const fc_scenario *scenario, const fc_limits *limits, fc_breach breach);

/* Of any limit but the deadline. */
fc_breach fc_proposal_breach(const fc_proposal *proposal, const fc_limits *limits);

static inline bool fc_proposal_runs(const fc_proposal *proposal) {
    return proposal->fit.span_days > 0;
}

fc_flaw fc_proposal_flaw(const fc_proposal *proposal);

/* The cheapest wins if there is a deadline to meet, and otherwise the fastest. */
typedef enum { FC_CHEAPEST, FC_FASTEST } fc_objective;

fc_objective fc_objective_of(const fc_limits *limits);

/* A lesser flaw wins first, then the objective, and the other of cost and span breaks a tie.
 * Without prices, fewer GPUs count as cheaper. */
bool fc_proposal_beats(const fc_proposal *proposal, const fc_proposal *other,
                       fc_objective objective);

/* Prepares `sized`, a loaded design, at the proposal's size, and prices it. */
fc_status fc_proposal_build(fc_case *sized, fc_proposal *proposal, fc_costs *costs,
                            fc_error *error);

#endif
