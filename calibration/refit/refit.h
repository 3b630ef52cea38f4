/* Fits the shipped constants to published measurements, with all groups or with one left out. */
#ifndef FC_CALIBRATION_REFIT_REFIT_H
#define FC_CALIBRATION_REFIT_REFIT_H

#include "calibration/fit/fit.h"
#include "calibration/refit/groups.h"

/* One file of constants and the rows that it is fitted to. Later stages build on earlier ones. */
typedef struct {
    const char *name;
    const char *path;
    fc_measured_kind kind;
    fc_loss loss;
} fc_stage;

enum { FC_STAGES = 2, FC_MAX_LEFT_OUT_GROUPS = 200 };
extern const fc_stage fc_stages[FC_STAGES];

bool fc_stage_owns(const fc_stage *stage, const fc_constant *shipped);

/* Fits the stage's constants from their priors and appends them, in the file's order, to
 * `inputs`. Rows of the group `left_out`, which may be NULL, take no part. */
fc_status fc_refit(const fc_stage *stage, const fc_measurements *set, const char *left_out,
                   fc_inputs *inputs, fc_error *error);

/* Makes `without` a branch of `inputs` with a new fit of each stage that the group has rows in.
 * Free it with fc_arena_free(&without->arena), after a failure too. */
fc_status fc_refit_without(const fc_measurements *set, const char *group, const fc_inputs *inputs,
                           fc_inputs *without, fc_error *error);

/* As fc_predict_all, but each group is predicted by a fit without it, and its ranges come from the
 * other groups' errors. */
fc_status fc_predict_left_out(const fc_measurements *set, const fc_inputs *inputs, fc_arena *arena,
                              fc_prediction **predictions, fc_error *error);

#endif
