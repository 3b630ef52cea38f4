#include "workloads/training/step/footprint.h"

/* Unfused attention keeps each score's softmax, dropout mask and dropout output. */
static const double kept_score_bytes = 2 * FC_HALF_BYTES + 1;

/* The running unit of sharded weights and the next one, which is being fetched. */
static const double gathered_units = 2;

/* Bytes that a layer keeps. The tensors are those of Korthikanti et al., arXiv 2205.05198, section
 * 4, without dropout on the residuals. */
typedef struct {
    double always;
    double rebuildable;   /* by the cheap policy of selective recomputation */
    double per_operation; /* all that the other policy keeps, but the layer's input */
} kept;

static void keep_norms(const fc_job *job, const fc_slice *slice, double count, kept *bytes) {
    const double elements = count * slice->residual_tokens * (double)job->model.shape.hidden;
    bytes->always += elements * job->bytes.plain;
    bytes->rebuildable += elements * job->bytes.norm_output;
    bytes->per_operation += FC_PER_OPERATION_KEPT_SHARE * elements * job->bytes.plain;
}

/* `kept_share` of its first product's outputs outlast recomputation by operation. */
static void keep_mlp(const fc_job *job, double elements, double kept_share, kept *bytes) {
    const double first_bytes = elements * (job->model.shape.gated_mlp ? 2 : 1) * job->bytes.routed;
    bytes->always += first_bytes;
    bytes->rebuildable += elements * job->bytes.operand;
    bytes->per_operation += kept_share * first_bytes;
}

static kept keep_mixer(const fc_job *job, const fc_slice *slice) {
    const fc_transformer *model = &job->model;
    const double attending = model->attention_share * job->bytes.plain;
    const double scanning = model->mixers.recurrent * job->bytes.plain * slice->tokens;
    const double outputs = model->shape.gated_attention ? 2 : 1;
    const double head_bytes =
        attending * slice->tokens * (slice->query_width + slice->key_width + slice->value_width);
    const double scanned_bytes = scanning * slice->recurrent_in_width;
    const double output_bytes = attending * slice->tokens * outputs * slice->context_width +
                                scanning * slice->recurrent_width;
    kept bytes = {.always = output_bytes + scanned_bytes +
                            attending * 2 * slice->residual_tokens * slice->latent_width,
                  .rebuildable = scanning * slice->recurrent_width,
                  .per_operation =
                      output_bytes + FC_PER_OPERATION_KEPT_SHARE * (head_bytes + scanned_bytes)};
    *(slice->latent_width > 0 ? &bytes.rebuildable : &bytes.always) += head_bytes;
    keep_norms(job, slice, model->mixer_share, &bytes);
    return bytes;
}

/* Under the cheap policy, unfused attention drops its scores and nothing else. */
static double kept_bytes(const fc_job *job, const kept *layer, double scores_bytes,
                         double input_bytes, fc_recompute recompute) {
    const double all_bytes = layer->always + layer->rebuildable;
    if (recompute == FC_RECOMPUTE_FULL) {
        return input_bytes;
    }
    if (recompute != FC_RECOMPUTE_SELECTIVE) {
        return all_bytes + scores_bytes;
    }
    if (job->kernels->selective_policy == FC_SELECTIVE_PER_OPERATION) {
        return fc_min(input_bytes + layer->per_operation, all_bytes);
    }
    return job->training->flash_attention ? layer->always : all_bytes;
}

