/* What the steps of the `plan` study share. */
#ifndef FC_STUDIES_PLAN_PLANNER_H
#define FC_STUDIES_PLAN_PLANNER_H

#include "studies/plan/scan.h"

typedef struct {
    const fc_case *input;
    const fc_plannable *workload;
    fc_designs designs;
    fc_limits limits;
    fc_objective objective;
    fc_scan *scans; /* one for each design */
} fc_planner;

#endif
