#include "scenario/megatron/settings.h"

#include <stdlib.h>

#include "core/counts.h"
#include "core/decimal.h"
#include "core/numeric.h"
#include "scenario/value.h"

typedef struct {
    const fc_megatron_job *job;
    fc_job_settings *settings;
    fc_status status; /* of the first value that was refused */
    fc_error *error;
} translation;

/* Larger than any parameter allows, and small enough to multiply. */
static const int64_t LARGEST_COUNT = INT64_C(1) << 30;

/* The first number of "8", "[8]" or "(8,0)"; 0 if there is none. */
static int64_t count_of(const translation *self, const char *name) {
    const char *value = fc_megatron_value(self->job, name);
    const int64_t count = value != NULL ? strtoll(value + strspn(value, "[("), NULL, 10) : 0;
    return fc_max_count(0, fc_min_count(count, LARGEST_COUNT));
}

static int64_t count_or(const translation *self, const char *name, int64_t otherwise) {
    const int64_t count = count_of(self, name);
    return count > 0 ? count : otherwise;
}

static bool holds(const translation *self, const char *name, const char *part) {
    const char *value = fc_megatron_value(self->job, name);
    return value != NULL && strstr(value, part) != NULL;
}

static bool is_on(const translation *self, const char *name) {
    return holds(self, name, "True");
}

static bool is_given(const translation *self, const char *name) {
    return fc_megatron_value(self->job, name) != NULL && !holds(self, name, "False");
}

static fc_status parse_setting(const char *key, const char *word, fc_setting *setting,
                               fc_error *error) {
    FC_TRY(fc_key_find(key, &setting->key, error));
    FC_TRY_AT(fc_value_parse(fc_key_parameter(setting->key), word, NULL, &setting->value, error),
              error, "%s", key);
    return FC_OK;
}

static void put_word(translation *self, const char *key, const char *word) {
    if (self->status == FC_OK) {
        fc_setting *setting = &self->settings->items[self->settings->count++];
        setting->origin = "the log";
        self->status = parse_setting(key, word, setting, self->error);
    }
}

/* A count of 0 is one that the log does not give. */
static void put_count(translation *self, const char *key, int64_t count) {
    if (count > 0) {
        put_word(self, key, fc_decimal_exact((double)count).text);
    }
}

static void put_flag(translation *self, const char *key, bool on) {
    put_word(self, key, on ? "on" : "off");
}

static int64_t layers_of(const translation *self) {
    return count_or(self, "num_layers", count_of(self, "encoder_num_layers"));
}

/* Of a pattern such as "[0,0,1,1]"; -1 if the argument is no list. */
static int64_t ones_in(const translation *self, const char *name) {
    const char *pattern = fc_megatron_value(self->job, name);
    if (pattern == NULL || pattern[0] != '[') {
        return -1;
    }
    int64_t ones = 0;
    for (; *pattern != '\0'; pattern++) {
        ones += *pattern == '1';
    }
    return ones;
}

static void put_attention(translation *self) {
    const int64_t heads = count_of(self, "num_attention_heads");
    put_count(self, "model.heads", heads);
    if (is_on(self, "multi_latent_attention")) {
        put_count(self, "model.head_dim", count_of(self, "qk_head_dim"));
        put_count(self, "model.qk_rope_dim", count_of(self, "qk_pos_emb_head_dim"));
        put_count(self, "model.v_head_dim", count_of(self, "v_head_dim"));
        put_count(self, "model.q_lora_rank", count_of(self, "q_lora_rank"));
        put_count(self, "model.kv_lora_rank", count_of(self, "kv_lora_rank"));
        return;
    }
    put_count(self, "model.kv_heads",
              is_on(self, "group_query_attention") ? count_of(self, "num_query_groups")
                                                   : count_or(self, "num_key_value_heads", heads));
    put_count(self, "model.head_dim", count_of(self, "kv_channels"));
    if (is_on(self, "attention_output_gate")) {
        put_flag(self, "model.gated_attention", true);
    }
    if (count_of(self, "window_size") > 0) {
        const int64_t listed = ones_in(self, "window_attn_skip_freq");
        const int64_t period = count_of(self, "window_attn_skip_freq");
        put_count(self, "model.sliding_window", count_of(self, "window_size"));
        put_count(self, "model.sliding_layers",
                  listed >= 0 ? listed
                              : layers_of(self) - (period > 0 ? layers_of(self) / period : 0));
    }
}

