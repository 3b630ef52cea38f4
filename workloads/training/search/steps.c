#include "workloads/training/search/steps.h"

#include "workloads/training/search/rules.h"
#include "workloads/training/step/assemble.h"

typedef struct {
    fc_walk *walk;
    const fc_lane *lane;
    fc_sliced_layers *layers;
    fc_floor floor;
    fc_batch_walk batches;
    fc_pace pace;
} step_walk;

/* What is known of one dp, as the virtual stages get fewer. */
typedef struct {
    fc_recompute least_recompute; /* past FC_RECOMPUTE_FULL if nothing fits */
    double beyond_floor_s;        /* of the last step priced, without its pipeline traffic */
    double traffic_s;             /* the same step's, for each of its virtual stages */
} record;

static bool fits(const step_walk *self, int64_t micro_batches, fc_recompute recompute) {
    fc_walk *walk = self->walk;
    fc_split *split = &walk->split;
    if (micro_batches != split->micro_batches) {
        fc_split_schedule(walk->job, micro_batches, split->layout.vpp, split);
    }
    fc_split_recompute(walk->job, recompute, split);
    fc_memory memory;
    fc_memory_evaluate(walk->job, split,
                       fc_layers_footprint(&walk->layers, self->layers, recompute), &memory);
    return fc_memory_fits(&memory);
}

/* Gives the split the most micro-batches that fit, if any do. Fewer take less memory only where a
 * stage holds them all at once. */
static bool fit_micro_batches(const step_walk *self, fc_recompute recompute) {
    const fc_batch_walk *batches = &self->batches;
    if (fits(self, batches->micro_batches, recompute)) {
        return true;
    }
    const fc_pipeline pipeline = fc_split_pipeline(&self->walk->split);
    int64_t low = fc_fewest_micro_batches(batches);
    int64_t high = batches->micro_batches;
    if (low >= high || (double)low >= fc_pipeline_in_flight(&pipeline, 0) ||
        !fits(self, low, recompute)) {
        return false;
    }
    while (high - low > 1) {
        const int64_t middle = (low + high) / 2;
        *(fits(self, fc_micro_batches_at_most(batches, middle), recompute) ? &low : &high) = middle;
    }
    return fits(self, fc_micro_batches_at_most(batches, low), recompute);
}

static double sequence_s(const step_walk *self, double step_s) {
    return step_s * self->pace.stretch / (double)self->walk->split.layout.global_batch;
}

static void price_step(const step_walk *self, unsigned complexity, record *known) {
    fc_walk *walk = self->walk;
    const fc_split *split = &walk->split;
    const double ceiling_s = fc_ledger_ceiling_s(walk->ledger, complexity);
    const fc_layer_costs *costs =
        fc_layers_costs(&walk->layers, self->layers, split->layout.recompute, split->pairs_passes);
    if (costs == NULL) {
        return;
    }
    const double floor_s = fc_step_floor_s(walk->job, split, costs);
    fc_step step;
    if (sequence_s(self, floor_s) >= ceiling_s ||
        fc_step_assemble(walk->job, split, &self->layers->slice, costs, &step, NULL) != FC_OK) {
        return;
    }
    if (split->layout.recompute == known->least_recompute &&
        split->micro_batches == self->batches.micro_batches) {
        known->beyond_floor_s = step.time_s - floor_s - step.pipeline.time_s;
        known->traffic_s = step.pipeline.time_s / (double)split->layout.vpp;
    }
    /* Neighbours like the job send as much as its own layout does, so each layout meets its own. */
    if (walk->job != walk->request->job && sequence_s(self, step.time_s) < ceiling_s &&
        fc_step_evaluate(walk->request->job, &split->layout, &step, NULL) != FC_OK) {
        return;
    }
    if (sequence_s(self, step.time_s) < ceiling_s) {
        fc_ledger_enter(walk->ledger,
                        &(fc_contender){complexity, sequence_s(self, step.time_s), split->layout});
    }
}

/* More recomputation can hide no more traffic than the time that it adds, so it is tried only
 * until the whole batch fits. */
static void try_recomputation(const step_walk *self, unsigned complexity, record *known) {
    for (fc_recompute kind = known->least_recompute; kind <= self->walk->space->most_recompute;
         kind++) {
        if (fit_micro_batches(self, kind)) {
            price_step(self, complexity, known);
            if (self->walk->split.micro_batches == self->batches.micro_batches) {
                return;
            }
        } else if (kind == known->least_recompute &&
                   self->walk->split.group == self->lane->option->pp) {
            *known = (record){.least_recompute = kind + 1};
        }
    }
}

/* What the split's step takes beyond its pipeline: no less than its tolls, nor than with more
 * virtual stages less their share of the sends. */
static double least_beyond_s(const step_walk *self, const record *known) {
    const fc_walk *walk = self->walk;
    const fc_split *split = &walk->split;
    const fc_tolls *tolls = &self->lane->tolls;
    const double vpp = (double)split->layout.vpp;
    const double micro_batch = (double)split->layout.micro_batch;
    const double rounds = (double)split->micro_batches / (double)split->layout.pp;
    const double sends_s = (vpp > 1 ? vpp * tolls->interleaved_gpu_s : tolls->plain_gpu_s) *
                           rounds * micro_batch / (double)walk->packing.width;
    const double exposed_s =
        fc_least_exposed_s(walk, self->lane, micro_batch * self->floor.cover_s, split->chunks);
    return fc_max(sends_s +
                      exposed_s * (self->lane->zero == FC_LAST_ZERO_STAGE ? fc_max(rounds, 1) : 1),
                  known->beyond_floor_s + known->traffic_s * vpp);
}

/* The bubble only grows as virtual stages get fewer, and so does the memory. Returns the least
 * recomputation that may fit with fewer copies. */
