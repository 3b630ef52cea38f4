#include "studies/serve/study.h"

#include "studies/serve/result.h"
#include "workloads/serving/memo.h"

#define RESULT(member) FC_FIELD(fc_serve_result, member)
#define TIME(name, member, flags, label, help) \
    { name, RESULT(member), FC_UNIT_SECONDS, flags, NULL, label, help }
#define COUNT(name, member, flags, label, help) \
    { name, RESULT(member), FC_UNIT_COUNT, flags, NULL, label, help }
#define PART(name, part, label, help) TIME(name, token.part_s[part], 0, label, help)
#define RANGE_END(name, member, unit, label) \
    { name, RESULT(member), unit, FC_COLUMN_RANGE, NULL, label, "One end of the 80% range." }

enum { RATE = FC_COLUMN_DETAIL | FC_COLUMN_KEPT };

static const fc_column columns[] = {
    TIME("ttft_s", ttft.mean_s, FC_COLUMN_DEFAULT, "First token",
         "Mean time to the first token, queueing included."),
    TIME("tpot_s", tpot.mean_s, FC_COLUMN_DEFAULT | FC_COLUMN_HEADLINE, "Time per token",
         "Mean over requests of (latency - first token) / (tokens - 1)."),
    TIME("ttft_p99_s", ttft.p99_s, FC_COLUMN_DEFAULT, "First token, p99", "Over requests."),
    TIME("tpot_p99_s", tpot.p99_s, FC_COLUMN_DEFAULT, "Time per token, p99", "Over requests."),
    {"output_tokens_per_s", RESULT(output_tokens_per_s), FC_UNIT_LARGE_COUNT, FC_COLUMN_DEFAULT,
     NULL, "Output tokens a second", "Of the whole deployment."},
    {"max_requests_per_s", RESULT(max_requests_per_s), FC_UNIT_PER_S, FC_COLUMN_DEFAULT | RATE,
     NULL, "Highest rate", "Of open arrivals that meets the targets; at most 99% of the capacity."},
    {"usd_per_million_tokens", RESULT(usd_per_million_tokens), FC_UNIT_USD, FC_COLUMN_DEFAULT, NULL,
     "Cost of a million tokens",
     "The job's cost of ownership over its output tokens, at this load."},
    {"joules_per_million_tokens", RESULT(joules_per_million_tokens), FC_UNIT_LARGE_COUNT, 0, NULL,
     "Joules for a million tokens", "At the facility, over the output tokens."},
    {"pools", RESULT(layout.pools), FC_UNIT_NONE, 0, fc_pools_names, "Pools",
     "Whether prefill has GPUs of its own."},
    COUNT("tp", layout.replica.tp, FC_COLUMN_DEFAULT, "TP", "Tensor-parallel ranks of a replica."),
    COUNT("pp", layout.replica.pp, FC_COLUMN_DEFAULT, "PP", "Its pipeline stages."),
    COUNT("ep", layout.replica.ep, FC_COLUMN_DEFAULT, "EP", "Its expert-parallel ranks."),
    COUNT("attention_dp", layout.replica.attention_dp, FC_COLUMN_DEFAULT, "Attention DP",
          "Its data-parallel attention ranks."),
    COUNT("replicas", replicas, FC_COLUMN_DEFAULT, "Replicas", "That decode."),
    COUNT("prefill_gpus", prefill_gpus, FC_COLUMN_DEFAULT, "Prefill GPUs",
          "In the prefill pool; 0 without one."),
    {"limit", RESULT(limit), FC_UNIT_NONE, FC_COLUMN_DEFAULT, NULL, "Limited by",
     "The largest part of the time per token."},
    {"basis", RESULT(basis), FC_UNIT_NONE, FC_COLUMN_DEFAULT, NULL, "Basis",
     "Whether measurements stand behind the forecast."},
    TIME("ttft_p50_s", ttft.p50_s, 0, "First token, p50", "Over requests."),
    TIME("ttft_p90_s", ttft.p90_s, 0, "First token, p90", "Over requests."),
    TIME("tpot_p50_s", tpot.p50_s, 0, "Time per token, p50", "Over requests."),
    TIME("tpot_p90_s", tpot.p90_s, 0, "Time per token, p90", "Over requests."),
    TIME("latency_s", latency_s, 0, "Latency", "Mean time to the last token."),
    TIME("latency_p99_s", latency_p99_s, 0, "Latency, p99", "Over requests."),
    {"meets_targets", RESULT(meets_targets), FC_UNIT_NONE, 0, NULL, "Meets the targets",
     "At this load and serving.percentile; empty without targets."},
    {"tokens_per_s_per_user", RESULT(tokens_per_s_per_user), FC_UNIT_NONE, 0, NULL,
     "Tokens a second for each user", "One over the time per token."},
    {"output_tokens_per_s_per_gpu", RESULT(output_tokens_per_s_per_gpu), FC_UNIT_LARGE_COUNT, 0,
     NULL, "Output tokens a second for each GPU", "Prefill and idle GPUs included."},
    {"requests_per_s", RESULT(requests_per_s), FC_UNIT_PER_S, 0, NULL, "Requests",
     "That the deployment serves at this load."},
    {"capacity_requests_per_s", RESULT(capacity_requests_per_s), FC_UNIT_PER_S, RATE, NULL,
     "Capacity", "The rate of open arrivals at which the queue grows without end."},
    {"rate_limit", RESULT(rate_limit), FC_UNIT_NONE, RATE, NULL, "Rate limited by",
     "What sets max_requests_per_s."},
    {"usd_per_million_total_tokens", RESULT(usd_per_million_total_tokens), FC_UNIT_USD, 0, NULL,
     "Cost of a million tokens in and out", "The same cost over input and output tokens together."},
    {"purchase_usd", RESULT(purchase_usd), FC_UNIT_USD, 0, NULL, "Purchase price",
     "Of the cluster."},
    {"power_watts", RESULT(power_watts), FC_UNIT_WATTS, 0, NULL, "Power", "At the facility."},
    RANGE_END("ttft_low_s", ttft_range.low, FC_UNIT_SECONDS, "First token, low"),
    RANGE_END("ttft_high_s", ttft_range.high, FC_UNIT_SECONDS, "First token, high"),
    RANGE_END("tpot_low_s", tpot_range.low, FC_UNIT_SECONDS, "Time per token, low"),
    RANGE_END("tpot_high_s", tpot_range.high, FC_UNIT_SECONDS, "Time per token, high"),
    RANGE_END("output_tokens_per_s_low", throughput_range.low, FC_UNIT_LARGE_COUNT,
              "Throughput, low"),
    RANGE_END("output_tokens_per_s_high", throughput_range.high, FC_UNIT_LARGE_COUNT,
              "Throughput, high"),
    RANGE_END("max_requests_per_s_low", rate_range.low, FC_UNIT_PER_S, "Highest rate, low"),
    RANGE_END("max_requests_per_s_high", rate_range.high, FC_UNIT_PER_S, "Highest rate, high"),
    RANGE_END("usd_per_million_tokens_low", usd_range.low, FC_UNIT_USD, "Cost, low"),
    RANGE_END("usd_per_million_tokens_high", usd_range.high, FC_UNIT_USD, "Cost, high"),
    RANGE_END("joules_per_million_tokens_low", joules_range.low, FC_UNIT_LARGE_COUNT,
              "Joules, low"),
    RANGE_END("joules_per_million_tokens_high", joules_range.high, FC_UNIT_LARGE_COUNT,
              "Joules, high"),
    COUNT("gpus", gpus, 0, "GPUs", "In the job."),
    COUNT("used_gpus", used_gpus, 0, "GPUs in use", "In whole replicas and workers."),
    COUNT("prefill_workers", prefill_workers, 0, "Prefill workers", "0 without a prefill pool."),
    COUNT("prefill_tp", layout.prefill.tp, 0, "Prefill TP", "As tp, for a worker; 0 without one."),
    COUNT("prefill_pp", layout.prefill.pp, 0, "Prefill PP", "As pp, for a worker."),
    COUNT("prefill_ep", layout.prefill.ep, 0, "Prefill EP", "As ep, for a worker."),
    COUNT("prefill_attention_dp", layout.prefill.attention_dp, 0, "Prefill attention DP",
          "As attention_dp, for a worker."),
    {"batch", RESULT(batch), FC_UNIT_NONE, 0, NULL, "Batch",
     "Sequences that decode together on one replica."},
    TIME("kv_transfer_s", kv_transfer_s, 0, "KV transfer", "Of one prompt, between the pools."),
    {"weights_bytes", RESULT(weights_bytes), FC_UNIT_MEMORY_BYTES, 0, NULL, "Weights",
     "On one GPU of a replica."},
    {"kv_cache_bytes", RESULT(kv_cache_bytes), FC_UNIT_MEMORY_BYTES, 0, NULL, "KV cache",
     "Room for it on one GPU of a replica."},
    {"kv_cache_sequences", RESULT(kv_cache_sequences), FC_UNIT_NONE, 0, NULL, "Cache holds",
     "Requests that one replica's cache has room for."},
    PART("weights_s", FC_TOKEN_WEIGHTS, "Dense weights", "Part of tpot_s: all but the experts."),
    PART("experts_s", FC_TOKEN_EXPERTS, "Experts", "Part of tpot_s, on the busiest GPU."),
    PART("attention_s", FC_TOKEN_ATTENTION, "Attention", "Part of tpot_s, with reading the cache."),
    PART("kernels_s", FC_TOKEN_KERNELS, "Starting kernels", "Part of tpot_s, whatever the batch."),
    PART("exposed_tp_s", FC_TOKEN_TENSOR, "Tensor AllReduces", "Part of tpot_s."),
    PART("exposed_ep_s", FC_TOKEN_EXCHANGE, "Expert exchange", "Part of tpot_s, after overlap."),
    PART("exposed_pp_s", FC_TOKEN_PIPELINE, "Pipeline", "Part of tpot_s: hops and uneven stages."),
    PART("drafts_s", FC_TOKEN_DRAFTS, "Drafting", "Part of tpot_s."),
    PART("host_s", FC_TOKEN_HOST, "Host and lockstep",
         "Part of tpot_s: scheduling, sampling, and ranks that wait for each other."),
    PART("stalls_s", FC_TOKEN_STALLS, "Other requests' prefill", "Part of tpot_s."),
};

