#include "scenario/hf/shape.h"

#define FFN_KEYS "intermediate_size n_inner ffn_dim ffn_hidden_size"
#define EXPERT_KEYS "num_local_experts n_routed_experts num_experts"
#define KV_HEAD_KEYS "num_key_value_heads num_kv_heads"

typedef struct {
    fc_hf_keys *keys;
    const fc_hf_architecture *architecture;
    fc_model_spec shape;
} reader;

static bool has(const reader *self, fc_hf_trait trait) {
    return (self->architecture->traits & trait) != 0;
}

static void read_backbone(reader *self) {
    fc_hf_keys *keys = self->keys;
    fc_model_spec *shape = &self->shape;
    shape->layers = fc_hf_needed(keys, "num_hidden_layers n_layer n_layers num_layers", 0);
    shape->hidden = fc_hf_needed(keys, "hidden_size n_embd n_embed d_model", 0);
    shape->heads = fc_hf_needed(keys, "num_attention_heads n_head n_heads", shape->heads);
    shape->vocab = fc_hf_needed(keys, "vocab_size padded_vocab_size", shape->vocab);
    shape->ffn_hidden = has(self, FC_HF_USUAL_FFN) ? fc_hf_count(keys, FFN_KEYS, FC_AUTO)
                                                   : fc_hf_needed(keys, FFN_KEYS, 0);
    shape->kv_heads = has(self, FC_HF_USUAL_KV) || fc_hf_is_null(keys, "num_key_value_heads")
                          ? fc_hf_count(keys, KV_HEAD_KEYS, FC_AUTO)
                          : fc_hf_needed(keys, KV_HEAD_KEYS, shape->kv_heads);
    shape->head_dim = fc_hf_count(keys, "head_dim kv_channels", shape->head_dim);
    shape->gated_mlp = !has(self, FC_HF_PLAIN_MLP);
    shape->causal = !has(self, FC_HF_ENCODER) || fc_hf_flag(keys, "is_decoder", false);
    shape->mtp_layers = fc_hf_count(keys, "num_nextn_predict_layers num_mtp_modules", 0);
    if (has(self, FC_HF_POSITIONS)) {
        shape->learned_positions = fc_hf_needed(keys, "n_positions max_position_embeddings", 0);
    }
}

static void read_latent_attention(reader *self) {
    fc_model_spec *shape = &self->shape;
    shape->kv_lora_rank = fc_hf_needed(self->keys, "kv_lora_rank", 0);
    shape->q_lora_rank =
        fc_hf_is_null(self->keys, "q_lora_rank") ? 0 : fc_hf_needed(self->keys, "q_lora_rank", 0);
    shape->head_dim = fc_hf_needed(self->keys, "qk_nope_head_dim", 0);
    shape->qk_rope_dim = fc_hf_needed(self->keys, "qk_rope_head_dim", 0);
    shape->v_head_dim = fc_hf_needed(self->keys, "v_head_dim", 0);
}

/* Counts the items of a list with one kind for each layer that are among `counted`. */
static int64_t count_layer_kinds(reader *self, const cJSON *list, const char *counted,
                                 const char *others) {
    int64_t count = 0;
    const cJSON *kind = NULL;
    cJSON_ArrayForEach (kind, list) {
        const char *name = cJSON_IsString(kind) ? kind->valuestring : "";
        if (fc_hf_is_among(name, counted)) {
            count++;
        } else if (!fc_hf_is_among(name, others)) {
            fc_error problem;
            fc_error_set(&problem, "has \"%.40s\" layers, which cannot be represented", name);
            fc_hf_refuse(self->keys, list, problem.message);
        }
    }
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) != self->shape.layers) {
        fc_hf_refuse(self->keys, list, "must be a list with one item for each layer");
    }
    return count;
}

static int64_t count_sliding_layers(reader *self) {
    const int64_t layers = self->shape.layers;
    const cJSON *kinds = fc_hf_find(self->keys, "layer_types");
    if (kinds != NULL) {
        return count_layer_kinds(self, kinds, "sliding_attention chunked_attention",
                                 "full_attention");
    }
    if (has(self, FC_HF_WINDOW_SWITCH)) {
        return fc_hf_flag(self->keys, "use_sliding_window", false)
                   ? fc_max_count(layers - fc_hf_count(self->keys, "max_window_layers", 0), 0)
                   : 0;
    }
    const int64_t period = fc_hf_count(self->keys, "sliding_window_pattern no_rope_layer_interval",
                                       self->architecture->global_period);
    return period == 0 ? layers : layers - layers / period;
}

