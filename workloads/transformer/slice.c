#include "workloads/transformer/slice.h"

#include <math.h>

/* With this many tokens for each expert, the chance that one gets none is below a double's
 * precision. */
static const double tokens_that_touch_all = 37;

/* Tied embeddings are one matrix only where one stage holds both ends. Every rank has the whole
 * router. */
fc_weights fc_stage_weights(const fc_transformer *model, const fc_sharding *sharding,
                            const fc_stage *stage) {
    const fc_model_spec *shape = &model->shape;
    const double per_tp = 1 / (double)sharding->tp;
    const double tables = model->embedding_weights *
                          (shape->tied_embeddings ? fc_max(stage->embeddings, stage->outputs)
                                                  : stage->embeddings + stage->outputs);
    const double split_by_tp =
        stage->dense_layers * (model->attention_weights + model->mlp_weights) +
        stage->expert_layers * (model->attention_weights + model->shared_weights) + tables;
    const double routed_per_layer =
        (double)shape->experts * model->expert_weights / (double)(sharding->ep * sharding->etp);
    return (fc_weights){.common =
                            split_by_tp * per_tp + stage->expert_layers * model->router_weights,
                        .routed = stage->expert_layers * routed_per_layer,
                        .tables = tables * per_tp};
}

/* The bound sqrt(2 ln n), which is exact for one sample and has the right growth (Boucheron et al.,
 * Concentration Inequalities, 2.5). */
double fc_expected_largest(double count) {
    return sqrt(2 * log(count));
}

/* The busiest of n ranks lies about sqrt(2 ln n) standard deviations above the mean. A rank's load
 * varies by chance, as 1 / sqrt(rows), and by its experts' popularity, averaged over them. */
double fc_expert_imbalance(double ranks, double experts, double spread, double rows) {
    const double variance = spread * spread * ranks / experts + 1 / rows;
    return fc_min(1 + fc_expected_largest(ranks) * sqrt(variance), ranks);
}

/* Each of T tokens misses a given expert with chance 1 - k / E, so 1 - (1 - k / E)^T of the experts
 * get one, if tokens choose independently. */
static double touched_share(const fc_model_spec *shape, double rows_per_expert) {
    if (rows_per_expert >= tokens_that_touch_all || shape->top_k == shape->experts) {
        return 1;
    }
    const double chance = (double)shape->top_k / (double)shape->experts;
    return -expm1(rows_per_expert / chance * log1p(-chance));
}

static void slice_experts(const fc_model_spec *shape, const fc_sharding *sharding, double spread,
                          fc_slice *slice) {
    const double experts = (double)shape->experts;
    const double rows = slice->routed_tokens * (double)(shape->top_k * sharding->etp);
    slice->local_experts = experts / (double)sharding->ep;
    slice->imbalance =
        sharding->ep > 1 ? fc_expert_imbalance((double)sharding->ep, experts, spread, rows) : 1;
    slice->expert_rows = rows * slice->imbalance;
    slice->touched_experts =
        slice->local_experts * touched_share(shape, slice->expert_rows / slice->local_experts);
    slice->expert_width = (double)shape->expert_ffn_hidden / (double)sharding->etp;
}

void fc_slice_of(const fc_transformer *model, const fc_sharding *sharding, double tokens,
                 double expert_load_spread, fc_slice *slice) {
    const fc_model_spec *shape = &model->shape;
    const double per_tp = 1 / (double)sharding->tp;
    const double heads = (double)shape->heads * per_tp;
    const double kv_heads = fc_max((double)shape->kv_heads * per_tp, 1);
    const double key_size = (double)(shape->head_dim + shape->qk_rope_dim);
    const int64_t latent = shape->q_lora_rank + shape->kv_lora_rank + shape->qk_rope_dim;
    slice->tokens = tokens;
    slice->residual_tokens = sharding->sequence_parallel ? tokens * per_tp : tokens;
    slice->per_tp = per_tp;
    slice->heads = heads;
    slice->query_width = heads * key_size;
    slice->key_width = kv_heads * key_size;
    slice->value_width = kv_heads * (double)shape->v_head_dim;
    slice->context_width = heads * (double)shape->v_head_dim;
    slice->latent_width = shape->kv_lora_rank > 0 ? (double)latent : 0;
    slice->recurrent_in_width = fc_recurrent_input_width(shape) * per_tp;
    slice->recurrent_width = fc_recurrent_width(shape) * per_tp;
    slice->routed_tokens = tokens * per_tp;
    slice->local_experts = slice->touched_experts = slice->expert_rows = slice->expert_width = 0;
    slice->imbalance = 1;
    if (shape->experts > 0) {
        slice_experts(shape, sharding, expert_load_spread, slice);
    }
}
