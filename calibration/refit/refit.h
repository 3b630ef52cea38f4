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

/* Makes `without` a branch of `inputs` with a new fit of each kind that the publisher has rows in.
 * Free it with fc_arena_free(&without->arena), after a failure too. */
fc_status fc_refit_without(const fc_measurements *set, const char *group, const fc_inputs *inputs,
                           fc_inputs *without, fc_error *error);

/* As fc_predict_all, but each publisher is predicted by a fit without it, and its ranges come from
 * the others' errors. */
fc_status fc_predict_left_out(const fc_measurements *set, const fc_inputs *inputs, fc_arena *arena,
                              fc_prediction **predictions, fc_error *error);

#endif
