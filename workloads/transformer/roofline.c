#include "workloads/transformer/roofline.h"

/* Rate = peak x the best share of it measured on this GPU x the share of that which a job
 * sustains. FP32 takes the shares of BF16. */
static double sustained_flops_per_s(const fc_gpu_spec *gpu, const fc_forward_spec *spec,
                                    fc_precision precision) {
    const double peak = fc_peak_flops_per_s(gpu, precision);
    switch (precision) {
    case FC_PRECISION_FP8:
        return peak * gpu->fp8_matmul_ceiling * spec->fp8_matmul_efficiency;
    case FC_PRECISION_FP4:
        return peak * gpu->fp4_matmul_ceiling * spec->fp4_matmul_efficiency;
    default:
        return peak * gpu->matmul_ceiling * spec->matmul_efficiency;
    }
}

fc_status fc_roofline_prepare(const fc_gpu_spec *gpu, const fc_forward_spec *spec,
                              fc_precision precision, fc_roofline *roofline, fc_error *error) {
    const double flops_per_s = sustained_flops_per_s(gpu, spec, precision);
    if (flops_per_s <= 0) {
        return FC_REFUSE(error,
                         "precision is %s, which this GPU cannot compute in; use bf16 or fp16",
                         fc_weight_precision_names[precision]);
    }
    *roofline = (fc_roofline){.s_per_flop = 1 / flops_per_s,
                              .s_per_byte = 1 / (gpu->memory_bytes_per_s * spec->memory_efficiency),
                              .exposure = spec->memory_exposure};
    return FC_OK;
}
