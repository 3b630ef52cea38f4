/* Learns the widths of scenario/uncertainty.h from the errors on left-out publishers. */
#ifndef FC_CALIBRATION_REFIT_ERROR_MODEL_H
#define FC_CALIBRATION_REFIT_ERROR_MODEL_H

#include "calibration/predict.h"
#include "calibration/refit/groups.h"

/* The share of measurements that a range is meant to hold. */
#define FC_RANGE_COVERAGE 0.8

/* Gives each prediction the range that the other publishers' errors would have set. */
fc_status fc_error_model_cross_check(fc_prediction *predictions, size_t count,
                                     const fc_groups *groups, fc_error *error);

/* Appends, as constants, the width and the lean of each band that has rows. */
fc_status fc_error_model_widths(const fc_prediction *predictions, size_t count,
                                const fc_groups *groups, fc_inputs *constants, fc_error *error);

#endif
