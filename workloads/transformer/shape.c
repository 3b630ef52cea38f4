#include "workloads/transformer/shape.h"

#include <inttypes.h>

#include "core/counts.h"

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

static int64_t attention_layers(const fc_model_spec *shape) {
    return shape->layers - shape->layers_without_mixer - shape->recurrent_layers;
}

/* `sizes` describe a part that `count` turns on, and are all needed with it and idle without. */
typedef struct {
    int64_t value;
    const char *name;
} named_size;

static fc_status check_part(named_size count, const named_size *sizes, size_t size_count,
                            fc_error *error) {
    for (size_t i = 0; i < size_count; i++) {
        if (count.value == 0) {
            FC_TRY(check_needs(sizes[i].value, sizes[i].name, count.name, error));
        } else if (sizes[i].value == 0) {
            return check_needs(count.value, count.name, sizes[i].name, error);
        }
    }
    return FC_OK;
}

static fc_status check_mixers(const fc_model_spec *shape, fc_error *error) {
    const named_size recurrent[] = {{shape->recurrent_heads, "recurrent_heads"},
                                    {shape->recurrent_head_dim, "recurrent_head_dim"},
                                    {shape->state_groups, "state_groups"},
                                    {shape->state_size, "state_size"}};
    const named_size indexer[] = {{shape->index_heads, "index_heads"},
                                  {shape->index_head_dim, "index_head_dim"}};
    FC_TRY(check_part((named_size){shape->recurrent_layers, "recurrent_layers"}, recurrent,
                      FC_COUNT_OF(recurrent), error));
    FC_TRY(check_part((named_size){shape->index_top_k, "index_top_k"}, indexer,
                      FC_COUNT_OF(indexer), error));
    FC_TRY(check_at_most(shape->layers_without_mixer, "layers_without_mixer",
                         shape->layers - shape->layers_without_mlp,
                         "layers less layers_without_mlp", error));
    return check_at_most(shape->recurrent_layers, "recurrent_layers",
                         shape->layers - shape->layers_without_mixer, "layers with a mixer", error);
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
        FC_TRY(check_needs(shape->index_top_k, "index_top_k", "kv_lora_rank", error));
    }
    if (shape->sliding_window == 0) {
        FC_TRY(check_needs(shape->sliding_layers, "sliding_layers", "sliding_window", error));
    } else {
        shape->sliding_layers = or_else(shape->sliding_layers, attention_layers(shape));
    }
    shape->kv_heads = or_else(shape->kv_heads, shape->heads);
    shape->v_head_dim = or_else(shape->v_head_dim, shape->head_dim);
    shape->global_head_dim = or_else(shape->global_head_dim, shape->head_dim);
    shape->global_kv_heads = or_else(shape->global_kv_heads, shape->kv_heads);
    return check_at_most(
        shape->sliding_layers, "sliding_layers", attention_layers(shape),
        attention_layers(shape) < shape->layers ? "layers with attention" : "layers", error);
}

static fc_status resolve_mlp(fc_model_spec *shape, fc_error *error) {
    /* A gated MLP has three matrices, so two thirds of the width keep its size (Shazeer, 2020). */
    const int64_t plain_width = FC_PLAIN_MLP_WIDTH * shape->hidden;
    shape->ffn_hidden =
        or_else(shape->ffn_hidden, shape->gated_mlp ? plain_width * 2 / 3 : plain_width);
    if (shape->experts == 0) {
        FC_TRY(check_needs(shape->top_k, "top_k", "experts", error));
        FC_TRY(check_needs(shape->expert_ffn_hidden, "expert_ffn_hidden", "experts", error));
        FC_TRY(check_needs(shape->shared_experts, "shared_experts", "experts", error));
        FC_TRY(check_needs(shape->expert_latent, "expert_latent", "experts", error));
        return check_needs(shape->dense_layers, "dense_layers", "experts", error);
    }
    if (shape->top_k == 0) {
        return check_needs(shape->experts, "experts", "top_k", error);
    }
    shape->expert_ffn_hidden = or_else(shape->expert_ffn_hidden, shape->ffn_hidden);
    if (shape->dense_placement == FC_DENSE_AUTO) {
        const bool is_spread =
            2 * shape->dense_layers >= shape->layers || shape->layers_without_mlp > 0;
        shape->dense_placement = is_spread ? FC_DENSE_ALTERNATING : FC_DENSE_LEADING;
    }
    FC_TRY(check_at_most(shape->top_k, "top_k", shape->experts, "experts", error));
    return check_at_most(
        shape->dense_layers, "dense_layers", shape->layers - shape->layers_without_mlp - 1,
        shape->layers_without_mlp > 0 ? "layers with an MLP less one" : "layers less one", error);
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
    const int64_t output = shape->heads * value_dim * shape->hidden;
    return (double)(query + key_value + (shape->gated_attention ? 2 : 1) * output);
}

