#include "calibration/predict.h"

#include <math.h>

#include "analysis/evidence/spread.h"
#include "studies/collective/study.h"
#include "studies/train/study.h"

static fc_status evaluate_step(const fc_case *input, fc_reading *reading, fc_error *error) {
    fc_train_result result;
    FC_TRY(fc_study_evaluate(&fc_train_study, input, &result, error));
    *reading = (fc_reading){
        .time_s = result.step.time_s,
        .memory_bytes = result.step.memory.total_bytes,
        .layout = result.step.layout,
        .job = {.parameters = result.parameters,
                .tokens_per_step = (double)result.global_batch * (double)result.seq_len,
                .seq_len = result.seq_len,
                .precision = input->scenario.training.precision,
                .flops_per_gpu = result.flops_per_s_per_gpu * result.step.time_s}};
    return FC_OK;
}

static fc_status evaluate_collective(const fc_case *input, fc_reading *reading, fc_error *error) {
    fc_collective_result result = {0};
    FC_TRY(fc_collective_study.evaluate(input, &result, error));
    *reading = (fc_reading){.time_s = result.time.time_s};
    return FC_OK;
}

static fc_status evaluate_prepared(const fc_measurement *row, const fc_case *input,
                                   fc_reading *reading, fc_error *error) {
    if (row->kind == FC_MEASURED_TRAINING) {
        FC_TRY(evaluate_step(input, reading, error));
    } else if (row->kind == FC_MEASURED_COLLECTIVE) {
        FC_TRY(evaluate_collective(input, reading, error));
    } else {
        *reading = (fc_reading){.time_s = fc_link_probe_time_s(&input->system, row->probe)};
    }
    return reading->time_s > 0 && isfinite(reading->time_s)
               ? FC_OK
               : FC_REFUSE(error, "the model gives it no time; a collective needs two GPUs");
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

static double forecast_s(const fc_case *input, const void *row) {
    fc_reading reading;
    return evaluate_prepared(row, input, &reading, NULL) == FC_OK ? reading.time_s : 0;
}

void fc_predict(const fc_measurement *row, const fc_inputs *inputs, fc_prediction_depth depth,
                fc_arena *arena, fc_prediction *prediction) {
    *prediction = (fc_prediction){.row = row};
    fc_case input = {.inputs = inputs};
    fc_error error;
    if (fc_measurement_predict(row, &input, &prediction->reading, &error) != FC_OK) {
        const char *reason = fc_arena_copy(arena, error.message);
        prediction->failure = reason != NULL ? reason : "out of memory";
    }
    const bool is_step = row->kind == FC_MEASURED_TRAINING;
    const fc_forecast_kind kind = is_step ? FC_FORECAST_TRAINING : FC_FORECAST_COLLECTIVE;
    prediction->setup = fc_trial_of(&input, kind);
    if (prediction->failure != NULL || row->kind == FC_MEASURED_LINK) {
        return;
    }
    if (is_step) {
        input.scenario.training.layout = prediction->reading.layout;
    }
    prediction->basis = fc_forecast_basis(&input, kind);
    prediction->exposure = fc_forecast_exposure(&input, kind);
    if (depth == FC_WITH_RANGES) {
        prediction->constants_width = fc_constants_width(&input, kind, forecast_s, row);
    }
    prediction->width = fc_range_width(prediction->exposure, input.scenario.uncertainty.band_width,
                                       prediction->constants_width);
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

double fc_range_end_s(const fc_prediction *prediction, double side) {
    return prediction->width > 0
               ? prediction->reading.time_s *
                     exp(fc_skewed(prediction->exposure, side * prediction->width))
               : FC_ABSENT;
}

double fc_prediction_log_error(const fc_prediction *prediction) {
    return log(prediction->reading.time_s / prediction->row->measured_s);
}
