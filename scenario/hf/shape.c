#include "scenario/hf/shape.h"

#include "scenario/hf/reader.h"

#define FFN_KEYS "intermediate_size n_inner ffn_dim ffn_hidden_size"
#define KV_HEAD_KEYS "num_key_value_heads num_kv_heads"

/* The default of intermediate_size_mlp. */
enum { LLAMA_4_MLP_WIDTH = 16384 };

/* A width or a count of key-value heads that a type leaves at 0 follows from the other sizes. */
static void read_backbone(fc_hf_reader *self) {
    fc_hf_keys *keys = self->keys;
    fc_model_spec *shape = &self->shape;
    const bool has_defaults = !fc_hf_has(self, FC_HF_OWN_CODE);
    fc_hf_take(self, "num_hidden_layers n_layer n_layers num_layers", &shape->layers);
    fc_hf_need(self, "hidden_size n_embd n_embed d_model", &shape->hidden);
    fc_hf_take(self, "num_attention_heads n_head n_heads", &shape->heads);
    fc_hf_need(self, "vocab_size padded_vocab_size", &shape->vocab);
    (has_defaults ? fc_hf_take : fc_hf_need)(self, FFN_KEYS, &shape->ffn_hidden);
    if (fc_hf_is_null(keys, "num_key_value_heads")) {
        shape->kv_heads = FC_AUTO;
    } else if (!has_defaults && self->architecture->quirk == FC_HF_NO_QUIRK) {
        fc_hf_require(keys, "num_key_value_heads");
    }
    fc_hf_take(self, KV_HEAD_KEYS, &shape->kv_heads);
    shape->head_dim = fc_hf_is_null(keys, "head_dim") ? FC_AUTO : shape->head_dim;
    fc_hf_take(self, "head_dim attention_head_dim kv_channels", &shape->head_dim);
    shape->gated_mlp = !fc_hf_has(self, FC_HF_PLAIN_MLP);
    shape->gated_attention = fc_hf_has(self, FC_HF_GATED_ATTENTION);
    shape->causal = !fc_hf_has(self, FC_HF_ENCODER) || fc_hf_flag(keys, "is_decoder", false);
    fc_hf_take(self, "num_nextn_predict_layers mtp_num_hidden_layers", &shape->mtp_layers);
    if (fc_hf_has(self, FC_HF_POSITIONS)) {
        fc_hf_need(self, "n_positions max_position_embeddings", &shape->learned_positions);
    }
}

static void read_multi_query(fc_hf_reader *self) {
    if (!fc_hf_flag(self->keys, "new_decoder_architecture", false)) {
        self->shape.kv_heads = fc_hf_flag(self->keys, "multi_query", true) ? 1 : FC_AUTO;
    }
}

static void read_mpt(fc_hf_reader *self) {
    fc_hf_keys attention = *self->keys;
    attention.object = fc_hf_find(self->keys, "attn_config");
    self->shape.kv_heads = fc_hf_count(&attention, "kv_n_heads", FC_AUTO);
    self->keys->status = attention.status;
    self->shape.ffn_hidden =
        fc_hf_count(self->keys, "expansion_ratio", FC_PLAIN_MLP_WIDTH) * self->shape.hidden;
}

static void read_opt(fc_hf_reader *self) {
    if (fc_hf_count(self->keys, "word_embed_proj_dim", self->shape.hidden) != self->shape.hidden) {
        fc_hf_refuse(self->keys, fc_hf_find(self->keys, "word_embed_proj_dim"),
                     "differs from hidden_size, which cannot be represented");
    }
}

static void read_chatglm(fc_hf_reader *self) {
    fc_hf_require(self->keys, "multi_query_attention");
    if (fc_hf_flag(self->keys, "multi_query_attention", false)) {
        self->shape.kv_heads = fc_hf_needed(self->keys, "multi_query_group_num", 0);
    }
}

static void read_llama_4(fc_hf_reader *self) {
    self->shape.ffn_hidden = fc_hf_needed(self->keys, "intermediate_size_mlp", LLAMA_4_MLP_WIDTH);
}

/* Its dense MLP runs beside the experts. Where global layers use their keys as values, the value
 * matrix is still counted: under 0.4% of the published models. */
static void read_gemma_4(fc_hf_reader *self) {
    fc_model_spec *shape = &self->shape;
    if (self->keys->status == FC_OK &&
        fc_hf_find(self->keys, "hidden_size_per_layer_input") == NULL &&
        !fc_hf_is_null(self->keys, "hidden_size_per_layer_input")) {
        self->keys->status =
            FC_REFUSE(self->keys->error, "hidden_size_per_layer_input is left out, which adds "
                                         "embeddings to each layer; they cannot be represented");
    }
    shape->global_head_dim = fc_hf_count(self->keys, "global_head_dim", shape->global_head_dim);
    if (fc_hf_flag(self->keys, "attention_k_eq_v", false)) {
        shape->global_kv_heads = fc_hf_count(self->keys, "num_global_key_value_heads", FC_AUTO);
    }
    if (fc_hf_flag(self->keys, "enable_moe_block", false)) {
        fc_hf_read_experts(self);
        fc_hf_share_mlp(self, "intermediate_size", shape->ffn_hidden);
    }
}

/* Every layer is a recurrence alone. Its heads stand in for those of attention. */
static void read_pure_mamba(fc_hf_reader *self) {
    fc_model_spec *shape = &self->shape;
    fc_hf_take(self, "head_dim", &shape->recurrent_head_dim);
    fc_hf_read_mamba(self, shape->layers);
    shape->heads = shape->recurrent_heads;
    shape->head_dim = shape->recurrent_head_dim;
    shape->layers_without_mlp = shape->layers;
}

