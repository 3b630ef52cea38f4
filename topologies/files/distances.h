/* How many links lie between the NICs of a graph, through switches only and within one part. */
#ifndef FC_TOPOLOGIES_FILES_DISTANCES_H
#define FC_TOPOLOGIES_FILES_DISTANCES_H

#include "topologies/files/graph.h"

typedef struct {
    uint32_t diameter_hops;
    double mean_hops;
    bool is_sampled; /* routes start from a sample of the switches, so the diameter may be more */
} fc_distances;

fc_status fc_distances_measure(const fc_graph *graph, fc_distances *distances, fc_error *error);

#endif
