#include "analysis/sensitivity.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/sampling.h"

enum { SAMPLES = FC_MAX_DRAWS, SEARCH_SAMPLES = 40, BISECTIONS = 20, SEARCH_BISECTIONS = 7 };

typedef struct {
    const fc_study *study;
    const fc_case *input;
    const fc_column *column;
    fc_case probe;
    void *scratch;
} sampler;

static double result_with(sampler *self, fc_key key, double value) {
    self->probe.scenario = self->input->scenario;
    fc_scenario_put(&self->probe.scenario, key, (fc_value){.number = value});
    return fc_study_number(self->study, self->column, &self->probe, self->scratch);
}

/* Bisects between the end and the input as given, or else the other end. */
static fc_swing_end end_at(sampler *self, fc_key key, double input, double other_end) {
    const double result = result_with(self, key, input);
    fc_swing_end end = {result, input, result};
    if (!fc_is_absent(result)) {
        return end;
    }
    const double given = fc_scenario_get(&self->input->scenario, key).number;
    const fc_parameter *parameter = fc_key_parameter(key);
    end.last_input = given >= parameter->min && given <= parameter->max ? given : other_end;
    end.last_result = result_with(self, key, end.last_input);
    for (int i = 0; i < (self->study->is_slow ? SEARCH_BISECTIONS : BISECTIONS); i++) {
        double middle = (input + end.last_input) / 2;
        middle = parameter->field.type == FC_TYPE_COUNT ? floor(middle) : middle;
        const double found = result_with(self, key, middle);
        if (fc_is_absent(found)) {
            input = middle;
        } else {
            end.last_input = middle;
            end.last_result = found;
        }
    }
    return end;
}

/* An end without an answer ranks first. */
static double width_of(const fc_swing *swing) {
    const double width = fabs(swing->ends[1].result - swing->ends[0].result);
    return isnan(width) ? INFINITY : width;
}

static int compare_swings(const void *left, const void *right) {
    return (width_of(left) < width_of(right)) - (width_of(left) > width_of(right));
}

static double drawn_result(fc_case *drawn, void *context) {
    const sampler *self = context;
    return fc_study_number(self->study, self->column, drawn, self->scratch);
}

static fc_status sample_all(sampler *self, fc_sensitivity *out, fc_error *error) {
    out->samples = self->study->is_slow ? SEARCH_SAMPLES : SAMPLES;
    double results[SAMPLES];
    fc_draws_run(&self->probe, out->samples, drawn_result, self, results);
    size_t count = 0;
    for (size_t sample = 0; sample < out->samples; sample++) {
        results[count] = results[sample];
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
        out->swings[i] = (fc_swing){range,
                                    {end_at(self, range.key, range.low, range.high),
                                     end_at(self, range.key, range.high, range.low)}};
    }
    qsort(out->swings, out->swing_count, sizeof *out->swings, compare_swings);
    return sample_all(self, out, error);
}

fc_status fc_sensitivity_run(const fc_study *study, const fc_case *input, const fc_column *column,
                             fc_sensitivity *sensitivity, fc_error *error) {
    sampler self = {study, input, column, *input, malloc(study->result_bytes)};
    const fc_status status =
        self.scratch != NULL ? measure(&self, sensitivity, error) : FC_OUT_OF_MEMORY(error);
    free(self.scratch);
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
                   fc_number(swing->range.high, input_unit), fc_number(swing->ends[0].result, unit),
                   fc_number(swing->ends[1].result, unit),
                   fc_number(isinf(width_of(swing)) ? FC_ABSENT : width_of(swing), unit));
    }
    for (size_t i = 0; i < 2 * sensitivity->swing_count; i++) {
        const fc_swing *swing = &sensitivity->swings[i / 2];
        const fc_swing_end *end = &swing->ends[i % 2];
        if (fc_is_absent(end->result) && !fc_is_absent(end->last_result)) {
            FC_DOC_NOTE(document, "There is no answer with %s %s about %s.",
                        fc_key_full_name(swing->range.key).text, i % 2 == 0 ? "below" : "above",
                        fc_show(end->last_input, fc_key_parameter(swing->range.key)->unit).text);
        }
    }
    if (sensitivity->failed_samples > 0) {
        FC_DOC_NOTE(document,
                    "%zu of %zu samples have no answer and are left out of the percentiles.",
                    sensitivity->failed_samples, sensitivity->samples);
    }
}
