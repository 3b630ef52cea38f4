/* The least capacity found between two halves of the nodes' NICs. Finding the least of all is
 * NP-hard, so the cuts tried are those along the tiers: an upper bound, exact for a fat tree. */
#ifndef FC_TOPOLOGIES_FILES_BISECTION_H
#define FC_TOPOLOGIES_FILES_BISECTION_H

#include "topologies/files/tiers.h"

/* In units of the usual rate, over all the planes. */
fc_status fc_bisection_find(const fc_graph *graph, const fc_roles *roles,
                            const fc_file_tiers *tiers, double *capacity, fc_error *error);

#endif