/* Attention within chunks is taken as a window of one chunk: exact up to that length. */
static void read_windows(reader *self) {
    fc_model_spec *shape = &self->shape;
    const int64_t layers = count_sliding_layers(self);
    const bool is_off = !has(self, FC_HF_WINDOWS) || fc_hf_is_null(self->keys, "sliding_window") ||
                        fc_hf_is_null(self->keys, "attention_chunk_size") || layers == 0;
    shape->sliding_window = is_off ? 0
                                   : fc_hf_count(self->keys, "sliding_window attention_chunk_size",
                                                 shape->sliding_window);
    shape->sliding_layers = shape->sliding_window > 0 && layers < shape->layers ? layers : FC_AUTO;
}

/* Newer files list the layers whose heads differ. They must be the global layers, all alike. */
static void read_layer_overrides(reader *self, const cJSON *layers) {
    fc_model_spec *shape = &self->shape;
    bool fits = cJSON_GetArraySize(layers) == shape->layers - shape->sliding_layers &&
                cJSON_IsObject(layers->child);
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, layers) {
        fits = fits && cJSON_Compare(item, layers->child, true);
    }
    cJSON_ArrayForEach (item, layers->child) {
        fits = fits && fc_hf_is_among(item->string, "head_dim num_key_value_heads");
    }
    if (!fits) {
        fc_hf_refuse(self->keys, layers, "gives layers shapes that cannot be represented");
        return;
    }
    fc_hf_keys global = *self->keys;
    global.object = layers->child;
    shape->global_head_dim = fc_hf_count(&global, "head_dim", FC_AUTO);
    shape->global_kv_heads = fc_hf_count(&global, "num_key_value_heads", FC_AUTO);
    self->keys->status = global.status;
}

/* A shared MLP of any width does the work of so many experts. */
static void share_mlp(reader *self, const char *width_keys) {
    const int64_t width = fc_hf_count(self->keys, width_keys, 0);
    const int64_t expert_width = self->shape.expert_ffn_hidden;
    if (width == 0 || expert_width == 0) {
        return;
    }
    if (width % expert_width != 0) {
        fc_hf_refuse(self->keys, fc_hf_find(self->keys, width_keys),
                     "is not a multiple of an expert's width, which cannot be represented");
    }
    self->shape.shared_experts = width / expert_width;
}

static int64_t list_length(const reader *self, const char *name) {
    return cJSON_GetArraySize(fc_hf_find(self->keys, name));
}

/* DeepSeek puts experts in layers 0, n, 2n, ... from a first one on; Qwen and Llama 4 in layers
 * n - 1, 2n - 1, ... Any of them may list the layers instead. */
static void read_dense_layers(reader *self) {
    fc_model_spec *shape = &self->shape;
    const int64_t layers = shape->layers;
    const int64_t first = fc_min_count(fc_hf_count(self->keys, "first_k_dense_replace", 0), layers);
    const int64_t frequency = fc_hf_needed(self->keys, "moe_layer_freq", 1);
    const int64_t step =
        fc_hf_needed(self->keys, "decoder_sparse_step interleave_moe_layer_step", 1);
    const cJSON *kinds = fc_hf_find(self->keys, "mlp_layer_types");
    if (self->keys->status != FC_OK) {
        return;
    }
    const int64_t periodic =
        step > 1 ? layers / step : fc_ceil_div(layers, frequency) - fc_ceil_div(first, frequency);
    const int64_t listed = list_length(self, "moe_layers");
    const int64_t left_out = list_length(self, "mlp_only_layers");
    if (step > 1 && left_out > 0) {
        fc_hf_refuse(self->keys, fc_hf_find(self->keys, "mlp_only_layers"),
                     "cannot be represented together with decoder_sparse_step");
    }
    shape->dense_layers = kinds != NULL ? count_layer_kinds(self, kinds, "dense", "sparse")
                          : listed > 0  ? layers - listed
                                        : layers - periodic + left_out;
    shape->dense_placement = step > 1 || frequency > 1 ? FC_DENSE_ALTERNATING : FC_DENSE_LEADING;
}

