#include "workloads/serving/replica.h"

#include <math.h>

#include "core/counts.h"

fc_status fc_replica_layout_check(const fc_transformer *model, const fc_replica_layout *layout,
                                  const char *prefix, fc_error *error) {
    const fc_model_spec *shape = &model->shape;
    const int64_t stage_gpus = layout->tp * layout->attention_dp;
    if (!fc_divides(layout->tp, shape->heads)) {
        return FC_REFUSE(error, "%stp = %lld must divide model.heads = %lld", prefix,
                         (long long)layout->tp, (long long)shape->heads);
    }
    if (shape->kv_lora_rank == 0 && !fc_divides(layout->tp, shape->kv_heads) &&
        !fc_divides(shape->kv_heads, layout->tp)) {
        return FC_REFUSE(error,
                         "%stp = %lld must divide model.kv_heads = %lld or be a multiple of it",
                         prefix, (long long)layout->tp, (long long)shape->kv_heads);
    }
    if (shape->recurrent_layers > 0 && !fc_divides(layout->tp, shape->recurrent_heads)) {
        return FC_REFUSE(error, "%stp = %lld must divide model.recurrent_heads = %lld", prefix,
                         (long long)layout->tp, (long long)shape->recurrent_heads);
    }
    if (layout->pp > shape->layers) {
        return FC_REFUSE(error, "%spp = %lld must be at most model.layers = %lld", prefix,
                         (long long)layout->pp, (long long)shape->layers);
    }
    if (layout->ep > fc_max_count(shape->experts, 1)) {
        return FC_REFUSE(error, "%sep = %lld must be at most the model's %lld experts", prefix,
                         (long long)layout->ep, (long long)shape->experts);
    }
    if (!fc_divides(layout->ep, stage_gpus)) {
        return FC_REFUSE(error, "%sep = %lld must divide %stp x %sattention_dp = %lld", prefix,
                         (long long)layout->ep, prefix, prefix, (long long)stage_gpus);
    }
    return FC_OK;
}

double fc_usable_bytes(const fc_serving_job *job) {
    return job->system->spec.gpu.memory_bytes * job->spec->policy.memory_share;
}

/* Layers that keep a cache on one GPU of the fullest stage; a drafter adds one. */
static double held_layers(const fc_replica *replica) {
    const fc_serving_job *job = replica->job;
    return (double)(fc_ceil_div(job->model.shape.layers, replica->layout.pp) +
                    (job->spec->draft_tokens > 0));
}

static double sequence_bytes(const fc_replica *replica, double length) {
    const fc_serving_job *job = replica->job;
    return held_layers(replica) * fc_cache_bytes(&job->model, replica->layout.tp,
                                                 fc_precision_bytes(job->kv_precision), length);
}

double fc_replica_needed_bytes(const fc_replica *replica) {
    const fc_request_mix *mix = &replica->requests.traffic.mix;
    return replica->weights_bytes + replica->job->spec->policy.workspace_bytes +
           sequence_bytes(replica, mix->input_tokens + mix->output_tokens);
}

/* Ranks hold whole experts, so where ep does not divide them the rest are redundant copies. */
static double weights_bytes(const fc_replica *replica) {
    const fc_serving_job *job = replica->job;
    const fc_transformer *model = &job->model;
    const fc_matmul *matmul = job->rates.matmul;
    const double layers = held_layers(replica);
    const double expert_layers =
        layers * (double)model->expert_layers / (double)model->shape.layers;
    const fc_stage stage = {.dense_layers = layers - expert_layers,
                            .expert_layers = expert_layers,
                            .embeddings = replica->layout.pp == 1,
                            .outputs = 1};
    const fc_weights weights = fc_stage_weights(model, &replica->sharding, &stage);
    const double local_experts = replica->token_slice.local_experts;
    const double copies = local_experts > 0 ? ceil(local_experts) / local_experts : 0;
    const double copied = layers * model->copied_weights * (1 - replica->token_slice.per_tp);
    return (weights.common - weights.tables + copied) * matmul[FC_MATRIX_LAYER].weight_bytes +
           weights.tables * matmul[FC_MATRIX_WIDE].weight_bytes +
           weights.routed * copies * matmul[FC_MATRIX_EXPERT].weight_bytes;
}

static double attention_s(const fc_replica *replica, fc_token_span span) {
    const fc_serving_job *job = replica->job;
    const fc_attention_work work = fc_attention_work_of(&job->model, span);
    const double read_bytes = fc_cache_read_bytes(&job->model, replica->layout.tp,
                                                  fc_precision_bytes(job->kv_precision), span);
    return (double)job->model.shape.layers *
           fc_attention_s(&job->rates, &replica->token_slice, span.new_tokens, &work,
                          read_bytes / job->kernels->cache_efficiency);
}

/* An engine that reserves keeps room for each running request's whole answer; one that evicts holds
 * only what is written. The mean prompt token belongs to a prompt of E[I^2] / E[I] tokens. */
