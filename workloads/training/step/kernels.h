/* GPU time of one micro-batch in each block of a layer: the forward kernels and their gradients. */
#ifndef FC_WORKLOADS_TRAINING_STEP_KERNELS_H
#define FC_WORKLOADS_TRAINING_STEP_KERNELS_H

#include "workloads/training/step/job.h"

/* Recomputation by operation keeps the output of every other product. */
#define FC_PER_OPERATION_KEPT_SHARE 0.5

typedef struct {
    double forward_s;
    double backward_s;
    double weight_gradient_s; /* part of backward_s */
    double selective_s;       /* the part of forward_s that selective recomputation repeats */
    double products;          /* that the host launches in a forward pass */
} fc_passes;

static inline void fc_passes_add(fc_passes *sum, const fc_passes *passes) {
    sum->forward_s += passes->forward_s;
    sum->backward_s += passes->backward_s;
    sum->weight_gradient_s += passes->weight_gradient_s;
    sum->selective_s += passes->selective_s;
    sum->products += passes->products;
}

fc_sharding fc_sharding_of(const fc_job *job, const fc_layout *layout);

/* One micro-batch on one GPU. */
void fc_slice_prepare(const fc_job *job, const fc_layout *layout, fc_slice *slice);

/* Each block includes its norm and its residual addition. */
fc_passes fc_projection_passes(const fc_job *job, const fc_slice *slice);
fc_passes fc_attention_passes(const fc_job *job, const fc_slice *slice, int64_t cp);
fc_passes fc_mlp_passes(const fc_job *job, const fc_slice *slice);
fc_passes fc_expert_passes(const fc_job *job, const fc_slice *slice);
fc_passes fc_output_passes(const fc_job *job, const fc_slice *slice);

#endif
