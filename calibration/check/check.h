/* Whether measured sweeps deliver what the scenario's hardware should. */
#ifndef FC_CALIBRATION_CHECK_CHECK_H
#define FC_CALIBRATION_CHECK_CHECK_H

#include "calibration/check/faults.h"
#include "model/collective.h"
#include "reports/document.h"
#include "scenario/gpu_name.h"

typedef struct {
    size_t rows; /* 0 if the sweep has no size in this band */
    double from_bytes, to_bytes;
    fc_check_point median;
    double tolerance;
    bool fails;
    fc_diagnosis diagnosis; /* empty unless it fails */
} fc_band_verdict;

/* Consecutive rows of one file and id that differ only in their size. */
typedef struct {
    const fc_measurement *first;
    const char *operation;
    fc_gpu_words gpu;
    const char *link; /* the preset of the outer fabric */
    int64_t gpus, nodes;
    double busbw_factor;
    fc_band_verdict bands[FC_SIZE_BANDS];
    bool fails;
    size_t unjudged_rows;
    const char *unjudged_reason; /* of the first such row */
} fc_sweep_verdict;

typedef struct {
    fc_sweep_verdict *sweeps;
    size_t count;
    size_t judged, failed;
} fc_check;

/* `tolerance` is the shortfall that passes in every band, or FC_ABSENT for each band's own. Refuses
 * a set with a row that cannot be forecast, or with nothing to judge. */
fc_status fc_check_run(const fc_measurements *set, const fc_inputs *inputs, double tolerance,
                       fc_arena *arena, fc_check *check, fc_error *error);

void fc_check_describe(const fc_check *check, fc_document *document);

typedef struct {
    const char *const *names;
    size_t column_count;
    const fc_cell *cells;
    size_t row_count;
} fc_check_table;

/* One row for each band of each sweep, and one for a sweep that was not judged. */
fc_status fc_check_rows(const fc_check *check, fc_arena *arena, fc_check_table *table,
                        fc_error *error);

#endif
