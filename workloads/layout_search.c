/* Branch and bound over the layout. A candidate is dropped when its pipeline alone takes longer
 * than the best step so far, or when it does not fit; only the rest have their other traffic
 * priced. */
#include "workloads/layout_search.h"

#include <math.h>

#include "workloads/step/assemble.h"
#include "workloads/step/counts.h"
#include "workloads/step/footprint.h"
#include "workloads/step/overflow.h"

enum { MAX_OPTIONS = 64, RECOMPUTE_KINDS = FC_RECOMPUTE_FULL + 1 };

/* The search may idle one GPU in this many of a domain: 8 of an NVL72's 72, but none of a node. */
enum { IDLE_ONE_IN = 9 };

/* Layouts this close in memory are equally lean: the memory model cannot tell them apart. */
static const double memory_tie = 0.02;

typedef struct {
    int64_t values[MAX_OPTIONS]; /* ascending */
    size_t count;
} options_list;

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

typedef struct search {
    fc_job job; /* with the batch being tried */
    int64_t least_batch, most_batch;
    double steps; /* of that batch in the largest */
    options_list tp, ep, pp, micro_batch;
    int64_t least_zero, most_zero;
    fc_recompute least_recompute, most_recompute;
    int64_t most_idle_gpus;
    fc_layer_paths paths;
    layer_cache layers[FC_MOST_AUTO_MICRO_BATCH];
    fc_step *best;
    double best_s;
    bool found;
} search;

/* The user's value, or the divisors of `number` up to `limit`. */
static void list_options(int64_t given, int64_t number, int64_t limit, options_list *list) {
    list->values[0] = fc_max_count(given, 1);
    list->count = 1;
    const int64_t last = given == FC_AUTO ? fc_min_count(number, limit) : 0;
    for (int64_t value = 2; value <= last && list->count < MAX_OPTIONS; value++) {
        if (fc_divides(value, number)) {
            list->values[list->count++] = value;
        }
    }
}

static void list_virtual_stages(const fc_job *job, int64_t pp, options_list *list) {
    const int64_t stage_layers = fc_quotient(job->model.shape.layers + pp - 1, pp);
    list_options(job->training->layout.vpp, pp == 1 ? 1 : stage_layers, FC_MOST_AUTO_VPP, list);
}

/* A layout only gains from more micro-batches in a step, so it takes the largest batch allowed that
 * is a multiple of the sequences that it runs at once. Returns false if there is none. */
static bool take_batch(search *self, int64_t at_once) {
    if (self->least_batch == self->most_batch) {
        return true;
    }
    const int64_t batch =
        at_once > self->most_batch ? 0 : fc_quotient(self->most_batch, at_once) * at_once;
    if (batch < self->least_batch) {
        return false;
    }
    self->job.global_batch = batch;
    self->steps = (double)self->most_batch / (double)batch;
    return true;
}

