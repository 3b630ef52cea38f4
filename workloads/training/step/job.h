/* Everything that a training step depends on but its layout. */
#ifndef FC_WORKLOADS_TRAINING_STEP_JOB_H
#define FC_WORKLOADS_TRAINING_STEP_JOB_H

#include "topologies/placement.h"
#include "workloads/training/spec.h"
#include "workloads/transformer/forward.h"

/* The share of each kind of traffic that the software can run beside compute. */
typedef struct {
    double tensor;          /* that a product waits for */
    double tensor_backward; /* that no product waits for */
    double context, expert, pipeline, data;
} fc_hideable;

typedef struct {
    const fc_system *system;
    fc_allocation allocation;
    const fc_training_spec *training;
    const fc_kernel_spec *kernels;
    fc_transformer model;
    int64_t global_batch; /* with `auto` resolved */
    double tokens_per_step;

    fc_stage whole;              /* with the multi-token prediction layers */
    int64_t output_worth_layers; /* the last stage's extra work, in whole layers */
    fc_attention_work attention;
    double flops_per_token; /* forward and backward, without recomputation */

    fc_kernel_rates rates;
    double activation_bytes; /* of one element sent to an expert, or kept inside an MLP */
    double age_factor;       /* on streaming and launch times */
    fc_hideable hideable;
    double share_per_sm;
    double straggler_share; /* of the pipeline's time */
    double switching_s;     /* in each step */
    double usable_bytes;
} fc_job;

/* The job borrows every argument but `allocation` and `model`. */
fc_status fc_job_prepare(const fc_system *system, const fc_allocation *allocation,
                         const fc_model_spec *model, const fc_training_spec *training,
                         const fc_kernel_spec *kernels, fc_job *job, fc_error *error);

#endif
