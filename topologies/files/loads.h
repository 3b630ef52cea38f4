/* The load on each trunk while every NIC of the nodes sends one unit to every other. */
#ifndef FC_TOPOLOGIES_FILES_LOADS_H
#define FC_TOPOLOGIES_FILES_LOADS_H

#include "topologies/files/graph.h"

/* Adaptive routing fills a slow cable only as far as it can take; a pinned flow gets it as often as
 * any other. */
typedef enum { FC_SPREAD_BY_RATE, FC_SPREAD_BY_COUNT, FC_SPREADS } fc_route_spread;

typedef struct {
    double *inward[FC_SPREADS]; /* over its capacity, into its switch, for each of graph->trunks */
    bool *sends;                /* for each switch: a large fabric takes only a sample of senders */
    uint32_t longest_trunks;    /* on a route between two nodes */
} fc_loads;

/* The arrays live in `arena`. */
fc_status fc_loads_measure(const fc_graph *graph, fc_arena *arena, fc_loads *loads,
                           fc_error *error);

#endif
