/* How a model is trained: batch, layout and software. */
#ifndef FC_WORKLOADS_TRAINING_SPEC_H
#define FC_WORKLOADS_TRAINING_SPEC_H

#include "workloads/transformer/roofline.h"

typedef enum {
    FC_RECOMPUTE_AUTO,
    FC_RECOMPUTE_NONE,
    FC_RECOMPUTE_SELECTIVE,
    FC_RECOMPUTE_FULL
} fc_recompute;

typedef enum {
    FC_SCHEDULE_AUTO,
    FC_SCHEDULE_GPIPE,
    FC_SCHEDULE_1F1B,
    FC_SCHEDULE_INTERLEAVED,
    FC_SCHEDULE_ZERO_BUBBLE,
    FC_SCHEDULE_DUALPIPE
} fc_pipeline_schedule;

typedef enum { FC_GRADIENTS_AUTO, FC_GRADIENTS_ALLREDUCE } fc_gradient_collective;

typedef enum { FC_CONTEXT_RING, FC_CONTEXT_ALLTOALL } fc_context_exchange;

/* Whether someone has worked on the recipe's speed, or it runs the framework's defaults. */
typedef enum { FC_TUNING_TUNED, FC_TUNING_STOCK } fc_tuning;

/* What carries tokens to their experts: the collective library, or kernels made for it. */
typedef enum { FC_DISPATCHER_AUTO, FC_DISPATCHER_ALLTOALL, FC_DISPATCHER_DEEPEP } fc_dispatcher;

/* As scenarios spell them, in the enums' order and ending in NULL. */
extern const char *const fc_recompute_names[];
extern const char *const fc_schedule_names[];

enum { FC_MOST_BATCH = 1 << 28, FC_LAST_ZERO_STAGE = 3 };

/* How the work is split. Ranks are numbered tensor first, then context, data and pipeline. The
 * experts fold over the same GPUs of a stage: expert-tensor first, then expert, then data. */
typedef struct {
    int64_t tp, cp, pp;
    int64_t ep, etp;
    int64_t vpp; /* virtual stages on each rank */
    int64_t micro_batch;
    int64_t zero;
    fc_recompute recompute;
} fc_layout;

typedef struct {
    fc_preset_id stack;
    int64_t stack_year;
    double tokens;
    int64_t seq_len;
    int64_t global_batch; /* sequences; FC_AUTO follows batch_tokens */
    double batch_tokens;
    fc_layout layout;    /* FC_AUTO where the search may choose */
    int64_t shard_group; /* ranks that share one copy of the sharded state; FC_AUTO is all */
    fc_pipeline_schedule schedule;
    fc_precision precision;
    fc_gradient_collective gradient_collective;
    fc_context_exchange context_exchange;
    fc_tuning tuning;
    fc_dispatcher dispatcher;
    int64_t lora_rank; /* 0 trains every weight */
    bool sequence_parallel;
    bool flash_attention;
    bool overlap;
    bool fp8_activations;
    bool alltoall_offload;
    double gradient_bytes; /* for each parameter, as kept and as sent */
    double optimizer_bytes;
    double memory_reserve;
} fc_training_spec;

/* Software terms of the kernels and the stack; scenario/parameters/kernel.c explains each. */
typedef struct {
    fc_forward_spec forward;
    double matmul_ageing;
    double attention_ageing;
    double layer_launch_s;
    double routing_launch_s;
    double expert_launch_s;
    double step_overhead_s;
    double yearly_overhead;
    int64_t overlap_year;
    double tensor_overlap;
    double expert_overlap;
    double data_overlap;
    double zero1_overlap;
    double scale_up_slowdown;
    double network_slowdown;
    double straggler_spread;
} fc_kernel_spec;

#endif
