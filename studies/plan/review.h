/* The plan's part in the report, as studies/registry.h describes each hook. */
#ifndef FC_STUDIES_PLAN_REVIEW_H
#define FC_STUDIES_PLAN_REVIEW_H

#include "studies/plan/study.h"

fc_status fc_plan_cluster(const fc_case *input, const void *answer, fc_case *cluster,
                          fc_error *error);
const char *fc_plan_title(fc_figure *words, const fc_case *cluster);
const char *fc_plan_subtitle(fc_figure *words, const fc_case *cluster, const void *answer);

#endif
