#include "calibration/logs/formats/serving_run.h"

#include <math.h>

#include "analysis/serving_case.h"

static const double millisecond = 1e-3;

void fc_bench_keep(fc_bench_result *result, fc_bench_field field, double value) {
    if (isfinite(value) && value > 0) {
        result->value[field] = value;
    }
}

/* A client with no limit on its rate or its open requests sends them all at once. */
static void state_load(fc_log_builder *builder, fc_log_run *run, const fc_bench_result *result) {
    const double *value = result->value;
    const bool is_burst =
        value[FC_BENCH_CONCURRENCY] == 0 && value[FC_BENCH_RATE] == 0 && !result->hides_load;
    const double users = is_burst ? value[FC_BENCH_COMPLETED] : value[FC_BENCH_CONCURRENCY];
    fc_log_state(builder, run, "serving.requests", "%.0f", value[FC_BENCH_COMPLETED]);
    if (users > 0) {
        fc_log_state(builder, run, "serving.concurrency", "%.0f", users);
    }
    if (value[FC_BENCH_RATE] > 0) {
        fc_log_state(builder, run, "serving.request_rate", "%.9g", value[FC_BENCH_RATE]);
        if (value[FC_BENCH_GAP_SHAPE] > 0) {
            fc_log_state(builder, run, "serving.burstiness", "%.6g",
                         1 / sqrt(value[FC_BENCH_GAP_SHAPE]));
        }
    }
}

static void state_length(fc_log_builder *builder, fc_log_run *run, const char *const keys[2],
                         double mean, double deviation) {
    fc_log_state(builder, run, keys[0], "%.9g", mean);
    if (deviation > 0) {
        fc_log_state(builder, run, keys[1], "%.6g", deviation / mean);
    }
}

/* Lengths are the totals over the requests, since answers may stop short of what was asked. A
 * median stands in for a mean that was not printed. */
fc_status fc_bench_add_run(fc_log_builder *builder, const fc_bench_result *result) {
    const double *value = result->value;
    const double completed = value[FC_BENCH_COMPLETED];
    fc_log_run *run = NULL;
    FC_TRY(fc_log_open_run(builder,
                           (fc_log_run){.kind = FC_MEASURED_SERVING,
                                        .line = result->line,
                                        .test = "serving benchmark"},
                           &run));
    if (completed < 1 || value[FC_BENCH_INPUT_TOKENS] == 0 || value[FC_BENCH_OUTPUT_TOKENS] == 0) {
        run->unmodelled =
            "it does not give its completed requests and their input and output tokens";
        return FC_OK;
    }
    state_length(builder, run, (const char *[]){"serving.input_tokens", "serving.input_spread"},
                 value[FC_BENCH_INPUT_TOKENS] / completed, value[FC_BENCH_INPUT_DEVIATION]);
    state_length(builder, run, (const char *[]){"serving.output_tokens", "serving.output_spread"},
                 value[FC_BENCH_OUTPUT_TOKENS] / completed, value[FC_BENCH_OUTPUT_DEVIATION]);
    state_load(builder, run, result);
    const fc_bench_field ttft =
        value[FC_BENCH_TTFT_MS] > 0 ? FC_BENCH_TTFT_MS : FC_BENCH_MEDIAN_TTFT_MS;
    const fc_bench_field tpot =
        value[FC_BENCH_TPOT_MS] > 0 ? FC_BENCH_TPOT_MS : FC_BENCH_MEDIAN_TPOT_MS;
    const double rate = value[FC_BENCH_TOKENS_PER_S];
    const double times_s[] = {[FC_SERVED_TTFT] = value[ttft] * millisecond,
                              [FC_SERVED_TPOT] = value[tpot] * millisecond,
                              [FC_SERVED_THROUGHPUT] = rate > 0 ? 1 / rate : 0,
                              [FC_SERVED_TTFT_P99] = value[FC_BENCH_P99_TTFT_MS] * millisecond};
    for (size_t figure = 0; figure < FC_COUNT_OF(times_s); figure++) {
        if (times_s[figure] > 0) {
            FC_TRY(fc_log_add_row(
                builder, run,
                (fc_log_row){.time_s = times_s[figure], .line = result->line, .figure = figure}));
        }
    }
    return FC_OK;
}
