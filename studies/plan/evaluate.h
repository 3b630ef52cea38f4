/* The `plan` study's evaluate hook. */
#ifndef FC_STUDIES_PLAN_EVALUATE_H
#define FC_STUDIES_PLAN_EVALUATE_H

#include "analysis/case.h"

fc_status fc_plan_evaluate(const fc_case *input, void *answer, fc_error *error);

#endif
