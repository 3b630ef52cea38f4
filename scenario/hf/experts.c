/* Routed and shared experts, and the dense layers between them. */
#include "scenario/hf/reader.h"

void fc_hf_share_mlp(fc_hf_reader *self, const char *width_keys, int64_t usual_width) {
    const int64_t width = fc_hf_count(self->keys, width_keys, usual_width);
    const int64_t expert_width = self->shape.expert_ffn_hidden;
    if (width == 0 || expert_width == 0) {
        return;
    }
    if (width % expert_width != 0 && self->keys->status == FC_OK) {
        self->keys->status =
            FC_REFUSE(self->keys->error,
                      "%.*s is %lld, not a multiple of an expert's width, which cannot be "
                      "represented",
                      (int)strcspn(width_keys, " "), width_keys, (long long)width);
    }
    self->shape.shared_experts = width / expert_width;
}

static int64_t list_length(const fc_hf_reader *self, const char *name) {
    return cJSON_GetArraySize(fc_hf_find(self->keys, name));
}

/* DeepSeek puts experts in layers 0, n, 2n, ... from a first one on; Qwen and Llama 4 in layers
 * n - 1, 2n - 1, ... Any of them may list the layers instead. */
static void read_dense_layers(fc_hf_reader *self) {
    fc_model_spec *shape = &self->shape;
    const int64_t layers = shape->layers;
    const int64_t first = fc_min_count(
        fc_hf_count(self->keys, "first_k_dense_replace moe_layer_start_index", shape->dense_layers),
        layers);
    const int64_t frequency = fc_hf_needed(self->keys, "moe_layer_freq moe_layer_interval", 1);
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
    shape->dense_layers = kinds != NULL
                              ? fc_hf_count_kinds(self->keys, kinds, layers, "dense", "sparse")
                          : listed > 0 ? layers - listed
                                       : layers - periodic + left_out;
    shape->dense_placement = step > 1 || frequency > 1 ? FC_DENSE_ALTERNATING : FC_DENSE_LEADING;
}

/* Each group of experts is placed on one node (DeepSeek-V3, arXiv 2412.19437). */
static void read_groups(fc_hf_reader *self) {
    int64_t *chosen = &self->shape.max_nodes_per_token;
    const int64_t groups = fc_hf_count(self->keys, "n_group", *chosen > 0 ? INT64_MAX : 0);
    fc_hf_take(self, "topk_group", chosen);
    *chosen = *chosen < groups ? *chosen : 0;
}

void fc_hf_read_experts(fc_hf_reader *self) {
    fc_model_spec *shape = &self->shape;
    fc_hf_need(self, FC_HF_EXPERT_KEYS, &shape->experts);
    fc_hf_need(self,
               "num_experts_per_tok num_experts_per_token experts_per_token top_k_experts moe_k",
               &shape->top_k);
    if (shape->expert_ffn_hidden == FC_AUTO && !fc_hf_has(self, FC_HF_OWN_CODE)) {
        shape->expert_ffn_hidden = shape->ffn_hidden;
    }
    fc_hf_need(self, "moe_intermediate_size", &shape->expert_ffn_hidden);
    if (fc_hf_has(self, FC_HF_OWN_CODE)) {
        fc_hf_require(self->keys, "n_shared_experts");
        fc_hf_require(self->keys, "first_k_dense_replace");
    }
    shape->shared_experts =
        fc_hf_is_null(self->keys, "n_shared_experts")
            ? 0
            : fc_hf_count(self->keys, "n_shared_experts num_shared_experts moe_num_shared_experts",
                          shape->shared_experts);
    fc_hf_share_mlp(self,
                    "shared_expert_intermediate_size moe_shared_expert_intermediate_size "
                    "shared_intermediate_size",
                    self->architecture->shared_width);
    fc_hf_take(self, "moe_latent_size", &shape->expert_latent);
    read_dense_layers(self);
    read_groups(self);
}
