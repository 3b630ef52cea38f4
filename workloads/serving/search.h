/* Chooses whatever of a deployment is on `auto`: each pool's layout, whether prefill has a pool of
 * its own, and the pools' ratio. workloads/serving/merit.h says what is best. */
#ifndef FC_WORKLOADS_SERVING_SEARCH_H
#define FC_WORKLOADS_SERVING_SEARCH_H

#include "workloads/serving/deployment.h"

/* The deployment is priced for the job's own kind of load. FC_INFEASIBLE if the model does not fit.
 */
fc_status fc_deployment_search(const fc_serving_job *job, const fc_serving_layout *given,
                               fc_deployment *best, fc_error *error);

/* The fewest GPUs that could hold what a layout fixes. */
int64_t fc_least_gpus_of(const fc_serving_layout *given);

/* The layout that gives this deployment again, with nothing on `auto`. */
fc_serving_layout fc_deployment_layout(const fc_deployment *deployment);

#endif
