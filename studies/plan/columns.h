/* The columns of a plan. */
#ifndef FC_STUDIES_PLAN_COLUMNS_H
#define FC_STUDIES_PLAN_COLUMNS_H

#include "studies/plan/study.h"

enum { FC_PLAN_COLUMNS = 68 };

extern const fc_column fc_plan_columns[FC_PLAN_COLUMNS];

/* Fills plan->job from a result of `study`, which was evaluated as `chosen` asks. */
void fc_plan_copy_figures(const fc_study *study, const fc_case *chosen, const void *result,
                          fc_plan *plan);

#endif
