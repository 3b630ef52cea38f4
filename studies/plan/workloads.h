/* The kinds of job that a plan can be for. */
#ifndef FC_STUDIES_PLAN_WORKLOADS_H
#define FC_STUDIES_PLAN_WORKLOADS_H

#include "analysis/plannable.h"

const fc_plannable *fc_plannable_of(const fc_scenario *scenario);

/* What the cluster is for, in a title. */
fc_phrase fc_plan_subject(const fc_scenario *scenario);

#endif
