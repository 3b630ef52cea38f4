/* The first rows of a case table or a sweep, evaluated and kept, for a picture or a report. */
#ifndef FC_ANALYSIS_CASE_ROWS_H
#define FC_ANALYSIS_CASE_ROWS_H

#include "analysis/comparison.h"
#include "analysis/sweep.h"

enum { FC_MAX_CASE_ROWS = 48 };

/* Start from a zeroed one, and free it after a failure too. */
typedef struct {
    fc_inputs inputs[FC_MAX_CASE_ROWS];
    fc_outcome outcomes[FC_MAX_CASE_ROWS]; /* named by the row's label, or else by its settings */
    size_t count;
    bool has_more; /* than were kept */
} fc_case_rows;

/* Each row is a layer over `base`, which must outlive it. A row may have no answer. */
fc_status fc_case_rows_run(const fc_study *study, const fc_inputs *base, const char *path,
                           fc_case_rows *rows, fc_error *error);

/* The same for the points of a sweep. */
fc_status fc_sweep_rows_run(const fc_study *study, const fc_inputs *base, const fc_sweep *sweep,
                            fc_case_rows *rows, fc_error *error);

void fc_case_rows_free(fc_case_rows *rows);

#endif
