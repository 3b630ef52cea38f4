#include "workloads/transformer/operations.h"

#include "workloads/transformer/precision.h"

/* Bytes for each element: a norm or a rotation reads and writes one tensor, and a residual addition
 * reads two and writes one. */
static const double in_place_bytes = 2 * FC_HALF_BYTES;
static const double residual_bytes = 3 * FC_HALF_BYTES;

static inline void start_block(double residual_elements, fc_operations *block) {
    block->product_count = 0;
    block->pointwise_bytes = residual_elements * in_place_bytes;
    block->streamed_bytes = residual_elements * residual_bytes;
    block->sorted_elements = 0;
}

static inline fc_product *add_product(fc_operations *block, fc_matrix_kind kind, double rows,
                                      double in, double out) {
    fc_product *product = &block->products[block->product_count++];
    *product = (fc_product){rows, in, out, .matrices = 1, .runs = 1, .kind = kind};
    return product;
}

/* MLA compresses the input, then expands it to the heads (DeepSeek-V2, arXiv 2405.04434). */
static void add_latent_projections(const fc_model_spec *shape, const fc_slice *slice,
                                   fc_operations *block) {
    const double hidden = (double)shape->hidden;
    const double query_in = shape->q_lora_rank > 0 ? (double)shape->q_lora_rank : hidden;
    const double key_value_out = slice->heads * (double)shape->head_dim + slice->value_width;
    add_product(block, FC_MATRIX_LAYER, slice->residual_tokens, hidden, slice->latent_width);
    add_product(block, FC_MATRIX_LAYER, slice->tokens, query_in, slice->query_width)
        ->expands_latent = true;
    add_product(block, FC_MATRIX_LAYER, slice->tokens, (double)shape->kv_lora_rank, key_value_out)
        ->expands_latent = true;
}

void fc_projection_operations(const fc_transformer *model, const fc_slice *slice,
                              fc_operations *block) {
    const double hidden = (double)model->shape.hidden;
    start_block(slice->residual_tokens * hidden, block);
    if (slice->latent_width > 0) {
        add_latent_projections(&model->shape, slice, block);
    } else {
        add_product(block, FC_MATRIX_LAYER, slice->tokens, hidden,
                    slice->query_width + slice->key_width + slice->value_width);
    }
    block->streamed_bytes +=
        slice->tokens * (slice->query_width + slice->key_width) * in_place_bytes;
    add_product(block, FC_MATRIX_LAYER, slice->tokens, slice->context_width, hidden);
}

static inline void add_mlp(const fc_model_spec *shape, fc_matrix_kind kind, double rows,
                           double width, double matrices, fc_operations *block) {
    const double hidden = (double)shape->hidden;
    const double first_width = shape->gated_mlp ? 2 * width : width;
    add_product(block, kind, rows, hidden, first_width)->matrices = matrices;
    block->pointwise_bytes += rows * (first_width + width) * FC_HALF_BYTES;
    add_product(block, kind, rows, width, hidden)->matrices = matrices;
}

void fc_mlp_operations(const fc_transformer *model, const fc_slice *slice, fc_operations *block) {
    const fc_model_spec *shape = &model->shape;
    start_block(slice->residual_tokens * (double)shape->hidden, block);
    add_mlp(shape, FC_MATRIX_LAYER, slice->tokens, (double)shape->ffn_hidden * slice->per_tp, 1,
            block);
}

void fc_expert_operations(const fc_transformer *model, const fc_slice *slice,
                          fc_operations *block) {
    const fc_model_spec *shape = &model->shape;
    const double hidden = (double)shape->hidden;
    start_block(slice->residual_tokens * hidden, block);
    add_product(block, FC_MATRIX_WIDE, slice->routed_tokens, hidden, (double)shape->experts);
    block->sorted_elements = slice->expert_rows * hidden;
    add_mlp(shape, FC_MATRIX_EXPERT, slice->expert_rows, slice->expert_width,
            slice->touched_experts, block);
    if (shape->shared_experts > 0) {
        const double width = (double)(shape->shared_experts * shape->expert_ffn_hidden);
        add_mlp(shape, FC_MATRIX_LAYER, slice->tokens, width * slice->per_tp, 1, block);
    }
}

void fc_output_operations(const fc_transformer *model, const fc_slice *slice, double rows,
                          double further_rows, fc_operations *block) {
    const double hidden = (double)model->shape.hidden;
    start_block(0, block);
    add_product(block, FC_MATRIX_WIDE, rows, hidden, (double)model->shape.vocab * slice->per_tp);
    if (further_rows > 0) {
        add_product(block, FC_MATRIX_LAYER, further_rows, 2 * hidden, hidden * slice->per_tp);
    }
}
