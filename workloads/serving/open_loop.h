/* Requests that arrive at their own pace, and go to a replica at random. */
#ifndef FC_WORKLOADS_SERVING_OPEN_LOOP_H
#define FC_WORKLOADS_SERVING_OPEN_LOOP_H

#include "workloads/serving/deployment.h"

/* The rate is above 0 and below the capacity, which is fc_deployment_capacity's. */
void fc_open_loop(const fc_deployment *deployment, const fc_throughput_limit *capacity,
                  double requests_per_s, fc_service *service);

#endif
