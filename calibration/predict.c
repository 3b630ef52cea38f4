#include "calibration/predict.h"

#include <math.h>

#include "analysis/evidence/basis.h"

static fc_status evaluate_prepared(const fc_measurement *row, const fc_case *input,
                                   fc_reading *reading, fc_error *error) {
    *reading = (fc_reading){0};
    FC_TRY(fc_measured_descriptor_of(row->kind)->read(row, input, reading, error));
    reading->time_s = reading->figure_s[row->figure];
    return reading->time_s > 0 && isfinite(reading->time_s)
               ? FC_OK
               : FC_REFUSE(error, "the model gives this case no such figure");
}

fc_status fc_measurement_evaluate(const fc_measurement *row, fc_case *input, fc_reading *reading,
                                  fc_error *error) {
    input->really_ran = true;
    FC_TRY(fc_case_refresh(input, error));
    return evaluate_prepared(row, input, reading, error);
}

fc_status fc_measurement_predict(const fc_measurement *row, fc_case *input, fc_reading *reading,
                                 fc_error *error) {
    FC_TRY(fc_resolve(input->inputs, row->settings, row->setting_count, &input->scenario, error));
    return fc_measurement_evaluate(row, input, reading, error);
}

void fc_hold_choices(fc_measured_kind kind, const void *choices, fc_scenario *scenario) {
    const fc_forecast_descriptor *forecast =
        fc_forecast_descriptor_of(fc_measured_descriptor_of(kind)->forecast);
    memcpy((char *)scenario + forecast->choices_offset, choices, forecast->choices_bytes);
}

static double repeat_s(const fc_case *input, const fc_forecast *self) {
    fc_reading reading;
    return evaluate_prepared(self->context, input, &reading, NULL) == FC_OK ? reading.time_s : 0;
}

/* The case holds the choices that were made. */
static void add_range(const fc_case *input, fc_prediction_depth depth, fc_prediction *prediction) {
    const fc_measurement *row = prediction->row;
    const fc_forecast forecast = {.kind = prediction->setup.kind,
                                  .figure = row->figure,
                                  .choices = prediction->reading.choices,
                                  .repeat = depth == FC_WITH_RANGES ? repeat_s : NULL,
                                  .context = row,
                                  .least_share = prediction->reading.least_share,
                                  .traffic_share = prediction->reading.traffic_share};
    prediction->basis = fc_basis_of(input, &forecast);
    prediction->exposure = fc_exposure_of(input, &forecast);
    prediction->range = fc_range_of(&prediction->exposure, &input->scenario.uncertainty);
    prediction->has_range = true;
}

void fc_predict(const fc_measurement *row, const fc_inputs *inputs, fc_prediction_depth depth,
                fc_arena *arena, fc_prediction *prediction) {
    const fc_measured_descriptor *kind = fc_measured_descriptor_of(row->kind);
    *prediction = (fc_prediction){.row = row};
    fc_case input = {.inputs = inputs};
    fc_error error;
    if (fc_measurement_predict(row, &input, &prediction->reading, &error) != FC_OK) {
        const char *reason = arena != NULL ? fc_arena_copy(arena, error.message) : NULL;
        prediction->failure = reason != NULL ? reason : "no prediction";
    }
    prediction->setup = fc_trial_of(&input, kind->forecast);
    if (prediction->failure == NULL && kind->has_range) {
        fc_hold_choices(row->kind, prediction->reading.choices, &input.scenario);
        add_range(&input, depth, prediction);
    }
}

fc_status fc_predict_all(const fc_measurements *set, const fc_inputs *inputs,
                         fc_prediction_depth depth, fc_arena *arena, fc_prediction **predictions,
                         fc_error *error) {
    fc_prediction *all = fc_arena_alloc(arena, set->count, sizeof *all);
    if (all == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    bool any_predicted = false;
    for (size_t i = 0; i < set->count; i++) {
        fc_predict(&set->rows[i], inputs, depth, arena, &all[i]);
        any_predicted = any_predicted || all[i].failure == NULL;
    }
    *predictions = all;
    return any_predicted ? FC_OK
                         : FC_REFUSE(error, "no row can be predicted; %s:%zu: %s",
                                     set->rows[0].file, set->rows[0].line, all[0].failure);
}

double fc_prediction_error(const fc_prediction *prediction) {
    const fc_measurement *row = prediction->row;
    const double ratio = prediction->reading.time_s / row->measured_s;
    return (fc_measured_descriptor_of(row->kind)->figures[row->figure].is_rate ? 1 / ratio
                                                                               : ratio) -
           1;
}

double fc_prediction_log_error(const fc_prediction *prediction) {
    return log(prediction->reading.time_s / prediction->row->measured_s);
}

double fc_range_end_s(const fc_prediction *prediction, double side) {
    return prediction->has_range
               ? prediction->reading.time_s * fc_range_factor(prediction->range, side)
               : FC_ABSENT;
}

bool fc_prediction_is_within(const fc_prediction *prediction) {
    const double measured_s = prediction->row->measured_s;
    return measured_s >= fc_range_end_s(prediction, -1) &&
           measured_s <= fc_range_end_s(prediction, 1);
}
