/* The steps of the `plan` study. */
#ifndef FC_STUDIES_PLAN_PLANNER_H
#define FC_STUDIES_PLAN_PLANNER_H

#include "studies/plan/scan.h"

typedef struct {
    const fc_case *input;
    fc_designs designs;
    fc_limits limits;
    fc_objective objective;
    fc_scan *scans; /* one for each design */
} fc_planner;

fc_objective fc_objective_of(const fc_goal_spec *goal);

fc_status fc_plan_evaluate(const fc_case *input, void *answer, fc_error *error);

fc_status fc_planner_scan(const fc_planner *self, size_t design_index, const fc_limits *limits,
                          fc_objective objective, fc_scan *scan, fc_error *error);

/* Runs `train` on a proposal. With `spread`, it also samples the range of its days. */
fc_status fc_plan_from_proposal(const fc_planner *self, const fc_proposal *proposal,
                                fc_plan_role role, fc_spread *spread, fc_plan *plan,
                                fc_error *error);

fc_proposal fc_proposal_of(const fc_plan *plan);

/* The pin hook, for the recommendation. */
fc_status fc_plan_pin(const fc_case *input, const void *answer, fc_inputs *pinned, fc_error *error);

/* `ranked` are the proposals behind result->ranked. */
fc_status fc_plan_frontier(const fc_planner *self, const fc_proposal *ranked,
                           fc_plan_result *result, fc_error *error);

/* Why a design has no proposal. Returns FC_INFEASIBLE if a limit is the reason. */
fc_status fc_plan_rejection(const fc_planner *self, size_t design_index, fc_design *design,
                            fc_error *reason);

/* With no proposal at all: which limit binds, and the nearest plans. */
fc_status fc_plan_refuse(const fc_planner *self, fc_error *error);

/* "goal.budget = $50M" */
typedef struct {
    char text[80];
} fc_limit_name;

fc_limit_name fc_limit_name_of(const fc_limits *limits, fc_breach breach);

#endif
