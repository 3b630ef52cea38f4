/* How far the models miss on clusters that they were not fitted to. */
#ifndef FC_SCENARIO_UNCERTAINTY_H
#define FC_SCENARIO_UNCERTAINTY_H

#include <stdint.h>

/* analysis/evidence/kinds/ describes each. */
typedef enum { FC_FORECAST_COLLECTIVE, FC_FORECAST_TRAINING, FC_FORECAST_SERVING } fc_forecast_kind;

enum { FC_FORECAST_KINDS = FC_FORECAST_SERVING + 1 };

/* As files spell them, ending in NULL. */
extern const char *const fc_forecast_kind_names[];

/* Kinds of forecast that miss by different amounts. Each run of three goes by message size. */
typedef enum {
    FC_BAND_DOMAIN_SMALL,
    FC_BAND_DOMAIN_MEDIUM,
    FC_BAND_DOMAIN_LARGE,
    FC_BAND_NETWORK_SMALL,
    FC_BAND_NETWORK_MEDIUM,
    FC_BAND_NETWORK_LARGE,
    FC_BAND_EXCHANGE,
    FC_BAND_DENSE_STEP,
    FC_BAND_TRAFFIC_STEP,
    FC_BAND_MOE_STEP,
    FC_BAND_STOCK_MOE_STEP,
    FC_BAND_FIRST_TOKEN,
    FC_BAND_NEXT_TOKEN,
    FC_BAND_THROUGHPUT
} fc_error_band;

enum { FC_ERROR_BANDS = FC_BAND_THROUGHPUT + 1 };

/* A width is half the distance between the 10th and 90th percentiles of ln(time). */
typedef struct {
    int64_t seed;
    double band_width[FC_ERROR_BANDS];
    double slow_share[FC_ERROR_BANDS]; /* of that distance, that lies above the forecast */
    int64_t collective_gpus; /* the largest measurements behind the shipped fit; 0 if none */
    int64_t network_gpus;
    int64_t domain_gpus;
    int64_t training_gpus;
    double unmeasured_widening;
    double unmeasured_rate_width;
    double doubling_widening;
    double recipe_widening;
    double unmeasured_gpu_width;
    double small_bytes, large_bytes;
    double trial_size_reach;
    double least_error_share;
    double trial_half_life_doublings;
} fc_uncertainty_spec;

#endif
