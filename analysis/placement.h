/* Where a job lies and what that costs, in the same words for every study. */
#ifndef FC_ANALYSIS_PLACEMENT_H
#define FC_ANALYSIS_PLACEMENT_H

#include "analysis/study.h"

typedef struct {
    char text[384];
} fc_placement_words;

/* "scheduled in a cluster of 4,096 GPUs that is 80% busy, beside jobs like it" */
fc_placement_words fc_placement_in_words(const fc_case *input);

/* A column of the study's answer with the job placed otherwise; FC_ABSENT if it then has none. */
double fc_placed_number(const fc_study *study, const fc_column *column, const fc_case *input,
                        fc_placement placement);

/* The study's own description. For one that forecasts a single job, it adds the placement, the
 * links between sites and a host link that holds the NICs back, each with what it costs. */
void fc_study_describe(const fc_study *study, const fc_case *input, const void *result,
                       fc_document *document);

#endif
