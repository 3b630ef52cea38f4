/* Which fabrics a group of a job's ranks crosses, and what it gets from each. */
#ifndef FC_TOPOLOGIES_PLACEMENT_H
#define FC_TOPOLOGIES_PLACEMENT_H

#include "topologies/allocation.h"

/* Ranks 0, stride, 2 x stride, ...; a job's GPUs are numbered node by node, domain by domain and
 * site by site. */
typedef struct {
    int64_t ranks;
    int64_t stride;
} fc_group;

/* Groups like this one fill the allocation, and the path is that of the one that lies worst. It
 * borrows from `system`. On a fabric that the group does not cross, the path has one member, no
 * latency, and every bandwidth is that of the GPU's ports. */
void fc_system_place(const fc_system *system, const fc_allocation *allocation, fc_group group,
                     fc_group_path *path);

/* The same for a group whose ranks are dealt evenly to all the job's sites, and lie `stride` apart
 * in each: the replicas of a job that has a whole pipeline in every site. */
void fc_system_place_across_sites(const fc_system *system, const fc_allocation *allocation,
                                  fc_group group, fc_group_path *path);

#endif
