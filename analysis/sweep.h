/* The product of --sweep axes. Values are computed from their index, so memory stays constant. */
#ifndef FC_ANALYSIS_SWEEP_H
#define FC_ANALYSIS_SWEEP_H

#include "scenario/inputs.h"

enum { FC_MAX_SWEEP_AXES = 16, FC_MAX_SWEEP_ROWS = 1000000000 };

typedef struct {
    fc_key key;
    uint64_t count;
    const fc_value *listed; /* a,b,c; NULL for a range */
    double first, last;
    double step;
    bool is_geometric; /* `step` is a factor */
} fc_sweep_axis;

/* A zeroed sweep has no axes and one row. The last axis changes fastest. */
typedef struct {
    fc_sweep_axis axes[FC_MAX_SWEEP_AXES];
    size_t axis_count;
    const fc_key_filter *read; /* by the study, for hints; may be NULL */
} fc_sweep;

/* Adds "KEY=a,b,c", "KEY=1..64", "KEY=8..1024:+8" or "KEY=1KiB..8GiB:x2". */
fc_status fc_sweep_add(fc_sweep *sweep, const char *assignment, fc_arena *arena, fc_error *error);

uint64_t fc_sweep_rows(const fc_sweep *sweep);
fc_value fc_sweep_value(const fc_sweep_axis *axis, uint64_t index);

/* Fills one setting for each axis. */
void fc_sweep_settings(const fc_sweep *sweep, uint64_t row, fc_setting *settings);

#endif
