/* Number formats of weights and arithmetic. */
#ifndef FC_WORKLOADS_TRANSFORMER_PRECISION_H
#define FC_WORKLOADS_TRANSFORMER_PRECISION_H

#include "model/gpu.h"

#define FC_HALF_BYTES 2.0
#define FC_SINGLE_BYTES 4.0

typedef enum {
    FC_PRECISION_BF16,
    FC_PRECISION_FP16,
    FC_PRECISION_FP8,
    FC_PRECISION_FP4,
    FC_PRECISION_FP32,
    FC_PRECISION_INT4 /* holds weights only */
} fc_precision;

/* As scenarios spell them, in the enum's order and ending in NULL. The first list stops before the
 * formats that only hold weights. */
extern const char *const fc_precision_names[];
extern const char *const fc_weight_precision_names[];

/* Of one element, with its share of a block's scale. */
double fc_precision_bytes(fc_precision precision);

/* The GPU's dense peak; 0 if it cannot compute in this format. */
double fc_peak_flops_per_s(const fc_gpu_spec *gpu, fc_precision precision);

/* What weights in this format are multiplied in: the same, or BF16 where the GPU must widen them.
 */
static inline fc_precision fc_arithmetic_of(const fc_gpu_spec *gpu, fc_precision weights) {
    return fc_peak_flops_per_s(gpu, weights) > 0 ? weights : FC_PRECISION_BF16;
}

#endif
