/* Works out fc_memory. */
#ifndef FC_WORKLOADS_TRAINING_STEP_FOOTPRINT_H
#define FC_WORKLOADS_TRAINING_STEP_FOOTPRINT_H

#include "workloads/training/step/kernels.h"
#include "workloads/training/step/layout.h"
#include "workloads/training/step/memory.h"

/* What one micro-batch leaves on one GPU until its backward pass. */
typedef struct {
    double dense_layer_bytes;
    double expert_layer_bytes;
    double logits_bytes;
    double working_bytes; /* of the one layer that is running */
} fc_footprint;

fc_footprint fc_footprint_of(const fc_job *job, const fc_slice *slice, fc_recompute recompute);

/* Of one kind of stage that holds `in_flight` micro-batches, without the usable bytes. */
void fc_stage_memory(const fc_job *job, const fc_split *split, size_t kind, double in_flight,
                     const fc_footprint *footprint, fc_memory *memory);

void fc_memory_evaluate(const fc_job *job, const fc_split *split, const fc_footprint *footprint,
                        fc_memory *memory);

#endif
