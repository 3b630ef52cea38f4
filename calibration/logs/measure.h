/* Turns a benchmark log into measurements. */
#ifndef FC_CALIBRATION_LOGS_MEASURE_H
#define FC_CALIBRATION_LOGS_MEASURE_H

#include "calibration/logs/log.h"
#include "calibration/measurements.h"

/* Adds each usable row, with remarks on what was read, what was skipped and what came from the
 * scenario. What the log states overrides `inputs`; what neither gives is refused by name. */
fc_status fc_log_add_measurements(const char *path, const fc_inputs *inputs, fc_measurements *set,
                                  fc_error *error);

/* The same for a log that has been parsed; `name` stands for its file. */
fc_status fc_log_measure(const fc_log *log, const char *name, const fc_inputs *inputs,
                         fc_measurements *set, fc_error *error);

#endif