/* An indexer makes its queries from MLA's compressed ones, and from the input one key and a weight
 * for each head (DeepSeek-V3.2-Exp technical report). */
static double indexer_weights(const fc_model_spec *shape) {
    const int64_t query_in = shape->q_lora_rank > 0 ? shape->q_lora_rank : shape->hidden;
    return (double)(query_in * shape->index_heads * shape->index_head_dim +
                    shape->hidden * (shape->index_head_dim + shape->index_heads));
}

static double recurrent_weights(const fc_model_spec *shape) {
    return (double)shape->hidden * (fc_recurrent_input_width(shape) + fc_recurrent_width(shape)) +
           (double)shape->conv_kernel * fc_convolved_width(shape);
}

static void count_mixers(fc_transformer *model) {
    const fc_model_spec *shape = &model->shape;
    const double per_layer = 1 / (double)shape->layers;
    const int64_t attending = attention_layers(shape);
    model->mixers = (fc_mixers){.global = (double)(attending - shape->sliding_layers) * per_layer,
                                .sliding = (double)shape->sliding_layers * per_layer,
                                .recurrent = (double)shape->recurrent_layers * per_layer};
    model->attention_share = (double)attending / (double)shape->layers;
    model->mixer_share = 1 - (double)shape->layers_without_mixer * per_layer;
    const double indexer = indexer_weights(shape);
    const int64_t latent = shape->q_lora_rank + shape->kv_lora_rank + shape->qk_rope_dim;
    model->copied_weights = model->attention_share * ((double)(shape->hidden * latent) + indexer);
    model->attention_weights =
        model->mixers.global * attention_weights(shape, shape->global_kv_heads,
                                                 shape->global_head_dim,
                                                 fc_global_value_dim(shape)) +
        model->mixers.sliding *
            attention_weights(shape, shape->kv_heads, shape->head_dim, shape->v_head_dim) +
        model->attention_share * indexer + model->mixers.recurrent * recurrent_weights(shape);
}

/* Latent experts work at their own width, between two projections; shared experts never do. */
static void count_mlps(fc_transformer *model) {
    const fc_model_spec *shape = &model->shape;
    const double hidden = (double)shape->hidden;
    const double matrices = shape->gated_mlp ? 3 : 2;
    const int64_t with_mlp = shape->layers - shape->layers_without_mlp;
    model->expert_layers = shape->experts == 0 ? 0 : with_mlp - shape->dense_layers;
    model->mlp_share = shape->layers_without_mlp == 0
                           ? 1
                           : (double)(with_mlp - model->expert_layers) /
                                 (double)(shape->layers - model->expert_layers);
    model->mlp_weights = model->mlp_share * matrices * hidden * (double)shape->ffn_hidden;
    model->exchange_width = (double)or_else(shape->expert_latent, shape->hidden);
    model->expert_weights = matrices * model->exchange_width * (double)shape->expert_ffn_hidden;
    model->shared_weights =
        hidden * (matrices * (double)(shape->shared_experts * shape->expert_ffn_hidden) +
                  2 * (double)shape->expert_latent);
    model->router_weights = hidden * (double)shape->experts;
}

static void count_weights(fc_transformer *model) {
    const fc_model_spec *shape = &model->shape;
    const double hidden = (double)shape->hidden;
    count_mixers(model);
    count_mlps(model);
    model->embedding_weights = hidden * (double)shape->vocab;

    const double dense_layer = model->attention_weights + model->mlp_weights;
    const double expert_layer = model->attention_weights + model->router_weights +
                                model->shared_weights +
                                (double)shape->experts * model->expert_weights;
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
    FC_TRY(check_mixers(spec, error));
    FC_TRY(resolve_attention(&model->shape, error));
    FC_TRY(resolve_mlp(&model->shape, error));
    count_weights(model);
    return FC_OK;
}
