#include "calibration/refit/refit.h"

#include "calibration/refit/error_model.h"
#include "calibration/refit/reach.h"
#include "core/parallel.h"

/* Errors under this count squared and larger ones less, so the fit follows the median. */
#define NOISE 0.04
/* Rows of one group resemble each other, so every group is worth this many observations, however
 * many rows it has. Only a group of fewer than FULL_GROUP_ROWS is worth less. */
#define GROUP_WEIGHT 6.0
#define FULL_GROUP_ROWS 6.0

bool fc_kind_fits(fc_measured_kind kind, const fc_constant *shipped) {
    const char *path = fc_measured_descriptor_of(kind)->constants_path;
    return path != NULL && strcmp(shipped->source, path) == 0;
}

static fc_status weigh_rows(fc_measured_kind kind, const fc_measurements *set, const char *left_out,
                            fc_arena *arena, fc_fit_data *data, fc_error *error) {
    fc_groups groups;
    FC_TRY(fc_groups_find(set, arena, &groups, error));
    fc_weighted_row *rows = fc_arena_alloc(arena, set->count, sizeof *rows);
    if (rows == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < set->count; i++) {
        const fc_measurement *row = &set->rows[i];
        if (row->kind == kind && row->not_fitted == NULL && !row->is_mpi &&
            !fc_measurement_is_from(row, left_out)) {
            const double size = (double)groups.sizes[groups.of_row[i]];
            const double own = fc_measured_descriptor_of(kind)->row_weight;
            const double weight = own > 0 ? own : GROUP_WEIGHT / fc_max(size, FULL_GROUP_ROWS);
            rows[data->row_count++] = (fc_weighted_row){row, weight, NOISE};
        }
    }
    data->rows = rows;
    return FC_OK;
}

fc_status fc_refit(fc_measured_kind kind, const fc_measurements *set, const char *left_out,
                   fc_inputs *inputs, fc_error *error) {
    const fc_catalog *catalog = fc_builtin_catalog();
    fc_constant constants[FC_MAX_UNKNOWNS];
    size_t count = 0;
    for (size_t i = 0; i < catalog->constant_count; i++) {
        if (fc_kind_fits(kind, &catalog->constants[i])) {
            if (count == FC_MAX_UNKNOWNS) {
                return FC_FAIL(error, "%s: more than %d constants", catalog->constants[i].source,
                               FC_MAX_UNKNOWNS);
            }
            constants[count] = catalog->constants[i];
            constants[count++].value = catalog->constants[i].prior;
        }
    }
    fc_arena arena = {0};
    fc_fit_data data = {.inputs = inputs, .loss = fc_measured_descriptor_of(kind)->loss};
    fc_status status = weigh_rows(kind, set, left_out, &arena, &data, error);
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

static fc_status refit_without(const fc_measurements *set, const char *group,
                               const fc_inputs *inputs, fc_inputs *without, fc_error *error) {
    FC_TRY(fc_inputs_branch(inputs, without, error));
    for (fc_measured_kind kind = 0; kind < (unsigned)FC_MEASURED_KINDS; kind++) {
        if (has_rows(set, group, kind)) {
            FC_TRY(fc_refit(kind, set, group, without, error));
        }
    }
    /* They stand in for shipped constants, whose uncertainty the bands hold. */
    for (size_t i = inputs->constant_count; i < without->constant_count; i++) {
        without->constants[i].log_sd = 0;
    }
    return FC_OK;
}

/* Hardware that only this publisher measured counts as unmeasured. `fitted` is only read. */
static fc_status predict_without(const fc_measurements *set, const char *group,
                                 const fc_inputs *inputs, const fc_prediction *fitted,
                                 fc_inputs *without, fc_prediction *left_out, fc_error *error) {
    FC_TRY(refit_without(set, group, inputs, without, error));
    FC_TRY(fc_add_reaches(fitted, set->count, group, without, error));
    for (size_t i = 0; i < set->count; i++) {
        if (fitted[i].has_range && fc_measurement_is_from(&set->rows[i], group)) {
            fc_predict(&set->rows[i], without, FC_WITH_RANGES, NULL, &left_out[i]);
        }
    }
    return FC_OK;
}

typedef struct {
    const fc_measurements *set;
    const fc_inputs *inputs;
    const fc_prediction *fitted;
    const fc_left_out *left_out;
} cross_check;

static fc_status predict_fold(const void *context, size_t fold, fc_error *error) {
    const cross_check *self = context;
    const fc_left_out *left_out = self->left_out;
    return predict_without(self->set, left_out->folds.names[fold], self->inputs, self->fitted,
                           &left_out->fits[fold], left_out->predictions, error);
}

fc_status fc_predict_left_out(const fc_measurements *set, const fc_inputs *inputs,
                              fc_left_out *left_out, fc_error *error) {
    fc_arena *arena = &left_out->arena;
    const fc_groups *folds = &left_out->folds;
    FC_TRY(fc_folds_find(set, arena, &left_out->folds, error));
    if (folds->count < 2 || folds->count > FC_MAX_LEFT_OUT_GROUPS) {
        return FC_REFUSE(error,
                         "leaving each publisher out in turn needs 2 to %d of them, and these "
                         "measurements have %zu; a publisher is the `group` column up to its first "
                         "hyphen",
                         FC_MAX_LEFT_OUT_GROUPS, folds->count);
    }
    fc_prediction *fitted = NULL;
    FC_TRY(fc_predict_all(set, inputs, FC_POINTS_ONLY, arena, &fitted, error));
    left_out->fits = fc_arena_alloc(arena, folds->count, sizeof *left_out->fits);
    left_out->predictions = fc_arena_alloc(arena, set->count, sizeof *fitted);
    if (left_out->fits == NULL || left_out->predictions == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    memcpy(left_out->predictions, fitted, set->count * sizeof *fitted);
    const cross_check check = {set, inputs, fitted, left_out};
    FC_TRY(fc_parallel_each(folds->count, predict_fold, &check, error));
    return fc_error_model_cross_check(left_out->predictions, set->count, folds, error);
}

void fc_left_out_free(fc_left_out *left_out) {
    for (size_t i = 0; left_out->fits != NULL && i < left_out->folds.count; i++) {
        fc_arena_free(&left_out->fits[i].arena);
    }
    fc_arena_free(&left_out->arena);
}
