/* An accelerator's data sheet. */
#ifndef FC_MODEL_GPU_H
#define FC_MODEL_GPU_H

#include "core/field.h"

typedef struct {
    fc_preset_id preset;
    double bf16_flops_per_s; /* dense peak; FP16 where there is no BF16 */
    double fp8_flops_per_s;  /* 0 if it has none */
    double matmul_ceiling;   /* the best matmul rate measured, as a share of the BF16 peak */
    double fp8_matmul_ceiling;
    double memory_bytes;
    double memory_bytes_per_s;
    int64_t sms;
    double power_watts;
} fc_gpu_spec;

#endif
