#include "workloads/training/step/footprint.h"

/* Unfused attention keeps each score's softmax, dropout mask and dropout output. */
static const double kept_score_bytes = 2 * FC_HALF_BYTES + 1;

/* The running unit of sharded weights and the next one, which is being fetched. */
static const double gathered_units = 2;

/* Bytes that a block keeps: always, and unless selective recomputation rebuilds them. The tensors
 * are those of Korthikanti et al., arXiv 2205.05198, section 4, without dropout on the residuals.
 */
typedef struct {
    double always;
    double rebuildable;
} kept;

static void keep_norm(const fc_job *job, const fc_slice *slice, kept *bytes) {
    const double elements = slice->residual_tokens * (double)job->model.shape.hidden;
    bytes->always += elements * FC_HALF_BYTES;
    bytes->rebuildable += elements * job->rates.matmul[FC_MATRIX_LAYER].operand_bytes;
}

static void keep_mlp(const fc_job *job, double elements, kept *bytes) {
    bytes->always += elements * (job->model.shape.gated_mlp ? 2 : 1) * job->activation_bytes;
    bytes->rebuildable += elements * job->rates.matmul[FC_MATRIX_LAYER].operand_bytes;
}

static kept keep_attention(const fc_job *job, const fc_slice *slice) {
    const double head_bytes = slice->tokens * FC_HALF_BYTES *
                              (slice->query_width + slice->key_width + slice->value_width);
    kept bytes = {.always = FC_HALF_BYTES * (slice->tokens * slice->context_width +
                                             2 * slice->residual_tokens * slice->latent_width)};
    *(slice->latent_width > 0 ? &bytes.rebuildable : &bytes.always) += head_bytes;
    keep_norm(job, slice, &bytes);
    keep_norm(job, slice, &bytes);
    return bytes;
}

fc_footprint fc_footprint_of(const fc_job *job, const fc_slice *slice, fc_recompute recompute) {
    const fc_model_spec *shape = &job->model.shape;
    const double hidden = (double)shape->hidden;
    const double split_tokens = slice->tokens * slice->per_tp;
    kept dense = keep_attention(job, slice);
    kept expert = dense;
    keep_mlp(job, split_tokens * (double)shape->ffn_hidden, &dense);
    keep_mlp(job,
             slice->expert_rows * slice->expert_width +
                 split_tokens * (double)(shape->shared_experts * shape->expert_ffn_hidden),
             &expert);
    expert.always += slice->expert_rows * hidden * job->rates.matmul[FC_MATRIX_LAYER].operand_bytes;

    const bool is_fused = job->training->flash_attention;
    const double scores =
        is_fused ? 0
                 : slice->tokens * slice->heads * (double)job->training->seq_len * kept_score_bytes;
    const double dense_bytes = dense.always + dense.rebuildable + scores;
    const double expert_bytes = expert.always + expert.rebuildable + scores;
    fc_footprint footprint = {
        .dense_layer_bytes = dense_bytes,
        .expert_layer_bytes = expert_bytes,
        .logits_bytes = split_tokens * (double)shape->vocab *
                        (FC_SINGLE_BYTES + FC_HALF_BYTES * (double)shape->mtp_layers),
        .working_bytes = fc_max(job->whole.dense_layers > 0 ? dense_bytes : 0,
                                job->whole.expert_layers > 0 ? expert_bytes : 0)};
    if (recompute == FC_RECOMPUTE_FULL) {
        footprint.dense_layer_bytes = slice->residual_tokens * hidden * FC_HALF_BYTES;
        footprint.expert_layer_bytes = footprint.dense_layer_bytes;
    } else if (recompute == FC_RECOMPUTE_SELECTIVE) {
        footprint.dense_layer_bytes -= is_fused ? dense.rebuildable : scores;
        footprint.expert_layer_bytes -= is_fused ? expert.rebuildable : scores;
    }
    return footprint;
}

/* ZeRO shards the optimiser state from stage 1, gradients from 2 and weights from 3. What is
 * sharded is still held whole while in use: a layer at a time, or in a pipeline a virtual stage. */
static inline void stage_memory(const fc_job *job, const fc_split *split, size_t kind,
                                double in_flight, const fc_footprint *footprint,
                                fc_memory *memory) {
    const fc_layout *layout = &split->layout;
    const fc_stage *stage = &split->stages[kind];
    const fc_weights *weights = &split->weights[kind];
    const double copies = split->schedule == FC_SCHEDULE_DUALPIPE ? 2 : 1;
    const double held = copies * (weights->common + weights->routed);
    const double shard = fc_sharded_weights(split, weights);
    const double per_layer = 1 / fc_max(stage->dense_layers + stage->expert_layers, 1);
    const double unit = layout->pp == 1 ? per_layer : 1 / (double)layout->vpp;
    const double gradient_bytes = job->training->gradient_bytes;
    const double in_use = fc_min(shard + held * gathered_units * unit, held);

    memory->weights_bytes = FC_HALF_BYTES * (layout->zero >= 3 ? in_use : held);
    memory->gradients_bytes =
        gradient_bytes * (layout->zero >= 2 ? fc_min(shard + held * unit, held) : held);
    memory->optimizer_bytes = job->training->optimizer_bytes * (layout->zero >= 1 ? shard : held);
    memory->activations_bytes = in_flight * (stage->dense_layers * footprint->dense_layer_bytes +
                                             stage->expert_layers * footprint->expert_layer_bytes);
    memory->workspace_bytes = footprint->working_bytes + stage->outputs * footprint->logits_bytes +
                              FC_HALF_BYTES * weights->common * per_layer;
    memory->total_bytes = memory->weights_bytes + memory->gradients_bytes +
                          memory->optimizer_bytes + memory->activations_bytes +
                          memory->workspace_bytes;
}

void fc_memory_evaluate(const fc_job *job, const fc_split *split, const fc_footprint *footprint,
                        fc_memory *memory) {
    const fc_pipeline pipeline = fc_split_pipeline(split);
    stage_memory(job, split, FC_FIRST_STAGE, fc_pipeline_in_flight(&pipeline, 0), footprint,
                 memory);
    if (split->layout.pp > 1) {
        const double positions[FC_STAGE_KINDS] = {0, 1, pipeline.stages - 1};
        for (size_t kind = FC_MIDDLE_STAGE; kind < FC_STAGE_KINDS; kind++) {
            fc_memory other;
            stage_memory(job, split, kind, fc_pipeline_in_flight(&pipeline, positions[kind]),
                         footprint, &other);
            if (other.total_bytes > memory->total_bytes) {
                *memory = other;
            }
        }
    }
    memory->usable_bytes = job->usable_bytes;
}
