/* The `serving` section. scenario/parameters/serving.c and serving_kernel.c explain each member. */
#ifndef FC_WORKLOADS_SERVING_SPEC_H
#define FC_WORKLOADS_SERVING_SPEC_H

#include "core/field.h"

typedef enum {
    FC_FORMAT_AUTO,
    FC_FORMAT_BF16,
    FC_FORMAT_FP16,
    FC_FORMAT_FP8,
    FC_FORMAT_FP4,
    FC_FORMAT_INT4
} fc_number_format;

typedef enum { FC_POOLS_AUTO, FC_POOLS_TOGETHER, FC_POOLS_SEPARATE } fc_pools;

/* Whether a step that prefills also decodes. */
typedef enum { FC_BATCHING_MIXED, FC_BATCHING_PREFILL_FIRST } fc_batching;

/* How an engine lives within its cache. */
typedef enum { FC_ADMISSION_RESERVE, FC_ADMISSION_EVICT } fc_admission;

typedef enum { FC_TWO_BATCH_AUTO, FC_TWO_BATCH_OFF, FC_TWO_BATCH_ON } fc_two_batch;

/* As scenarios spell them, in the enums' order and ending in NULL. */
extern const char *const fc_number_format_names[];
extern const char *const fc_pools_names[];
extern const char *const fc_batching_names[];
extern const char *const fc_admission_names[];
extern const char *const fc_two_batch_names[];

/* One copy of the model, on tp x attention_dp x pp GPUs. */
typedef struct {
    int64_t tp, pp, ep, attention_dp;
} fc_replica_layout;

static inline int64_t fc_replica_gpus(const fc_replica_layout *layout) {
    return layout->tp * layout->attention_dp * layout->pp;
}

typedef struct {
    fc_pools pools;
    fc_replica_layout replica; /* of the decode pool, where the pools are separate */
    fc_replica_layout prefill;
    int64_t prefill_gpus; /* FC_UNSET is auto; 0 is decode alone */
} fc_serving_layout;

/* What requests are like. A spread is a standard deviation over its mean; FC_UNSET is auto. */
typedef struct {
    double input_tokens, output_tokens;
    double input_spread, output_spread;
    double burstiness;
    double prefix_hits;
} fc_request_mix;

/* A time of 0 is no target. */
typedef struct {
    double ttft_s, tpot_s, latency_s;
    double percentile; /* 0 is the mean */
} fc_latency_targets;

typedef struct {
    fc_batching batching;
    fc_admission admission;
    int64_t token_budget, small_token_budget, large_token_budget;
    int64_t max_batch, small_max_batch, large_max_batch;
    double large_memory_bytes;
    double memory_share;
    double workspace_bytes;
    fc_two_batch two_batch;
    bool quantises_cache;
    bool custom_allreduce;
} fc_engine_policy;

typedef struct {
    fc_preset_id engine;
    int64_t engine_year;
    fc_engine_policy policy;
    fc_number_format precision, dense_precision, kv_precision;
    fc_serving_layout layout;
    const char *trace;
    fc_request_mix mix;
    int64_t concurrency;
    double request_rate;
    double most_rate; /* no parameter: where a plan sets it, any further requests are turned away */
    int64_t requests;
    double utilisation;
    fc_latency_targets targets;
    double repair_s;
    double availability;
    int64_t draft_tokens;
    double accepted_tokens; /* FC_UNSET is auto */
    double acceptance;
} fc_serving_spec;

/* Software terms of a serving engine. */
typedef struct {
    double matmul_efficiency;
    double widening_efficiency;
    double expert_efficiency;
    double expert_read_efficiency;
    double expert_tile_width;
    double attention_efficiency;
    double fp8_attention_speedup;
    double attention_startup_keys;
    double softmax_flops;
    double memory_efficiency;
    double cache_efficiency;
    double memory_exposure;
    double streaming_efficiency;
    double cast_bytes;
    double routing_bytes;
    double kernel_s;
    double routing_s;
    double expert_load_spread;
    double step_s;
    double sequence_s;
    double eager_layer_s;
    double eager_routing_s;
    double draft_s;
    double collective_launch_share;
    double exchange_slowdown;
    double lockstep_s;
    double overlap_share;
    double request_s;
    double tokenize_s;
    double cold_prompt_s;
    double intake_steps;
    double handoff_steps;
    double handoff_s;
    double yearly_slowdown;
    double yearly_overhead;
    double engine_slowdown;
} fc_serving_kernel_spec;

#endif
