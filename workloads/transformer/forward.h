/* GPU time of a forward pass, block by block, from a roofline over its operations. */
#ifndef FC_WORKLOADS_TRANSFORMER_FORWARD_H
#define FC_WORKLOADS_TRANSFORMER_FORWARD_H

#include "workloads/transformer/attention.h"
#include "workloads/transformer/operations.h"
#include "workloads/transformer/roofline.h"

/* Matrix products on weights of one precision. */
typedef struct {
    fc_roofline roofline;
    double operand_bytes; /* of one element of the input */
    double weight_bytes;
    double cast_s; /* for each element of an input that arrives in 16 bits */
} fc_matmul;

/* One GPU's kernels. It borrows `spec`. */
typedef struct {
    const fc_forward_spec *spec;
    fc_matmul matmul[FC_MATRIX_KINDS];
    double attention_s_per_flop;
    double index_cost; /* of an indexer's FLOP, in those of attention */
    double streaming_s_per_byte;
} fc_kernel_rates;

/* For weights held in these precisions. Those that the GPU cannot compute in are widened to BF16
 * as they are read. */
fc_status fc_kernel_rates_prepare(const fc_gpu_spec *gpu, const fc_forward_spec *spec,
                                  fc_precision layers, fc_precision experts, fc_kernel_rates *rates,
                                  fc_error *error);

static inline double fc_product_flops(const fc_product *product) {
    return 2 * product->rows * product->in * product->out;
}

static inline double fc_product_weights(const fc_product *product) {
    return product->matrices * product->in * product->out;
}

/* Each matrix after the first starts and drains its own partly filled wave of tiles. */
static inline double fc_product_start_s(const fc_kernel_rates *rates, const fc_product *product) {
    return rates->spec->kernel_s + fc_max(product->matrices - 1, 0) * rates->spec->grouped_kernel_s;
}

/* One run, which reads its input and weights and writes a 16-bit output. */
static inline double fc_product_s(const fc_kernel_rates *rates, const fc_product *product) {
    const fc_matmul *matmul = &rates->matmul[product->kind];
    const double bytes =
        product->rows * (matmul->operand_bytes * product->in + FC_HALF_BYTES * product->out) +
        matmul->weight_bytes * fc_product_weights(product);
    return fc_roofline_s(&matmul->roofline, fc_product_flops(product), bytes) +
           fc_product_start_s(rates, product);
}

static inline double fc_product_cast_s(const fc_kernel_rates *rates, const fc_product *product) {
    return product->rows * product->in * rates->matmul[product->kind].cast_s;
}

/* All of a block but its products. */
static inline double fc_streaming_s(const fc_kernel_rates *rates, const fc_operations *block) {
    return rates->streaming_s_per_byte * (block->pointwise_bytes + block->streamed_bytes +
                                          block->sorted_elements * rates->spec->routing_bytes);
}

double fc_block_s(const fc_kernel_rates *rates, const fc_operations *block);

/* Fused attention for `tokens` new tokens that each do `work`, and between them read `cache_bytes`.
 */
double fc_attention_s(const fc_kernel_rates *rates, const fc_slice *slice, double tokens,
                      const fc_attention_work *work, double cache_bytes);

/* The slice's tokens, each against `keys` keys, without fusion. */
double fc_unfused_attention_s(const fc_kernel_rates *rates, const fc_slice *slice, double keys);

#endif
