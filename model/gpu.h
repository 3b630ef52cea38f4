/* An accelerator's data sheet. */
#ifndef FC_MODEL_GPU_H
#define FC_MODEL_GPU_H

#include "core/field.h"

typedef struct {
    fc_preset_id preset;
    const char *label;       /* the user's name for it, or NULL */
    bool is_custom;          /* no parameter: an override has made it other than its preset */
    double bf16_flops_per_s; /* dense peak; FP16 where there is no BF16 */
    double fp8_flops_per_s;  /* 0 if it has none */
    double fp4_flops_per_s;  /* 0 if it has none */
    double fp32_flops_per_s; /* on 32-bit operands, in TF32 where the device has it */
    double matmul_ceiling;   /* the best matmul rate measured, as a share of the BF16 peak */
    double fp8_matmul_ceiling;
    double fp4_matmul_ceiling;
    double memory_bytes;
    double memory_bytes_per_s;
    double host_bytes_per_s; /* one way, after line coding */
    double host_efficiency;
    int64_t sms;
    double power_watts;
    int64_t rack_gpus;
    int64_t dense_rack_gpus;
} fc_gpu_spec;

/* The most payload that one GPU can send to the NICs, or that one NIC's slot can take from it. */
static inline double fc_gpu_host_goodput(const fc_gpu_spec *gpu) {
    return gpu->host_bytes_per_s * gpu->host_efficiency;
}

#endif
