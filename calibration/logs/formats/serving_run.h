/* What the results of serving benchmarks have in common. */
#ifndef FC_CALIBRATION_LOGS_FORMATS_SERVING_RUN_H
#define FC_CALIBRATION_LOGS_FORMATS_SERVING_RUN_H

#include "calibration/logs/reader.h"

/* A client knows nothing of the server. */
#define FC_SERVING_LOG_NEEDS \
    "cluster.gpu cluster.gpus|job.gpus model.preset|model.hf_config|model.layers"

typedef enum {
    FC_BENCH_COMPLETED, /* requests */
    FC_BENCH_CONCURRENCY,
    FC_BENCH_RATE,
    FC_BENCH_GAP_SHAPE,    /* of the gamma distribution of the gaps between arrivals */
    FC_BENCH_INPUT_TOKENS, /* these two are of all the completed requests */
    FC_BENCH_OUTPUT_TOKENS,
    FC_BENCH_INPUT_DEVIATION, /* these two are of one request's length */
    FC_BENCH_OUTPUT_DEVIATION,
    FC_BENCH_TTFT_MS,
    FC_BENCH_MEDIAN_TTFT_MS,
    FC_BENCH_P99_TTFT_MS,
    FC_BENCH_TPOT_MS,
    FC_BENCH_MEDIAN_TPOT_MS,
    FC_BENCH_TOKENS_PER_S,
    FC_BENCH_FIELDS
} fc_bench_field;

/* One run; whatever it does not state is 0. */
typedef struct {
    double value[FC_BENCH_FIELDS];
    bool hides_load; /* so no limit on concurrency or rate does not mean that there was none */
    size_t line;
} fc_bench_result;

/* Keeps a value that is finite and positive. */
void fc_bench_keep(fc_bench_result *result, fc_bench_field field, double value);

fc_status fc_bench_add_run(fc_log_builder *builder, const fc_bench_result *result);

#endif
