#include "workloads/transformer/precision.h"

#define ARITHMETIC_NAMES "bf16", "fp16", "fp8", "fp4", "fp32"

const char *const fc_precision_names[] = {ARITHMETIC_NAMES, NULL};
const char *const fc_weight_precision_names[] = {ARITHMETIC_NAMES, "int4", NULL};

/* NVFP4 has one 8-bit scale for 16 elements, and INT4 checkpoints one 16-bit scale for 32. */
double fc_precision_bytes(fc_precision precision) {
    static const double bytes[] = {[FC_PRECISION_BF16] = FC_HALF_BYTES,
                                   [FC_PRECISION_FP16] = FC_HALF_BYTES,
                                   [FC_PRECISION_FP8] = 1,
                                   [FC_PRECISION_FP4] = 0.5 + 1.0 / 16,
                                   [FC_PRECISION_FP32] = FC_SINGLE_BYTES,
                                   [FC_PRECISION_INT4] = 0.5 + 2.0 / 32};
    return bytes[precision];
}

double fc_peak_flops_per_s(const fc_gpu_spec *gpu, fc_precision precision) {
    switch (precision) {
    case FC_PRECISION_BF16:
    case FC_PRECISION_FP16:
        return gpu->bf16_flops_per_s;
    case FC_PRECISION_FP8:
        return gpu->fp8_flops_per_s;
    case FC_PRECISION_FP4:
        return gpu->fp4_flops_per_s;
    case FC_PRECISION_FP32:
        return gpu->fp32_flops_per_s;
    case FC_PRECISION_INT4:
        break;
    }
    return 0;
}