static void read_bamba(fc_hf_reader *self) {
    fc_hf_read_mamba(self, self->shape.layers -
                               cJSON_GetArraySize(fc_hf_find(self->keys, "attn_layer_indices")));
}

/* Without experts, its shared MLP is the only one. */
static void read_granite_hybrid(fc_hf_reader *self) {
    fc_model_spec *shape = &self->shape;
    fc_hf_read_mamba(self, FC_UNSET);
    fc_hf_take(self, FC_HF_EXPERT_KEYS, &shape->experts);
    if (shape->experts > 0) {
        fc_hf_read_experts(self);
        return;
    }
    shape->top_k = 0;
    shape->ffn_hidden =
        fc_hf_needed(self->keys, "shared_intermediate_size", self->architecture->shared_width);
}

/* Its layers are spelt as a pattern of letters, or as a list of words. */
static int64_t count_blocks(fc_hf_reader *self, const cJSON *blocks, char letter,
                            const char *words) {
    if (!cJSON_IsString(blocks)) {
        return fc_hf_count_kinds(self->keys, blocks, cJSON_GetArraySize(blocks), words,
                                 "mamba linear_attention attention full_attention mlp moe");
    }
    int64_t count = 0;
    for (const char *at = blocks->valuestring; *at != '\0'; at++) {
        count += *at == letter;
    }
    if (blocks->valuestring[strspn(blocks->valuestring, "M*-E")] != '\0') {
        fc_hf_refuse(self->keys, blocks, "may hold only M, *, - and E");
    }
    return count;
}

/* Each layer is one of Mamba-2, attention, an MLP or experts. */
static void read_nemotron_h(fc_hf_reader *self) {
    fc_model_spec *shape = &self->shape;
    const cJSON *blocks = fc_hf_find(self->keys, "layers_block_type hybrid_override_pattern");
    if (blocks == NULL) {
        fc_hf_needed(self->keys, "hybrid_override_pattern", 0);
        return;
    }
    const int64_t recurrent = count_blocks(self, blocks, 'M', "mamba linear_attention");
    const int64_t dense = count_blocks(self, blocks, '-', "mlp");
    const int64_t sparse = count_blocks(self, blocks, 'E', "moe");
    shape->layers_without_mlp =
        recurrent + count_blocks(self, blocks, '*', "attention full_attention");
    shape->layers_without_mixer = dense + sparse;
    shape->layers = shape->layers_without_mlp + shape->layers_without_mixer;
    fc_hf_read_mamba(self, recurrent);
    if (sparse > 0) {
        fc_hf_read_experts(self);
        shape->dense_layers = dense;
        shape->dense_placement = FC_DENSE_ALTERNATING;
    } else {
        shape->experts = shape->top_k = shape->expert_ffn_hidden = 0;
    }
}

static void (*const quirk_readers[])(fc_hf_reader *) = {
    [FC_HF_MULTI_QUERY] = read_multi_query,
    [FC_HF_MPT] = read_mpt,
    [FC_HF_OPT] = read_opt,
    [FC_HF_CHATGLM] = read_chatglm,
    [FC_HF_LLAMA_4] = read_llama_4,
    [FC_HF_GEMMA_4] = read_gemma_4,
    [FC_HF_DELTA_NET] = fc_hf_read_delta_net,
    [FC_HF_KIMI_LINEAR] = fc_hf_read_kimi_linear,
    [FC_HF_MAMBA] = read_pure_mamba,
    [FC_HF_BAMBA] = read_bamba,
    [FC_HF_GRANITE_HYBRID] = read_granite_hybrid,
    [FC_HF_NEMOTRON_H] = read_nemotron_h,
};

/* Models with their own code sometimes borrow the model_type of a simpler one. */
static void refuse_unread(fc_hf_reader *self, bool is_read, const char *names) {
    if (!is_read && fc_hf_count(self->keys, names, 0) > 1) {
        fc_hf_refuse(self->keys, fc_hf_find(self->keys, names), "is no part of this architecture");
    }
}

fc_model_spec fc_hf_shape(fc_hf_keys *keys, const fc_hf_architecture *architecture) {
    fc_hf_reader self = {keys, architecture, architecture->defaults};
    self.shape.conv_kernel = FC_USUAL_CONV_KERNEL;
    self.shape.recurrent_chunk = FC_USUAL_RECURRENT_CHUNK;
    read_backbone(&self);
    if (fc_hf_has(&self, FC_HF_LATENT)) {
        fc_hf_read_latent_attention(&self);
    }
    if (fc_hf_has(&self, FC_HF_EXPERTS)) {
        fc_hf_read_experts(&self);
    }
    if (architecture->quirk != FC_HF_NO_QUIRK) {
        quirk_readers[architecture->quirk](&self);
    }
    fc_hf_read_windows(&self);
    self.shape.layers =
        self.shape.layers > 0 ? self.shape.layers : fc_hf_needed(keys, "num_hidden_layers", 0);
    self.shape.heads =
        self.shape.heads > 0 ? self.shape.heads : fc_hf_needed(keys, "num_attention_heads", 0);
    refuse_unread(&self,
                  self.shape.experts > 0 || architecture->defaults.experts > 0 ||
                      architecture->quirk == FC_HF_GEMMA_4,
                  FC_HF_EXPERT_KEYS);
    refuse_unread(&self, self.shape.kv_lora_rank > 0, "kv_lora_rank");
    refuse_unread(&self, self.shape.index_top_k > 0, "index_topk");
    const cJSON *overrides = fc_hf_find(keys, "per_layer_config");
    if (overrides != NULL && overrides->child != NULL) {
        fc_hf_read_layer_overrides(&self, overrides);
    }
    return self.shape;
}
