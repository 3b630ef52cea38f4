/* The whole forecast of a serving job: a deployment, its load, and what it gives there. */
#ifndef FC_WORKLOADS_SERVING_FORECAST_H
#define FC_WORKLOADS_SERVING_FORECAST_H

#include "workloads/serving/operating_point.h"

/* The deployment borrows `job`, so it must not be copied. */
typedef struct {
    fc_serving_job job;
    fc_deployment deployment;
    fc_service service;
    /* These two are for open arrivals, whatever the load; zero unless they were wanted or needed.
     */
    fc_throughput_limit capacity;
    fc_sustained_rate sustained;
} fc_serving_forecast;

/* With no load given, requests arrive at the highest rate that meets the targets, or without
 * targets at serving.utilisation. FC_INFEASIBLE if the model does not fit, if the load saturates
 * the deployment, or if no load is given and none meets the targets. */
fc_status fc_serving_forecast_make(const fc_serving_inputs *inputs, const fc_serving_layout *layout,
                                   bool wants_rates, fc_serving_forecast *forecast,
                                   fc_error *error);

/* The mean time per token, part by part. */
void fc_token_breakdown(const fc_serving_forecast *forecast, fc_serving_step *step);

/* The key that gives a target, and its value. */
const char *fc_target_key(fc_serving_bound target);
double fc_target_s(const fc_latency_targets *targets, fc_serving_bound target);

#endif
