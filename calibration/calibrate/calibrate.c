/* A first fit shows how noisy the data are, a second which constants they identify, and the last
 * fits those alone. The first two need only a sample of the rows. */
#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <math.h>

#include "calibration/calibrate/steps.h"
#include "calibration/refit/error_model.h"
#include "calibration/validate/accuracy.h"

enum { SAMPLE_ROWS = 150, SAMPLE_ROWS_PER_UNKNOWN = 3 };

/* The data identify a constant if they cut its uncertainty to this share of the prior's. */
#define IDENTIFIED_SHARE 0.85
/* A constant of the software's design is fitted only if the data move it this many times its
 * prior's uncertainty. Otherwise dozens would each take a little of a change that has one cause. */
#define DESIGN_SHIFT 1.5
/* It is entangled if it keeps this share of the prior's uncertainty, and would be this many times
 * surer if the others were known. */
#define ENTANGLED_SHARE 0.5
#define ENTANGLED_RATIO 1.5
#define NORMAL_P975 1.96

/* Fills `after` under these constants. */
static fc_status predict_with(fc_calibration *self, const fc_unknowns *unknowns, fc_inputs *inputs,
                              fc_error *error) {
    for (size_t j = 0; j < unknowns->count; j++) {
        FC_TRY(fc_inputs_add_constant(inputs, unknowns->items[j], error));
    }
    for (size_t i = 0; i < self->row_count; i++) {
        fc_predict(self->rows[i].row, inputs, FC_POINTS_ONLY, &self->arena, &self->after[i]);
    }
    return FC_OK;
}

