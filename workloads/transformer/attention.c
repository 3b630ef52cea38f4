#include "workloads/transformer/attention.h"

#include "workloads/transformer/precision.h"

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

/* MLA either expands each cached latent vector to the heads, or folds that expansion into the
 * query and attends in the latent space (DeepSeek-V2, arXiv 2405.04434, 2.1.2). Kernels take the
 * cheaper: folding to decode, expanding for long chunks. Only folded attention can skip the keys
 * that an indexer leaves out. */
static void attend_to_latents(const fc_transformer *model, fc_token_span span,
                              fc_attention_work *work) {
    const fc_model_spec *shape = &model->shape;
    const double per_head = flops_per_multiply_add * (double)shape->heads;
    const double expansion = (double)(shape->kv_lora_rank * (shape->head_dim + shape->v_head_dim));
    double folded_keys = work->mean_keys;
    if (shape->index_top_k > 0) {
        work->index_flops = flops_per_multiply_add * work->mean_keys *
                            (double)(shape->index_heads * shape->index_head_dim);
        folded_keys =
            fc_min(folded_keys, model->attention_share *
                                    mean_keys(shape->causal, (double)shape->index_top_k, span));
    }
    const double folded =
        per_head * folded_keys * (double)(2 * shape->kv_lora_rank + shape->qk_rope_dim);
    work->flops += per_head * model->attention_share * expansion * span.context / span.new_tokens;
    if (folded < work->flops) {
        work->flops = folded;
        work->mean_keys = folded_keys;
    }
}

/* Each token writes to every element of the state and reads it; the delta rule also reads it first,
 * to find what to correct (Yang et al., arXiv 2412.06464). */
static double recurrent_flops(const fc_model_spec *shape) {
    const double visits = shape->recurrence == FC_RECURRENCE_DELTA ? 3 : 2;
    return flops_per_multiply_add * visits * fc_recurrent_width(shape) * (double)shape->state_size;
}

/* FLOPs = 2 x keys x heads x (key size + value size), as in Narayanan et al. (SC 2021) but with
 * masked scores left out. */
fc_attention_work fc_attention_work_of(const fc_transformer *model, fc_token_span span) {
    const fc_model_spec *shape = &model->shape;
    const fc_mixers *mixers = &model->mixers;
    const double global_keys =
        mixers->global * mean_keys(shape->causal, span.context + span.new_tokens, span);
    const double sliding_keys =
        mixers->sliding > 0
            ? mixers->sliding * mean_keys(shape->causal, (double)shape->sliding_window, span)
            : 0;
    const double multiply_adds =
        global_keys *
            (double)(shape->global_head_dim + shape->qk_rope_dim + fc_global_value_dim(shape)) +
        sliding_keys * (double)(shape->head_dim + shape->qk_rope_dim + shape->v_head_dim);
    fc_attention_work work = {.mean_keys = global_keys + sliding_keys,
                              .flops =
                                  flops_per_multiply_add * (double)shape->heads * multiply_adds,
                              .attention_share = model->attention_share,
                              .mixer_share = model->mixer_share};
    if (shape->kv_lora_rank > 0) {
        attend_to_latents(model, span, &work);
    }
    work.flops += mixers->recurrent * recurrent_flops(shape);
    return work;
}

/* Ranks split the key and value heads down to one each. Every rank keeps MLA's whole latent. */
static double cached_width(const fc_model_spec *shape, int64_t tp, int64_t kv_heads,
                           int64_t head_width) {
    return shape->kv_lora_rank > 0 ? (double)(shape->kv_lora_rank + shape->qk_rope_dim)
                                   : fc_max((double)kv_heads / (double)tp, 1) * (double)head_width;
}

static double key_value_elements(const fc_transformer *model, int64_t tp, double length) {
    const fc_model_spec *shape = &model->shape;
    const int64_t global_width = shape->global_head_dim + fc_global_value_dim(shape);
    return model->mixers.global * length *
               cached_width(shape, tp, shape->global_kv_heads, global_width) +
           model->mixers.sliding * fc_min(length, (double)shape->sliding_window) *
               cached_width(shape, tp, shape->kv_heads, shape->head_dim + shape->v_head_dim);
}

/* An indexer keeps one FP8 key for each token, on every rank. */
static double index_bytes(const fc_transformer *model, double length) {
    return model->attention_share * length * (double)model->shape.index_head_dim;
}

/* Whatever the length: a 32-bit state, and the convolution's last inputs. */
static double state_bytes(const fc_transformer *model, int64_t tp) {
    const fc_model_spec *shape = &model->shape;
    return model->mixers.recurrent *
           (FC_SINGLE_BYTES * fc_recurrent_width(shape) * (double)shape->state_size +
            FC_HALF_BYTES * fc_convolved_width(shape) * (double)(shape->conv_kernel - 1)) /
           (double)tp;
}

double fc_cache_bytes(const fc_transformer *model, int64_t tp, double element_bytes,
                      double length) {
    return element_bytes * key_value_elements(model, tp, length) + index_bytes(model, length) +
           state_bytes(model, tp);
}

/* A sequence's new tokens share one reading of its context, or each reads the keys that the indexer
 * picks. A state is read and written back. */
double fc_cache_read_bytes(const fc_transformer *model, int64_t tp, double element_bytes,
                           fc_token_span span) {
    const double picked = (double)model->shape.index_top_k * span.new_tokens;
    const double read = picked > 0 ? fc_min(span.context, picked) : span.context;
    return element_bytes * key_value_elements(model, tp, read) + index_bytes(model, span.context) +
           2 * state_bytes(model, tp);
}

/* FLOPs = 2 x weights multiplied + attention in each layer. Looking up an embedding is free, and
 * each prediction layer runs the output layer again. */
double fc_forward_flops(const fc_transformer *model, const fc_attention_work *attention) {
    const fc_model_spec *shape = &model->shape;
    const double looked_up = (shape->tied_embeddings ? 0 : model->embedding_weights) +
                             (double)(shape->hidden * shape->learned_positions);
    const double multiplied = model->active_parameters - looked_up + model->active_mtp_parameters +
                              (double)shape->mtp_layers * model->embedding_weights;
    return flops_per_multiply_add * multiplied + (double)(shape->layers + shape->mtp_layers) *
                                                     (attention->flops + attention->index_flops);
}
