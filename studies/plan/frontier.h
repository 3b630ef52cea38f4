/* Cost against span: the plans that no other beats on both. */
#ifndef FC_STUDIES_PLAN_FRONTIER_H
#define FC_STUDIES_PLAN_FRONTIER_H

#include "studies/plan/planner.h"

/* Needs the result's ranked plans. */
fc_status fc_plan_frontier(const fc_planner *self, fc_plan_result *result, fc_error *error);

#endif
