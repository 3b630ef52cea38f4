#include "workloads/transformer/operations.h"

#include "workloads/transformer/precision.h"

/* Bytes for each element: a norm or a rotation reads and writes one tensor, and a residual addition
 * reads two and writes one. */
static const double in_place_bytes = 2 * FC_HALF_BYTES;
static const double residual_bytes = 3 * FC_HALF_BYTES;

/* Of a chunk's state in a scan: two writes and two reads. */
static const double state_transfers = 4;

static inline void start_block(double residual_elements, fc_operations *block) {
    block->product_count = 0;
    block->pointwise_bytes = residual_elements * in_place_bytes;
    block->streamed_bytes = residual_elements * residual_bytes;
    block->sorted_elements = 0;
}

static inline fc_product *add_product(fc_operations *block, fc_matrix_kind kind, double runs,
                                      double rows, double in, double out) {
    fc_product *product = &block->products[block->product_count++];
    *product = (fc_product){rows, in, out, .matrices = 1, .runs = runs, .kind = kind};
    return product;
}

/* MLA compresses the input, then expands it to the heads (DeepSeek-V2, arXiv 2405.04434). Every
 * rank runs the whole indexer. */
static void add_latent_projections(const fc_model_spec *shape, const fc_slice *slice, double runs,
                                   fc_operations *block) {
    const double hidden = (double)shape->hidden;
    const double query_in = shape->q_lora_rank > 0 ? (double)shape->q_lora_rank : hidden;
    const double key_value_out = slice->heads * (double)shape->head_dim + slice->value_width;
    add_product(block, FC_MATRIX_LAYER, runs, slice->residual_tokens, hidden,
                slice->latent_width + (double)(shape->index_head_dim + shape->index_heads));
    add_product(block, FC_MATRIX_LAYER, runs, slice->tokens, query_in, slice->query_width)
        ->expands_latent = true;
    add_product(block, FC_MATRIX_LAYER, runs, slice->tokens, (double)shape->kv_lora_rank,
                key_value_out)
        ->expands_latent = true;
    if (shape->index_top_k > 0) {
        add_product(block, FC_MATRIX_LAYER, runs, slice->residual_tokens, query_in,
                    (double)(shape->index_heads * shape->index_head_dim));
    }
}

static inline void add_attention_projections(const fc_model_spec *shape, const fc_slice *slice,
                                             double runs, fc_operations *block) {
    const double hidden = (double)shape->hidden;
    if (slice->latent_width > 0) {
        add_latent_projections(shape, slice, runs, block);
    } else {
        add_product(block, FC_MATRIX_LAYER, runs, slice->tokens, hidden,
                    slice->query_width + slice->key_width + slice->value_width);
    }
    if (shape->gated_attention) {
        add_product(block, FC_MATRIX_LAYER, runs, slice->tokens, hidden, slice->context_width);
        block->pointwise_bytes += runs * slice->tokens * slice->context_width * residual_bytes;
    }
    block->streamed_bytes +=
        runs * slice->tokens * (slice->query_width + slice->key_width) * in_place_bytes;
    add_product(block, FC_MATRIX_LAYER, runs, slice->tokens, slice->context_width, hidden);
}

/* The convolution and the scan each stream the projected input, and a gated norm the output. The
 * scan works in chunks: it writes each chunk's 32-bit state, passes it on, and reads it again (Dao
 * and Gu, arXiv 2405.21060, section 6). */
static void add_recurrence(const fc_model_spec *shape, const fc_slice *slice, double runs,
                           fc_operations *block) {
    const double hidden = (double)shape->hidden;
    const double state_bytes = slice->recurrent_width * (double)shape->state_size * FC_SINGLE_BYTES;
    const double convolved = fc_convolved_width(shape) * slice->per_tp;
    add_product(block, FC_MATRIX_LAYER, runs, slice->tokens, hidden, slice->recurrent_in_width);
    block->streamed_bytes += runs * slice->tokens *
                             (2 * convolved * in_place_bytes +
                              state_transfers * state_bytes / (double)shape->recurrent_chunk);
    block->pointwise_bytes += runs * slice->tokens * slice->recurrent_width * residual_bytes;
    add_product(block, FC_MATRIX_LAYER, runs, slice->tokens, slice->recurrent_width, hidden);
}

void fc_projection_operations(const fc_transformer *model, const fc_slice *slice,
                              fc_operations *block) {
    const fc_model_spec *shape = &model->shape;
    start_block(model->mixer_share * slice->residual_tokens * (double)shape->hidden, block);
    add_attention_projections(shape, slice, model->attention_share, block);
    if (shape->recurrent_layers > 0) {
        add_recurrence(shape, slice, model->mixers.recurrent, block);
    }
}

/* The first product of an MLP, whose `out` is the inner width, and all that follows from it. */
static inline void add_mlp(const fc_model_spec *shape, fc_product up, fc_operations *block) {
    fc_product down = up;
    down.in = up.out;
    down.out = up.in;
    up.out *= shape->gated_mlp ? 2 : 1;
    block->pointwise_bytes += up.runs * up.rows * (up.out + down.in) * FC_HALF_BYTES;
    block->products[block->product_count++] = up;
    block->products[block->product_count++] = down;
}

void fc_mlp_operations(const fc_transformer *model, const fc_slice *slice, fc_operations *block) {
    const fc_model_spec *shape = &model->shape;
    const double hidden = (double)shape->hidden;
    start_block(model->mlp_share * slice->residual_tokens * hidden, block);
    add_mlp(shape,
            (fc_product){slice->tokens, hidden, (double)shape->ffn_hidden * slice->per_tp,
                         .matrices = 1, .runs = model->mlp_share, .kind = FC_MATRIX_LAYER},
            block);
}

void fc_expert_operations(const fc_transformer *model, const fc_slice *slice,
                          fc_operations *block) {
    const fc_model_spec *shape = &model->shape;
    const double hidden = (double)shape->hidden;
    const double width = model->exchange_width;
    start_block(slice->residual_tokens * hidden, block);
    add_product(block, FC_MATRIX_WIDE, 1, slice->routed_tokens, hidden, (double)shape->experts);
    block->sorted_elements = slice->expert_rows * width;
    add_mlp(shape,
            (fc_product){slice->expert_rows, width, slice->expert_width,
                         .matrices = slice->touched_experts, .runs = 1, .kind = FC_MATRIX_EXPERT},
            block);
    if (shape->expert_latent > 0) {
        add_product(block, FC_MATRIX_LAYER, 1, slice->residual_tokens, hidden, width);
        add_product(block, FC_MATRIX_LAYER, 1, slice->residual_tokens, width, hidden);
    }
    if (shape->shared_experts > 0) {
        const double inner = (double)(shape->shared_experts * shape->expert_ffn_hidden);
        add_mlp(shape,
                (fc_product){slice->tokens, hidden, inner * slice->per_tp, .matrices = 1, .runs = 1,
                             .kind = FC_MATRIX_LAYER},
                block);
    }
}

void fc_output_operations(const fc_transformer *model, const fc_slice *slice, double rows,
                          double further_rows, fc_operations *block) {
    const double hidden = (double)model->shape.hidden;
    start_block(0, block);
    add_product(block, FC_MATRIX_WIDE, 1, rows, hidden, (double)model->shape.vocab * slice->per_tp);
    if (further_rows > 0) {
        add_product(block, FC_MATRIX_LAYER, 1, further_rows, 2 * hidden, hidden * slice->per_tp);
    }
}
