/* A deployment under its job's load, and the highest rate that meets the job's targets. */
#ifndef FC_WORKLOADS_SERVING_OPERATING_POINT_H
#define FC_WORKLOADS_SERVING_OPERATING_POINT_H

#include "workloads/serving/deployment.h"

/* A queue at its capacity never settles, so no rate above this share of it is said to hold. */
#define FC_MOST_UTILISATION 0.99

typedef struct {
    double ratio; /* of the latency to its target; 0 without targets */
    fc_serving_bound target;
} fc_target_miss;

/* The target that a service is nearest to missing, or misses by most. */
fc_target_miss fc_worst_miss(const fc_deployment *deployment, const fc_service *service,
                             const fc_latency_targets *targets);

typedef struct {
    double requests_per_s; /* 0 if even a lone request misses a target */
    fc_serving_bound bound;
    double idle_ratio; /* fc_target_miss.ratio of a lone request, where the rate is 0 */
} fc_sustained_rate;

/* For a deployment priced for open arrivals. */
fc_sustained_rate fc_highest_rate(const fc_deployment *deployment,
                                  const fc_throughput_limit *capacity,
                                  const fc_latency_targets *targets);

/* Under serving.concurrency or serving.request_rate, one of which is set. Returns false, with
 * `service` unfilled, where the rate is more than the deployment can hold. */
bool fc_serve_load(const fc_deployment *deployment, fc_service *service);

/* Under the job's kind of load, at a place from 0, which is idle, to 1, which is full. */
fc_service fc_service_on_curve(const fc_deployment *deployment, const fc_throughput_limit *capacity,
                               double place);

#endif
