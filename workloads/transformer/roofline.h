/* The time of a kernel from its arithmetic and its memory traffic. */
#ifndef FC_WORKLOADS_TRANSFORMER_ROOFLINE_H
#define FC_WORKLOADS_TRANSFORMER_ROOFLINE_H

#include "core/status.h"
#include "workloads/transformer/precision.h"

/* Software terms of the forward kernels; scenario/parameters/kernel.c explains each. */
typedef struct {
    double matmul_efficiency;
    double fp8_matmul_efficiency;
    double fp4_matmul_efficiency;
    double attention_efficiency;
    double attention_startup_keys;
    double softmax_flops;
    double score_bytes;
    double cast_bytes;
    double routing_bytes;
    double streaming_efficiency;
    double memory_efficiency;
    double memory_exposure;
    double kernel_s;
    double grouped_kernel_s;
    double expert_load_spread;
} fc_forward_spec;

typedef struct {
    double s_per_flop; /* of a large matrix product */
    double s_per_byte; /* of device memory */
    double exposure;   /* share of the shorter of the two times that the longer does not hide */
} fc_roofline;

/* Refuses a precision that the GPU cannot compute in. */
fc_status fc_roofline_prepare(const fc_gpu_spec *gpu, const fc_forward_spec *spec,
                              fc_precision precision, fc_roofline *roofline, fc_error *error);

/* t = max(a, b) + exposure x min(a, b), for arithmetic time a and memory time b: the roofline of
 * Williams et al. (CACM 2009) with a rounded ridge. */
static inline double fc_roofline_s(const fc_roofline *roofline, double flops, double bytes) {
    const double arithmetic_s = flops * roofline->s_per_flop;
    const double memory_s = bytes * roofline->s_per_byte;
    return fc_max(arithmetic_s, memory_s) + roofline->exposure * fc_min(arithmetic_s, memory_s);
}

#endif
