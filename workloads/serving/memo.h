/* A deployment whose layout was given, kept from one forecast to the next. A sweep over lengths,
 * loads or targets then prices only those. */
#ifndef FC_WORKLOADS_SERVING_MEMO_H
#define FC_WORKLOADS_SERVING_MEMO_H

#include "workloads/serving/operating_point.h"

/* A deployment's limits under open arrivals. */
typedef struct {
    fc_throughput_limit capacity;
    fc_sustained_rate sustained;
} fc_open_rates;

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
    bool has_rates; /* of that deployment, for these requests and targets */
    fc_request_mix mix;
    fc_latency_targets targets;
    fc_open_rates rates;
} fc_serving_memo;

/* Prepares the job and finds its deployment, as fc_serving_job_prepare and fc_deployment_search do,
 * through `inputs->memo` if there is one. */
fc_status fc_deployment_recall(const fc_serving_inputs *inputs, const fc_serving_layout *layout,
                               fc_serving_job *job, fc_deployment *deployment, fc_error *error);

/* For the deployment that fc_deployment_recall has just given for these inputs. */
fc_open_rates fc_open_rates_recall(const fc_serving_inputs *inputs,
                                   const fc_deployment *deployment);

#endif
