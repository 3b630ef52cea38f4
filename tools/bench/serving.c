/* Serving: given layouts through the library and a sweep, a search, and a fleet plan. */
#include "core/numeric.h"
#include "tools/bench/bench.h"

#define LAYOUT(tp, dp, ep) \
    " serving.pp=1 serving.tp=" #tp " serving.attention_dp=" #dp " serving.ep=" #ep
#define DENSE "model.preset=llama-3.1-70b cluster.gpus=8" LAYOUT(8, 1, 1)
#define TWO_POOLS                                                                         \
    "model.preset=deepseek-v3 cluster.gpu=gb200 cluster.gpus=48 serving.prefill_gpus=16 " \
    "serving.prefill_tp=1 serving.prefill_attention_dp=8 serving.prefill_ep=8" LAYOUT(1, 32, 32)
#define PROMPTS \
    { "serving.input_tokens", 500, 1, 1009, "" }

static const bench_workload given[] = {
    {"serve, closed loop", "serve", DENSE,
     .job = {PROMPTS, {"serving.concurrency", 1, 2, 101, ""}}},
    {"serve, open arrivals", "serve", DENSE,
     .job = {PROMPTS, {"serving.request_rate", 0.5, 0.03, 101, ""}}},
    {"serve, two pools", "serve", TWO_POOLS,
     .job = {PROMPTS, {"serving.concurrency", 100, 20, 101, ""}}}};

void bench_serving(void) {
    const double sweep_rows = 2e5;
    double peak_mb = 0;
    for (size_t i = 0; i < FC_COUNT_OF(given); i++) {
        bench_report("library, prepared fabric", given[i].name,
                     bench_rate_per_s(&given[i], "", false), "/CPU-s", BENCH_AT_LEAST, 5e5);
    }
    bench_report(
        "sweep", "serve",
        sweep_rows /
            bench_cpu_s(&peak_mb,
                        "serve --set model.preset=llama-3.1-70b --set serving.tp=8 --sweep "
                        "serving.concurrency=1..200:+1 "
                        "--sweep serving.input_tokens=1001..2000:+1 --format csv --threads 1"),
        "/CPU-s", BENCH_AT_LEAST, 3e5);
    bench_report("one query, whole process", "serve, on auto",
                 1e3 * bench_cpu_s(&peak_mb, "serve examples/scale-up-serving.json"), "CPU-ms",
                 BENCH_AT_MOST, 20);
    bench_report("plan", "serving, 12 designs",
                 bench_cpu_s(&peak_mb, "plan examples/deepseek-fleet.json --threads 1 --set "
                                       "goal.candidate_links=ib-ndr,ib-xdr,roce-400g,roce-800g"),
                 "CPU-s", BENCH_AT_MOST, 1);
}
