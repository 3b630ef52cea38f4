/* Everything that a training step depends on but its layout. */
#ifndef FC_WORKLOADS_STEP_JOB_H
#define FC_WORKLOADS_STEP_JOB_H

#include "topologies/system.h"
#include "workloads/roofline.h"
#include "workloads/transformer.h"

typedef struct {
    const fc_system *system;
    const fc_training_spec *training;
    const fc_kernel_spec *kernels;
    int64_t global_batch; /* with `auto` resolved */
    double tokens_per_step;
} fc_job;

/* The job borrows every argument but `model`. */
fc_status fc_job_prepare(const fc_system *system, const fc_model_spec *model,
                         const fc_training_spec *training, const fc_kernel_spec *kernels,
                         fc_job *job, fc_error *error);

#endif
