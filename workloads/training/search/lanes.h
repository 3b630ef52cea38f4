/* The middle part of the search: the stages and the micro-batch. Both memory and the bubble follow
 * a GPU's *load*, micro-batch / cp, so what is learnt at the least cp holds for the others. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_LANES_H
#define FC_WORKLOADS_TRAINING_SEARCH_LANES_H

#include "workloads/training/search/walk.h"

/* The loads that one pipeline may still win with, under the least recomputation that they allow. */
typedef struct {
    const fc_pipeline_option *option;
    const fc_weights *weights;
    double above, most;
} fc_lane;

/* For one tp, ep and etp. */
typedef struct {
    size_t count[FC_RECOMPUTE_KINDS];
    fc_lane of[FC_RECOMPUTE_KINDS][FC_MOST_PIPELINES];
    fc_weights weights[FC_MOST_PIPELINES][FC_STAGE_KINDS];
} fc_lanes;

/* Each takes the costs of the walk's groups in the largest micro-batch, with least recomputation.
 * This one needs the walk to be at the least cp. */
void fc_lanes_open(fc_walk *walk, const fc_layer_costs *largest, fc_lanes *lanes);

/* Enters every step that could win, and at the least cp narrows the lanes. Returns false if the
 * groups' largest micro-batch alone rules out every lane. */
bool fc_lanes_walk(fc_walk *walk, const fc_layer_costs *largest, fc_lanes *lanes);

bool fc_lanes_are_empty(const fc_lanes *lanes);

#endif
