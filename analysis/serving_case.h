/* A case as a serving job reads it, and the figures of its forecast that measurements test. */
#ifndef FC_ANALYSIS_SERVING_CASE_H
#define FC_ANALYSIS_SERVING_CASE_H

#include "analysis/case.h"
#include "workloads/serving/forecast.h"

/* With every replica at work. */
fc_serving_inputs fc_serving_inputs_of(const fc_case *input);

fc_serving_layout fc_serving_layout_of(const fc_case *input);

/* The room that a fleet on this hardware leaves for failures. */
fc_spare_policy fc_serving_spares_of(const fc_case *input);

/* As fc_serving_forecast_make, for the layout that the scenario gives. `memo` may be NULL. */
fc_status fc_serving_case_forecast(const fc_case *input, struct fc_serving_memo *memo,
                                   bool wants_rates, fc_serving_forecast *forecast,
                                   fc_error *error);

typedef enum {
    FC_SERVED_TTFT,
    FC_SERVED_TPOT,
    FC_SERVED_THROUGHPUT, /* as the time for one output token */
    FC_SERVED_TTFT_P99
} fc_serving_figure;

/* 0 where the deployment has no such figure. */
double fc_serving_figure_s(const fc_serving_forecast *forecast, fc_serving_figure figure);

#endif
