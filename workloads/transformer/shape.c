#include "workloads/transformer/shape.h"

#include <inttypes.h>

#include "core/counts.h"

/* The MLP of Vaswani et al. (2017) is four times as wide as the model. */
enum { PLAIN_MLP_WIDTH = 4 };

static int64_t or_else(int64_t value, int64_t automatic) {
    return value != FC_AUTO ? value : automatic;
}

static fc_status check_given(const fc_model_spec *shape, fc_error *error) {
    const char *missing = shape->layers == 0   ? "layers"
                          : shape->hidden == 0 ? "hidden"
                          : shape->heads == 0  ? "heads"
                          : shape->vocab == 0  ? "vocab"
                                               : NULL;
    if (missing != NULL) {
        return FC_REFUSE(error,
                         "model.%s is not set; name a model with model.preset (see `fabricast "
                         "list`) or model.hf_config, or give its layers, hidden, heads and vocab",
                         missing);
    }
    return FC_OK;
}

/* Refuses a value that would be ignored without `needed`. */
static fc_status check_needs(int64_t value, const char *name, const char *needed, fc_error *error) {
    if (value != 0) {
        return FC_REFUSE(error, "model.%s is %" PRId64 ", which needs model.%s to be set", name,
                         value, needed);
    }
    return FC_OK;
}

static fc_status check_at_most(int64_t value, const char *name, int64_t limit,
                               const char *limit_name, fc_error *error) {
    if (value > limit) {
        return FC_REFUSE(error, "model.%s is %" PRId64 "; it may be at most model.%s, %" PRId64,
                         name, value, limit_name, limit);
    }
    return FC_OK;
}

static fc_status check_groups(int64_t kv_heads, const char *name, int64_t heads, fc_error *error) {
    if (kv_heads != FC_AUTO && !fc_divides(kv_heads, heads)) {
        return FC_REFUSE(error, "model.%s is %" PRId64 "; it must divide model.heads, %" PRId64,
                         name, kv_heads, heads);
    }
    return FC_OK;
}

static fc_status resolve_attention(fc_model_spec *shape, fc_error *error) {
    FC_TRY(check_groups(shape->kv_heads, "kv_heads", shape->heads, error));
    FC_TRY(check_groups(shape->global_kv_heads, "global_kv_heads", shape->heads, error));
    if (shape->head_dim == FC_AUTO) {
        if (!fc_divides(shape->heads, shape->hidden)) {
            return FC_REFUSE(error,
                             "model.heads is %" PRId64 "; it must divide model.hidden, %" PRId64
                             ", unless model.head_dim is set",
                             shape->heads, shape->hidden);
        }
        shape->head_dim = shape->hidden / shape->heads;
    }
    if (shape->kv_lora_rank == 0) {
        FC_TRY(check_needs(shape->q_lora_rank, "q_lora_rank", "kv_lora_rank", error));
        FC_TRY(check_needs(shape->qk_rope_dim, "qk_rope_dim", "kv_lora_rank", error));
    }
    if (shape->sliding_window == 0) {
        FC_TRY(check_needs(shape->sliding_layers, "sliding_layers", "sliding_window", error));
    } else {
        shape->sliding_layers = or_else(shape->sliding_layers, shape->layers);
    }
    shape->kv_heads = or_else(shape->kv_heads, shape->heads);
    shape->v_head_dim = or_else(shape->v_head_dim, shape->head_dim);
    shape->global_head_dim = or_else(shape->global_head_dim, shape->head_dim);
    shape->global_kv_heads = or_else(shape->global_kv_heads, shape->kv_heads);
    return check_at_most(shape->sliding_layers, "sliding_layers", shape->layers, "layers", error);
}

