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
    const double least = fc_min(job->training->expert_imbalance, (double)layout->ep);
    if (least > slice->imbalance) {
        slice->expert_rows *= least / slice->imbalance;
        slice->imbalance = least;
    }
}

/* The weight gradient reads the input and the output's gradient, and rewrites its running sum. */
static inline double weight_gradient_s(const fc_job *job, const fc_product *product) {
    const fc_matmul *matmul = &job->rates.matmul[product->kind];
    const double bytes = matmul->operand_bytes * product->rows * (product->in + product->out) +
                         2 * job->bytes.gradient * fc_product_weights(product);
    return fc_roofline_s(&matmul->roofline, fc_product_flops(product), bytes) +
           fc_product_start_s(&job->rates, product);
}

/* (X A) B reads the input, and reads and rewrites the output. Its gradients take twice as long. */
static double adapter_s(const fc_job *job, const fc_product *product) {
    const double rank = (double)job->training->lora_rank;
    const double width = product->in + product->out;
    const double elements =
        product->rows * (width + product->out) + product->matrices * rank * width;
    return fc_roofline_s(&job->rates.matmul[FC_MATRIX_WIDE].roofline,
                         2 * product->rows * rank * width, job->bytes.plain * elements) +
           2 * fc_product_start_s(&job->rates, product);
}

/* The share of a product that selective recomputation repeats. The cheap policy takes only MLA's
 * expansion (DeepSeek-V3 Technical Report, arXiv 2412.19437, 3.2.3). */
static inline double repeated_share(const fc_job *job, const fc_product *product) {
    if (job->kernels->selective_policy == FC_SELECTIVE_PER_OPERATION) {
        return product->kind == FC_MATRIX_EXPERT ? 1 : 1 - FC_PER_OPERATION_KEPT_SHARE;
    }
    return product->expands_latent && job->training->flash_attention ? 1 : 0;
}

/* Without fused attention, the cheap policy repeats attention alone. */
static inline double repeated_streaming_s(const fc_job *job, const fc_operations *block,
                                          double streaming_s) {
    if (job->kernels->selective_policy == FC_SELECTIVE_PER_OPERATION) {
        return streaming_s;
    }
    return job->training->flash_attention ? block->pointwise_bytes * job->rates.streaming_s_per_byte
                                          : 0;
}

static inline fc_passes slowed(const fc_job *job, fc_passes passes) {
    const double slowdown = job->kernels->stack_slowdown;
    passes.forward_s *= slowdown;
    passes.backward_s *= slowdown;
    passes.weight_gradient_s *= slowdown;
    passes.selective_s *= slowdown;
    return passes;
}

/* A product's input gradient costs what the product does. `further_s` is more streaming. */
static fc_passes passes_of(const fc_job *job, const fc_operations *block, double further_s) {
    const fc_kernel_rates *rates = &job->rates;
    const double streaming_s = fc_streaming_s(rates, block) + further_s;
    fc_passes passes = {.forward_s = streaming_s,
                        .backward_s = streaming_backward * streaming_s,
                        .selective_s = repeated_streaming_s(job, block, streaming_s)};
    for (size_t i = 0; i < block->product_count; i++) {
        const fc_product *product = &block->products[i];
        double product_s = fc_product_s(rates, product);
        double weights_s = 0;
        passes.products += product->runs;
        if (job->training->lora_rank == 0) {
            weights_s = weight_gradient_s(job, product);
        } else if (fc_has_adapter(product)) {
            weights_s = adapter_s(job, product);
            product_s += weights_s;
            passes.products += product->runs;
        }
        const double forward_s = product->runs * (product_s + fc_product_cast_s(rates, product));
        const double cast_s = product->rows * product->out * rates->matmul[product->kind].cast_s;
        passes.forward_s += forward_s;
        passes.backward_s += product->runs * (product_s + weights_s + cast_s);
        passes.weight_gradient_s += product->runs * weights_s;
        passes.selective_s += repeated_share(job, product) * forward_s;
    }
    return slowed(job, passes);
}

fc_passes fc_projection_passes(const fc_job *job, const fc_slice *slice) {
    fc_operations block;
    fc_projection_operations(&job->model, slice, &block);
    return passes_of(job, &block, 0);
}

/* A context-parallel ring starts the kernel afresh for each rank's block of keys (Liu et al., arXiv
 * 2310.01889). */
fc_passes fc_attention_passes(const fc_job *job, const fc_slice *slice, int64_t cp) {
    const double share = job->model.attention_share;
    if (!job->training->flash_attention) {
        const double forward_s =
            share * fc_unfused_attention_s(&job->rates, slice, (double)job->training->seq_len);
        return slowed(job, (fc_passes){.forward_s = forward_s,
                                       .backward_s = unfused_backward * forward_s,
                                       .selective_s = forward_s});
    }
    fc_passes passes = {.forward_s =
                            fc_attention_s(&job->rates, slice, slice->tokens, &job->attention, 0)};
    if (cp > 1 && job->training->context_exchange == FC_CONTEXT_RING) {
        const double start_s =
            fc_attention_s(&job->rates, slice, slice->tokens, &(fc_attention_work){0}, 0);
        passes.products = share * (double)(cp - 1);
        passes.forward_s += passes.products * start_s;
    }
    passes.backward_s = fused_backward * passes.forward_s;
    return slowed(job, passes);
}

fc_passes fc_mlp_passes(const fc_job *job, const fc_slice *slice) {
    fc_operations block;
    fc_mlp_operations(&job->model, slice, &block);
    return passes_of(job, &block, 0);
}

fc_passes fc_expert_passes(const fc_job *job, const fc_slice *slice) {
    fc_operations block;
    fc_expert_operations(&job->model, slice, &block);
    return passes_of(job, &block, slice->expert_rows * job->kernels->routing_row_s);
}

/* The logits and the loss, once for the next token and once for each further one predicted. */
fc_passes fc_output_passes(const fc_job *job, const fc_slice *slice) {
    const fc_model_spec *shape = &job->model.shape;
    const double further_rows = slice->tokens * (double)shape->mtp_layers;
    const double rows = slice->tokens + further_rows;
    fc_operations block;
    fc_output_operations(&job->model, slice, rows, further_rows, &block);
    block.streamed_bytes += rows * (double)shape->vocab * slice->per_tp * loss_bytes;
    return passes_of(job, &block, 0);
}
