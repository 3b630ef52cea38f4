/* What the models say of each measurement. */
#ifndef FC_CALIBRATION_PREDICT_H
#define FC_CALIBRATION_PREDICT_H

#include "analysis/evidence/basis.h"
#include "calibration/measurements.h"

/* Runs with the same job differ only in their layout. */
typedef struct {
    double parameters;
    double tokens_per_step;
    int64_t seq_len;
    fc_precision precision;
    double flops_per_gpu; /* the model's work in one step */
} fc_job_size;

typedef struct {
    double time_s;
    double memory_bytes; /* this and the rest are for training steps only */
    fc_layout layout;
    fc_job_size job;
} fc_reading;

/* Prepares the case's fabric and evaluates it. Only the row's kind and probe are read. */
fc_status fc_measurement_evaluate(const fc_measurement *row, fc_case *input, fc_reading *reading,
                                  fc_error *error);

/* Resolves the row into `input`, which names the user's inputs, and evaluates it. */
fc_status fc_measurement_predict(const fc_measurement *row, fc_case *input, fc_reading *reading,
                                 fc_error *error);

typedef struct {
    const fc_measurement *row;
    const char *failure; /* why there is no prediction, or NULL */
    fc_reading reading;
    fc_trial setup;
    const char *basis;
    fc_exposure exposure;
    double constants_width;
    double width; /* of the whole range; 0 for a link test, which has none */
} fc_prediction;

/* Points leave out the constants' share of the range, which takes a forecast for each constant. */
typedef enum { FC_POINTS_ONLY, FC_WITH_RANGES } fc_prediction_depth;

/* The text of a failure is kept in `arena`. */
void fc_predict(const fc_measurement *row, const fc_inputs *inputs, fc_prediction_depth depth,
                fc_arena *arena, fc_prediction *prediction);

/* One prediction for each row of the set, in `arena`. Refuses a set of which no row can be
 * predicted. */
fc_status fc_predict_all(const fc_measurements *set, const fc_inputs *inputs,
                         fc_prediction_depth depth, fc_arena *arena, fc_prediction **predictions,
                         fc_error *error);

/* (predicted - measured) / measured. */
static inline double fc_prediction_error(const fc_prediction *prediction) {
    return prediction->reading.time_s / prediction->row->measured_s - 1;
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

#endif
