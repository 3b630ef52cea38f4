#include "calibration/refit/refit.h"

#include "calibration/refit/error_model.h"
#include "core/parallel.h"

/* Errors under this count squared and larger ones less, so the fit follows the median. */
#define NOISE 0.04
/* Rows of one group resemble each other, so every group is worth this many observations, however
 * many rows it has. Only a group of fewer than FULL_GROUP_ROWS is worth less. */
#define GROUP_WEIGHT 6.0
#define FULL_GROUP_ROWS 6.0

const fc_stage fc_stages[FC_STAGES] = {
    {"collectives", "model/constants/collectives.json", FC_MEASURED_COLLECTIVE, FC_LOSS_CAUCHY},
    {"training", "workloads/constants/training.json", FC_MEASURED_TRAINING, FC_LOSS_SOFT_L1}};

bool fc_stage_owns(const fc_stage *stage, const fc_constant *shipped) {
    return strcmp(shipped->source, stage->path) == 0;
}

static fc_status weigh_rows(const fc_stage *stage, const fc_measurements *set, const char *left_out,
                            fc_arena *arena, fc_fit_data *data, fc_error *error) {
    fc_groups groups;
    FC_TRY(fc_groups_find(set, arena, &groups, error));
    fc_weighted_row *rows = fc_arena_alloc(arena, set->count, sizeof *rows);
    if (rows == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < set->count; i++) {
        const fc_measurement *row = &set->rows[i];
        if (row->kind == stage->kind && row->not_fitted == NULL && !row->is_mpi &&
            !fc_measurement_is_from(row, left_out)) {
            const double size = (double)groups.sizes[groups.of_row[i]];
            rows[data->row_count++] =
                (fc_weighted_row){row, GROUP_WEIGHT / fc_max(size, FULL_GROUP_ROWS), NOISE};
        }
    }
    data->rows = rows;
    return FC_OK;
}

fc_status fc_refit(const fc_stage *stage, const fc_measurements *set, const char *left_out,
                   fc_inputs *inputs, fc_error *error) {
    const fc_catalog *catalog = fc_builtin_catalog();
    fc_constant constants[FC_MAX_UNKNOWNS];
    size_t count = 0;
    for (size_t i = 0; i < catalog->constant_count; i++) {
        if (fc_stage_owns(stage, &catalog->constants[i])) {
            if (count == FC_MAX_UNKNOWNS) {
                return FC_FAIL(error, "%s: more than %d constants", stage->path, FC_MAX_UNKNOWNS);
            }
            constants[count] = catalog->constants[i];
            constants[count++].value = catalog->constants[i].prior;
        }
    }
    fc_arena arena = {0};
    fc_fit_data data = {.inputs = inputs, .loss = stage->loss};
    fc_status status = weigh_rows(stage, set, left_out, &arena, &data, error);
    if (status == FC_OK) {
        status = fc_fit(&data, constants, count, NULL, error);
    }
    fc_arena_free(&arena);
    for (size_t j = 0; status == FC_OK && j < count; j++) {
        status = fc_inputs_add_constant(inputs, constants[j], error);
    }
    return status;
}

static bool has_rows(const fc_measurements *set, const char *group, fc_measured_kind kind) {
    for (size_t i = 0; i < set->count; i++) {
        if (set->rows[i].kind == kind && fc_measurement_is_from(&set->rows[i], group)) {
            return true;
        }
    }
    return false;
}

fc_status fc_refit_without(const fc_measurements *set, const char *group, const fc_inputs *inputs,
                           fc_inputs *without, fc_error *error) {
    FC_TRY(fc_inputs_branch(inputs, without, error));
    for (size_t s = 0; s < FC_STAGES; s++) {
        if (has_rows(set, group, fc_stages[s].kind)) {
            FC_TRY(fc_refit(&fc_stages[s], set, group, without, error));
        }
    }
    return FC_OK;
}

/* Hardware that only this group measured counts as unmeasured. The constants' share of the range
 * stays that of the shipped fit, since that is what users get. */
static fc_status predict_without(const fc_measurements *set, const char *group,
                                 const fc_inputs *inputs, fc_inputs *without,
                                 fc_prediction *predictions, fc_error *error) {
    FC_TRY(fc_refit_without(set, group, inputs, without, error));
    FC_TRY(fc_error_model_reach(predictions, set->count, group, without, error));
    fc_case input = {.inputs = without};
    for (size_t i = 0; i < set->count; i++) {
        fc_prediction *prediction = &predictions[i];
        if (prediction->width > 0 && fc_measurement_is_from(&set->rows[i], group)) {
            FC_TRY(fc_measurement_predict(&set->rows[i], &input, &prediction->reading, error));
            prediction->basis = fc_forecast_basis(&input, prediction->setup.kind);
            prediction->exposure = fc_forecast_exposure(&input, prediction->setup.kind);
        }
    }
    return FC_OK;
}

typedef struct {
    const fc_measurements *set;
    const fc_inputs *inputs;
    const fc_groups *groups;
    fc_prediction *predictions;
} cross_check;

static fc_status predict_group(const void *context, size_t group, fc_error *error) {
    const cross_check *self = context;
    fc_inputs without;
    const fc_status status = predict_without(self->set, self->groups->names[group], self->inputs,
                                             &without, self->predictions, error);
    fc_arena_free(&without.arena);
    return status;
}

fc_status fc_predict_left_out(const fc_measurements *set, const fc_inputs *inputs, fc_arena *arena,
                              fc_prediction **predictions, fc_error *error) {
    fc_groups groups;
    FC_TRY(fc_folds_find(set, arena, &groups, error));
    if (groups.count < 2 || groups.count > FC_MAX_LEFT_OUT_GROUPS) {
        return FC_REFUSE(error,
                         "leaving each publisher out in turn needs 2 to %d of them, and these "
                         "measurements have %zu; a publisher is the `group` column up to its first "
                         "hyphen",
                         FC_MAX_LEFT_OUT_GROUPS, groups.count);
    }
    FC_TRY(fc_predict_all(set, inputs, FC_WITH_RANGES, arena, predictions, error));
    const cross_check check = {set, inputs, &groups, *predictions};
    FC_TRY(fc_parallel_each(groups.count, predict_group, &check, error));
    fc_error_model_cross_check(*predictions, set->count, &groups);
    return FC_OK;
}
