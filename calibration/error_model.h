/* Learns the widths of scenario/uncertainty.h from the errors on left-out groups. */
#ifndef FC_CALIBRATION_ERROR_MODEL_H
#define FC_CALIBRATION_ERROR_MODEL_H

#include "calibration/groups.h"
#include "calibration/predict.h"

/* The share of measurements that a range is meant to hold. */
#define FC_RANGE_COVERAGE 0.8

/* Whether the measurement lies within this width of its prediction. */
bool fc_prediction_is_within(const fc_prediction *prediction, double width);

/* Gives each prediction the range that the other groups' errors would have set. */
void fc_error_model_cross_check(fc_prediction *predictions, size_t count, const fc_groups *groups);

/* Appends the constants of the `uncertainty` section: the widths, and the largest measurement on
 * each family of hardware. */
fc_status fc_error_model_constants(const fc_prediction *predictions, size_t count,
                                   const fc_groups *groups, fc_inputs *constants, fc_error *error);

#endif
