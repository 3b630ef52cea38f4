/* The part of a cluster that one job is given, how it lies, and who else sends. Parts and purchase
 * price follow the cluster; layout, failures and the job's cost follow its allocation. */
#ifndef FC_TOPOLOGIES_ALLOCATION_H
#define FC_TOPOLOGIES_ALLOCATION_H

#include "topologies/system.h"
#include "topologies/tenancy.h"

typedef enum { FC_NEIGHBOURS_IDLE, FC_NEIGHBOURS_ALIKE } fc_neighbours;

/* scenario/parameters/job.c explains each member. */
typedef struct {
    int64_t gpus;
    fc_placement placement;
    int64_t block_nodes;
    const char *nodes; /* it reaches the fabric as network.topology.job_nodes */
    fc_neighbours neighbours;
    double occupancy;
} fc_allocation_spec;

/* It holds no pointers into a system and may be copied. */
typedef struct {
    int64_t gpus;
    int64_t nodes;
    int64_t domains;       /* scale-up domains; 1 where the job does not cross the network */
    int64_t domain_gpus;   /* that the job uses in each of them */
    int64_t sites;         /* the fewest that hold it */
    int64_t site_gpus;     /* that it uses in the fullest of them */
    double cluster_share;  /* of the cluster's GPUs, and so of its parts and its cost */
    const char *size_key;  /* the parameter that gave `gpus`, for messages */
    bool has_neighbours;   /* that send */
    double neighbour_duty; /* the share of the time that they do; 1 until the job's own is known */
    fc_tenancy tenancy;
} fc_allocation;

/* Prepares `system` as fc_system_prepare does, and gives the job its part. A cluster whose size is
 * on auto grows to hold the job. */
fc_status fc_allocate(const fc_hardware_spec *hardware, const fc_allocation_spec *job,
                      fc_system *system, fc_allocation *allocation, fc_error *error);

/* The allocation of a job that has the cluster to itself, packed. */
fc_allocation fc_whole_cluster(const fc_system *system);

/* The first `gpus` of an allocation, passing over `idle_gpus` of each scale-up domain: for a layout
 * that leaves the rest idle. It costs a few operations. */
fc_allocation fc_allocation_spaced(const fc_system *system, const fc_allocation *allocation,
                                   int64_t gpus, int64_t idle_gpus);

static inline fc_allocation fc_allocation_part(const fc_system *system,
                                               const fc_allocation *allocation, int64_t gpus) {
    return fc_allocation_spaced(system, allocation, gpus, 0);
}

/* Evaluates a job on `allocation`, and gives the share of its time that its network is busy. */
typedef fc_status (*fc_busy_share_fn)(const fc_allocation *allocation, void *context,
                                      double *busy_share, fc_error *error);

/* Sets `neighbour_duty` to the job's own busy share among such neighbours. The last call of
 * `evaluate` is at that duty. It calls nothing where neighbours cannot slow the job. */
fc_status fc_allocation_settle(const fc_system *system, fc_allocation *allocation,
                               fc_busy_share_fn evaluate, void *context, fc_error *error);

#endif
