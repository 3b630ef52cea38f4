/* The inner part of the search: dp, the batch, virtual stages and recomputation. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_STEPS_H
#define FC_WORKLOADS_TRAINING_SEARCH_STEPS_H

#include "workloads/training/search/floor.h"

/* Enters every step of a lane that could win with these layers, whose floor this is. None fits
 * with less than `recompute`. */
void fc_walk_steps(fc_walk *walk, const fc_lane *lane, fc_sliced_layers *layers,
                   fc_recompute recompute, fc_floor floor);

#endif
