/* Where a job's nodes lie under a fabric's switches, and who else is there. */
#ifndef FC_TOPOLOGIES_TENANCY_H
#define FC_TOPOLOGIES_TENANCY_H

#include "topologies/fabric.h"

typedef enum {
    FC_PLACEMENT_AUTO,
    FC_PLACEMENT_PACKED,
    FC_PLACEMENT_SCHEDULED,
    FC_PLACEMENT_SCATTERED,
    FC_PLACEMENT_LISTED
} fc_placement;

extern const char *const fc_placement_names[];

/* What a scheduler finds for the job in the subtrees of one level. */
typedef struct {
    double mean_gpus; /* in those that it uses */
    double most_gpus;
} fc_holding;

/* All of it describes one site. */
typedef struct {
    fc_placement placement;               /* never auto */
    double run_gpus;                      /* consecutive GPUs that are given out together */
    double job_share;                     /* of the GPUs */
    double occupancy;                     /* the share of the other GPUs that is busy */
    double neighbour_jobs;                /* like this one, under one of its first switches */
    fc_holding holding[FC_MAX_TIERS - 1]; /* of a scheduled job, for each of the fabric's levels */
} fc_tenancy;

/* A packed job with the fabric to itself. */
extern const fc_tenancy fc_sole_tenancy;

/* Fills `neighbour_jobs` and `holding` from the members before them. */
void fc_tenancy_prepare(const fc_fabric *network, fc_tenancy *tenancy);

#endif
