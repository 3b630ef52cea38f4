/* Sizes every design, and ranks those that meet the goal. */
#ifndef FC_STUDIES_PLAN_RANKING_H
#define FC_STUDIES_PLAN_RANKING_H

#include "studies/plan/planner.h"

/* Fills the planner's scans, and leaves the first `*kept` of `proposals` in order of merit, each at
 * its design's best size. It needs room for one of each design. */
fc_status fc_plan_rank(const fc_planner *self, fc_proposal *proposals, size_t *kept,
                       fc_error *error);

#endif
