#include "workloads/training/search/layers.h"

static void slice_layers(fc_layer_cache *cache, int64_t micro_batch, fc_sliced_layers *layers) {
    layers->micro_batch = cache->split.layout.micro_batch = micro_batch;
    layers->known_footprints = layers->known_costs = layers->failed_costs = 0;
    fc_slice_prepare(cache->job, &cache->split.layout, &layers->slice);
}

/* NULL if there is no room. */
static fc_sliced_layers *lasting_layers(fc_kept_layers *lasting, size_t index) {
    fc_slice_pool *pool = lasting->pool;
    if (lasting->of[index] == NULL && pool->used < pool->capacity) {
        lasting->of[index] = &pool->slices[pool->used++];
        lasting->of[index]->micro_batch = 0;
    }
    return lasting->of[index];
}

static void forget_unless_placed_alike(const fc_layer_paths *paths, fc_kept_layers *lasting) {
    if (fc_same_bytes(paths, &lasting->paths, sizeof *paths)) {
        return;
    }
    memcpy(&lasting->paths, paths, sizeof *paths);
    for (size_t i = 0; i < FC_COUNT_OF(lasting->of); i++) {
        if (lasting->of[i] != NULL) {
            lasting->of[i]->micro_batch = 0;
        }
    }
}

void fc_layer_cache_open(const fc_job *job, const fc_layout *layout, fc_kept_layers *lasting,
                         fc_layer_cache *cache) {
    cache->job = job;
    cache->split.layout = *layout;
    cache->lasting = lasting;
    cache->largest = NULL;
    if (lasting != NULL) {
        memset(&cache->paths, 0, sizeof cache->paths); /* they are compared byte by byte */
    }
    fc_layer_paths_place(job, layout, &cache->paths);
    if (lasting != NULL) {
        forget_unless_placed_alike(&cache->paths, lasting);
        cache->largest = lasting_layers(lasting, 0);
    }
    if (cache->largest == NULL) {
        cache->largest = &cache->own_largest;
        cache->largest->micro_batch = 0;
    }
    if (cache->largest->micro_batch != layout->micro_batch) {
        slice_layers(cache, layout->micro_batch, cache->largest);
    }
    for (size_t i = 0; i < FC_KEPT_MICRO_BATCHES; i++) {
        cache->kept[i].micro_batch = 0;
    }
}

fc_sliced_layers *fc_layers_at(fc_layer_cache *cache, int64_t micro_batch) {
    if (micro_batch == cache->largest->micro_batch) {
        return cache->largest;
    }
    fc_sliced_layers *layers = cache->lasting != NULL && micro_batch <= FC_POOLED_MICRO_BATCHES
                                   ? lasting_layers(cache->lasting, (size_t)micro_batch)
                                   : NULL;
    if (layers == NULL) {
        layers = &cache->kept[(uint64_t)micro_batch % FC_KEPT_MICRO_BATCHES];
    }
    if (layers->micro_batch != micro_batch) {
        slice_layers(cache, micro_batch, layers);
    }
    return layers;
}

const fc_footprint *fc_layers_footprint(const fc_layer_cache *cache, fc_sliced_layers *layers,
                                        fc_recompute recompute) {
    const unsigned bit = 1U << recompute;
    if ((layers->known_footprints & bit) == 0) {
        layers->known_footprints |= bit;
        layers->footprints[recompute] = fc_footprint_of(cache->job, &layers->slice, recompute);
    }
    return &layers->footprints[recompute];
}

const fc_layer_costs *fc_layers_costs(fc_layer_cache *cache, fc_sliced_layers *layers,
                                      fc_recompute recompute, bool pairs_passes) {
    fc_split *split = &cache->split;
    const bool is_paired = pairs_passes && split->layout.ep > 1;
    const unsigned entry = 2 * recompute + is_paired;
    const unsigned bit = 1U << entry;
    if ((layers->known_costs & bit) == 0) {
        layers->known_costs |= bit;
        split->layout.micro_batch = layers->micro_batch;
        split->layout.recompute = recompute;
        split->pairs_passes = is_paired;
        if (fc_layer_costs_evaluate(cache->job, split, &cache->paths, &layers->slice,
                                    &layers->costs[entry], NULL) != FC_OK) {
            layers->failed_costs |= bit;
        }
    }
    return (layers->failed_costs & bit) == 0 ? &layers->costs[entry] : NULL;
}
