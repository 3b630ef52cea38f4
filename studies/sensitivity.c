#include "studies/sensitivity.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#include "scenario/value.h"

enum { SAMPLES = 400, SEARCH_SAMPLES = 40 };

typedef struct {
    const fc_study *study;
    const fc_case *input;
    const fc_column *column;
    fc_case probe;
    void *scratch;
    double deviates[FC_MAX_RANGES][SAMPLES];
} sampler;

static double result_with(sampler *self, fc_key key, double value) {
    self->probe.scenario = self->input->scenario;
    fc_scenario_put(&self->probe.scenario, key, (fc_value){.number = value});
    return fc_study_number(self->study, self->column, &self->probe, self->scratch);
}

/* An end without an answer ranks first. */
static double width_of(const fc_swing *swing) {
    const double width = fabs(swing->at_high - swing->at_low);
    return isnan(width) ? INFINITY : width;
}

static int compare_swings(const void *left, const void *right) {
    return (width_of(left) < width_of(right)) - (width_of(left) > width_of(right));
}

/* Latin hypercube (McKay, Beckman and Conover, 1979): each input takes every one of n equally
 * likely values once, in its own shuffled order. Inputs are taken to be independent. */
static fc_status draw_deviates(sampler *self, size_t samples, fc_error *error) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    if (random == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    gsl_rng_set(random, (unsigned long)self->input->scenario.uncertainty.seed);
    for (size_t i = 0; i < self->input->inputs->range_count; i++) {
        for (size_t sample = 0; sample < samples; sample++) {
            self->deviates[i][sample] =
                gsl_cdf_ugaussian_Pinv(((double)sample + 0.5) / (double)samples);
        }
        gsl_ran_shuffle(random, self->deviates[i], samples, sizeof(double));
    }
    gsl_rng_free(random);
    return FC_OK;
}

static fc_status sample_all(sampler *self, fc_sensitivity *out, fc_error *error) {
    const fc_inputs *inputs = self->input->inputs;
    out->samples = self->study->is_slow ? SEARCH_SAMPLES : SAMPLES;
    FC_TRY(draw_deviates(self, out->samples, error));
    double results[SAMPLES];
    size_t count = 0;
    for (size_t sample = 0; sample < out->samples; sample++) {
        for (size_t i = 0; i < inputs->range_count; i++) {
            const double value = fc_input_range_at(&inputs->ranges[i], self->deviates[i][sample]);
            fc_scenario_put(&self->probe.scenario, inputs->ranges[i].key,
                            (fc_value){.number = value});
        }
        results[count] = fc_study_number(self->study, self->column, &self->probe, self->scratch);
        count += !fc_is_absent(results[count]);
    }
    out->failed_samples = out->samples - count;
    if (count == 0) {
        return FC_NO_ANSWER(error, "%s has no value anywhere in the ranges given",
                            self->column->name);
    }
    gsl_sort(results, 1, count);
    out->p10 = gsl_stats_quantile_from_sorted_data(results, 1, count, 0.1);
    out->p50 = gsl_stats_quantile_from_sorted_data(results, 1, count, 0.5);
    out->p90 = gsl_stats_quantile_from_sorted_data(results, 1, count, 0.9);
    return FC_OK;
}

static fc_status measure(sampler *self, fc_sensitivity *out, fc_error *error) {
    const fc_inputs *inputs = self->input->inputs;
    fc_case_want(&self->probe, self->column->flags);
    *out = (fc_sensitivity){.column = self->column, .swing_count = inputs->range_count};
    out->base = fc_study_number(self->study, self->column, &self->probe, self->scratch);
    for (size_t i = 0; i < inputs->range_count; i++) {
        const fc_input_range range = inputs->ranges[i];
        out->swings[i] = (fc_swing){range, result_with(self, range.key, range.low),
                                    result_with(self, range.key, range.high)};
    }
    qsort(out->swings, out->swing_count, sizeof *out->swings, compare_swings);
    return sample_all(self, out, error);
}

fc_status fc_sensitivity_run(const fc_study *study, const fc_case *input, const fc_column *column,
                             fc_sensitivity *sensitivity, fc_error *error) {
    fc_arena arena = {0};
    sampler *self = fc_arena_alloc(&arena, 1, sizeof *self);
    void *scratch = fc_arena_alloc(&arena, 1, study->result_bytes);
    fc_status status = FC_OK;
    if (arena.exhausted) {
        status = FC_OUT_OF_MEMORY(error);
    } else {
        *self = (sampler){
            .study = study, .input = input, .column = column, .probe = *input, .scratch = scratch};
        status = measure(self, sensitivity, error);
    }
    fc_arena_free(&arena);
    return status;
}

void fc_sensitivity_describe(const fc_sensitivity *sensitivity, fc_document *document) {
    const fc_unit unit = sensitivity->column->unit;
    FC_DOC_HEADING(document, "Sensitivity");
    FC_DOC_SAY(document,
               "%s: %s to %s (10th to 90th percentile, median %s) from your input ranges alone.",
               sensitivity->column->label, fc_show(sensitivity->p10, unit).text,
               fc_show(sensitivity->p90, unit).text, fc_show(sensitivity->p50, unit).text);
    FC_DOC_TABLE(document, "Input", "Low", "High", "Result at low", "Result at high", "Swing");
    for (size_t i = 0; i < sensitivity->swing_count; i++) {
        const fc_swing *swing = &sensitivity->swings[i];
        const fc_unit input_unit = fc_key_parameter(swing->range.key)->unit;
        FC_DOC_ROW(document, fc_text(fc_key_full_name(swing->range.key).text),
                   fc_number(swing->range.low, input_unit),
                   fc_number(swing->range.high, input_unit), fc_number(swing->at_low, unit),
                   fc_number(swing->at_high, unit),
                   fc_number(isinf(width_of(swing)) ? FC_ABSENT : width_of(swing), unit));
    }
    if (sensitivity->failed_samples > 0) {
        FC_DOC_NOTE(document,
                    "%zu of %zu samples have no answer and are left out of the percentiles.",
                    sensitivity->failed_samples, sensitivity->samples);
    }
}
