/* A job waits for its slowest node, so forecasts take the worst NIC and the worst uplinks that it
 * meets. The nodes are ranked once, so that finding those costs the same for any job. */
#ifndef FC_TOPOLOGIES_FILES_WEAKEST_H
#define FC_TOPOLOGIES_FILES_WEAKEST_H

#include "topologies/files/tiers.h"

/* What the least fortunate of some nodes gets. */
typedef struct {
    float nic_share;                                      /* of the usual node's rate */
    float uplinks_per_nic[FC_MAX_FILE_TIERS][FC_SPREADS]; /* effective, in its subtrees */
} fc_weakest;

typedef struct {
    uint32_t nodes;
    fc_weakest *among_first; /* [n]: the worst of nodes 0 to n */
    fc_weakest *by_rank;     /* [k]: each figure's worst but k */
} fc_ranking;

fc_status fc_ranking_make(const fc_graph *graph, const fc_roles *roles, const fc_file_tiers *tiers,
                          fc_ranking *ranking, fc_error *error);

/* Of these hosts, which must be nodes. */
fc_weakest fc_weakest_of(const fc_graph *graph, const fc_roles *roles, const fc_file_tiers *tiers,
                         const uint32_t *hosts, uint32_t count);

/* Of a packed job. */
const fc_weakest *fc_weakest_of_first(const fc_ranking *ranking, double nodes);

/* Of the median job among those that take their nodes at random. */
const fc_weakest *fc_weakest_at_random(const fc_ranking *ranking, double nodes);

#endif