static layer_cache *sliced_layers(search *self, size_t batch_index, const fc_layout *layout) {
    layer_cache *cache = &self->layers[batch_index];
    if (!cache->has_slice) {
        cache->has_slice = true;
        cache->cheapest = NULL;
        fc_layout sliced = *layout;
        sliced.micro_batch = self->micro_batch.values[batch_index];
        fc_slice_prepare(&self->job, &sliced, &cache->slice);
        for (fc_recompute kind = self->least_recompute; kind <= self->most_recompute; kind++) {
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
    for (fc_recompute kind = self->least_recompute; kind <= self->most_recompute; kind++) {
        split->layout.recompute = kind;
        const fc_layer_costs *costs = layer_costs(self, cache, split);
        if (costs == NULL ||
            self->steps * fc_step_floor_s(&self->job, split, costs) >= self->best_s) {
            return kind > self->least_recompute;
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
    const int64_t larger = self->micro_batch.values[larger_index];
    if (cache->cheapest == NULL) {
        fc_split cheapest = *split;
        cheapest.pairs_passes = true;
        cheapest.layout.micro_batch = larger;
        cheapest.layout.recompute = self->least_recompute;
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
static size_t rebatch(search *self, int64_t micro_batch, const options_list *vpp, fc_split *split) {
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
    fc_memory_evaluate(&self->job, split, &cache->footprints[self->most_recompute], &leanest);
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
    const size_t last = self->micro_batch.count - 1;
    options_list vpp;
    list_virtual_stages(&self->job, split->layout.pp, &vpp);
    bool could_win = false;
    for (size_t i = 0; i <= last && split->dp * self->micro_batch.values[i] <= self->most_batch;
         i++) {
        const size_t vpp_count = rebatch(self, self->micro_batch.values[i], &vpp, split);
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
    options_list vpp;
    list_virtual_stages(&self->job, split->layout.pp, &vpp);
    for (size_t i = 0; i < vpp.count; i++) {
        if (fc_split_rebatch(&self->job, split->layout.micro_batch, vpp.values[i], split, NULL) !=
            FC_OK) {
            break;
        }
        fc_memory memory;
        fc_memory_evaluate(&self->job, split, &cache->footprints[self->most_recompute], &memory);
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

/* The user's layout with the leanest value wherever it is on auto. */
static fc_layout lean_layout(const search *self) {
    fc_layout layout = self->job.training->layout;
    layout.tp = self->tp.values[0];
    layout.ep = self->ep.values[0];
    layout.pp = self->pp.values[0];
    layout.micro_batch = self->micro_batch.values[0];
    layout.vpp = fc_max_count(layout.vpp, 1);
    layout.zero = self->least_zero;
    layout.recompute = self->most_recompute;
    return layout;
}

static void visit_pipelines(search *self, fc_layout layout, bool (*visit)(search *, fc_split *)) {
    bool is_placed = false;
    for (size_t pp = 0; pp < self->pp.count; pp++) {
        layout.pp = self->pp.values[pp];
        const int64_t dp = fc_ceil_div(self->job.system->gpus, layout.tp * layout.cp * layout.pp);
        for (layout.zero = self->least_zero; layout.zero <= self->most_zero; layout.zero++) {
            fc_split split;
            if (!take_batch(self, dp * layout.micro_batch) ||
                fc_split_prepare(&self->job, &layout, &split, NULL) != FC_OK ||
                split.idle_gpus > self->most_idle_gpus) {
                continue;
            }
            if (!is_placed) {
                is_placed = true;
                fc_layer_paths_place(&self->job, &layout, &self->paths);
                for (size_t batch = 0; batch < self->micro_batch.count; batch++) {
                    self->layers[batch].has_slice = false;
                }
            }
            if (!visit(self, &split)) {
                break;
            }
        }
    }
}

static void visit_splits(search *self, bool (*visit)(search *, fc_split *)) {
    fc_layout layout = lean_layout(self);
    for (size_t tp = 0; tp < self->tp.count; tp++) {
        layout.tp = self->tp.values[tp];
        for (size_t ep = self->ep.count; ep-- > 0;) {
            layout.ep = self->ep.values[ep];
            visit_pipelines(self, layout, visit);
        }
    }
}

/* Where the batch is free, so is the micro-batch. */
static void list_micro_batches(search *self) {
    const int64_t given = self->job.training->layout.micro_batch;
    options_list *list = &self->micro_batch;
    list_options(given, self->most_batch, FC_MOST_AUTO_MICRO_BATCH, list);
    if (given == FC_AUTO && self->least_batch < self->most_batch) {
        for (list->count = 0; list->count < FC_MOST_AUTO_MICRO_BATCH; list->count++) {
            list->values[list->count] = (int64_t)list->count + 1;
        }
    }
}

static void start_search(const fc_job *job, fc_search_options options, fc_step *best,
                         search *self) {
    const fc_layout *given = &job->training->layout;
    const fc_model_spec *shape = &job->model.shape;
    const int64_t gpus = job->system->gpus;
    self->job = *job;
    self->most_batch = job->global_batch;
    self->least_batch = options.least_batch > 0 ? options.least_batch : job->global_batch;
    self->steps = 1;
    list_options(given->tp, fc_gcd(shape->heads, gpus), FC_MOST_AUTO_TP, &self->tp);
    list_options(given->ep, shape->experts > 0 ? fc_gcd(shape->experts, gpus) : 1,
                 shape->experts + 1, &self->ep);
    list_options(given->pp, gpus, shape->layers, &self->pp);
    list_micro_batches(self);
    self->least_zero = options.choose_zero ? 0 : given->zero;
    self->most_zero = options.choose_zero ? FC_LAST_ZERO_STAGE : given->zero;
    const bool chooses_recompute = given->recompute == FC_RECOMPUTE_AUTO;
    self->least_recompute = chooses_recompute ? FC_RECOMPUTE_NONE : given->recompute;
    self->most_recompute = chooses_recompute ? FC_RECOMPUTE_FULL : given->recompute;
    const fc_layout lean = lean_layout(self);
    self->most_idle_gpus =
        fc_max_count(fc_idle_gpus(job->system, &lean),
                     options.fill_domains ? 0 : job->system->scale_up_domain / IDLE_ONE_IN);
    self->best = best;
    self->best_s = options.beat_s > 0 ? options.beat_s : (double)INFINITY;
    self->found = false;
}

/* Words the refusal of the plainest candidate, which has a pipeline if the settings need one. */
static fc_status refuse_all(const search *self, fc_error *error) {
    const fc_training_spec *training = self->job.training;
    fc_layout layout = lean_layout(self);
    if (training->layout.pp == FC_AUTO &&
        (layout.vpp > 1 || training->schedule == FC_SCHEDULE_DUALPIPE)) {
        layout.pp = 2;
    }
    fc_split split;
    fc_split_prepare(&self->job, &layout, &split, error);
    if (self->tp.count > 1 || self->pp.count > 1) {
        fc_error_prefix(error, "no layout can run; for example, with tp %lld and pp %lld",
                        (long long)layout.tp, (long long)layout.pp);
    }
    return FC_BAD_INPUT;
}

static fc_status refuse_slower(fc_search_options options, fc_error *error) {
    return FC_NO_ANSWER(error, "no layout that fits has a step shorter than %g s", options.beat_s);
}

/* Leaves the fastest layout that fits in `best`, or failing that the leanest. */
static fc_status choose(const fc_job *job, fc_search_options options, fc_step *best,
                        fc_error *error) {
    search self;
    start_search(job, options, best, &self);
    visit_splits(&self, try_batches);
    if (self.found) {
        return FC_OK;
    }
    if (options.beat_s > 0) {
        return refuse_slower(options, error);
    }
    visit_splits(&self, try_leanest);
    if (!self.found) {
        self.job = *job;
        return refuse_all(&self, error);
    }
    if (options.allow_overflow && !fc_memory_fits(&best->memory)) {
        fc_job roomier = *job;
        roomier.usable_bytes = best->memory.total_bytes * (1 + memory_tie);
        start_search(&roomier, options, best, &self);
        visit_splits(&self, try_batches);
    }
    const fc_layout leanest = best->layout;
    self.job.global_batch = fc_step_batch(best);
    return fc_step_evaluate(&self.job, &leanest, best, error);
}

fc_status fc_layout_search(const fc_job *job, fc_search_options options, fc_step *best,
                           fc_error *error) {
    fc_layout given = job->training->layout;
    if (given.ep == FC_AUTO && job->model.shape.experts == 0) {
        given.ep = 1;
    }
    if (given.vpp == FC_AUTO && given.pp == 1) {
        given.vpp = 1;
    }
    const bool is_complete = !options.choose_zero && options.least_batch == 0 &&
                             given.tp != FC_AUTO && given.pp != FC_AUTO && given.ep != FC_AUTO &&
                             given.vpp != FC_AUTO && given.micro_batch != FC_AUTO &&
                             given.recompute != FC_RECOMPUTE_AUTO;
    FC_TRY(is_complete ? fc_step_evaluate(job, &given, best, error)
                       : choose(job, options, best, error));
    if (!fc_memory_fits(&best->memory) && !options.allow_overflow) {
        return fc_refuse_overflow(job, best, error);
    }
    if (options.beat_s > 0 && best->time_s >= options.beat_s) {
        return refuse_slower(options, error);
    }
    return FC_OK;
}
