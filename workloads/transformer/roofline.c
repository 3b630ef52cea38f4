#include "workloads/transformer/roofline.h"

fc_status fc_roofline_prepare(const fc_gpu_spec *gpu, const fc_kernel_spec *kernels,
                              fc_precision precision, fc_roofline *roofline, fc_error *error) {
    const double flops_per_s =
        precision == FC_PRECISION_FP8
            ? gpu->fp8_flops_per_s * gpu->fp8_matmul_ceiling * kernels->fp8_matmul_efficiency
            : gpu->bf16_flops_per_s * gpu->matmul_ceiling * kernels->matmul_efficiency;
    if (flops_per_s <= 0) {
        return FC_REFUSE(error,
                         "training.precision is %s, which this GPU cannot compute in; "
                         "use bf16 or fp16",
                         fc_precision_names[precision]);
    }
    *roofline =
        (fc_roofline){.s_per_flop = 1 / flops_per_s,
                      .s_per_byte = 1 / (gpu->memory_bytes_per_s * kernels->memory_efficiency),
                      .exposure = kernels->memory_exposure};
    return FC_OK;
}
