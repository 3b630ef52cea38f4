/* Learns the widths of scenario/uncertainty.h from the errors on left-out groups. */
#ifndef FC_CALIBRATION_REFIT_ERROR_MODEL_H
#define FC_CALIBRATION_REFIT_ERROR_MODEL_H

#include "calibration/predict.h"
#include "calibration/refit/groups.h"

/* The share of measurements that a range is meant to hold. */
#define FC_RANGE_COVERAGE 0.8

/* Whether the measurement lies within this width of its prediction. */
bool fc_prediction_is_within(const fc_prediction *prediction, double width);

/* Gives each prediction the range that the other groups' errors would have set. */
void fc_error_model_cross_check(fc_prediction *predictions, size_t count, const fc_groups *groups);

/* Appends, as constants, the largest measurement on each family of hardware. If that is only in the
 * group `left_out`, which may be NULL, the constant is 0. */
fc_status fc_error_model_reach(const fc_prediction *predictions, size_t count, const char *left_out,
                               fc_inputs *constants, fc_error *error);

/* Appends, as constants, the width of each band. */
fc_status fc_error_model_widths(const fc_prediction *predictions, size_t count,
                                const fc_groups *groups, fc_inputs *constants, fc_error *error);

#endif
