/* What the models say of each measurement. */
#ifndef FC_CALIBRATION_PREDICT_H
#define FC_CALIBRATION_PREDICT_H

#include "analysis/evidence/exposure.h"
#include "analysis/evidence/trials.h"
#include "calibration/kinds/kind.h"

/* Prepares the case's fabric and evaluates it. Only the row's kind, figure and probe are read. */
fc_status fc_measurement_evaluate(const fc_measurement *row, fc_case *input, fc_reading *reading,
                                  fc_error *error);

/* Resolves the row into `input`, which names the user's inputs, and evaluates it. */
fc_status fc_measurement_predict(const fc_measurement *row, fc_case *input, fc_reading *reading,
                                 fc_error *error);

/* Writes a reading's choices over the scenario's autos. */
void fc_hold_choices(fc_measured_kind kind, const void *choices, fc_scenario *scenario);

typedef struct {
    const fc_measurement *row;
    const char *failure; /* why there is no prediction, or NULL */
    fc_reading reading;
    fc_trial setup;
    const char *basis;
    fc_exposure exposure;
    fc_range range;
    bool has_range; /* and a basis; a link test has none */
} fc_prediction;

/* Points leave out the constants' share of the range, which takes a forecast for each constant. */
typedef enum { FC_POINTS_ONLY, FC_WITH_RANGES } fc_prediction_depth;

/* The text of a failure is kept in `arena`, if that is not NULL. */
void fc_predict(const fc_measurement *row, const fc_inputs *inputs, fc_prediction_depth depth,
                fc_arena *arena, fc_prediction *prediction);

/* One prediction for each row of the set, in `arena`. Refuses a set of which no row can be
 * predicted. */
fc_status fc_predict_all(const fc_measurements *set, const fc_inputs *inputs,
                         fc_prediction_depth depth, fc_arena *arena, fc_prediction **predictions,
                         fc_error *error);

/* (predicted - measured) / measured, in the unit of the figure's column. */
double fc_prediction_error(const fc_prediction *prediction);

/* Whether the prediction exists and tests the model. */
static inline bool fc_prediction_counts(const fc_prediction *prediction) {
    return prediction->failure == NULL &&
           (prediction->reading.restated >> prediction->row->figure & 1) == 0;
}

/* ln(predicted / measured). */
double fc_prediction_log_error(const fc_prediction *prediction);

static inline double fc_memory_error(const fc_prediction *prediction) {
    return prediction->reading.memory_bytes / prediction->row->measured_memory_bytes - 1;
}

/* FC_ABSENT without a prediction. */
static inline double fc_predicted_s(const fc_prediction *prediction) {
    return prediction->failure == NULL ? prediction->reading.time_s : FC_ABSENT;
}

/* The 10th percentile for `side` -1 and the 90th for 1; FC_ABSENT without a range. */
double fc_range_end_s(const fc_prediction *prediction, double side);

/* Whether the measurement lies in the range, which the prediction must have. */
bool fc_prediction_is_within(const fc_prediction *prediction);

#endif
