/* Branch and bound over the layout. A candidate is dropped when its pipeline alone takes longer
 * than the best step so far, or when it does not fit; only the rest have their other traffic
 * priced. */
#include "workloads/training/search/bound.h"

#include "core/counts.h"
#include "workloads/training/step/assemble.h"
#include "workloads/training/step/footprint.h"

enum { RECOMPUTE_KINDS = FC_RECOMPUTE_FULL + 1 };

typedef struct {
    bool is_known;
    bool can_run;
    fc_layer_costs costs;
} cached_costs;

/* The layers under one tp, ep and micro-batch, worked out when first needed. */
typedef struct {
    bool has_slice;
    const fc_layer_costs *cheapest; /* NULL until known */
    fc_slice slice;
    fc_footprint footprints[RECOMPUTE_KINDS];
    cached_costs unpaired[RECOMPUTE_KINDS], paired[RECOMPUTE_KINDS];
} layer_cache;

typedef struct {
    fc_job job; /* with the batch being tried */
    const fc_layout_space *space;
    double steps; /* of that batch in the largest */
    fc_layer_paths paths;
    layer_cache layers[FC_MOST_AUTO_MICRO_BATCH];
    fc_step *best;
    double best_s;
    bool found;
} search;

/* A layout only gains from more micro-batches in a step, so it takes the largest batch allowed that
 * is a multiple of the sequences that it runs at once. Returns false if there is none. */
static bool take_batch(search *self, int64_t at_once) {
    if (self->space->least_batch == self->space->most_batch) {
        return true;
    }
    const int64_t batch = at_once > self->space->most_batch
                              ? 0
                              : fc_quotient(self->space->most_batch, at_once) * at_once;
    if (batch < self->space->least_batch) {
        return false;
    }
    self->job.global_batch = batch;
    self->steps = (double)self->space->most_batch / (double)batch;
    return true;
}

static layer_cache *sliced_layers(search *self, size_t batch_index, const fc_layout *layout) {
    layer_cache *cache = &self->layers[batch_index];
    if (!cache->has_slice) {
        cache->has_slice = true;
        cache->cheapest = NULL;
        fc_layout sliced = *layout;
        sliced.micro_batch = self->space->micro_batch.values[batch_index];
        fc_slice_prepare(&self->job, &sliced, &cache->slice);
        for (fc_recompute kind = self->space->least_recompute; kind <= self->space->most_recompute;
             kind++) {
            cache->footprints[kind] = fc_footprint_of(&self->job, &cache->slice, kind);
            cache->unpaired[kind].is_known = cache->paired[kind].is_known = false;
        }
    }
    return cache;
}

/* NULL where the fabric cannot carry the layers' traffic. */
static const fc_layer_costs *layer_costs(search *self, layer_cache *cache, const fc_split *split) {
    const bool is_paired = split->pairs_passes && split->layout.ep > 1;
    cached_costs *entry = &(is_paired ? cache->paired : cache->unpaired)[split->layout.recompute];
    if (!entry->is_known) {
        entry->is_known = true;
        entry->can_run = fc_layer_costs_evaluate(&self->job, split, &self->paths, &cache->slice,
                                                 &entry->costs, NULL) == FC_OK;
    }
    return entry->can_run ? &entry->costs : NULL;
}

/* Tries the least recomputation that fits: more can hide no more traffic than the time it adds.
 * Returns false if even the least of all is too slow. */
static bool try_recomputation(search *self, fc_split *split, layer_cache *cache) {
    for (fc_recompute kind = self->space->least_recompute; kind <= self->space->most_recompute;
         kind++) {
        split->layout.recompute = kind;
        const fc_layer_costs *costs = layer_costs(self, cache, split);
        if (costs == NULL ||
            self->steps * fc_step_floor_s(&self->job, split, costs) >= self->best_s) {
            return kind > self->space->least_recompute;
        }
        fc_memory memory;
        fc_memory_evaluate(&self->job, split, &cache->footprints[kind], &memory);
        if (!fc_memory_fits(&memory)) {
            continue;
        }
        fc_step step;
        if (fc_step_assemble(&self->job, split, &cache->slice, costs, &step, NULL) == FC_OK &&
            self->steps * step.time_s < self->best_s) {
            step.memory = memory;
            *self->best = step;
            self->best_s = self->steps * step.time_s;
            self->found = true;
        }
        break;
    }
    return true;
}