static fc_status resolve_mlp(fc_model_spec *shape, fc_error *error) {
    /* A gated MLP has three matrices, so two thirds of the width keep its size (Shazeer, 2020). */
    const int64_t plain_width = PLAIN_MLP_WIDTH * shape->hidden;
    shape->ffn_hidden =
        or_else(shape->ffn_hidden, shape->gated_mlp ? plain_width * 2 / 3 : plain_width);
    if (shape->experts == 0) {
        FC_TRY(check_needs(shape->top_k, "top_k", "experts", error));
        FC_TRY(check_needs(shape->expert_ffn_hidden, "expert_ffn_hidden", "experts", error));
        FC_TRY(check_needs(shape->shared_experts, "shared_experts", "experts", error));
        return check_needs(shape->dense_layers, "dense_layers", "experts", error);
    }
    if (shape->top_k == 0) {
        return check_needs(shape->experts, "experts", "top_k", error);
    }
    shape->expert_ffn_hidden = or_else(shape->expert_ffn_hidden, shape->ffn_hidden);
    if (shape->dense_placement == FC_DENSE_AUTO) {
        shape->dense_placement =
            2 * shape->dense_layers >= shape->layers ? FC_DENSE_ALTERNATING : FC_DENSE_LEADING;
    }
    FC_TRY(check_at_most(shape->top_k, "top_k", shape->experts, "experts", error));
    return check_at_most(shape->dense_layers, "dense_layers", shape->layers - 1, "layers less one",
                         error);
}

/* Queries and keys have `head_dim`, values and the output `value_dim`. Under MLA (DeepSeek-V2,
 * arXiv 2405.04434) keys and values come from one latent vector, queries may come from another,
 * and one rotary key serves every head. */
static double attention_weights(const fc_model_spec *shape, int64_t kv_heads, int64_t head_dim,
                                int64_t value_dim) {
    const int64_t query_width = shape->heads * (head_dim + shape->qk_rope_dim);
    const int64_t query = shape->q_lora_rank == 0
                              ? shape->hidden * query_width
                              : shape->q_lora_rank * (shape->hidden + query_width);
    const int64_t key_value = shape->kv_lora_rank == 0
                                  ? shape->hidden * kv_heads * (head_dim + value_dim)
                                  : shape->hidden * (shape->kv_lora_rank + shape->qk_rope_dim) +
                                        shape->kv_lora_rank * shape->heads * (head_dim + value_dim);
    return (double)(query + key_value + shape->heads * value_dim * shape->hidden);
}

static double mean_attention_weights(const fc_model_spec *shape) {
    const double global = attention_weights(shape, shape->global_kv_heads, shape->global_head_dim,
                                            fc_global_value_dim(shape));
    if (shape->sliding_layers == 0) {
        return global;
    }
    const double sliding =
        attention_weights(shape, shape->kv_heads, shape->head_dim, shape->v_head_dim);
    return global + (sliding - global) * (double)shape->sliding_layers / (double)shape->layers;
}

static void count_weights(fc_transformer *model) {
    const fc_model_spec *shape = &model->shape;
    const double hidden = (double)shape->hidden;
    const double mlp_matrices = shape->gated_mlp ? 3 : 2;
    model->expert_layers = shape->experts == 0 ? 0 : shape->layers - shape->dense_layers;
    model->attention_weights = mean_attention_weights(shape);
    model->mlp_weights = mlp_matrices * hidden * (double)shape->ffn_hidden;
    model->expert_weights = mlp_matrices * hidden * (double)shape->expert_ffn_hidden;
    model->router_weights = hidden * (double)shape->experts;
    model->embedding_weights = hidden * (double)shape->vocab;

    const double dense_layer = model->attention_weights + model->mlp_weights;
    const double expert_layer =
        model->attention_weights + model->router_weights +
        (double)(shape->experts + shape->shared_experts) * model->expert_weights;
    const double unchosen = (double)(shape->experts - shape->top_k) * model->expert_weights;
    const double tables = (shape->tied_embeddings ? 1 : 2) * model->embedding_weights +
                          hidden * (double)shape->learned_positions;
    model->parameters = (double)(shape->layers - model->expert_layers) * dense_layer +
                        (double)model->expert_layers * expert_layer + tables;
    model->active_parameters = model->parameters - (double)model->expert_layers * unchosen;

    /* A prediction layer projects two hidden vectors to one (DeepSeek-V3, arXiv 2412.19437). */
    const double mtp_layer =
        (shape->experts == 0 ? dense_layer : expert_layer) + 2 * hidden * hidden;
    model->mtp_parameters = (double)shape->mtp_layers * mtp_layer;
    model->active_mtp_parameters = (double)shape->mtp_layers * (mtp_layer - unchosen);
}

fc_status fc_transformer_prepare(const fc_model_spec *spec, fc_transformer *model,
                                 fc_error *error) {
    model->shape = *spec;
    FC_TRY(check_given(spec, error));
    FC_TRY(resolve_attention(&model->shape, error));
    FC_TRY(resolve_mlp(&model->shape, error));
    count_weights(model);
    return FC_OK;
}
