/* Why a design, or the whole goal, has no plan. */
#ifndef FC_STUDIES_PLAN_INFEASIBLE_H
#define FC_STUDIES_PLAN_INFEASIBLE_H

#include "studies/plan/planner.h"

/* Fills the result's lists of designs without a plan and of those that waste their NICs. */
fc_status fc_plan_list_flawed(const fc_planner *self, fc_plan_result *result, fc_error *error);

/* With no proposal at all: which limit binds, and the nearest plans. */
fc_status fc_plan_refuse(const fc_planner *self, fc_error *error);

/* Whether the limits keep the search from any cluster that could be built. */
bool fc_limits_hold_back(const fc_limits *limits);

/* Refuses a load that no design carries at any size, with the job that is the reason. */
fc_status fc_plan_check_reach(const fc_planner *self, fc_error *error);

#endif