/* Whether the pipeline would be too slow even with its layers at their cheapest: with the least
 * recomputation, and at what a sequence costs in a micro-batch as large or larger. */
static bool is_too_slow(search *self, const fc_split *split, size_t larger_index) {
    layer_cache *cache = sliced_layers(self, larger_index, &split->layout);
    const int64_t larger = self->space->micro_batch.values[larger_index];
    if (cache->cheapest == NULL) {
        fc_split cheapest = *split;
        cheapest.pairs_passes = true;
        cheapest.layout.micro_batch = larger;
        cheapest.layout.recompute = self->space->least_recompute;
        cache->cheapest = layer_costs(self, cache, &cheapest);
    }
    return cache->cheapest == NULL || self->steps *
                                              fc_step_floor_s(&self->job, split, cache->cheapest) *
                                              (double)split->layout.micro_batch >=
                                          self->best_s * (double)larger;
}

/* Virtual stages shrink only what ZeRO 2 and 3 hold whole. */
static double bytes_under_any_vpp(const fc_memory *memory, int64_t zero) {
    return memory->total_bytes - (zero >= 2 ? memory->gradients_bytes : 0) -
           (zero >= 3 ? memory->weights_bytes : 0);
}

/* Gives the split this micro-batch and as many virtual stages as it can run with. Returns how many
 * of the options are left, 0 if it cannot run. */
static size_t rebatch(search *self, int64_t micro_batch, const fc_layout_values *vpp,
                      fc_split *split) {
    size_t count = take_batch(self, split->dp * micro_batch) ? vpp->count : 0;
    if (count == 0 ||
        fc_split_rebatch(&self->job, micro_batch, vpp->values[0], split, NULL) != FC_OK) {
        return 0;
    }
    while (count > 1 && fc_split_rebatch(&self->job, micro_batch, vpp->values[count - 1], split,
                                         NULL) != FC_OK) {
        count--;
    }
    split->layout.vpp = vpp->values[count - 1];
    return count;
}

/* Returns false if it cannot fit. The bubble only grows as virtual stages get fewer. */
static bool try_virtual_stages(search *self, fc_split *split, size_t batch_index,
                               const int64_t *vpp, size_t count) {
    layer_cache *cache = sliced_layers(self, batch_index, &split->layout);
    const int64_t micro_batch = split->layout.micro_batch;
    fc_split_rebatch(&self->job, micro_batch, vpp[0], split, NULL);
    fc_memory leanest;
    fc_memory_evaluate(&self->job, split, &cache->footprints[self->space->most_recompute],
                       &leanest);
    if (bytes_under_any_vpp(&leanest, split->layout.zero) > leanest.usable_bytes) {
        return false;
    }
    for (size_t i = count; i-- > 0;) {
        if (fc_split_rebatch(&self->job, micro_batch, vpp[i], split, NULL) == FC_OK &&
            !try_recomputation(self, split, cache)) {
            break;
        }
    }
    return true;
}

/* Memory and the bubble only grow with the micro-batch, and the layers' time for each sequence only
 * shrinks. So the largest micro-batch bounds them all, and the last of each octave bounds that
 * octave. Returns false if all are too slow, which no ZeRO stage can mend. */
