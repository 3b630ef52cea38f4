/* Whether measured sweeps deliver what the scenario's hardware should. */
#ifndef FC_CALIBRATION_CHECK_CHECK_H
#define FC_CALIBRATION_CHECK_CHECK_H

#include "calibration/check/cluster.h"
#include "reports/document.h"

typedef struct {
    fc_cluster *clusters;
    size_t cluster_count;
    size_t count, judged, failed; /* sweeps */
    bool has_own_tolerance;
} fc_check;

/* `tolerance` is the shortfall that passes in every band, or FC_ABSENT for each band's own. Read
 * the set with `takes_failed_runs`, or a log whose runs all died is bad input and not a failure.
 * Refuses a set with a row that cannot be forecast, or with nothing to judge. */
fc_status fc_check_run(const fc_measurements *set, const fc_inputs *inputs, double tolerance,
                       fc_arena *arena, fc_check *check, fc_error *error);

void fc_check_describe(const fc_check *check, fc_document *document);

typedef struct {
    const char *const *names;
    size_t column_count;
    const fc_cell *cells;
    size_t row_count;
} fc_check_table;

/* One row for each band of each sweep, and one for a sweep without any. */
fc_status fc_check_rows(const fc_check *check, fc_arena *arena, fc_check_table *table,
                        fc_error *error);

#endif
