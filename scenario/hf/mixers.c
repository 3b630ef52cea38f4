/* Windows, latent and sparse attention, and recurrent layers. */
#include "scenario/hf/reader.h"

#define FULL_KINDS "full_attention attention deepseek_sparse_attention"
#define RECURRENT_KINDS "linear_attention mamba"

static int64_t count_sliding_layers(fc_hf_reader *self) {
    const fc_hf_architecture *type = self->architecture;
    const int64_t layers = self->shape.layers;
    const cJSON *kinds = fc_hf_find(self->keys, "layer_types");
    if (kinds != NULL) {
        return fc_hf_count_kinds(self->keys, kinds, layers, "sliding_attention chunked_attention",
                                 self->shape.recurrent_layers > 0 ? FULL_KINDS " " RECURRENT_KINDS
                                                                  : FULL_KINDS);
    }
    if (!fc_hf_has(self, FC_HF_WINDOWS) || (fc_hf_has(self, FC_HF_WINDOW_SWITCH) &&
                                            !fc_hf_flag(self->keys, "use_sliding_window", false))) {
        return 0;
    }
    const int64_t boundary =
        fc_min_count(fc_hf_count(self->keys, "max_window_layers", type->window_boundary), layers);
    const int64_t period =
        fc_hf_count(self->keys, "sliding_window_pattern no_rope_layer_interval", type->period);
    const int64_t periodic = period == 0 ? 0 : layers / period;
    const int64_t counts[] = {[FC_HF_WINDOWS_BUT_EVERY] = layers - periodic,
                              [FC_HF_WINDOWS_EVERY] = periodic,
                              [FC_HF_WINDOWS_FROM] = layers - boundary,
                              [FC_HF_WINDOWS_ALTERNATE] = (boundary + 1) / 2};
    return counts[type->windowing];
}

/* Attention within chunks is taken as a window of one chunk: exact up to that length. */
void fc_hf_read_windows(fc_hf_reader *self) {
    fc_model_spec *shape = &self->shape;
    const int64_t layers = count_sliding_layers(self);
    const bool is_off = !fc_hf_has(self, FC_HF_WINDOWS) ||
                        fc_hf_is_null(self->keys, "sliding_window") ||
                        fc_hf_is_null(self->keys, "attention_chunk_size") || layers == 0;
    shape->sliding_window = is_off ? 0
                                   : fc_hf_count(self->keys, "sliding_window attention_chunk_size",
                                                 shape->sliding_window);
    shape->sliding_layers = shape->sliding_window > 0 && layers < shape->layers ? layers : FC_AUTO;
}

/* Newer files list the layers whose heads differ. They must be the global layers, all alike. */
void fc_hf_read_layer_overrides(fc_hf_reader *self, const cJSON *layers) {
    fc_model_spec *shape = &self->shape;
    const cJSON *first = cJSON_GetArrayItem(layers, 0);
    bool fits = cJSON_GetArraySize(layers) == shape->layers - shape->sliding_layers &&
                cJSON_IsObject(first);
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, layers) {
        fits = fits && cJSON_Compare(item, first, true);
    }
    cJSON_ArrayForEach (item, first) {
        fits = fits && fc_text_has_word("head_dim num_key_value_heads", item->string);
    }
    if (!fits) {
        fc_hf_refuse(self->keys, layers, "gives layers shapes that cannot be represented");
        return;
    }
    fc_hf_keys global = *self->keys;
    global.object = first;
    shape->global_head_dim = fc_hf_count(&global, "head_dim", FC_AUTO);
    shape->global_kv_heads = fc_hf_count(&global, "num_key_value_heads", FC_AUTO);
    self->keys->status = global.status;
}

/* Where layers share one indexer's choice, each is still given its own. */
void fc_hf_read_latent_attention(fc_hf_reader *self) {
    fc_model_spec *shape = &self->shape;
    fc_hf_need(self, "kv_lora_rank", &shape->kv_lora_rank);
    shape->q_lora_rank = fc_hf_is_null(self->keys, "q_lora_rank")
                             ? 0
                             : fc_hf_count(self->keys, "q_lora_rank", shape->q_lora_rank);
    shape->head_dim = self->architecture->defaults.head_dim;
    fc_hf_need(self, "qk_nope_head_dim", &shape->head_dim);
    fc_hf_need(self, "qk_rope_head_dim", &shape->qk_rope_dim);
    fc_hf_need(self, "v_head_dim", &shape->v_head_dim);
    shape->kv_heads = FC_AUTO;
    fc_hf_take(self, "index_topk", &shape->index_top_k);
    if (shape->index_top_k > 0) {
        fc_hf_need(self, "index_n_heads", &shape->index_heads);
        fc_hf_need(self, "index_head_dim", &shape->index_head_dim);
    }
}

