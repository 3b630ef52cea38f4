/* A graph reduced to tiers of subtrees, each with the uplinks that its fullest link leaves it, and
 * the nodes in the order of those subtrees. Forecasts read only this. */
#ifndef FC_TOPOLOGIES_FILES_TIERS_H
#define FC_TOPOLOGIES_FILES_TIERS_H

#include "topologies/files/loads.h"
#include "topologies/files/roles.h"
#include "topologies/spec.h"

/* The most tiers that a file is reduced to; one more is left for a link between sites. */
enum { FC_MAX_FILE_TIERS = FC_MAX_TIERS - 1 };

/* All that lies under one set of switches. Uplinks are in units of the usual rate. */
typedef struct {
    uint32_t first_switch;
    uint32_t nics;         /* of nodes */
    uint32_t nodes;        /* that have a NIC in it */
    uint32_t nics_of_node; /* the usual count that one of those has in it */
    uint32_t uplink_cables;
    double uplink_capacity;
    double effective_uplinks[FC_SPREADS]; /* its inward traffic over that of its fullest uplink */
} fc_subtree;

typedef struct {
    uint32_t *subtree_of; /* for each switch; FC_NOWHERE where it stands higher or has no nodes */
    fc_subtree *subtrees; /* in the order of their first nodes */
    uint32_t count;
    fc_subtree usual; /* the one that holds the middle NIC, when they are sorted by size */
} fc_file_tier;

typedef struct {
    uint32_t count; /* of tiers; the top one has a subtree for each plane */
    fc_file_tier tier[FC_MAX_FILE_TIERS];
    uint32_t *nodes;         /* hosts, subtree by subtree */
    uint32_t *place_of;      /* of each host among the nodes, or FC_NOWHERE */
    uint32_t longest_trunks; /* on a route between two nodes */
} fc_file_tiers;

fc_status fc_tiers_reduce(const fc_graph *graph, const fc_roles *roles, fc_file_tiers *tiers,
                          fc_error *error);

/* The NICs of a node that forecasts count: Slurm's files place a node by its first leaf. */
static inline uint32_t fc_counted_nics(const fc_graph *graph, const fc_host *host) {
    return graph->listing->is_locality ? 1 : host->nic_count;
}

#endif
