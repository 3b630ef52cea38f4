/* The inner part of the search: dp, the batch, virtual stages, ZeRO and recomputation. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_STEPS_H
#define FC_WORKLOADS_TRAINING_SEARCH_STEPS_H

#include "workloads/training/search/walk.h"

/* Enters every step that could win with the walk's groups, these stages and these layers. None
 * fits with less than `recompute`. */
void fc_walk_steps(fc_walk *walk, const fc_pipeline_option *option, const fc_weights *weights,
                   fc_sliced_layers *layers, fc_recompute recompute);

#endif
