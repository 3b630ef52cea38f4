#include "workloads/transformer/attention.h"

static const double flops_per_multiply_add = 2;

/* Position i attends to min(i, w) keys under a causal mask with window w, so the first n positions
 * attend to m (m + 1) / 2 + (n - m) m, with m = min(n, w). */
static double keys_up_to(double positions, double window) {
    const double filling = fc_min(positions, window);
    return filling * (filling + 1) / 2 + (positions - filling) * filling;
}

/* Without a mask every position attends to the whole window. */
static double mean_keys(bool causal, double window, fc_token_span span) {
    const double length = span.context + span.new_tokens;
    return causal
               ? (keys_up_to(length, window) - keys_up_to(span.context, window)) / span.new_tokens
               : fc_min(window, length);
}

static double sliding_share(const fc_model_spec *shape) {
    return (double)shape->sliding_layers / (double)shape->layers;
}

/* MLA either expands each cached latent vector to the heads, or folds that expansion into the
 * query and attends in the latent space (DeepSeek-V2, arXiv 2405.04434, 2.1.2). Engines take the
 * cheaper: folding to decode, expanding for long chunks. */
static double latent_multiply_adds(const fc_model_spec *shape, fc_token_span span, double keys,
                                   double expanded) {
    const double expansion = (double)(shape->kv_lora_rank * (shape->head_dim + shape->v_head_dim));
    return fc_min(expanded + expansion * span.context / span.new_tokens,
                  keys * (double)(2 * shape->kv_lora_rank + shape->qk_rope_dim));
}

/* FLOPs = 2 x keys x heads x (key size + value size), as in Narayanan et al. (SC 2021) but with
 * masked scores left out. */
fc_attention_work fc_attention_work_of(const fc_transformer *model, fc_token_span span) {
    const fc_model_spec *shape = &model->shape;
    const double share = sliding_share(shape);
    const double global_keys =
        (1 - share) * mean_keys(shape->causal, span.context + span.new_tokens, span);
    const double sliding_keys =
        share > 0 ? share * mean_keys(shape->causal, (double)shape->sliding_window, span) : 0;
    const double keys = global_keys + sliding_keys;
    double multiply_adds =
        global_keys *
            (double)(shape->global_head_dim + shape->qk_rope_dim + fc_global_value_dim(shape)) +
        sliding_keys * (double)(shape->head_dim + shape->qk_rope_dim + shape->v_head_dim);
    if (shape->kv_lora_rank > 0 && span.context > 0) {
        multiply_adds = latent_multiply_adds(shape, span, keys, multiply_adds);
    }
    return (fc_attention_work){keys, flops_per_multiply_add * (double)shape->heads * multiply_adds};
}

/* Ranks split the key and value heads down to one each. Every rank keeps MLA's whole latent. */
static double cached_width(const fc_model_spec *shape, int64_t tp, int64_t kv_heads,
                           int64_t head_width) {
    return shape->kv_lora_rank > 0 ? (double)(shape->kv_lora_rank + shape->qk_rope_dim)
                                   : fc_max((double)kv_heads / (double)tp, 1) * (double)head_width;
}

double fc_cache_bytes(const fc_transformer *model, int64_t tp, double element_bytes,
                      double length) {
    const fc_model_spec *shape = &model->shape;
    const double share = sliding_share(shape);
    const double global =
        length * cached_width(shape, tp, shape->global_kv_heads,
                              shape->global_head_dim + fc_global_value_dim(shape));
    const double sliding =
        fc_min(length, (double)shape->sliding_window) *
        cached_width(shape, tp, shape->kv_heads, shape->head_dim + shape->v_head_dim);
    return element_bytes * ((1 - share) * global + share * sliding);
}

/* A sequence's new tokens share one reading of its context. */
double fc_cache_read_bytes(const fc_transformer *model, int64_t tp, double element_bytes,
                           fc_token_span span) {
    return fc_cache_bytes(model, tp, element_bytes, span.context);
}

/* FLOPs = 2 x weights multiplied + attention in each layer. Looking up an embedding is free, and
 * each prediction layer runs the output layer again. */
double fc_forward_flops(const fc_transformer *model, const fc_attention_work *attention) {
    const fc_model_spec *shape = &model->shape;
    const double looked_up = (shape->tied_embeddings ? 0 : model->embedding_weights) +
                             (double)(shape->hidden * shape->learned_positions);
    const double multiplied = model->active_parameters - looked_up + model->active_mtp_parameters +
                              (double)shape->mtp_layers * model->embedding_weights;
    return flops_per_multiply_add * multiplied +
           (double)(shape->layers + shape->mtp_layers) * attention->flops;
}