fc_footprint fc_footprint_of(const fc_job *job, const fc_slice *slice, fc_recompute recompute) {
    const fc_transformer *model = &job->model;
    const fc_model_spec *shape = &model->shape;
    const double split_tokens = slice->tokens * slice->per_tp;
    kept dense = keep_mixer(job, slice);
    kept expert = dense;
    keep_norms(job, slice, model->mlp_share, &dense);
    keep_mlp(job, model->mlp_share * split_tokens * (double)shape->ffn_hidden,
             FC_PER_OPERATION_KEPT_SHARE, &dense);
    keep_norms(job, slice, 1, &expert);
    keep_mlp(job, slice->expert_rows * slice->expert_width, 0, &expert);
    keep_mlp(job, split_tokens * (double)(shape->shared_experts * shape->expert_ffn_hidden),
             FC_PER_OPERATION_KEPT_SHARE, &expert);
    expert.always += slice->expert_rows * model->exchange_width * job->bytes.operand;

    const double scores_bytes = job->training->flash_attention
                                    ? 0
                                    : model->attention_share * slice->tokens * slice->heads *
                                          (double)job->training->seq_len * kept_score_bytes;
    const double input_bytes = slice->residual_tokens * (double)shape->hidden * job->bytes.plain;
    return (fc_footprint){
        .dense_layer_bytes = kept_bytes(job, &dense, scores_bytes, input_bytes, recompute),
        .expert_layer_bytes = kept_bytes(job, &expert, scores_bytes, input_bytes, recompute),
        .logits_bytes = split_tokens * (double)shape->vocab *
                        (job->bytes.logit + job->bytes.plain * (double)shape->mtp_layers),
        .working_bytes =
            scores_bytes +
            fc_max(job->whole.dense_layers > 0 ? dense.always + dense.rebuildable : 0,
                   job->whole.expert_layers > 0 ? expert.always + expert.rebuildable : 0)};
}

/* ZeRO shards the optimiser state from stage 1, gradients from 2 and weights from 3. What is
 * sharded is still held whole while in use: a layer at a time, or in a pipeline a virtual stage
 * (Rajbhandari et al., arXiv 1910.02054, section 5). Frozen weights have no gradients or state. */
void fc_stage_memory(const fc_job *job, const fc_split *split, size_t kind, double in_flight,
                     const fc_footprint *footprint, fc_memory *memory) {
    const fc_layout *layout = &split->layout;
    const fc_stage *stage = &split->stages[kind];
    const fc_weights *weights = &split->weights[kind];
    const double copies = split->schedule == FC_SCHEDULE_DUALPIPE ? 2 : 1;
    const double held = copies * (weights->common + weights->routed);
    const double shard = fc_sharded_weights(split, weights);
    const double per_layer = 1 / fc_max(stage->dense_layers + stage->expert_layers, 1);
    const double unit = layout->pp == 1 ? per_layer : 1 / split->chunks;
    const double in_use = fc_min(shard + held * gathered_units * unit, held);
    const fc_weights adapted = fc_trained_weights(job, weights);
    const double trained = copies * (adapted.common + adapted.routed);
    const double trained_shard = fc_sharded_weights(split, &adapted);
    const double adapters = job->training->lora_rank > 0 && held > 0 ? trained / held : 0;
    const fc_element_bytes *bytes = &job->bytes;

    memory->weights_bytes = bytes->plain * (1 + adapters) * (layout->zero >= 3 ? in_use : held);
    memory->gradients_bytes =
        bytes->gradient *
        (layout->zero >= 2 ? fc_min(trained_shard + trained * unit, trained) : trained);
    memory->optimizer_bytes = bytes->optimizer * (layout->zero >= 1 ? trained_shard : trained);
    memory->activations_bytes = in_flight * (stage->dense_layers * footprint->dense_layer_bytes +
                                             stage->expert_layers * footprint->expert_layer_bytes);
    memory->workspace_bytes = footprint->working_bytes + stage->outputs * footprint->logits_bytes +
                              bytes->plain * weights->common * per_layer;
    memory->total_bytes = memory->weights_bytes + memory->gradients_bytes +
                          memory->optimizer_bytes + memory->activations_bytes +
                          memory->workspace_bytes;
}

void fc_memory_evaluate(const fc_job *job, const fc_split *split, const fc_footprint *footprint,
                        fc_memory *memory) {
    const fc_pipeline pipeline = fc_split_pipeline(split);
    fc_stage_memory(job, split, FC_FIRST_STAGE, fc_pipeline_in_flight(&pipeline, 0), footprint,
                    memory);
    if (split->layout.pp > 1) {
        const double positions[FC_STAGE_KINDS] = {0, 1, pipeline.stages - 1};
        for (size_t kind = FC_MIDDLE_STAGE; kind < FC_STAGE_KINDS; kind++) {
            fc_memory other;
            fc_stage_memory(job, split, kind, fc_pipeline_in_flight(&pipeline, positions[kind]),
                            footprint, &other);
            if (other.total_bytes > memory->total_bytes) {
                *memory = other;
            }
        }
    }
    memory->savers = 0;
    memory->saved_bytes = 0;
    memory->usable_bytes = job->usable_bytes;
}
