/* What a calibration saw, for the basis and the range of later forecasts. */
#include <math.h>

#include "calibration/calibrate/steps.h"
#include "calibration/refit/error_model.h"
#include "calibration/validate/accuracy.h"
#include "core/text.h"

/* Few rows leave little error only because the fit has absorbed it, so the error of an unseen
 * cluster counts as this many rows. */
#define PRIOR_ROWS 2.0

/* The error that four in five of the trial's rows stay under, over that of an unseen cluster. */
static double error_share_of(const fc_calibration *self, const fc_trial *trial, double *shares) {
    size_t count = 0;
    for (size_t i = 0; i < self->row_count; i++) {
        const fc_prediction *after = &self->after[i];
        if (after->has_range && fc_trial_same_setup(trial, &after->setup)) {
            shares[count++] = fabs(fc_prediction_log_error(after)) * after->exposure.widening * 2 /
                              (after->range.fast + after->range.slow);
        }
    }
    const double seen = fc_quantile(shares, count, FC_RANGE_COVERAGE);
    const double rows = (double)count;
    return fc_min(sqrt((rows * seen * seen + PRIOR_ROWS) / (rows + PRIOR_ROWS)),
                  FC_MOST_ERROR_SHARE);
}

/* Adds the row's settings that no published run covers. */
static void note_settings(fc_calibration *self, const fc_prediction *row, fc_trial *trial) {
    fc_case input = {.inputs = &self->inputs};
    if (fc_case_load(&input, row->row->settings, row->row->setting_count, NULL) != FC_OK) {
        return;
    }
    fc_outliers outliers;
    fc_find_outliers(&input, &(fc_forecast){.kind = trial->kind, .choices = row->reading.choices},
                     &outliers);
    fc_trial_excuse(trial, &outliers);
    for (size_t i = 0; i < outliers.count; i++) {
        const fc_key_name name = fc_key_full_name(outliers.at[i].parameter->key);
        trial->settings = trial->settings == NULL
                              ? fc_arena_copy(&self->arena, name.text)
                              : fc_arena_format(&self->arena, "%s,%s", trial->settings, name.text);
    }
}

static bool has_sweep_in_one_node(const fc_calibration *self) {
    for (size_t i = 0; i < self->row_count; i++) {
        if (self->after[i].setup.network_link == 0 && self->after[i].setup.largest_bytes > 0) {
            return true;
        }
    }
    return false;
}

/* The earlier calibrations' trials, without their rivals if these runs tell the two apart or have
 * a rival of their own. */
static const fc_trial *settle_earlier_rivals(fc_calibration *self) {
    if (self->rival_count == 0 && !has_sweep_in_one_node(self)) {
        return self->inputs.trials;
    }
    const fc_trial *first = NULL;
    const fc_trial **link = &first;
    for (const fc_trial *trial = self->inputs.trials; trial != NULL; trial = trial->next) {
        fc_trial *copy = fc_arena_alloc(&self->arena, 1, sizeof *copy);
        if (copy == NULL) {
            return self->inputs.trials;
        }
        *copy = *trial;
        copy->rival_count = 0;
        *link = copy;
        link = &copy->next;
    }
    return first;
}

fc_status fc_calibration_record_trials(fc_calibration *self, fc_error *error) {
    fc_trial *trials = fc_arena_alloc(&self->arena, self->row_count, sizeof *trials);
    double *shares = fc_arena_alloc(&self->arena, self->row_count, sizeof *shares);
    size_t count = 0;
    for (size_t i = 0; !self->arena.exhausted && i < self->row_count; i++) {
        const fc_prediction *row = &self->after[i];
        if (!row->has_range) {
            continue;
        }
        fc_trial *trial = trials;
        while (trial < trials + count && !fc_trial_same_setup(trial, &row->setup)) {
            trial++;
        }
        if (trial == trials + count) {
            trials[count++] = row->setup;
        }
        trial->gpus = fc_max(trial->gpus, row->setup.gpus);
        trial->smallest_bytes = fc_min(trial->smallest_bytes, row->setup.smallest_bytes);
        trial->largest_bytes = fc_max(trial->largest_bytes, row->setup.largest_bytes);
        if (strncmp(row->basis, "unmeasured", strlen("unmeasured")) == 0) {
            note_settings(self, row, trial);
        }
    }
    if (self->arena.exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    trials->rival = self->rival;
    trials->rival_count = self->rival_count;
    self->inputs.trials = settle_earlier_rivals(self);
    while (count-- > 0) {
        trials[count].error_share = error_share_of(self, &trials[count], shares);
        trials[count].file = "this calibration";
        trials[count].next = self->inputs.trials;
        self->inputs.trials = &trials[count];
    }
    return FC_OK;
}
