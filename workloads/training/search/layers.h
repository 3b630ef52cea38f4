/* The layers under one tp, cp, ep and etp, each worked out when the search first needs it. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_LAYERS_H
#define FC_WORKLOADS_TRAINING_SEARCH_LAYERS_H

#include "workloads/training/step/footprint.h"
#include "workloads/training/step/layer.h"

enum { FC_RECOMPUTE_KINDS = FC_RECOMPUTE_FULL + 1, FC_KEPT_MICRO_BATCHES = 8 };

/* At one micro-batch. Bits of the masks stand for the entries of the arrays. */
typedef struct {
    int64_t micro_batch;
    unsigned known_footprints, known_costs, failed_costs;
    fc_slice slice;
    fc_footprint footprints[FC_RECOMPUTE_KINDS];
    fc_layer_costs costs[2 * FC_RECOMPUTE_KINDS]; /* unpaired and paired */
} fc_sliced_layers;

typedef struct {
    fc_sliced_layers *slices;
    size_t used, capacity;
} fc_slice_pool;

enum { FC_POOLED_MICRO_BATCHES = 64 };

/* Layers that outlast a search. They hold for as long as their groups get the same paths. */
typedef struct {
    fc_slice_pool *pool;
    fc_layer_paths paths;
    fc_sliced_layers *of[FC_POOLED_MICRO_BATCHES + 1]; /* by micro-batch, and first the largest */
} fc_kept_layers;

typedef struct {
    const fc_job *job;
    fc_split split; /* has only what the layers' costs read */
    fc_layer_paths paths;
    fc_kept_layers *lasting; /* or NULL */
    fc_sliced_layers *largest;
    fc_sliced_layers own_largest;
    fc_sliced_layers kept[FC_KEPT_MICRO_BATCHES];
} fc_layer_cache;

/* Starts with this layout's groups, and with what `lasting` has of them unless it is NULL. The
 * layout's micro-batch is the largest that may be asked for. */
void fc_layer_cache_open(const fc_job *job, const fc_layout *layout, fc_kept_layers *lasting,
                         fc_layer_cache *cache);

/* Valid until another micro-batch is asked for. */
fc_sliced_layers *fc_layers_at(fc_layer_cache *cache, int64_t micro_batch);

const fc_footprint *fc_layers_footprint(const fc_layer_cache *cache, fc_sliced_layers *layers,
                                        fc_recompute recompute);

/* NULL where the fabric cannot carry their traffic. */
const fc_layer_costs *fc_layers_costs(fc_layer_cache *cache, fc_sliced_layers *layers,
                                      fc_recompute recompute, bool pairs_passes);

#endif
