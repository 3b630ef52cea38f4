#include "workloads/training/step/kernels.h"

#include <math.h>

/* The least memory traffic of the streaming kernels in a forward pass, in bytes for each element.
 * Their backward passes also read a saved input: three tensors for every two. */
static const double norm_and_residual_bytes = 5 * FC_HALF_BYTES;
static const double rotary_bytes = 2 * FC_HALF_BYTES;
static const double loss_bytes = 2 * FC_HALF_BYTES + FC_SINGLE_BYTES;
static const double streaming_backward = 1.5;

/* Attention's backward pass has four products to the forward pass's two; fused, it also rebuilds
 * the scores (Dao, arXiv 2307.08691). */
static const double unfused_backward = 2;
static const double fused_backward = 2.5;

/* The busiest of n ranks lies about sqrt(2 ln n) standard deviations above the mean. A rank's load
 * varies by chance, as 1 / sqrt(rows), and by its experts' popularity, averaged over them. */
static double expert_imbalance(const fc_job *job, const fc_layout *layout, double rows) {
    const double ranks = (double)layout->ep;
    const double spread = job->kernels->expert_load_spread;
    const double variance = spread * spread * ranks / (double)job->model.shape.experts + 1 / rows;
    return fc_min(1 + fc_expected_largest(ranks) * sqrt(variance), ranks);
}

void fc_slice_prepare(const fc_job *job, const fc_layout *layout, fc_slice *slice) {
    const fc_model_spec *shape = &job->model.shape;
    const double per_tp = 1 / (double)layout->tp;
    const double tokens =
        (double)(layout->micro_batch * job->training->seq_len) / (double)layout->cp;
    const double heads = (double)shape->heads * per_tp;
    const double kv_heads = fc_max((double)shape->kv_heads * per_tp, 1);
    const double key_size = (double)(shape->head_dim + shape->qk_rope_dim);
    const int64_t latent = shape->q_lora_rank + shape->kv_lora_rank + shape->qk_rope_dim;
    slice->tokens = tokens;
    slice->residual_tokens = job->training->sequence_parallel ? tokens * per_tp : tokens;
    slice->per_tp = per_tp;
    slice->heads = heads;
    slice->query_width = heads * key_size;
    slice->key_width = kv_heads * key_size;
    slice->value_width = kv_heads * (double)shape->v_head_dim;
    slice->context_width = heads * (double)shape->v_head_dim;
    slice->latent_width = shape->kv_lora_rank > 0 ? (double)latent : 0;

    const double rows = tokens * per_tp * (double)(shape->top_k * layout->etp);
    slice->local_experts = (double)shape->experts / (double)layout->ep;
    slice->routed_tokens = tokens * per_tp;
    slice->imbalance = layout->ep > 1 ? expert_imbalance(job, layout, rows) : 1;
    slice->expert_rows = shape->experts > 0 ? rows * slice->imbalance : 0;
    slice->expert_width = (double)shape->expert_ffn_hidden / (double)layout->etp;
}

static inline void add_streaming(const fc_job *job, double forward_bytes, fc_passes *passes) {
    const double forward_s = forward_bytes * job->streaming_s_per_byte;
    passes->forward_s += forward_s;
    passes->backward_s += streaming_backward * forward_s;
}

/* A streaming kernel whose output selective recomputation drops when attention is fused. */
static inline void add_rebuildable(const fc_job *job, double forward_bytes, fc_passes *passes) {
    add_streaming(job, forward_bytes, passes);
    if (job->training->flash_attention) {
        passes->selective_s += forward_bytes * job->streaming_s_per_byte;
    }
}

/* Y[rows, out] = X[rows, in] W[in, out], with the rows spread over `matrices` weights. The input
 * gradient costs the same; the weight gradient also reads and rewrites its running sum. Each
 * further matrix starts and drains its own partly filled wave of tiles. */
static inline void add_linear(const fc_job *job, const fc_matmul *matmul, double rows, double in,
                              double out, double matrices, fc_passes *passes) {
    const double flops = 2 * rows * in * out;
    const double weights = matrices * in * out;
    const double bytes = matmul->operand_bytes * (rows * in + weights) + FC_HALF_BYTES * rows * out;
    const double gradient_bytes =
        matmul->operand_bytes * rows * (in + out) + 2 * job->training->gradient_bytes * weights;
    const double start_s = job->kernels->kernel_s + (matrices - 1) * job->kernels->grouped_kernel_s;
    const double product_s = fc_roofline_s(&matmul->roofline, flops, bytes) + start_s;
    const double weight_gradient_s =
        fc_roofline_s(&matmul->roofline, flops, gradient_bytes) + start_s;
    passes->forward_s += product_s + rows * in * matmul->cast_s;
    passes->backward_s += product_s + weight_gradient_s + rows * out * matmul->cast_s;
    passes->weight_gradient_s += weight_gradient_s;
}

static inline void add_norm(const fc_job *job, const fc_slice *slice, fc_passes *passes) {
    const double elements = slice->residual_tokens * (double)job->model.shape.hidden;
    add_rebuildable(job, elements * 2 * FC_HALF_BYTES, passes);
    add_streaming(job, elements * (norm_and_residual_bytes - 2 * FC_HALF_BYTES), passes);
}

/* MLA compresses the input, then expands it to the heads; selective recomputation repeats the
 * expansion (DeepSeek-V3 Technical Report, 3.2.3). */