/* Megatron-DeepSpeed gives a dense model one expert. */
static bool has_experts(const translation *self) {
    return count_of(self, "num_experts") > 1;
}

static void put_experts(translation *self) {
    const int64_t width =
        count_or(self, "moe_ffn_hidden_size", count_or(self, "ffn_hidden_size", 1));
    const int64_t listed = ones_in(self, "moe_layer_freq");
    const int64_t period = count_or(self, "moe_layer_freq", count_or(self, "expert_interval", 1));
    put_count(self, "model.experts", count_of(self, "num_experts"));
    put_count(self, "model.top_k", count_or(self, "moe_router_topk", count_or(self, "topk", 1)));
    put_count(self, "model.expert_ffn_hidden", count_of(self, "moe_ffn_hidden_size"));
    put_count(self, "model.shared_experts",
              (count_of(self, "moe_shared_expert_intermediate_size") + width / 2) / width);
    put_count(self, "model.dense_layers",
              layers_of(self) - (listed >= 0 ? listed : fc_ceil_div(layers_of(self), period)));
    put_count(self, "model.max_nodes_per_token", count_of(self, "moe_router_group_topk"));
    put_count(self, "model.expert_latent", count_of(self, "moe_latent_size"));
}

static bool learns_positions(const translation *self) {
    return !is_on(self, "use_rotary_position_embeddings") &&
           !holds(self, "add_position_embedding", "False") &&
           (!is_given(self, "position_embedding_type") ||
            holds(self, "position_embedding_type", "absolute"));
}

static void put_model(translation *self) {
    put_count(self, "model.layers", layers_of(self));
    put_count(self, "model.hidden", count_of(self, "hidden_size"));
    put_count(self, "model.ffn_hidden", count_of(self, "ffn_hidden_size"));
    put_flag(self, "model.gated_mlp",
             is_on(self, "swiglu") || is_on(self, "quick_geglu") ||
                 is_given(self, "glu_activation"));
    put_count(self, "model.vocab",
              count_or(self, "tokenizer's vocab",
                       count_or(self, "padded_vocab_size", count_of(self, "vocab_size"))));
    put_flag(self, "model.tied_embeddings", !is_on(self, "untie_embeddings_and_output_weights"));
    put_count(self, "model.learned_positions",
              learns_positions(self) ? count_of(self, "max_position_embeddings") : 0);
    put_count(self, "model.mtp_layers", count_of(self, "mtp_num_layers"));
    if (holds(self, "tokenizer_type", "Bert")) {
        put_flag(self, "model.causal", false);
    }
    put_attention(self);
    if (has_experts(self)) {
        put_experts(self);
    }
}

static int64_t zero_stage(const translation *self) {
    if (is_on(self, "use_torch_fsdp2")) {
        return 3;
    }
    if (is_on(self, "use_megatron_fsdp") || is_on(self, "use_custom_fsdp")) {
        const char *strategy = "data_parallel_sharding_strategy";
        return holds(self, strategy, "optim") + holds(self, strategy, "grads") +
               holds(self, strategy, "params");
    }
    if (is_on(self, "deepspeed")) {
        return count_of(self, is_given(self, "zero_optimization_stage") ? "zero_optimization_stage"
                                                                        : "zero_stage");
    }
    return is_on(self, "use_distributed_optimizer");
}

static void put_layout(translation *self) {
    const int64_t gpus = count_of(self, "world_size");
    const int64_t tp =
        count_or(self, "tensor_model_parallel_size", count_or(self, "model_parallel_size", 1));
    const int64_t pp = count_or(self, "pipeline_model_parallel_size", 1);
    put_count(self, "cluster.gpus", gpus);
    put_count(self, "training.seq_len", count_of(self, "seq_length"));
    put_count(self, "training.global_batch", count_of(self, "global_batch_size"));
    put_count(self, "training.micro_batch", count_of(self, "micro_batch_size"));
    put_count(self, "training.tp", tp);
    put_count(self, "training.pp", pp);
    put_count(self, "training.vpp", count_or(self, "virtual_pipeline_model_parallel_size", 1));
    put_count(
        self, "training.cp",
        count_or(self, "context_parallel_size", count_or(self, "ds_sequence_parallel_size", 1)));
    if (holds(self, "cp_comm_type", "a2a") || count_of(self, "ds_sequence_parallel_size") > 1) {
        put_word(self, "training.context_exchange", "alltoall");
    }
    put_word(self, "training.zero", fc_decimal_exact((double)zero_stage(self)).text);
    const int64_t copies = count_of(self, "num_distributed_optimizer_instances");
    put_count(self, "training.shard_group", copies > 1 ? gpus / tp / pp / copies : 0);
    if (has_experts(self)) {
        put_count(self, "training.ep",
                  count_or(self, "expert_model_parallel_size",
                           count_or(self, "moe_expert_parallel_size", 1)));
        put_count(self, "training.etp", count_or(self, "expert_tensor_parallel_size", tp));
    }
}

