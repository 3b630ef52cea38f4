/* How a model is trained: batch, layout and software. */
#ifndef FC_WORKLOADS_TRAINING_H
#define FC_WORKLOADS_TRAINING_H

#include "core/field.h"

typedef struct {
    fc_preset_id stack;
    double tokens;
    int64_t seq_len;
    int64_t global_batch;
} fc_training_spec;

/* Software terms of the compute kernels. */
typedef struct {
    double matmul_efficiency;
} fc_kernel_spec;

#endif