/* Under targets and no load, every design runs up to the targets, and they differ in the rate. */
static const char *compared_by(const fc_scenario *scenario) {
    const fc_serving_spec *spec = &scenario->serving;
    const bool has_load = spec->request_rate > 0 || spec->concurrency > 0;
    return !has_load && fc_has_targets(&spec->targets) ? "max_requests_per_s" : "tpot_s";
}

const fc_study fc_serve_study = {
    .name = "serve",
    .summary = "First token, time per token, highest rate and cost of serving a model",
    .examples = "fabricast serve --set model.preset=llama-3.1-70b --set serving.concurrency=64\n"
                "fabricast serve --set model.preset=deepseek-v3 --set cluster.gpu=gb200 "
                "--set serving.tpot_target=30ms\n"
                "fabricast serve --set model.preset=llama-3.1-70b --set serving.tp=4 "
                "--sweep serving.request_rate=1..8:x2",
    .reads = {"cluster job sites scale_up network optical collective model serving costs "
              "reliability uncertainty",
              FC_COLLECTIVE_QUESTION FC_OPTICAL_QUESTION},
    .columns = columns,
    .column_count = FC_COUNT_OF(columns),
    .result_bytes = sizeof(fc_serve_result),
    .compared_by = compared_by,
    .memo_bytes = sizeof(fc_serving_memo),
    .evaluate = fc_serve_evaluate,
    .describe = fc_serve_describe,
    .explain = fc_serve_explain,
    .pin = fc_serve_pin,
};
