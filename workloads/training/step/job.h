/* Everything that a training step depends on but its layout. */
#ifndef FC_WORKLOADS_TRAINING_STEP_JOB_H
#define FC_WORKLOADS_TRAINING_STEP_JOB_H

#include "topologies/placement.h"
#include "workloads/training/step/adapters.h"
#include "workloads/training/step/software.h"

typedef struct {
    const fc_system *system;
    fc_allocation allocation;
    const fc_training_spec *training;
    const fc_kernel_spec *kernels;
    fc_transformer model;

    fc_stage whole;              /* with the multi-token prediction layers */
    int64_t output_worth_layers; /* the last stage's extra work, in whole layers */
    fc_attention_work attention;
    double flops_per_token; /* forward and backward, without recomputation */
    fc_trained_shares trained;
    double trained_parameters;

    fc_kernel_rates rates;
    fc_element_bytes bytes;
    fc_host_times host;
    fc_hideable hideable;
    int64_t islands; /* sites that train alone between exchanges; else 1 */
    double share_per_sm;
    double switching_s; /* in each step */
    double usable_bytes;
    double saver_layer_s; /* that memory savers add to one micro-batch in the mean layer */
} fc_job;

static inline fc_weights fc_trained_weights(const fc_job *job, const fc_weights *held) {
    return (fc_weights){.common = held->common * job->trained.common,
                        .routed = held->routed * job->trained.routed};
}

/* The job borrows every argument but `allocation` and `model`. */
fc_status fc_job_prepare(const fc_system *system, const fc_allocation *allocation,
                         const fc_model_spec *model, const fc_training_spec *training,
                         const fc_kernel_spec *kernels, fc_job *job, fc_error *error);

#endif
