/* The pipelines and ZeRO stages that could win with one tp, ep and etp. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_LANES_H
#define FC_WORKLOADS_TRAINING_SEARCH_LANES_H

#include "workloads/training/search/floor.h"

enum { FC_MOST_LANES = FC_MOST_PIPELINES * (FC_LAST_ZERO_STAGE + 1) };

/* Each load is listed under the least recomputation that it may fit with, from none. */
typedef struct {
    size_t count[FC_RECOMPUTE_FULL];
    fc_lane of[FC_RECOMPUTE_FULL][FC_MOST_LANES];
    fc_weights weights[FC_MOST_PIPELINES][FC_STAGE_KINDS];
    fc_toll_basis basis;
    fc_toll_cache *tolls;
    fc_toll_cache own_tolls;
} fc_lanes;

/* The walk must be at the least cp. `largest` are its costs in the largest micro-batch, with the
 * least recomputation allowed. */
void fc_lanes_open(fc_walk *walk, const fc_layer_costs *largest, fc_lanes *lanes);

bool fc_lanes_are_empty(const fc_lanes *lanes);

/* A floor from `largest` for this recomputation. */
fc_floor fc_recomputed_floor(const fc_walk *walk, const fc_lane *lane,
                             const fc_sequence_costs *largest, fc_recompute recompute);

#endif
