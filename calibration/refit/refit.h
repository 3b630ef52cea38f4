/* Fits the shipped constants to published measurements, with all publishers or with one left out.
 */
#ifndef FC_CALIBRATION_REFIT_REFIT_H
#define FC_CALIBRATION_REFIT_REFIT_H

#include "calibration/fit/fit.h"
#include "calibration/refit/groups.h"

enum { FC_MAX_LEFT_OUT_GROUPS = 200 };

/* Whether measurements of this kind are what the shipped constant is fitted to. */
bool fc_kind_fits(fc_measured_kind kind, const fc_constant *shipped);

/* Fits the kind's constants from their priors and appends them, in the file's order, to
 * `inputs`. Rows of the publisher or group `left_out`, which may be NULL, take no part. */
fc_status fc_refit(fc_measured_kind kind, const fc_measurements *set, const char *left_out,
                   fc_inputs *inputs, fc_error *error);

/* A zeroed one is ready; free it with fc_left_out_free, after a failure too. */
typedef struct {
    fc_arena arena;
    fc_groups folds;
    fc_inputs *fits;            /* without each fold */
    fc_prediction *predictions; /* of each row, by the fit without it */
} fc_left_out;

/* Predicts each publisher by a new fit of the kinds that it has rows in, with ranges that come from
 * the others' errors. The result borrows `set` and `inputs`. */
fc_status fc_predict_left_out(const fc_measurements *set, const fc_inputs *inputs,
                              fc_left_out *left_out, fc_error *error);

void fc_left_out_free(fc_left_out *left_out);

#endif
