/* A deployment whose layout was given, kept from one forecast to the next. A sweep over lengths,
 * loads or targets then prices only those. */
#ifndef FC_WORKLOADS_SERVING_MEMO_H
#define FC_WORKLOADS_SERVING_MEMO_H

#include "workloads/serving/deployment.h"

/* A zeroed one is empty. It belongs to one thread. */
typedef struct fc_serving_memo {
    bool is_filled;
    fc_hardware_spec hardware;
    fc_allocation allocation;
    fc_model_spec model;
    fc_serving_kernel_spec kernels;
    fc_serving_spec spec; /* with the layout that was asked for, and without the requests */
    fc_serving_job job;
    fc_deployment deployment;
} fc_serving_memo;

/* Prepares the job and finds its deployment, as fc_serving_job_prepare and fc_deployment_search do,
 * through `inputs->memo` if there is one. */
fc_status fc_deployment_recall(const fc_serving_inputs *inputs, const fc_serving_layout *layout,
                               fc_serving_job *job, fc_deployment *deployment, fc_error *error);

#endif
