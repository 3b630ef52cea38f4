/* How a model is trained: batch, layout and software. */
#ifndef FC_WORKLOADS_TRAINING_SPEC_H
#define FC_WORKLOADS_TRAINING_SPEC_H

#include "workloads/training/stack.h"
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

/* Which groups cross from one site to the next: the replicas, or the pipeline's stages. */
typedef enum { FC_SITE_SPLIT_AUTO, FC_SITE_SPLIT_DP, FC_SITE_SPLIT_PP } fc_site_split;

/* What selective recomputation repeats: the cheap kernels, as Megatron does, or every other product
 * too, as torchtitan does. */
typedef enum { FC_SELECTIVE_CHEAP, FC_SELECTIVE_PER_OPERATION } fc_selective_policy;

/* As scenarios spell them, in the enums' order and ending in NULL. */
extern const char *const fc_recompute_names[];
extern const char *const fc_schedule_names[];
extern const char *const fc_site_split_names[];

enum { FC_MOST_BATCH = 1 << 28, FC_LAST_ZERO_STAGE = 3 };

/* How the work is split; workloads/ranks.h says which ranks form each group. */
typedef struct {
    int64_t tp, cp, pp, dp;
    int64_t ep, etp;
    int64_t vpp;                       /* virtual stages on each rank */
    int64_t micro_batch, global_batch; /* sequences */
    int64_t zero;
    fc_recompute recompute;
} fc_layout;

static inline int64_t fc_layout_gpus(const fc_layout *layout) {
    return layout->tp * layout->cp * layout->pp * layout->dp;
}

static inline bool fc_layouts_are_equal(const fc_layout *left, const fc_layout *right) {
    return fc_same_bytes(left, right, offsetof(fc_layout, recompute) + sizeof left->recompute);
}

typedef struct {
    fc_preset_id stack;
    int64_t stack_year;
    const char *log; /* a path, or NULL */
    double tokens;
    int64_t seq_len;
    double batch_tokens; /* or FC_AUTO: read fc_batch_tokens */
    double pretraining_batch_tokens, lora_batch_tokens;
    fc_layout layout; /* FC_AUTO where the search may choose; FC_UNSET for ZeRO's stage */
    double layout_tie;
    fc_stack_rules rules;
    int64_t shard_group; /* ranks that share one copy of the sharded state; FC_AUTO is all */
    fc_pipeline_schedule schedule;
    fc_precision precision;
    fc_gradient_collective gradient_collective;
    fc_context_exchange context_exchange;
    fc_site_split site_split;
    int64_t sync_steps;
    fc_tuning tuning;
    fc_dispatcher dispatcher;
    int64_t lora_rank; /* 0 trains every weight */
    bool sequence_parallel;
    bool flash_attention;
    bool overlap;
    bool fp8_activations;
    bool alltoall_offload;
    bool memory_savers;
    double expert_imbalance;
    double gradient_bytes; /* FC_AUTO follows the precision: read fc_gradient_bytes */
    double optimizer_bytes;
    double memory_reserve;
} fc_training_spec;

/* Software terms of the kernels and the stack; scenario/parameters/kernel.c explains each. */
typedef struct {
    fc_forward_spec forward;
    double stack_slowdown;
    double grouped_fp8_slowdown;
    double recompute_share;
    double routing_row_s;

    int64_t newest_year, oldest_year, attention_year, overlap_year, fused_loss_year;
    double matmul_ageing, attention_ageing, yearly_overhead, launch_ageing;

    double layer_launch_s, routing_launch_s, expert_launch_s;
    double interleaved_launch_s;
    int64_t dropless_top_k;
    bool graphs_capture_exchange;
    double launch_exposure;
    double step_overhead_s;

    double stock_streaming_slowdown, stock_launch_slowdown, stock_overlap;
    double stock_deepep_launch_s, stock_deepep_slowdown;

    double tensor_overlap, expert_overlap, network_expert_overlap, data_overlap, zero1_overlap;
    double scale_up_slowdown, network_slowdown, contended_bytes_per_s;
    double context_relay_stall;
    double bucket_weights, bucket_weights_per_rank;
    double sent_gradient_bytes;
    bool broadcasts_shards;
    double shard_broadcast_s;
    double straggler_spread;

    fc_selective_policy selective_policy;
    double saver_reach, offload_share, offload_bytes_per_s;
} fc_kernel_spec;

/* Of one weight's gradient, as accumulated. Megatron accumulates in 32 bits, but for FP16. */
static inline double fc_gradient_bytes(const fc_training_spec *training) {
    if (training->gradient_bytes != FC_AUTO) {
        return training->gradient_bytes;
    }
    return training->precision == FC_PRECISION_FP16 ? FC_HALF_BYTES : FC_SINGLE_BYTES;
}

/* The tokens in one step that an automatic batch aims for. */
static inline double fc_batch_tokens(const fc_training_spec *training) {
    if (training->batch_tokens != FC_AUTO) {
        return training->batch_tokens;
    }
    return training->lora_rank > 0 ? training->lora_batch_tokens
                                   : training->pretraining_batch_tokens;
}

#endif
