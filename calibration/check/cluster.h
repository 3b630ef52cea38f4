/* The sweeps of one cluster, and what they say together. */
#ifndef FC_CALIBRATION_CHECK_CLUSTER_H
#define FC_CALIBRATION_CHECK_CLUSTER_H

#include "calibration/check/sweep.h"

/* A node that the failed runs point to, or several that the runs cannot tell apart. */
typedef struct {
    const char **hosts;
    size_t host_count;
    size_t failed_runs;
} fc_suspect;

/* A fault that would have passed, and a run that would show it. */
typedef struct {
    const char *what;
    const char *command; /* may be NULL */
} fc_gap;

enum { FC_MAX_GAPS = 8 };

typedef struct {
    fc_gap at[FC_MAX_GAPS];
    size_t count;
} fc_gaps;

/* All logs are of one cluster; a table's `group` column names others. */
typedef struct {
    const char *name; /* NULL unless a group gives it */
    fc_sweep **sweeps;
    size_t sweep_count;
    size_t failed;
    fc_causes inferred; /* the likeliest first, then those that the curves cannot tell from it */
    fc_suspect *suspects;
    size_t suspect_count;
    fc_gaps gaps; /* only where nothing failed */
} fc_cluster;

/* Holds each run to like runs on other nodes, which show what this hardware and library can do. */
fc_status fc_cluster_compare_peers(fc_cluster *cluster, fc_arena *arena, fc_error *error);

fc_status fc_cluster_find_slow_nodes(fc_cluster *cluster, fc_arena *arena, fc_error *error);

/* Fills `inferred`, and each failed sweep's own causes. */
fc_status fc_cluster_diagnose(fc_cluster *cluster, const fc_inputs *inputs, fc_error *error);

fc_status fc_cluster_find_gaps(fc_cluster *cluster, const fc_inputs *inputs, fc_arena *arena,
                               fc_error *error);

#endif