static void add_latent_projections(const fc_job *job, const fc_slice *slice, fc_passes *passes) {
    const fc_model_spec *shape = &job->model.shape;
    const double hidden = (double)shape->hidden;
    const double query_in = shape->q_lora_rank > 0 ? (double)shape->q_lora_rank : hidden;
    const double key_value_out = slice->heads * (double)shape->head_dim + slice->value_width;
    add_linear(job, &job->layer_matmul, slice->residual_tokens, hidden, slice->latent_width, 1,
               passes);
    const double before_s = passes->forward_s;
    add_linear(job, &job->layer_matmul, slice->tokens, query_in, slice->query_width, 1, passes);
    add_linear(job, &job->layer_matmul, slice->tokens, (double)shape->kv_lora_rank, key_value_out,
               1, passes);
    if (job->training->flash_attention) {
        passes->selective_s += passes->forward_s - before_s;
    }
}

fc_passes fc_projection_passes(const fc_job *job, const fc_slice *slice) {
    const double hidden = (double)job->model.shape.hidden;
    fc_passes passes = {0};
    add_norm(job, slice, &passes);
    if (slice->latent_width > 0) {
        add_latent_projections(job, slice, &passes);
    } else {
        add_linear(job, &job->layer_matmul, slice->tokens, hidden,
                   slice->query_width + slice->key_width + slice->value_width, 1, &passes);
    }
    add_streaming(job, slice->tokens * (slice->query_width + slice->key_width) * rotary_bytes,
                  &passes);
    add_linear(job, &job->layer_matmul, slice->tokens, slice->context_width, hidden, 1, &passes);
    return passes;
}

/* Fused attention skips masked keys and keeps the scores on chip. Unfused attention computes every
 * score, and streams each through memory for the softmax. */
fc_passes fc_attention_passes(const fc_job *job, const fc_slice *slice) {
    const double flops_per_key = 2 * slice->tokens * (slice->query_width + slice->context_width);
    const double kernel_s = job->kernels->kernel_s;
    if (job->training->flash_attention) {
        const double startup_keys = job->kernels->attention_startup_keys;
        const double scores = slice->tokens * slice->heads * (job->work.mean_keys + startup_keys);
        const double flops = slice->tokens * slice->per_tp * job->work.attention_flops +
                             flops_per_key * startup_keys + scores * job->kernels->softmax_flops;
        const double forward_s = flops * job->attention_s_per_flop + kernel_s;
        return (fc_passes){.forward_s = forward_s, .backward_s = fused_backward * forward_s};
    }
    const double keys = (double)job->training->seq_len;
    const double score_bytes = slice->tokens * slice->heads * keys * job->kernels->score_bytes;
    const double forward_s =
        fc_roofline_s(&job->half_matmul.roofline, flops_per_key * keys, score_bytes) + 2 * kernel_s;
    return (fc_passes){.forward_s = forward_s,
                       .backward_s = unfused_backward * forward_s,
                       .selective_s = forward_s};
}

static inline void add_mlp(const fc_job *job, double rows, double width, double matrices,
                           fc_passes *passes) {
    const double hidden = (double)job->model.shape.hidden;
    const double first_width = job->model.shape.gated_mlp ? 2 * width : width;
    add_linear(job, &job->layer_matmul, rows, hidden, first_width, matrices, passes);
    add_rebuildable(job, rows * (first_width + width) * FC_HALF_BYTES, passes);
    add_linear(job, &job->layer_matmul, rows, width, hidden, matrices, passes);
}

fc_passes fc_mlp_passes(const fc_job *job, const fc_slice *slice) {
    fc_passes passes = {0};
    add_norm(job, slice, &passes);
    add_mlp(job, slice->tokens, (double)job->model.shape.ffn_hidden * slice->per_tp, 1, &passes);
    return passes;
}

fc_passes fc_expert_passes(const fc_job *job, const fc_slice *slice) {
    const fc_model_spec *shape = &job->model.shape;
    const double hidden = (double)shape->hidden;
    fc_passes passes = {0};
    add_norm(job, slice, &passes);
    add_linear(job, &job->half_matmul, slice->routed_tokens, hidden, (double)shape->experts, 1,
               &passes);
    add_streaming(job, slice->expert_rows * hidden * job->kernels->routing_bytes, &passes);
    add_mlp(job, slice->expert_rows, slice->expert_width, slice->local_experts, &passes);
    if (shape->shared_experts > 0) {
        const double width = (double)(shape->shared_experts * shape->expert_ffn_hidden);
        add_mlp(job, slice->tokens, width * slice->per_tp, 1, &passes);
    }
    return passes;
}

/* The logits and the loss, once for the next token and once for each further one predicted. */
fc_passes fc_output_passes(const fc_job *job, const fc_slice *slice) {
    const fc_model_spec *shape = &job->model.shape;
    const double hidden = (double)shape->hidden;
    const double further_tokens = slice->tokens * (double)shape->mtp_layers;
    const double rows = slice->tokens + further_tokens;
    const double logits = (double)shape->vocab * slice->per_tp;
    fc_passes passes = {0};
    add_linear(job, &job->half_matmul, rows, hidden, logits, 1, &passes);
    add_streaming(job, rows * logits * loss_bytes, &passes);
    if (further_tokens > 0) {
        add_linear(job, &job->layer_matmul, further_tokens, 2 * hidden, hidden * slice->per_tp, 1,
                   &passes);
    }
    return passes;
}