/* The "block" method repeats only some layers of each chunk; the nearer of none and full stands
 * for it. */
static const char *recomputation(const translation *self) {
    const int64_t chunks = count_or(self, "pipeline_model_parallel_size", 1) *
                           count_or(self, "virtual_pipeline_model_parallel_size", 1);
    const bool is_minor = holds(self, "recompute_method", "block") &&
                          2 * count_of(self, "recompute_num_layers") < layers_of(self) / chunks;
    if (is_on(self, "checkpoint_activations") ||
        (holds(self, "recompute_granularity", "full") && !is_minor)) {
        return "full";
    }
    return is_given(self, "recompute_granularity") ? "selective" : "none";
}

static const char *precision(const translation *self) {
    return is_given(self, "fp4")                                                           ? "fp4"
           : is_given(self, "fp8") || is_on(self, "fp8_hybrid") || is_on(self, "fp8_e4m3") ? "fp8"
           : is_on(self, "bf16")                                                           ? "bf16"
           : is_on(self, "fp16")                                                           ? "fp16"
                                                                                           : "fp32";
}

/* A log's date says when it ran, not how old its software was. The newest argument does. */
static int64_t stack_year(const translation *self) {
    static const struct {
        const char *argument;
        int64_t year;
    } firsts[] = {{"cuda_graph_impl", 2026},           {"attention_backend", 2025},
                  {"moe_token_dispatcher_type", 2024}, {"transformer_impl", 2023},
                  {"recompute_granularity", 2022},     {"hidden_size", 2021}};
    size_t i = 0;
    while (i + 1 < FC_COUNT_OF(firsts) && !fc_megatron_has(self->job, firsts[i].argument)) {
        i++;
    }
    return firsts[i].year;
}

static bool fuses_attention(const translation *self) {
    if (holds(self, "attention_backend", "unfused") || holds(self, "attention_backend", "local")) {
        return false;
    }
    return is_on(self, "use_flash_attn") || is_on(self, "use_flash_attn_v2") ||
           holds(self, "transformer_impl", "transformer_engine");
}

static void put_recipe(translation *self) {
    put_word(self, "training.recompute", recomputation(self));
    put_word(self, "training.precision", precision(self));
    put_flag(self, "training.sequence_parallel", is_on(self, "sequence_parallel"));
    put_flag(self, "training.flash_attention", fuses_attention(self));
    put_flag(self, "training.overlap",
             is_on(self, "overlap_grad_reduce") || is_on(self, "tp_comm_overlap") ||
                 is_on(self, "overlap_p2p_comm") ||
                 is_on(self, "overlap_moe_expert_parallel_comm") || zero_stage(self) > 1);
    put_count(self, "training.stack_year", stack_year(self));
    if (is_on(self, "grad_reduce_in_bf16")) {
        put_count(self, "training.gradient_bytes", sizeof(uint16_t));
    }
    if (has_experts(self)) {
        put_word(self, "training.dispatcher",
                 holds(self, "moe_token_dispatcher_type", "flex") ? "deepep" : "alltoall");
        put_word(self, "training.tuning",
                 is_on(self, "moe_grouped_gemm") && is_on(self, "moe_permute_fusion") ? "tuned"
                                                                                      : "stock");
    }
}

bool fc_megatron_has_arguments(const fc_megatron_job *job) {
    return fc_megatron_has(job, "hidden_size") && fc_megatron_has(job, "world_size");
}

fc_status fc_megatron_settings(const fc_megatron_job *job, fc_job_settings *settings,
                               fc_error *error) {
    translation self = {job, settings, FC_OK, error};
    settings->count = 0;
    settings->is_hybrid = is_on(&self, "is_hybrid_model") ||
                          is_given(&self, "hybrid_override_pattern") ||
                          is_given(&self, "hybrid_layer_pattern") ||
                          is_given(&self, "experimental_attention_variant");
    if (!fc_megatron_has_arguments(job)) {
        return FC_OK;
    }
    if (!settings->is_hybrid) {
        put_model(&self);
    }
    put_layout(&self);
    put_recipe(&self);
    return self.status;
}
