/* Each adds the faults of one kind, and uses `scratch` for its working. Check `exhausted` in that
 * arena and in the listing's at the end. */
#ifndef FC_TOPOLOGIES_FILES_FAULT_FINDERS_H
#define FC_TOPOLOGIES_FILES_FAULT_FINDERS_H

#include "topologies/files/faults.h"
#include "topologies/files/regular.h"

void fc_find_degraded_links(const fc_graph *graph, fc_arena *scratch, fc_faults *faults);
void fc_find_missing_trunks(const fc_graph *graph, fc_arena *scratch, fc_faults *faults);

/* In place of that, for a graph that was recognised. */
void fc_find_pattern_gaps(const fc_graph *graph, const fc_regular *regular, fc_arena *scratch,
                          fc_faults *faults);

/* The nodes' missing NICs, then those on the wrong rail. */
void fc_find_rail_faults(const fc_graph *graph, const fc_roles *roles, fc_arena *scratch,
                         fc_faults *faults);

#endif