static fc_recompute try_virtual_stages(step_walk *self, int64_t most_vpp, unsigned complexity,
                                       fc_recompute recompute) {
    fc_walk *walk = self->walk;
    const fc_pipeline_option *option = self->lane->option;
    fc_split *split = &walk->split;
    split->layout.dp = split->dp = self->batches.dp;
    self->pace = *fc_pace_at(&walk->paces, fc_layout_gpus(&split->layout));
    complexity |= self->pace.gpus < walk->job->allocation.gpus ? FC_HAS_IDLE_GPUS : 0;
    const double micro_batch = (double)split->layout.micro_batch;
    const double busy_s = (double)self->batches.micro_batches * micro_batch *
                          self->floor.work_gpu_s / (double)(walk->packing.width * option->pp);
    record known = {.least_recompute = recompute};
    bool is_replicated = false;
    for (int64_t vpp = most_vpp; vpp > 1 || vpp == most_vpp;
         vpp = most_vpp > 1 ? fc_fewer_virtual_stages(option, vpp) : 0) {
        fc_split_schedule(walk->job, self->batches.micro_batches, vpp, split);
        const double floor_s = (busy_s + micro_batch * self->floor.bubble_s / split->chunks) *
                               (1 + self->pace.straggler_share);
        if (sequence_s(self, floor_s) >= fc_ledger_ceiling_s(walk->ledger, complexity)) {
            break;
        }
        const unsigned own =
            complexity |
            (fc_stages_are_even(walk->job, option->pp, vpp) ? 0 : FC_HAS_UNEVEN_STAGES);
        if (sequence_s(self, floor_s + least_beyond_s(self, &known)) >=
            fc_ledger_ceiling_s(walk->ledger, own)) {
            continue;
        }
        if (!is_replicated) {
            is_replicated = true;
            memcpy(split->stages, option->stages, sizeof split->stages);
            memcpy(split->weights, self->lane->weights, sizeof split->weights);
            fc_split_replicate(walk->job, self->batches.dp, split);
            split->straggler_share = self->pace.straggler_share;
        }
        try_recomputation(self, own, &known);
        recompute = vpp == most_vpp ? known.least_recompute : recompute;
    }
    return recompute;
}

/* The most GPUs below these at which a step may be suddenly better: one site fewer, or the peak. */
static int64_t next_edge_gpus(const fc_walk *walk, int64_t gpus) {
    const fc_system *system = walk->job->system;
    const int64_t peak = walk->paces.peak_gpus < gpus ? walk->paces.peak_gpus : 0;
    if (walk->job->allocation.sites == 1) {
        return peak;
    }
    const int64_t site =
        fc_max_count(system->sites.gpus * walk->packing.domain_gpus / system->scale_up_domain, 1);
    return fc_max_count(peak, (gpus - 1) / site * site);
}

/* With virtual stages, or without: each has its own rules for the batch. */
static void try_replicas(step_walk *self, bool interleaves, fc_recompute recompute) {
    fc_walk *walk = self->walk;
    const fc_lane *lane = self->lane;
    const fc_pipeline_option *option = lane->option;
    const double micro_batch = (double)self->layers->micro_batch;
    const unsigned complexity =
        walk->complexity | lane->complexity | (interleaves ? FC_HAS_VIRTUAL_STAGES : 0);
    const double beyond_s =
        fc_least_pipeline_s(walk, lane, self->floor, micro_batch, interleaves) +
        walk->per_batch * fc_least_exposed_s(walk, lane, micro_batch * self->floor.cover_s,
                                             interleaves ? option->most_chunks : 1);
    if (self->floor.work_gpu_s * walk->per_gpu + beyond_s >=
        fc_ledger_ceiling_s(walk->ledger, complexity)) {
        return;
    }
    fc_layout *layout = &walk->split.layout;
    const int64_t most_vpp = interleaves ? option->most_vpp : 1;
    const int64_t copy_gpus = walk->packing.width * option->pp;
    layout->pp = option->pp;
    layout->zero = lane->zero;
    layout->micro_batch = self->layers->micro_batch;
    layout->vpp = most_vpp;
    for (bool has_dp = fc_batch_walk_start(walk->request, &walk->packing, layout, &self->batches);
         has_dp && recompute <= walk->space->most_recompute &&
         self->floor.work_gpu_s <
             (fc_ledger_ceiling_s(walk->ledger, complexity) - beyond_s) *
                 fc_most_pipeline_gpus(&walk->paces, self->batches.dp * copy_gpus);
         has_dp = fc_batch_walk_next(
             &self->batches, next_edge_gpus(walk, self->batches.dp * copy_gpus) / copy_gpus)) {
        recompute = try_virtual_stages(self, most_vpp, complexity, recompute);
    }
}

void fc_walk_steps(fc_walk *walk, const fc_lane *lane, fc_sliced_layers *layers,
                   fc_recompute recompute, fc_floor floor) {
    fc_lane longer = *lane;
    step_walk self;
    self.walk = walk;
    self.lane = &longer;
    self.layers = layers;
    self.floor = floor;
    for (; longer.option <= lane->option + lane->option->followers; longer.option++) {
        self.floor.work_gpu_s =
            floor.work_gpu_s * (double)longer.option->pp / (double)lane->option->pp;
        longer.complexity |= longer.option->is_even ? 0 : FC_HAS_UNEVEN_STAGES;
        if (self.floor.work_gpu_s * walk->per_gpu >= fc_lane_ceiling_s(walk, lane)) {
            return;
        }
        if (longer.option->most_vpp > 1) {
            try_replicas(&self, true, recompute);
        }
        if (longer.option->least_vpp == 1) {
            try_replicas(&self, false, recompute);
        }
    }
}
