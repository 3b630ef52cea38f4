/* The inner half of the search: dp, the batch, virtual stages, ZeRO and recomputation. */
#include "workloads/training/search/rules.h"
#include "workloads/training/search/walk.h"
#include "workloads/training/step/assemble.h"

typedef struct {
    fc_walk *walk;
    fc_sliced_layers *layers;
    fc_recompute least_recompute;
    fc_batch_walk batches;
    fc_pace pace;
} step_walk;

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

static void price_step(const step_walk *self, unsigned complexity) {
    fc_walk *walk = self->walk;
    const fc_split *split = &walk->split;
    const double ceiling_s = fc_ledger_ceiling_s(walk->ledger, complexity);
    const fc_layer_costs *costs =
        fc_layers_costs(&walk->layers, self->layers, split->layout.recompute, split->pairs_passes);
    fc_step step;
    if (costs != NULL && sequence_s(self, fc_step_floor_s(walk->job, split, costs)) < ceiling_s &&
        fc_step_assemble(walk->job, split, &self->layers->slice, costs, &step, NULL) == FC_OK &&
        sequence_s(self, step.time_s) < ceiling_s) {
        fc_ledger_enter(walk->ledger,
                        &(fc_contender){complexity, sequence_s(self, step.time_s), split->layout});
    }
}

/* More recomputation can hide no more traffic than the time that it adds, so it is tried only
 * until the whole batch fits. */
static void try_recomputation(const step_walk *self, unsigned complexity) {
    for (fc_recompute kind = self->least_recompute; kind <= self->walk->space->most_recompute;
         kind++) {
        if (fit_micro_batches(self, kind)) {
            price_step(self, complexity);
            if (self->walk->split.micro_batches == self->batches.micro_batches) {
                return;
            }
        }
    }
}

static void try_zero_stages(const step_walk *self, double floor_s, unsigned complexity) {
    fc_walk *walk = self->walk;
    const fc_pipeline_option *option = walk->option;
    const int64_t usual = fc_max_count(
        fc_min_count(walk->job->training->rules.usual_zero, option->most_zero), option->least_zero);
    const int64_t stages = option->most_zero - option->least_zero + 1;
    for (int64_t i = 0; i < stages; i++) {
        const int64_t zero = usual + i <= option->most_zero ? usual + i : usual + i - stages;
        const unsigned own = complexity | (zero != usual ? FC_HAS_OTHER_ZERO : 0);
        if (floor_s < fc_ledger_ceiling_s(walk->ledger, own)) {
            walk->split.layout.zero = zero;
            try_recomputation(self, own);
        }
    }
}

/* The bubble only grows as virtual stages get fewer. */
static void try_virtual_stages(step_walk *self, const fc_layer_costs *costs, int64_t most_vpp,
                               unsigned complexity) {
    fc_walk *walk = self->walk;
    fc_split *split = &walk->split;
    fc_split_replicate(walk->job, self->batches.dp, split);
    self->pace = *fc_pace_at(&walk->paces, split->gpus);
    split->straggler_share = self->pace.straggler_share;
    complexity |= split->gpus < walk->job->allocation.gpus ? FC_HAS_IDLE_GPUS : 0;
    int64_t vpp = most_vpp;
    do {
        fc_split_schedule(walk->job, self->batches.micro_batches, vpp, split);
        const double floor_s = sequence_s(self, fc_step_floor_s(walk->job, split, costs));
        if (floor_s >= fc_ledger_ceiling_s(walk->ledger, complexity)) {
            return;
        }
        const bool is_even = fc_stages_are_even(walk->job, split->layout.pp, vpp);
        try_zero_stages(self, floor_s, complexity | (is_even ? 0 : FC_HAS_UNEVEN_STAGES));
        vpp = most_vpp > 1 ? fc_fewer_virtual_stages(walk->option, vpp) : 0;
    } while (vpp > 1);
}

/* With virtual stages, or without: each has its own rules for the batch. */
static void try_replicas(step_walk *self, int64_t most_vpp) {
    fc_walk *walk = self->walk;
    const fc_pipeline_option *option = walk->option;
    fc_layout *layout = &walk->split.layout;
    const bool could_pair =
        most_vpp > 1 || option->pp == 1 || walk->job->training->schedule == FC_SCHEDULE_DUALPIPE;
    const fc_layer_costs *costs =
        fc_layers_costs(&walk->layers, self->layers, self->least_recompute,
                        could_pair && fc_may_pair(walk, self->least_recompute));
    if (costs == NULL) {
        return;
    }
    const fc_floor floor = fc_floor_of(walk, costs, layout->micro_batch, layout->micro_batch,
                                       most_vpp > 1 ? option->most_chunks : 1);
    const unsigned complexity = walk->complexity | (most_vpp > 1 ? FC_HAS_VIRTUAL_STAGES : 0);
    const int64_t peak_dp = walk->paces.peak_gpus / (walk->packing.width * option->pp);
    layout->vpp = most_vpp;
    for (bool has_dp = fc_batch_walk_start(walk->request, &walk->packing, layout, &self->batches);
         has_dp && fc_could_win(walk, floor, self->batches.dp, complexity);
         has_dp = fc_batch_walk_next(&self->batches, peak_dp)) {
        try_virtual_stages(self, costs, most_vpp, complexity);
    }
}

void fc_walk_steps(fc_walk *walk, fc_sliced_layers *layers, fc_recompute recompute) {
    step_walk self = {.walk = walk, .layers = layers, .least_recompute = recompute};
    if (walk->option->most_vpp > 1) {
        try_replicas(&self, walk->option->most_vpp);
    }
    if (walk->option->least_vpp == 1) {
        try_replicas(&self, 1);
    }
}
