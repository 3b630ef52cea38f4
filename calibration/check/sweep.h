/* One run of a benchmark over its sizes, and its verdict. */
#ifndef FC_CALIBRATION_CHECK_SWEEP_H
#define FC_CALIBRATION_CHECK_SWEEP_H

#include "calibration/check/bands.h"
#include "calibration/logs/notes.h"
#include "scenario/gpu_name.h"

typedef struct {
    const char *name;   /* "half the link rate" */
    const char *advice; /* the next thing to run or look at */
} fc_cause;

enum { FC_MAX_CAUSES = 4 };

typedef struct {
    const fc_cause *at[FC_MAX_CAUSES];
    size_t count;
} fc_causes;

typedef struct {
    size_t rows; /* 0 if the sweep has no size in this band */
    double from_bytes, to_bytes;
    fc_check_point median;
    bool is_slow;
} fc_band_verdict;

/* A logged run, or consecutive rows of a table that differ only in their size. */
typedef struct {
    const fc_measurement *first; /* NULL for a run that gave no row */
    const fc_run_notes *notes;   /* blank for a table's rows */
    const char *id;
    const char *operation;
    fc_op op;
    fc_gpu_words gpu;
    const char *link; /* the preset of the outer fabric */
    int64_t gpus, nodes, nics_per_node;
    bool crosses_network;
    bool is_unmeasured;  /* it crosses a link that no measurement stands behind */
    double busbw_factor; /* 0 where only the time has a meaning */

    fc_check_point *points; /* those that are judged, sorted */
    size_t point_count;
    size_t unjudged_rows;
    const char *unjudged_reason; /* of the first such row, or of the whole run */

    fc_band_verdict bands[FC_SIZE_BANDS];
    bool is_slow;
    bool lags_peers;    /* like runs on other nodes set its limit */
    bool has_slow_node; /* of those that its cluster's diagnosis names */
    fc_causes stated;   /* what its log shows */
    bool shares_causes; /* that is not all, so its cluster's inferred causes are its own too */
} fc_sweep;

static inline bool fc_sweep_broke(const fc_sweep *sweep) {
    return sweep->notes->outcome != FC_RUN_SOUND;
}

static inline bool fc_sweep_fails(const fc_sweep *sweep) {
    return sweep->is_slow || fc_sweep_broke(sweep);
}

static inline bool fc_sweep_passes(const fc_sweep *sweep) {
    return sweep->point_count > 0 && !fc_sweep_fails(sweep);
}

static inline bool fc_sweep_is_link_test(const fc_sweep *sweep) {
    return sweep->first != NULL && sweep->first->kind == FC_MEASURED_LINK;
}

/* Loads the case of a sweep that has rows. */
static inline fc_status fc_sweep_load(const fc_sweep *sweep, fc_case *input, fc_error *error) {
    return fc_case_load(input, sweep->first->settings, sweep->first->setting_count, error);
}

/* How many of the rows, from the first, are one sweep. */
size_t fc_sweep_length(const fc_measurement *rows, size_t count);

/* Forecasts and judges the rows. `tolerance` is as fc_point_forecast takes it. */
fc_status fc_sweep_make(const fc_measurement *rows, size_t count, const fc_inputs *inputs,
                        double tolerance, fc_arena *arena, fc_sweep *sweep, fc_error *error);

/* Judges the bands again after a point's limit has changed. */
void fc_sweep_judge(fc_sweep *sweep);

/* Orders sweeps so that those are equal which differ only in where they ran. */
int fc_sweep_compare_kind(const fc_sweep *left, const fc_sweep *right);

#endif
