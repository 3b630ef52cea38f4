/* The part of a cluster that one job is given. Parts and purchase price follow the cluster; layout,
 * failures and the job's cost follow its allocation. */
#ifndef FC_TOPOLOGIES_ALLOCATION_H
#define FC_TOPOLOGIES_ALLOCATION_H

#include "topologies/system.h"

/* scenario/parameters/job.c explains each member. */
typedef struct {
    int64_t gpus;
} fc_allocation_spec;

/* It holds no pointers into a system and may be copied. */
typedef struct {
    int64_t gpus;
    int64_t nodes;
    int64_t domains;      /* scale-up domains; 1 where the job does not cross the network */
    double cluster_share; /* of the cluster's GPUs, and so of its parts and its cost */
    const char *size_key; /* the parameter that gave `gpus`, for messages */
} fc_allocation;

/* Prepares `system` as fc_system_prepare does, and gives the job its part. A cluster whose size is
 * on auto grows to hold the job. */
fc_status fc_allocate(const fc_hardware_spec *hardware, const fc_allocation_spec *job,
                      fc_system *system, fc_allocation *allocation, fc_error *error);

/* The allocation of a job that has the cluster to itself. */
fc_allocation fc_whole_cluster(const fc_system *system);

/* The first `gpus` of an allocation, for a layout that leaves the rest idle. It costs a few
 * operations. */
fc_allocation fc_allocation_part(const fc_system *system, const fc_allocation *allocation,
                                 int64_t gpus);

#endif