static bool try_batches(search *self, fc_split *split) {
    const size_t last = self->space->micro_batch.count - 1;
    fc_layout_values vpp;
    fc_layout_space_vpp(&self->job, split->layout.pp, &vpp);
    bool could_win = false;
    for (size_t i = 0;
         i <= last && split->dp * self->space->micro_batch.values[i] <= self->space->most_batch;
         i++) {
        const size_t vpp_count = rebatch(self, self->space->micro_batch.values[i], &vpp, split);
        if (vpp_count == 0) {
            continue;
        }
        if (is_too_slow(self, split, last)) {
            break;
        }
        const size_t octave_end = ((size_t)1 << fc_ceil_log2((int64_t)i + 1)) - 1;
        if (octave_end < last && is_too_slow(self, split, octave_end)) {
            i = octave_end;
            continue;
        }
        could_win = true;
        if (!try_virtual_stages(self, split, i, vpp.values, vpp_count)) {
            break;
        }
    }
    return could_win;
}

/* Keeps the layout that needs least memory in self->best, without its times. */
static bool try_leanest(search *self, fc_split *split) {
    const layer_cache *cache = sliced_layers(self, 0, &split->layout);
    fc_layout_values vpp;
    fc_layout_space_vpp(&self->job, split->layout.pp, &vpp);
    for (size_t i = 0; i < vpp.count; i++) {
        if (fc_split_rebatch(&self->job, split->layout.micro_batch, vpp.values[i], split, NULL) !=
            FC_OK) {
            break;
        }
        fc_memory memory;
        fc_memory_evaluate(&self->job, split, &cache->footprints[self->space->most_recompute],
                           &memory);
        if (!self->found || memory.total_bytes < self->best->memory.total_bytes) {
            *self->best = (fc_step){.layout = split->layout,
                                    .dp = split->dp,
                                    .micro_batches = split->micro_batches,
                                    .memory = memory};
            self->found = true;
        }
    }
    return true;
}

typedef bool (*visitor)(search *self, fc_split *split);

static void visit_pipelines(search *self, fc_layout layout, visitor visit) {
    bool is_placed = false;
    for (size_t pp = 0; pp < self->space->pp.count; pp++) {
        layout.pp = self->space->pp.values[pp];
        const int64_t dp =
            fc_ceil_div(self->job.allocation.gpus, layout.tp * layout.cp * layout.pp);
        for (layout.zero = self->space->least_zero; layout.zero <= self->space->most_zero;
             layout.zero++) {
            fc_split split;
            if (!take_batch(self, dp * layout.micro_batch) ||
                fc_split_prepare(&self->job, &layout, &split, NULL) != FC_OK ||
                split.idle_gpus > self->space->most_idle_gpus) {
                continue;
            }
            if (!is_placed) {
                is_placed = true;
                fc_layer_paths_place(&self->job, &layout, &self->paths);
                for (size_t batch = 0; batch < self->space->micro_batch.count; batch++) {
                    self->layers[batch].has_slice = false;
                }
            }
            if (!visit(self, &split)) {
                break;
            }
        }
    }
}

static bool visit_splits(const fc_job *job, const fc_layout_space *space, double beat_s,
                         visitor visit, fc_step *best) {
    search self; /* too large to clear: its caches are marked as they come into use */
    self.job = *job;
    self.space = space;
    self.steps = 1;
    self.best = best;
    self.best_s = beat_s;
    self.found = false;
    fc_layout layout = space->lean;
    for (size_t tp = 0; tp < space->tp.count; tp++) {
        layout.tp = space->tp.values[tp];
        for (size_t ep = space->ep.count; ep-- > 0;) {
            layout.ep = space->ep.values[ep];
            visit_pipelines(&self, layout, visit);
        }
    }
    return self.found;
}

bool fc_search_fastest(const fc_job *job, const fc_layout_space *space, double beat_s,
                       fc_step *best) {
    return visit_splits(job, space, beat_s, try_batches, best);
}

bool fc_search_leanest(const fc_job *job, const fc_layout_space *space, fc_step *best) {
    return visit_splits(job, space, 0, try_leanest, best);
}
