/* A serving engine's batching loop, run request by request. It shares only the time of one step
 * with the queueing forms that it checks. */
#ifndef FC_TESTS_SUPPORT_BATCHING_LOOP_H
#define FC_TESTS_SUPPORT_BATCHING_LOOP_H

#include "workloads/serving/deployment.h"

typedef struct {
    double mean_s, p50_s, p90_s, p99_s;
} simulated_latency;

typedef struct {
    simulated_latency ttft, tpot;
    double requests_per_s;
} simulated_run;

/* One replica, behind one prefill worker if the pools are separate, on one attention rank each. */
simulated_run simulate_open_loop(const fc_deployment *deployment, double requests_per_s,
                                 size_t requests);

simulated_run simulate_closed_loop(const fc_deployment *deployment, size_t users, size_t requests);

#endif