static int64_t count_recurrent_layers(fc_hf_reader *self) {
    const int64_t layers = self->shape.layers;
    const cJSON *kinds = fc_hf_find(self->keys, "layer_types");
    if (kinds != NULL) {
        return fc_hf_count_kinds(self->keys, kinds, layers, RECURRENT_KINDS, FULL_KINDS);
    }
    const int64_t period =
        fc_hf_count(self->keys, "full_attention_interval", self->architecture->period);
    return period == 0 ? layers : layers - layers / period;
}

/* A model without such layers has no use for their sizes. */
static void set_recurrence(fc_model_spec *shape, fc_recurrence recurrence, int64_t layers) {
    shape->recurrence = recurrence;
    shape->recurrent_layers = layers;
    if (layers == 0) {
        shape->recurrent_heads = shape->recurrent_head_dim = 0;
        shape->state_groups = shape->state_size = 0;
    }
}

void fc_hf_read_delta_net(fc_hf_reader *self) {
    fc_model_spec *shape = &self->shape;
    fc_hf_need(self, "linear_num_value_heads", &shape->recurrent_heads);
    fc_hf_need(self, "linear_value_head_dim", &shape->recurrent_head_dim);
    fc_hf_need(self, "linear_num_key_heads", &shape->state_groups);
    fc_hf_need(self, "linear_key_head_dim", &shape->state_size);
    fc_hf_take(self, "linear_conv_kernel_dim", &shape->conv_kernel);
    set_recurrence(shape, FC_RECURRENCE_DELTA, count_recurrent_layers(self));
}

/* Kimi's delta attention is taken as Gated DeltaNet, whose output gate is of full rank: 0.4% too
 * many weights in the published model. */
void fc_hf_read_kimi_linear(fc_hf_reader *self) {
    fc_model_spec *shape = &self->shape;
    fc_hf_keys nested = *self->keys;
    nested.object = fc_hf_find(self->keys, "linear_attn_config");
    fc_hf_take(self, "linear_num_heads", &shape->recurrent_heads);
    fc_hf_take(self, "linear_head_dim", &shape->recurrent_head_dim);
    nested.status = self->keys->status;
    shape->recurrent_heads = fc_hf_needed(&nested, "num_heads", shape->recurrent_heads);
    shape->recurrent_head_dim = fc_hf_needed(&nested, "head_dim", shape->recurrent_head_dim);
    self->keys->status = nested.status;
    shape->state_groups = shape->recurrent_heads;
    shape->state_size = shape->recurrent_head_dim;
    const cJSON *listed = fc_hf_find(&nested, "kda_layers");
    set_recurrence(shape, FC_RECURRENCE_DELTA,
                   listed != NULL ? cJSON_GetArraySize(listed) : count_recurrent_layers(self));
}

/* A head size of "auto" spreads the expanded width over the heads. */
void fc_hf_read_mamba(fc_hf_reader *self, int64_t recurrent_layers) {
    fc_model_spec *shape = &self->shape;
    fc_hf_need(self, "mamba_num_heads mamba_n_heads num_heads", &shape->recurrent_heads);
    if (!cJSON_IsString(fc_hf_find(self->keys, "mamba_d_head"))) {
        fc_hf_take(self, "mamba_head_dim mamba_d_head", &shape->recurrent_head_dim);
    }
    if (shape->recurrent_head_dim == FC_AUTO && shape->recurrent_heads > 0) {
        shape->recurrent_head_dim =
            fc_hf_count(self->keys, "mamba_expand", 2) * shape->hidden / shape->recurrent_heads;
    }
    fc_hf_need(self, "n_groups mamba_n_groups mamba_num_groups", &shape->state_groups);
    fc_hf_need(self, "ssm_state_size mamba_d_state mamba_state_dim state_size", &shape->state_size);
    fc_hf_take(self, "conv_kernel mamba_d_conv", &shape->conv_kernel);
    fc_hf_take(self, "chunk_size mamba_chunk_size", &shape->recurrent_chunk);
    set_recurrence(shape, FC_RECURRENCE_MAMBA,
                   recurrent_layers == FC_UNSET ? count_recurrent_layers(self) : recurrent_layers);
}
