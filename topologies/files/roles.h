/* Which switches are leaves, how high the others stand, and which hosts are compute nodes. */
#ifndef FC_TOPOLOGIES_FILES_ROLES_H
#define FC_TOPOLOGIES_FILES_ROLES_H

#include "topologies/files/graph.h"

typedef struct {
    uint32_t leaves;
    uint32_t tiers;         /* 1 + the highest level on a shortest route between two leaves */
    uint32_t nodes;         /* hosts that forecasts use */
    uint32_t nics_per_node; /* the usual count */
    uint32_t planes;        /* parts that the nodes are cabled to */
    uint32_t turns;         /* nodes that take turns at the planes, as in a rail-only rack; or 1 */
    uint32_t cut_off_hosts; /* like the nodes, but with no route to them */
    bool nodes_are_nics;    /* most adapters name no host, so each stands for itself */
} fc_roles;

/* Fills the graph's is_leaf, level, is_on_route, is_node and node_nics. */
fc_status fc_roles_assign(fc_graph *graph, fc_roles *roles, fc_error *error);

/* Keeps at most `most` of the items, evenly spread, and returns how many. */
uint32_t fc_thin_out(uint32_t *items, uint32_t count, uint32_t most);

#endif
