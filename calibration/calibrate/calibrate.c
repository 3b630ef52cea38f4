/* A first fit shows how noisy the data are, a second which constants they identify, and the last
 * fits those alone. The first two need only a sample of the rows. */
#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <math.h>
#include <stdlib.h>

#include "calibration/calibrate/steps.h"

/* The data identify a constant if they cut its uncertainty to this share of the prior's. */
#define IDENTIFIED_SHARE 0.85
/* A constant of the software's design is fitted only if the data move it this many times its
 * prior's uncertainty. Otherwise dozens would each take a little of a change that has one cause. */
#define DESIGN_SHIFT 1.5
/* It is entangled if it keeps this share of the prior's uncertainty, and would be this many times
 * surer if the others were known. */
#define ENTANGLED_SHARE 0.5
#define ENTANGLED_RATIO 1.5
/* Chosen on the splits of docs/accuracy.md. */
#define DOUBT 1.5
#define NORMAL_P975 1.96

/* Fills `after` under these constants. */
static void predict_rows(fc_calibration *self, const fc_inputs *inputs) {
    for (size_t i = 0; i < self->row_count; i++) {
        fc_predict(self->rows[i].row, inputs, FC_POINTS_ONLY, &self->arena, &self->after[i]);
    }
}

static fc_status learn_noise(fc_calibration *self, const fc_unknowns *unknowns, fc_error *error) {
    self->after = fc_arena_alloc(&self->arena, self->row_count, sizeof *self->after);
    if (self->arena.exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    fc_inputs trial;
    const fc_status status = fc_calibration_inputs_with(self, unknowns, &trial, error);
    if (status == FC_OK) {
        predict_rows(self, &trial);
    }
    fc_arena_free(&trial.arena);
    FC_TRY(status);
    return fc_calibration_weigh_rows(self, error);
}

static bool is_identified(const fc_calibration *self, const fc_constant *constant) {
    const double shift = fabs(log(constant->value / constant->prior)) / constant->prior_log_sd;
    if (!self->keys_are_named && fc_key_describes_design(constant->key)) {
        return shift > DESIGN_SHIFT;
    }
    return constant->log_sd <= IDENTIFIED_SHARE * constant->prior_log_sd || shift > DESIGN_SHIFT;
}

/* The cluster's constant that the data say most about, which stands for its overall level. */
static size_t best_known(const fc_unknowns *unknowns) {
    size_t best = 0;
    double best_share = INFINITY;
    for (size_t j = 0; j < unknowns->count; j++) {
        const fc_constant *constant = &unknowns->items[j];
        const double share = constant->log_sd / constant->prior_log_sd;
        if (!fc_key_describes_design(constant->key) && share < best_share) {
            best = j;
            best_share = share;
        }
    }
    return best;
}

/* Leaves only the identified constants in `unknowns`; the others go to the end of `estimates`. */
static fc_status keep_identified(fc_calibration *self, fc_unknowns *unknowns, fc_error *error) {
    self->estimate_count = unknowns->count;
    self->estimates = fc_arena_alloc(&self->arena, unknowns->count, sizeof *self->estimates);
    if (self->estimates == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    const size_t level = self->keys_are_named ? SIZE_MAX : best_known(unknowns);
    size_t dropped = 0;
    unknowns->count = 0;
    for (size_t j = 0; j < self->estimate_count; j++) {
        fc_constant constant = unknowns->items[j];
        if (j == level || is_identified(self, &constant)) {
            unknowns->items[unknowns->count++] = constant;
        } else {
            constant.value = constant.prior;
            self->estimates[self->estimate_count - ++dropped] =
                (fc_estimate){.constant = constant, .identification = FC_UNIDENTIFIED};
        }
    }
    if (unknowns->count > 0) {
        return FC_OK;
    }
    return FC_REFUSE(error,
                     "--fit: these measurements cannot identify %s%s: the predictions hardly "
                     "depend on it near its first guess; give another as KEY=VALUE, or leave "
                     "out --fit",
                     fc_key_full_name(self->estimates[dropped - 1].constant.key).text,
                     dropped > 1 ? " or the others named" : "");
}

static fc_estimate estimate_of(fc_constant constant, double log_sd) {
    const fc_parameter *parameter = fc_key_parameter(constant.key);
    const double factor = exp(NORMAL_P975 * log_sd);
    const bool is_entangled = log_sd > ENTANGLED_SHARE * constant.prior_log_sd &&
                              log_sd > ENTANGLED_RATIO * constant.log_sd;
    return (fc_estimate){.constant = constant,
                         .identification = is_entangled ? FC_ENTANGLED : FC_IDENTIFIED,
                         .low = fc_max(constant.value / factor, parameter->min),
                         .high = fc_min(constant.value * factor, parameter->max)};
}

static fc_status fit_all_rows(fc_calibration *self, fc_unknowns *unknowns, fc_error *error) {
    const size_t count = unknowns->count;
    double *cells = fc_arena_alloc(&self->arena, count * count, sizeof *cells);
    if (cells == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    gsl_matrix_view covariance = gsl_matrix_view_array(cells, count, count);
    FC_TRY(fc_calibration_fit(self, self->row_count, true, unknowns, &covariance.matrix, error));
    if (gsl_linalg_cholesky_decomp1(&covariance.matrix) != GSL_SUCCESS ||
        gsl_linalg_cholesky_invert(&covariance.matrix) != GSL_SUCCESS) {
        return FC_REFUSE(error, "the fit has no intervals; name fewer parameters with --fit");
    }
    for (size_t j = 0; j < count; j++) {
        self->estimates[j] = estimate_of(unknowns->items[j], sqrt(cells[j * count + j]));
    }
    return FC_OK;
}

/* A shift that is not much larger than its own uncertainty is as likely the model's error on these
 * rows as a trait of the cluster, and would be carried to other cases. So a shift in ln(value) of t
 * standard deviations keeps only the share 1 - (DOUBT / t)^3, after Breiman's garrote (1995). */
static double kept_share(double deviations) {
    return deviations > DOUBT ? 1 - pow(DOUBT / deviations, 3) : 0;
}

static double deviations_of(const fc_constant *constant) {
    return fabs(log(constant->value / constant->prior)) / constant->log_sd;
}

static int compare_identification(const void *left, const void *right) {
    const fc_estimate *a = left;
    const fc_estimate *b = right;
    const int by_use =
        (a->identification == FC_UNIDENTIFIED) - (b->identification == FC_UNIDENTIFIED);
    const int by_name =
        strcmp(fc_key_full_name(a->constant.key).text, fc_key_full_name(b->constant.key).text);
    return by_use != 0 ? by_use : by_name != 0 ? by_name : a->constant.scope - b->constant.scope;
}

/* A constant that keeps none of its shift is left out, unless it is the one that moved most. */
static void shrink(fc_calibration *self, size_t count) {
    double asked = 0;
    double granted = 0;
    double most = 0;
    for (size_t j = 0; j < count; j++) {
        most = fc_max(most, deviations_of(&self->estimates[j].constant));
    }
    for (fc_estimate *estimate = self->estimates; estimate < self->estimates + count; estimate++) {
        fc_constant *constant = &estimate->constant;
        const double deviations = deviations_of(constant);
        const double kept = kept_share(deviations);
        asked += deviations * deviations;
        granted += deviations * deviations * kept;
        constant->value = constant->prior * pow(constant->value / constant->prior, kept);
        estimate->low = fc_min(estimate->low, constant->value);
        estimate->high = fc_max(estimate->high, constant->value);
        if (kept == 0 && deviations < most) {
            estimate->identification = FC_UNIDENTIFIED;
        }
    }
    self->kept_share = asked > 0 ? granted / asked : 1;
    qsort(self->estimates, count, sizeof *self->estimates, compare_identification);
}

fc_status fc_calibrate(const fc_measurements *set, const fc_inputs *inputs,
                       const char *const *wanted, size_t wanted_count, fc_calibration *calibration,
                       fc_error *error) {
    fc_calibration *self = calibration;
    self->kept_share = 1;
    self->keys_are_named = wanted_count > 0;
    fc_unknowns unknowns = {0};
    FC_TRY(fc_inputs_branch(inputs, &self->inputs, error));
    FC_TRY(fc_calibration_take_rows(set, self, error));
    FC_TRY(fc_unknowns_choose(self, wanted, wanted_count, &unknowns, error));
    FC_TRY(fc_calibration_anchor(self, error));
    FC_TRY(fc_calibration_choose_explanation(self, &unknowns, error));
    FC_TRY(learn_noise(self, &unknowns, error));
    FC_TRY(fc_calibration_check_fit(self, error));
    FC_TRY(fc_calibration_fit_sample(self, true, &unknowns, error));
    FC_TRY(keep_identified(self, &unknowns, error));
    FC_TRY(fit_all_rows(self, &unknowns, error));
    if (!self->keys_are_named) {
        shrink(self, unknowns.count);
    }
    for (size_t j = 0; j < unknowns.count && self->estimates[j].identification != FC_UNIDENTIFIED;
         j++) {
        FC_TRY(fc_inputs_add_constant(&self->inputs, self->estimates[j].constant, error));
    }
    predict_rows(self, &self->inputs);
    return fc_calibration_record_trials(self, error);
}

void fc_calibration_free(fc_calibration *calibration) {
    fc_arena_free(&calibration->inputs.arena);
    fc_arena_free(&calibration->anchors.arena);
    fc_arena_free(&calibration->arena);
}
