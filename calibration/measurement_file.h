/* Reads measurement tables, and hands every other file to the benchmark-log readers. */
#ifndef FC_CALIBRATION_MEASUREMENT_FILE_H
#define FC_CALIBRATION_MEASUREMENT_FILE_H

#include "calibration/measurements.h"

/* `inputs` supplies the encoding, and whatever a log does not state. Refuses a file that holds no
 * measurement. */
fc_status fc_measurements_read(fc_measurements *set, const char *const *paths, size_t path_count,
                               const fc_inputs *inputs, fc_error *error);

#endif
