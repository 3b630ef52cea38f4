/* Wording that the report and the rows share. Each gives NULL where there is nothing to say. */
#ifndef FC_CALIBRATION_CHECK_WORDS_H
#define FC_CALIBRATION_CHECK_WORDS_H

#include "calibration/check/cluster.h"

/* A run that broke fails in every band. */
static inline bool fc_band_fails(const fc_sweep *sweep, fc_size_band band) {
    return sweep->bands[band].is_slow || fc_sweep_broke(sweep);
}

/* FC_ABSENT where only the time has a meaning. */
double fc_band_busbw(const fc_sweep *sweep, fc_size_band band, double time_s);

/* The sweep's own causes, then "A or B" for the cluster's if it shares them. */
const char *fc_causes_text(const fc_cluster *cluster, const fc_sweep *sweep, fc_arena *arena);

/* "n1", or "n1 or n2". */
const char *fc_suspect_text(const fc_suspect *suspect, fc_arena *arena);

/* The suspects that took part in the sweep. */
const char *fc_slow_nodes_text(const fc_cluster *cluster, const fc_sweep *sweep, fc_arena *arena);

#endif