void fc_replica_set_traffic(fc_replica *replica, const fc_traffic_shape *traffic) {
    const fc_serving_job *job = replica->job;
    const fc_request_mix *mix = &traffic->mix;
    fc_request_costs *costs = &replica->requests;
    const double written = traffic->mean_context - mix->input_tokens;
    const bool reserves = job->spec->policy.admission == FC_ADMISSION_RESERVE;
    const double held_bytes =
        sequence_bytes(replica, traffic->mean_context + (reserves ? written : 0));
    const double sequences = replica->cache_bytes / held_bytes;
    const double size_bias = 1 + mix->input_spread * mix->input_spread;
    const fc_token_span prompt = {traffic->new_tokens * size_bias,
                                  fc_max(mix->input_tokens - traffic->new_tokens, 0) * size_bias};
    costs->traffic = *traffic;
    costs->decode_attention_s =
        attention_s(replica, (fc_token_span){job->step_tokens, traffic->mean_context});
    costs->prefill_attention_s = attention_s(replica, prompt) / prompt.new_tokens;
    costs->prompt_cache_bytes = sequence_bytes(replica, mix->input_tokens);
    /* A pipeline's stages all hold every sequence of their attention rank. */
    const double ranks = (double)replica->layout.attention_dp;
    costs->cache_sequences = ranks * fc_max(sequences, 1);
    costs->slots = fc_min(costs->cache_sequences, ranks * job->max_batch);
}

void fc_replica_size(const fc_serving_job *job, const fc_replica_layout *layout,
                     const fc_traffic_shape *traffic, fc_replica *replica) {
    const int64_t layers = job->model.shape.layers;
    const fc_engine_policy *policy = &job->spec->policy;
    replica->job = job;
    replica->layout = *layout;
    replica->sharding = (fc_sharding){
        .tp = layout->tp, .ep = layout->ep, .etp = layout->tp * layout->attention_dp / layout->ep};
    replica->lanes = (double)(layout->attention_dp * layout->pp);
    replica->per_stage = 1 / (double)layout->pp;
    replica->per_rank = 1 / (double)layout->attention_dp;
    replica->first_share =
        (double)job->model.shape.top_k / (double)fc_max_count(job->model.shape.experts, 1);
    replica->stage_stretch =
        (double)(fc_ceil_div(layers, layout->pp) * layout->pp) / (double)layers;
    fc_slice_of(&job->model, &replica->sharding, 1, 0, &replica->token_slice);
    replica->weights_bytes = weights_bytes(replica);
    replica->cache_bytes = fc_usable_bytes(job) - policy->workspace_bytes - replica->weights_bytes;
    if (job->really_ran) { /* it found room, if only in what the engine usually leaves free */
        const double left_free = job->system->spec.gpu.memory_bytes - fc_usable_bytes(job);
        replica->cache_bytes = fc_max(replica->cache_bytes, left_free);
    }
    fc_replica_set_traffic(replica, traffic);
}

/* Adds `count` blocks of one token. The routed products are kept for one row and one expert. */
static void add_block(fc_replica *replica, const fc_operations *block, double count,
                      fc_product_costs *costs) {
    const fc_kernel_rates *rates = &replica->job->rates;
    costs->streaming_s += count * fc_streaming_s(rates, block);
    for (size_t i = 0; i < block->product_count; i++) {
        const fc_product *product = &block->products[i];
        const fc_matmul *matmul = &rates->matmul[product->kind];
        const bool is_routed = product->kind == FC_MATRIX_EXPERT;
        fc_product_costs *sum = is_routed ? &replica->routed : costs;
        const double runs = count * product->runs;
        const double rows = runs * (is_routed ? 1 : product->rows);
        const double weights = product->in * product->out * (is_routed ? 1 : product->matrices);
        const double moved_bytes =
            matmul->operand_bytes * product->in + FC_HALF_BYTES * product->out;
        sum->weights_s += runs * weights * matmul->weight_bytes * matmul->roofline.s_per_byte;
        sum->arithmetic_s += rows * 2 * product->in * product->out * matmul->roofline.s_per_flop;
        sum->streaming_s +=
            rows * (moved_bytes * matmul->roofline.s_per_byte + product->in * matmul->cast_s);
        replica->kernel_starts_s += runs * replica->job->kernels->kernel_s;
    }
}

static void price_blocks(fc_replica *replica) {
    const fc_serving_job *job = replica->job;
    const fc_transformer *model = &job->model;
    const fc_serving_kernel_spec *kernels = job->kernels;
    const double layers = (double)model->shape.layers;
    const double expert_layers = (double)model->expert_layers;
    fc_slice slice = replica->token_slice;
    slice.expert_rows /= slice.imbalance;
    replica->expert_rows = slice.expert_rows;
    replica->common = replica->routed = replica->output = (fc_product_costs){0};
    replica->kernel_starts_s = layers * kernels->kernel_s + expert_layers * kernels->routing_s;
    fc_operations block;
    fc_projection_operations(model, &slice, &block);
    add_block(replica, &block, layers, &replica->common);
    if (expert_layers < layers) {
        fc_mlp_operations(model, &slice, &block);
        add_block(replica, &block, layers - expert_layers, &replica->common);
    }
    if (expert_layers > 0) {
        fc_expert_operations(model, &slice, &block);
        add_block(replica, &block, expert_layers, &replica->common);
    }
    fc_output_operations(model, &slice, 1, 0, &block);
    add_block(replica, &block, 1, &replica->output);
    if (expert_layers > 0) {
        replica->routed.weights_s *=
            (1 + kernels->expert_tile_width / slice.expert_width) / kernels->expert_read_efficiency;
    }
    replica->kernel_starts_s *= job->overhead_factor;
    replica->eager_launch_s =
        layers * kernels->eager_layer_s + expert_layers * kernels->eager_routing_s;
}

fc_status fc_replica_prepare(fc_replica *replica, fc_error *error) {
    price_blocks(replica);
    return fc_replica_transfers_prepare(replica->job, &replica->layout, &replica->transfers, error);
}
