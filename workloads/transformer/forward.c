#include "workloads/transformer/forward.h"

static fc_status prepare_matmul(const fc_gpu_spec *gpu, const fc_forward_spec *spec,
                                fc_precision weights, fc_matmul *matmul, fc_error *error) {
    const fc_precision arithmetic = fc_arithmetic_of(gpu, weights);
    FC_TRY(fc_roofline_prepare(gpu, spec, arithmetic, &matmul->roofline, error));
    matmul->operand_bytes = fc_precision_bytes(arithmetic);
    matmul->weight_bytes = fc_precision_bytes(weights);
    matmul->cast_s =
        matmul->operand_bytes < FC_HALF_BYTES ? spec->cast_bytes * matmul->roofline.s_per_byte : 0;
    return FC_OK;
}

fc_status fc_kernel_rates_prepare(const fc_gpu_spec *gpu, const fc_forward_spec *spec,
                                  fc_precision layers, fc_precision experts, fc_kernel_rates *rates,
                                  fc_error *error) {
    fc_matmul *matmul = rates->matmul;
    const fc_precision wide = layers == FC_PRECISION_FP32 ? layers : FC_PRECISION_BF16;
    rates->spec = spec;
    FC_TRY(prepare_matmul(gpu, spec, layers, &matmul[FC_MATRIX_LAYER], error));
    matmul[FC_MATRIX_EXPERT] = matmul[FC_MATRIX_WIDE] = matmul[FC_MATRIX_LAYER];
    if (experts != layers) {
        FC_TRY(prepare_matmul(gpu, spec, experts, &matmul[FC_MATRIX_EXPERT], error));
    }
    if (wide != layers) {
        FC_TRY(prepare_matmul(gpu, spec, wide, &matmul[FC_MATRIX_WIDE], error));
    }
    rates->streaming_s_per_byte = matmul[FC_MATRIX_WIDE].roofline.s_per_byte *
                                  (fc_precision_bytes(wide) / FC_HALF_BYTES) /
                                  spec->streaming_efficiency;
    rates->index_cost =
        gpu->bf16_flops_per_s / fc_peak_flops_per_s(gpu, fc_arithmetic_of(gpu, FC_PRECISION_FP8));
    rates->attention_s_per_flop = 1 / (fc_peak_flops_per_s(gpu, fc_arithmetic_of(gpu, wide)) *
                                       gpu->matmul_ceiling * spec->attention_efficiency);
    return FC_OK;
}

double fc_block_s(const fc_kernel_rates *rates, const fc_operations *block) {
    double time_s = fc_streaming_s(rates, block);
    for (size_t i = 0; i < block->product_count; i++) {
        const fc_product *product = &block->products[i];
        time_s +=
            product->runs * (fc_product_s(rates, product) + fc_product_cast_s(rates, product));
    }
    return time_s;
}

/* Fused attention skips masked keys and keeps the scores on chip (Dao, arXiv 2307.08691). Each
 * query also costs a fixed number of further keys, and each score its softmax. */
double fc_attention_s(const fc_kernel_rates *rates, const fc_slice *slice, double tokens,
                      const fc_attention_work *work, double cache_bytes) {
    const fc_forward_spec *spec = rates->spec;
    const double flops_per_key = 2 * (slice->query_width + slice->context_width);
    const double startup_keys = work->attention_share * spec->attention_startup_keys;
    const double scores = slice->heads * (work->mean_keys + startup_keys);
    const double flops = slice->per_tp * work->flops + flops_per_key * startup_keys +
                         scores * spec->softmax_flops + work->index_flops * rates->index_cost;
    fc_roofline roofline = rates->matmul[FC_MATRIX_WIDE].roofline;
    roofline.s_per_flop = rates->attention_s_per_flop;
    return fc_roofline_s(&roofline, tokens * flops, cache_bytes) +
           work->mixer_share * spec->kernel_s;
}

/* Two products over every score, masked or not, which streams through memory for the softmax. */
double fc_unfused_attention_s(const fc_kernel_rates *rates, const fc_slice *slice, double keys) {
    const double flops = 2 * slice->tokens * (slice->query_width + slice->context_width) * keys;
    const double bytes = slice->tokens * slice->heads * keys * rates->spec->score_bytes;
    return fc_roofline_s(&rates->matmul[FC_MATRIX_WIDE].roofline, flops, bytes) +
           2 * rates->spec->kernel_s;
}
