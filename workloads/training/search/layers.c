#include "workloads/training/search/layers.h"

static void slice_layers(fc_layer_cache *cache, int64_t micro_batch, fc_sliced_layers *layers) {
    layers->micro_batch = cache->split.layout.micro_batch = micro_batch;
    layers->known_footprints = layers->known_costs = layers->failed_costs = 0;
    fc_slice_prepare(cache->job, &cache->split.layout, &layers->slice);
}

void fc_layer_cache_open(const fc_job *job, const fc_layout *layout, fc_layer_cache *cache) {
    cache->job = job;
    cache->split.layout = *layout;
    fc_layer_paths_place(job, layout, &cache->paths);
    slice_layers(cache, layout->micro_batch, &cache->largest);
    for (size_t i = 0; i < FC_KEPT_MICRO_BATCHES; i++) {
        cache->kept[i].micro_batch = 0;
    }
}

fc_sliced_layers *fc_layers_at(fc_layer_cache *cache, int64_t micro_batch) {
    if (micro_batch == cache->largest.micro_batch) {
        return &cache->largest;
    }
    fc_sliced_layers *layers = &cache->kept[(uint64_t)micro_batch % FC_KEPT_MICRO_BATCHES];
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
