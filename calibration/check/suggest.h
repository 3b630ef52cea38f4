/* An acceptance test for a scenario: what to run, and what to require of it. */
#ifndef FC_CALIBRATION_CHECK_SUGGEST_H
#define FC_CALIBRATION_CHECK_SUGGEST_H

#include "calibration/check/check.h"
#include "calibration/check/runs.h"

/* Its limits are those that fc_check_run applies. */
typedef struct {
    fc_acceptance_run run;
    fc_check_point smallest, largest;
    double busbw_factor;
} fc_suggested_run;

typedef struct {
    fc_suggested_run runs[FC_RUN_ROLES];
    size_t count;
    fc_gpu_words gpu;
    int64_t gpus, nodes;
    const char *link; /* NULL inside one domain */
    bool is_unmeasured, has_own_library;
    fc_gaps gaps; /* what even these runs would let pass */
} fc_suggestion;

/* `tolerance` is as fc_check_run takes it. */
fc_status fc_check_suggest(const fc_inputs *inputs, double tolerance, fc_arena *arena,
                           fc_suggestion *suggestion, fc_error *error);

void fc_suggestion_describe(const fc_suggestion *suggestion, fc_document *document);

/* One row for each run. */
fc_status fc_suggestion_rows(const fc_suggestion *suggestion, fc_arena *arena,
                             fc_check_table *table, fc_error *error);

#endif
