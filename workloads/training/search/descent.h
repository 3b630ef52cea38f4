/* Walks the lanes' micro-batches, from the largest down. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_DESCENT_H
#define FC_WORKLOADS_TRAINING_SEARCH_DESCENT_H

#include "workloads/training/search/lanes.h"

/* Enters every step that could win with the walk's groups, and at the least cp narrows the lanes.
 * Returns false if `largest`, as in fc_lanes_open, alone rules out every lane. */
bool fc_lanes_walk(fc_walk *walk, const fc_layer_costs *largest, fc_lanes *lanes);

#endif
