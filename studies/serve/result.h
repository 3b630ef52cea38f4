/* The result of the `serve` study. */
#ifndef FC_STUDIES_SERVE_RESULT_H
#define FC_STUDIES_SERVE_RESULT_H

#include "analysis/study.h"
#include "workloads/serving/forecast.h"

typedef struct {
    double mean_s, p50_s, p90_s, p99_s;
} fc_latency_figures;

/* All FC_ABSENT for a zeroed delay. */
fc_latency_figures fc_latency_figures_of(const fc_delay *delay);

/* The 80% range of a forecast. */
typedef struct {
    double low, high;
} fc_serve_range;

/* What does not apply is FC_ABSENT: the first token of decode alone, and the rest of prefill alone.
 */
typedef struct {
    fc_serving_layout layout;
    fc_latency_figures ttft, tpot;
    double latency_s, latency_p99_s;
    double tokens_per_s_per_user;
    double requests_per_s;
    double output_tokens_per_s;
    double output_tokens_per_s_per_gpu;
    double max_requests_per_s; /* these three only under fc_case.with_details, or without a load */
    double capacity_requests_per_s;
    const char *rate_limit;
    const char *meets_targets;
    const char *limit;
    fc_serving_step token; /* its parts sum to tpot.mean_s */
    double batch;
    double kv_transfer_s;
    double weights_bytes, kv_cache_bytes, kv_cache_sequences;
    int64_t gpus, used_gpus, replicas, prefill_workers, prefill_gpus;
    double usd_per_million_tokens, usd_per_million_total_tokens;
    double joules_per_million_tokens;
    double purchase_usd, power_watts;
    fc_serve_range ttft_range, tpot_range, throughput_range, rate_range, usd_range, joules_range;
    const char *basis;
} fc_serve_result;

/* Of a million output tokens. The job pays for its whole share of the cluster, idle GPUs included.
 */
typedef struct {
    double usd_per_million; /* FC_ABSENT without prices */
    double joules_per_million;
    double purchase_usd, power_watts; /* of the cluster */
} fc_token_costs;

fc_token_costs fc_token_costs_of(const fc_case *input, double output_tokens_per_s);

fc_status fc_serve_evaluate(const fc_case *input, void *answer, fc_error *error);
fc_status fc_serve_pin(const fc_case *input, const void *answer, fc_inputs *pinned,
                       fc_error *error);

/* The forecast behind a result, again. */
fc_status fc_serve_forecast_of(const fc_case *input, const fc_serve_result *result,
                               fc_serving_forecast *forecast);

void fc_serve_describe(const fc_case *input, const void *answer, fc_document *document);
void fc_serve_describe_figures(const fc_serving_forecast *forecast, const fc_serve_result *result,
                               fc_document *document);
void fc_serve_note_basis(const fc_case *input, const fc_serve_result *result,
                         fc_document *document);
void fc_serve_explain(const fc_case *input, const void *answer, fc_document *document);

#endif
