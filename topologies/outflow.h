/* What leaves the subtrees of one level of a fabric while every group of a job sends, and its
 * neighbours too. */
#ifndef FC_TOPOLOGIES_OUTFLOW_H
#define FC_TOPOLOGIES_OUTFLOW_H

#include "topologies/routing.h"
#include "topologies/tenancy.h"

/* The members of a group on one fabric lie `step_gpus` apart in the job. Groups like it are
 * interleaved with it, and follow each other until they fill `job_gpus`. */
typedef struct {
    double members;
    double step_gpus;
    double rails; /* ranks of the group in each member */
    double job_gpus;
    const fc_tenancy *tenancy;
    double neighbour_duty;
} fc_members;

/* The share of all the fabric's GPUs that send at once. */
static inline double fc_busy_share(const fc_members *group) {
    const fc_tenancy *tenancy = group->tenancy;
    return tenancy->job_share +
           (1 - tenancy->job_share) * tenancy->occupancy * group->neighbour_duty;
}

/* Under one pattern of traffic. */
typedef struct {
    fc_senders senders; /* as a share of what a subtree's endpoints can send */
    double targets;     /* other subtrees that one's traffic is bound for */
    double addressed;   /* these two as in fc_crossing */
    double other_jobs;
} fc_outflow;

typedef struct {
    double hop_share;    /* of the hops between consecutive members of the slowest group */
    double subtrees;     /* along one rail, that the job sends from */
    fc_outflow ring;     /* each member sends to the next */
    fc_outflow exchange; /* each sends as much to every other */
} fc_level_outflow;

/* 0 if no group of the job leaves a subtree of this level. */
double fc_level_hop_share(const fc_fabric *fabric, int64_t level, const fc_members *group);

/* Fills all but the hop share, which must be above 0. */
void fc_level_outflow_of(const fc_fabric *fabric, int64_t level, const fc_members *group,
                         fc_level_outflow *outflow);

/* From the fullest subtree of the first level, where every GPU that is sending sends `share` out.
 */
fc_outflow fc_busy_outflow(const fc_fabric *fabric, const fc_members *group, double share);

/* Shares of a group's traffic. */
typedef struct {
    double ring;
    double exchange;
} fc_leaving;

/* Of a scattered job's traffic, the shares that leave a run of nodes; zeros for any other job. */
fc_leaving fc_leaving_runs(const fc_members *group);

/* Of a member's all-to-all traffic, the share bound for members outside its block of `inside`. */
static inline double fc_share_leaving(double members, double inside) {
    return (members - fc_clamp(inside, 1, members)) / (members - 1);
}

#endif
