#include "workloads/training/step/kernels.h"

/* The loss reads and writes the logits, and keeps them in 32 bits. */
static const double loss_bytes = 2 * FC_HALF_BYTES + FC_SINGLE_BYTES;

/* A streaming kernel's backward pass also reads a saved input: three tensors for every two. */
static const double streaming_backward = 1.5;

/* Attention's backward pass has four products to the forward pass's two; fused, it also rebuilds
 * the scores (Dao, arXiv 2307.08691). */
static const double unfused_backward = 2;
static const double fused_backward = 2.5;

fc_sharding fc_sharding_of(const fc_job *job, const fc_layout *layout) {
    return (fc_sharding){layout->tp, layout->ep, layout->etp, job->training->sequence_parallel};
}

void fc_slice_prepare(const fc_job *job, const fc_layout *layout, fc_slice *slice) {
    const fc_sharding sharding = fc_sharding_of(job, layout);
    const double tokens =
        (double)(layout->micro_batch * job->training->seq_len) / (double)layout->cp;
    fc_slice_of(&job->model, &sharding, tokens, job->kernels->forward.expert_load_spread, slice);
}

/* The weight gradient reads the input and the output's gradient, and rewrites its running sum. */
static inline double weight_gradient_s(const fc_job *job, const fc_product *product) {
    const fc_matmul *matmul = &job->rates.matmul[product->kind];
    const double bytes = matmul->operand_bytes * product->rows * (product->in + product->out) +
                         2 * job->training->gradient_bytes * fc_product_weights(product);
    return fc_roofline_s(&matmul->roofline, fc_product_flops(product), bytes) +
           fc_product_start_s(&job->rates, product);
}

/* A product's input gradient costs what the product does. With fused attention, selective
 * recomputation repeats norms, activation functions and MLA's expansion (DeepSeek-V3 Technical
 * Report, arXiv 2412.19437, 3.2.3). */
static fc_passes passes_of(const fc_job *job, const fc_operations *block) {
    const fc_kernel_rates *rates = &job->rates;
    const double streaming_s = fc_streaming_s(rates, block);
    fc_passes passes = {.forward_s = streaming_s,
                        .backward_s = streaming_backward * streaming_s,
                        .selective_s = block->pointwise_bytes * rates->streaming_s_per_byte};
    for (size_t i = 0; i < block->product_count; i++) {
        const fc_product *product = &block->products[i];
        const double product_s = fc_product_s(rates, product);
        const double forward_s = product->runs * (product_s + fc_product_cast_s(rates, product));
        const double weights_s = weight_gradient_s(job, product);
        const double cast_s = product->rows * product->out * rates->matmul[product->kind].cast_s;
        passes.forward_s += forward_s;
        passes.backward_s += product->runs * (product_s + weights_s + cast_s);
        passes.weight_gradient_s += product->runs * weights_s;
        passes.selective_s += product->expands_latent ? forward_s : 0;
    }
    passes.selective_s = job->training->flash_attention ? passes.selective_s : 0;
    return passes;
}

fc_passes fc_projection_passes(const fc_job *job, const fc_slice *slice) {
    fc_operations block;
    fc_projection_operations(&job->model, slice, &block);
    return passes_of(job, &block);
}

fc_passes fc_attention_passes(const fc_job *job, const fc_slice *slice) {
    if (job->training->flash_attention) {
        const double forward_s =
            fc_attention_s(&job->rates, slice, slice->tokens, &job->attention, 0);
        return (fc_passes){.forward_s = forward_s, .backward_s = fused_backward * forward_s};
    }
    const double forward_s =
        fc_unfused_attention_s(&job->rates, slice, (double)job->training->seq_len);
    return (fc_passes){.forward_s = forward_s,
                       .backward_s = unfused_backward * forward_s,
                       .selective_s = forward_s};
}

fc_passes fc_mlp_passes(const fc_job *job, const fc_slice *slice) {
    fc_operations block;
    fc_mlp_operations(&job->model, slice, &block);
    return passes_of(job, &block);
}

fc_passes fc_expert_passes(const fc_job *job, const fc_slice *slice) {
    fc_operations block;
    fc_expert_operations(&job->model, slice, &block);
    return passes_of(job, &block);
}

/* The logits and the loss, once for the next token and once for each further one predicted. */
fc_passes fc_output_passes(const fc_job *job, const fc_slice *slice) {
    const fc_model_spec *shape = &job->model.shape;
    const double further_rows = slice->tokens * (double)shape->mtp_layers;
    const double rows = slice->tokens + further_rows;
    fc_operations block;
    fc_output_operations(&job->model, slice, rows, further_rows, &block);
    block.streamed_bytes += rows * (double)shape->vocab * slice->per_tp * loss_bytes;
    return passes_of(job, &block);
}
