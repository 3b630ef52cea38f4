/* One design at one size, with its best batch and layout. */
#ifndef FC_STUDIES_PLAN_PROPOSAL_H
#define FC_STUDIES_PLAN_PROPOSAL_H

#include "studies/plan/designs.h"

/* Reals are infinite where there is no limit. */
typedef struct {
    double days;
    double cost_usd;
    double facility_watts;
    int64_t least_gpus; /* smaller sizes are known to be too slow */
    int64_t most_gpus;
    int64_t fixed_gpus; /* FC_AUTO if the size is free */
} fc_limits;

typedef enum {
    FC_WITHIN_LIMITS,
    FC_OVER_SIZE,
    FC_OVER_BUDGET,
    FC_OVER_POWER,
    FC_UNPRICED /* and there is a budget */
} fc_breach;

/* A zeroed proposal is none. */
typedef struct {
    size_t design_index;
    int64_t gpus;
    int64_t idle_gpus; /* in each scale-up domain, so that a group of ranks packs whole */
    int64_t paid_gpus;
    double cost_usd; /* FC_ABSENT without prices */
    double facility_watts;
    int64_t global_batch; /* this and the rest are 0 until a layout is found */
    fc_layout layout;
    double days;
} fc_proposal;

static inline bool fc_proposal_runs(const fc_proposal *proposal) {
    return proposal->global_batch != 0;
}

fc_limits fc_limits_of(const fc_scenario *scenario);

/* Only the deadline and a size far past any cluster built. */
fc_limits fc_limits_relaxed(const fc_limits *limits);

fc_breach fc_proposal_breach(const fc_proposal *proposal, const fc_limits *limits);

/* Cheaper if there is a deadline to meet, and otherwise faster; the other breaks a tie. A proposal
 * without a price comes after all that have one, in order of size. */
typedef enum { FC_CHEAPEST, FC_FASTEST } fc_objective;
bool fc_proposal_beats(const fc_proposal *proposal, const fc_proposal *other,
                       fc_objective objective);

/* The global batches that a plan may use, in sequences. */
typedef fc_batch_window fc_batch_range;

fc_batch_range fc_batch_range_of(const fc_scenario *scenario);

/* Prepares `sized`, a loaded design, at the proposal's size, and prices it. */
fc_status fc_proposal_build(fc_case *sized, fc_proposal *proposal, fc_costs *costs,
                            fc_error *error);

/* Finds the built proposal's fastest batch and layout, if it takes under `most_days`, and prices
 * the GPUs that it leaves idle. With an `error`, a size at which nothing can run says why. */
fc_status fc_proposal_lay_out(const fc_case *sized, fc_costs *costs, double most_days,
                              fc_proposal *proposal, fc_error *error);

#endif