static fc_status learn_noise(fc_calibration *self, const fc_unknowns *unknowns, fc_error *error) {
    self->after = fc_arena_alloc(&self->arena, self->row_count, sizeof *self->after);
    if (self->arena.exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    fc_inputs trial;
    fc_status status = fc_inputs_branch(&self->inputs, &trial, error);
    if (status == FC_OK) {
        status = predict_with(self, unknowns, &trial, error);
    }
    fc_arena_free(&trial.arena);
    FC_TRY(status);
    return fc_calibration_weigh_rows(self, error);
}

static bool any_key(fc_key key) {
    (void)key;
    return true;
}

static bool belongs_to_cluster(fc_key key) {
    return !fc_key_describes_design(key);
}

typedef bool (*key_rule)(fc_key key);

static key_rule yielding_rule(const fc_calibration *self) {
    return self->keys_are_named ? any_key : belongs_to_cluster;
}

static fc_status fit_sample(fc_calibration *self, bool starts_close, fc_unknowns *unknowns,
                            fc_error *error) {
    fc_fit_data data = {
        .inputs = &self->inputs, .prior_yields = yielding_rule(self), .starts_close = starts_close};
    data.rows = fc_calibration_thin(self, SAMPLE_ROWS + SAMPLE_ROWS_PER_UNKNOWN * unknowns->count,
                                    &data.row_count);
    return data.rows == NULL ? FC_OUT_OF_MEMORY(error)
                             : fc_fit(&data, unknowns->items, unknowns->count, NULL, error);
}

static bool is_identified(const fc_calibration *self, const fc_constant *constant) {
    const double shift = fabs(log(constant->value / constant->prior)) / constant->prior_log_sd;
    if (!self->keys_are_named && fc_key_describes_design(constant->key)) {
        return shift > DESIGN_SHIFT;
    }
    return constant->log_sd <= IDENTIFIED_SHARE * constant->prior_log_sd || shift > DESIGN_SHIFT;
}

/* Leaves only the identified constants in `unknowns`; the others go to the end of `estimates`. */
static fc_status keep_identified(fc_calibration *self, fc_unknowns *unknowns, fc_error *error) {
    self->estimate_count = unknowns->count;
    self->estimates = fc_arena_alloc(&self->arena, unknowns->count, sizeof *self->estimates);
    if (self->estimates == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    size_t dropped = 0;
    unknowns->count = 0;
    for (size_t j = 0; j < self->estimate_count; j++) {
        fc_constant constant = unknowns->items[j];
        if (is_identified(self, &constant)) {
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
    return self->keys_are_named
               ? FC_REFUSE(error,
                           "--fit: these measurements cannot identify %s%s: the predictions hardly "
                           "depend on it near its first guess; give another as KEY=VALUE, or leave "
                           "out --fit",
                           fc_key_full_name(self->estimates[dropped - 1].constant.key).text,
                           dropped > 1 ? " or the others named" : "")
               : FC_REFUSE(error, "these measurements are too few or too contradictory to identify "
                                  "any constant; run a sweep over many sizes");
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
    const fc_fit_data data = {.inputs = &self->inputs,
                              .rows = self->rows,
                              .row_count = self->row_count,
                              .prior_yields = yielding_rule(self),
                              .starts_close = true};
    FC_TRY(fc_fit(&data, unknowns->items, count, &covariance.matrix, error));
    if (gsl_linalg_cholesky_decomp1(&covariance.matrix) != GSL_SUCCESS ||
        gsl_linalg_cholesky_invert(&covariance.matrix) != GSL_SUCCESS) {
        return FC_REFUSE(error, "the fit has no intervals; name fewer parameters with --fit");
    }
    for (size_t j = 0; j < count; j++) {
        self->estimates[j] = estimate_of(unknowns->items[j], sqrt(cells[j * count + j]));
    }
    return FC_OK;
}

/* The error that four in five of the trial's rows stay under, over that of an unseen cluster. */
static double error_share_of(const fc_calibration *self, const fc_trial *trial, double *shares) {
    size_t count = 0;
    for (size_t i = 0; i < self->row_count; i++) {
        const fc_prediction *after = &self->after[i];
        if (after->has_range && fc_trial_same_setup(trial, &after->setup)) {
            shares[count++] =
                fabs(fc_prediction_log_error(after)) * after->exposure.widening / after->range.fast;
        }
    }
    return fc_min(fc_quantile(shares, count, FC_RANGE_COVERAGE), FC_MOST_ERROR_SHARE);
}

static fc_status record_trials(fc_calibration *self, fc_error *error) {
    fc_trial *trials = fc_arena_alloc(&self->arena, self->row_count, sizeof *trials);
    double *shares = fc_arena_alloc(&self->arena, self->row_count, sizeof *shares);
    if (self->arena.exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    size_t count = 0;
    for (size_t i = 0; i < self->row_count; i++) {
        const fc_trial *setup = &self->after[i].setup;
        if (!self->after[i].has_range) {
            continue;
        }
        fc_trial *trial = trials;
        while (trial < trials + count && !fc_trial_same_setup(trial, setup)) {
            trial++;
        }
        if (trial == trials + count) {
            trials[count++] = *setup;
        }
        trial->gpus = fc_max(trial->gpus, setup->gpus);
        trial->smallest_bytes = fc_min(trial->smallest_bytes, setup->smallest_bytes);
        trial->largest_bytes = fc_max(trial->largest_bytes, setup->largest_bytes);
    }
    while (count-- > 0) {
        trials[count].error_share = error_share_of(self, &trials[count], shares);
        trials[count].file = "this calibration";
        trials[count].next = self->inputs.trials;
        self->inputs.trials = &trials[count];
    }
    return FC_OK;
}

fc_status fc_calibrate(const fc_measurements *set, const fc_inputs *inputs,
                       const char *const *wanted, size_t wanted_count, fc_calibration *calibration,
                       fc_error *error) {
    fc_calibration *self = calibration;
    self->keys_are_named = wanted_count > 0;
    fc_unknowns unknowns = {0};
    FC_TRY(fc_inputs_branch(inputs, &self->inputs, error));
    FC_TRY(fc_calibration_take_rows(set, self, error));
    FC_TRY(fc_unknowns_choose(self, wanted, wanted_count, &unknowns, error));
    FC_TRY(fit_sample(self, false, &unknowns, error));
    FC_TRY(learn_noise(self, &unknowns, error));
    FC_TRY(fc_calibration_check_fit(self, error));
    FC_TRY(fit_sample(self, true, &unknowns, error));
    FC_TRY(keep_identified(self, &unknowns, error));
    FC_TRY(fit_all_rows(self, &unknowns, error));
    FC_TRY(predict_with(self, &unknowns, &self->inputs, error));
    FC_TRY(fc_calibration_check_fit(self, error));
    FC_TRY(record_trials(self, error));
    return fc_calibration_choose_next(self, error);
}

void fc_calibration_free(fc_calibration *calibration) {
    fc_arena_free(&calibration->inputs.arena);
    fc_arena_free(&calibration->arena);
}
