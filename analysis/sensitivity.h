/* What the user's input ranges do to one result of any study. */
#ifndef FC_ANALYSIS_SENSITIVITY_H
#define FC_ANALYSIS_SENSITIVITY_H

#include "analysis/study.h"

/* One input at one end of its range. */
typedef struct {
    double result;                  /* FC_ABSENT where there is no answer */
    double last_input, last_result; /* the end, or the value nearest it that has an answer */
} fc_swing_end;

typedef struct {
    fc_input_range range;
    fc_swing_end ends[2]; /* low, high */
} fc_swing;

typedef struct {
    const fc_column *column;
    double base;
    double p10, p50, p90; /* with all the inputs drawn at once */
    size_t samples, failed_samples;
    fc_swing swings[FC_MAX_RANGES]; /* the widest first */
    size_t swing_count;
} fc_sensitivity;

fc_status fc_sensitivity_run(const fc_study *study, const fc_case *input, const fc_column *column,
                             fc_sensitivity *sensitivity, fc_error *error);
void fc_sensitivity_describe(const fc_sensitivity *sensitivity, fc_document *document);

#endif
