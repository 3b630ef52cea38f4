/* Replicas that prefill and decode, or a pool for each with the cache sent between them. */
#ifndef FC_WORKLOADS_SERVING_DEPLOYMENT_H
#define FC_WORKLOADS_SERVING_DEPLOYMENT_H

#include "workloads/serving/batching.h"
#include "workloads/serving/delay.h"

/* What sets the most requests a second. The first three are fc_batch_bound's. */
typedef enum {
    FC_SERVING_CACHE,
    FC_SERVING_MAX_BATCH,
    FC_SERVING_TOKEN_BUDGET,
    FC_SERVING_PREFILL_POOL,
    FC_SERVING_CACHE_TRANSFER,
    FC_SERVING_TTFT_TARGET,
    FC_SERVING_TPOT_TARGET,
    FC_SERVING_LATENCY_TARGET
} fc_serving_bound;

/* It borrows the job. */
typedef struct {
    fc_replica replica; /* of the decode pool, where the pools are separate */
    fc_replica worker;  /* of the prefill pool */
    bool is_separate;
    bool is_given; /* the settings left the search no other */
    int64_t replicas;
    int64_t workers;              /* 0 in separate pools is decode alone */
    int64_t spare_workers;        /* beyond those; neither count includes spares */
    fc_prompt_costs worker_costs; /* with the pace of the transfers, where they are the slower */
    double transfer_s;            /* of one prompt's cache */
    bool waits_for_transfers;
} fc_deployment;

/* What a deployment gives at one load. */
typedef struct {
    fc_delay ttft, tpot;
    double requests_per_s;
    double sequences; /* that decode together on one replica */
    double decode_s;  /* one step of those, without prompts */
    double front_end_s;
} fc_service;

static inline bool fc_deployment_prefills(const fc_deployment *deployment) {
    return !deployment->is_separate || deployment->workers > 0;
}

static inline int64_t fc_deployment_gpus(const fc_deployment *deployment) {
    return deployment->replicas * fc_replica_gpus(&deployment->replica.layout) +
           (deployment->workers > 0
                ? deployment->workers * fc_replica_gpus(&deployment->worker.layout)
                : 0);
}

/* Fills the prefill pool's costs, once both pools' replicas are prepared. */
fc_status fc_deployment_join(fc_deployment *deployment, fc_error *error);

/* Prices another kind of load on the same deployment. */
void fc_deployment_set_load(fc_deployment *deployment, fc_load_kind load);

/* The rate of one prefill worker that is never idle. */
double fc_worker_requests_per_s(const fc_deployment *deployment);

typedef struct {
    double requests_per_s;
    fc_serving_bound bound;
    fc_capacity replica; /* of one replica */
} fc_throughput_limit;

fc_throughput_limit fc_deployment_capacity(const fc_deployment *deployment);

/* The part of the first token's time that is neither prefill nor queueing, where the replica's
 * steps come `cycle_s` apart. */
double fc_front_end_s(const fc_deployment *deployment, double cycle_s);

/* From a request's arrival to its last token. */
fc_delay fc_request_latency(const fc_deployment *deployment, const fc_service *service);

#endif