static void read_experts(reader *self) {
    fc_hf_keys *keys = self->keys;
    fc_model_spec *shape = &self->shape;
    shape->experts = fc_hf_needed(keys, EXPERT_KEYS, 0);
    shape->top_k = fc_hf_needed(keys, "num_experts_per_tok experts_per_token top_k_experts", 0);
    shape->expert_ffn_hidden = fc_hf_needed(keys, "moe_intermediate_size",
                                            has(self, FC_HF_FINE_EXPERTS) ? 0 : shape->ffn_hidden);
    shape->shared_experts = fc_hf_count(keys, "n_shared_experts", shape->shared_experts);
    share_mlp(self, "shared_expert_intermediate_size shared_intermediate_size");
    read_dense_layers(self);
    /* Each group of experts is placed on one node (DeepSeek-V3, arXiv 2412.19437). */
    const int64_t chosen_groups = fc_hf_count(keys, "topk_group", 0);
    if (chosen_groups < fc_hf_count(keys, "n_group", 0)) {
        shape->max_nodes_per_token = chosen_groups;
    }
}

static void read_multi_query(reader *self) {
    if (!fc_hf_flag(self->keys, "new_decoder_architecture", false)) {
        self->shape.kv_heads = fc_hf_flag(self->keys, "multi_query", true) ? 1 : FC_AUTO;
    }
}

static void read_mpt(reader *self) {
    fc_hf_keys attention = *self->keys;
    attention.object = fc_hf_find(self->keys, "attn_config");
    self->shape.kv_heads = fc_hf_count(&attention, "kv_n_heads", FC_AUTO);
    self->keys->status = attention.status;
    self->shape.ffn_hidden = fc_hf_count(self->keys, "expansion_ratio", 0) * self->shape.hidden;
}

static void read_opt(reader *self) {
    if (fc_hf_count(self->keys, "word_embed_proj_dim", self->shape.hidden) != self->shape.hidden) {
        fc_hf_refuse(self->keys, fc_hf_find(self->keys, "word_embed_proj_dim"),
                     "differs from hidden_size, which cannot be represented");
    }
}

static void read_chatglm(reader *self) {
    if (fc_hf_flag(self->keys, "multi_query_attention", false)) {
        self->shape.kv_heads = fc_hf_needed(self->keys, "multi_query_group_num", 0);
    }
}

static void read_llama_4(reader *self) {
    self->shape.ffn_hidden = fc_hf_needed(self->keys, "intermediate_size_mlp", 0);
}

/* Its dense MLP runs beside the experts. Where global layers use their keys as values, the value
 * matrix is still counted: under 0.4% of the published models. */
static void read_gemma_4(reader *self) {
    fc_model_spec *shape = &self->shape;
    shape->global_head_dim = fc_hf_count(self->keys, "global_head_dim", shape->global_head_dim);
    if (fc_hf_flag(self->keys, "attention_k_eq_v", false)) {
        shape->global_kv_heads = fc_hf_count(self->keys, "num_global_key_value_heads", FC_AUTO);
    }
    if (fc_hf_flag(self->keys, "enable_moe_block", false)) {
        read_experts(self);
        share_mlp(self, "intermediate_size");
    }
}

static void (*const quirk_readers[])(reader *) = {
    [FC_HF_MULTI_QUERY] = read_multi_query,
    [FC_HF_MPT] = read_mpt,
    [FC_HF_OPT] = read_opt,
    [FC_HF_CHATGLM] = read_chatglm,
    [FC_HF_LLAMA_4] = read_llama_4,
    [FC_HF_GEMMA_4] = read_gemma_4,
};

/* Models with their own code sometimes borrow the model_type of a simpler one. */
static void refuse_unread(reader *self, bool is_read, const char *names) {
    if (!is_read && fc_hf_count(self->keys, names, 0) > 1) {
        fc_hf_refuse(self->keys, fc_hf_find(self->keys, names), "is no part of this architecture");
    }
}

fc_model_spec fc_hf_shape(fc_hf_keys *keys, const fc_hf_architecture *architecture) {
    reader self = {.keys = keys, .architecture = architecture, .shape = architecture->defaults};
    self.shape.conv_kernel = 4;
    self.shape.recurrent_chunk = 64;
    read_backbone(&self);
    read_windows(&self);
    if (has(&self, FC_HF_LATENT)) {
        read_latent_attention(&self);
    }
    if (has(&self, FC_HF_EXPERTS)) {
        read_experts(&self);
    }
    if (architecture->quirk != FC_HF_NO_QUIRK) {
        quirk_readers[architecture->quirk](&self);
    }
    refuse_unread(&self, self.shape.experts > 0 || architecture->quirk == FC_HF_GEMMA_4,
                  EXPERT_KEYS);
    refuse_unread(&self, has(&self, FC_HF_LATENT), "kv_lora_rank");
    const cJSON *overrides = fc_hf_find(keys, "per_layer_config");
    if (overrides != NULL && overrides->child != NULL) {
        read_layer_overrides(&self, overrides);
    }
    return self.shape;
}
