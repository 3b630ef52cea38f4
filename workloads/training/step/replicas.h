/* Data-parallel traffic: the gradient reduction and the gathers of sharded weights. */
#ifndef FC_WORKLOADS_TRAINING_STEP_REPLICAS_H
#define FC_WORKLOADS_TRAINING_STEP_REPLICAS_H

#include "workloads/training/step/siting.h"
#include "workloads/training/step/traffic.h"

/* Compute that one micro-batch gives the mean stage, and the NIC time that is taken meanwhile. */
typedef struct {
    double forward_s;
    double backward_s;
    double network_taken_s;
} fc_cover;

typedef struct {
    fc_traffic gradients, weights;
    double exposed_s;
    double trained_weights; /* on one GPU of the stage with most */
    double updated_weights; /* its shard of them */
} fc_replica_cost;

fc_status fc_replica_cost_evaluate(const fc_job *job, const fc_split *split,
                                   const fc_siting *siting, const fc_cover *cover,
                                   fc_replica_cost *cost, fc_error *error);

#endif
