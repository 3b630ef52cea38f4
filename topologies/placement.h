/* Which fabrics a group of a job's ranks crosses, and what it gets from each. */
#ifndef FC_TOPOLOGIES_PLACEMENT_H
#define FC_TOPOLOGIES_PLACEMENT_H

#include "topologies/allocation.h"

/* Ranks 0, stride, 2 x stride, ...; a job's GPUs are numbered node by node and domain by domain. */
typedef struct {
    int64_t ranks;
    int64_t stride;
} fc_group;

/* The path borrows from `system`. On a fabric that the group does not cross, the path has one
 * member, no latency, and every bandwidth is that of the GPU's ports. */
void fc_system_place(const fc_system *system, const fc_allocation *allocation, fc_group group,
                     fc_group_path *path);

#endif
