/* How much each row is worth, judged by the errors of a first fit. Large messages repeat to a
 * percent or two while middle sizes swing with the library's choice of protocol, so each class of
 * rows has a noise of its own. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "calibration/calibrate/steps.h"
#include "calibration/validate/accuracy.h"

#define LEAST_NOISE 0.015
#define SD_PER_MEDIAN_ERROR 1.4826 /* of a normal distribution */
/* A class's noise is averaged with that of all rows, which counts as this many of its own. */
#define POOLED_ROWS 3.0
#define USUAL_SCORE_VARIANCE 0.39 /* of tanh of a standard normal variable */
#define LEAST_OBSERVATIONS 3.0    /* that all the rows together are worth */
/* A user's jobs resemble each other, and miss alike for reasons that other jobs do not share. So
 * however many there are, they are worth this many observations. */
#define JOB_OBSERVATIONS 2.0

/* Every row is in exactly one of these. */
static const fc_class_id classes[] = {FC_CLASS_SMALL,      FC_CLASS_MEDIUM,   FC_CLASS_LARGE,
                                      FC_CLASS_EXCHANGE,   FC_CLASS_DENSE,    FC_CLASS_MOE,
                                      FC_CLASS_STOCK_MOE,  FC_CLASS_TPOT,     FC_CLASS_TTFT,
                                      FC_CLASS_THROUGHPUT, FC_CLASS_TTFT_P99, FC_CLASS_LINK};

static double noise_of(const fc_accuracy *accuracy) {
    return fc_max(SD_PER_MEDIAN_ERROR * log1p(accuracy->median), LEAST_NOISE);
}

/* Neighbouring sizes miss alike where the model, not chance, is at fault. Rows whose errors have
 * the autocorrelation r are each worth (1 - r) / (1 + r) independent ones. The fit has
 * absorbed part of what they share, so r understates it, and the worth is squared. */
static double worth_of_a_row(const fc_calibration *self, double *scores) {
    for (size_t i = 0; i < self->row_count; i++) {
        const fc_prediction *after = &self->after[i];
        const double miss = after->failure == NULL ? fc_prediction_log_error(after) : 0;
        scores[i] = tanh(miss / self->rows[i].noise); /* so that outliers do not decide it */
    }
    /* Errors far under the least noise are a fit that is exact, however smooth they are. */
    const double strength = gsl_stats_variance(scores, 1, self->row_count) / USUAL_SCORE_VARIANCE;
    const double likeness =
        gsl_stats_lag1_autocorrelation(scores, 1, self->row_count) * fc_min(strength, 1);
    const double r = likeness > 0 ? likeness : 0;
    return fc_max(pow((1 - r) / (1 + r), 2),
                  fc_min(1, LEAST_OBSERVATIONS / (double)self->row_count));
}

/* Each stack or engine has its own level, and so its own observations. */
static void limit_jobs(fc_calibration *self) {
    for (size_t id = 1; id < fc_builtin_catalog()->preset_count; id++) {
        double figures = 0;
        for (size_t i = 0; i < self->row_count; i++) {
            const fc_trial *setup = &self->after[i].setup;
            figures += setup->stack == id || setup->engine == id;
        }
        for (size_t i = 0; figures > 0 && i < self->row_count; i++) {
            const fc_trial *setup = &self->after[i].setup;
            if (setup->stack == id || setup->engine == id) {
                self->rows[i].weight = fc_min(self->rows[i].weight, JOB_OBSERVATIONS / figures);
            }
        }
    }
}

fc_status fc_calibration_weigh_rows(fc_calibration *self, fc_error *error) {
    fc_accuracy all;
    FC_TRY(fc_accuracy_of(self->after, self->row_count, (fc_row_filter){0}, &all, error));
    for (size_t c = 0; c < FC_COUNT_OF(classes); c++) {
        const fc_row_filter filter = {&fc_row_classes[classes[c]], NULL};
        fc_accuracy own;
        FC_TRY(fc_accuracy_of(self->after, self->row_count, filter, &own, error));
        const double own_share = (double)own.rows / ((double)own.rows + POOLED_ROWS);
        const double noise = noise_of(&all) * pow(noise_of(&own) / noise_of(&all), own_share);
        for (size_t i = 0; i < self->row_count; i++) {
            if (fc_row_passes(filter, &self->after[i])) {
                self->rows[i].noise =
                    fc_max(noise, fc_measured_descriptor_of(self->rows[i].row->kind)->least_noise);
            }
        }
    }
    double *scores = fc_arena_alloc(&self->arena, self->row_count, sizeof *scores);
    if (scores == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    const double worth = worth_of_a_row(self, scores);
    for (size_t i = 0; i < self->row_count; i++) {
        self->rows[i].weight = worth;
    }
    if (!self->keys_are_named) {
        limit_jobs(self);
    }
    return FC_OK;
}
