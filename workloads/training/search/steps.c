#include "workloads/training/search/steps.h"

#include "workloads/training/search/rules.h"
#include "workloads/training/step/assemble.h"

typedef struct {
    fc_walk *walk;
    const fc_pipeline_option *option;
    const fc_weights *weights;
    fc_sliced_layers *layers;
    fc_batch_walk batches;
    fc_pace pace;
} step_walk;

/* What is known of one ZeRO stage, as the virtual stages get fewer. */
typedef struct {
    fc_recompute least_recompute; /* past FC_RECOMPUTE_FULL if nothing fits */
    double beyond_floor_s;        /* of the last step priced, without its pipeline traffic */
    double traffic_s;             /* the same step's, for each of its virtual stages */
} zero_record;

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

static void price_step(const step_walk *self, unsigned complexity, zero_record *record) {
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
    if (split->layout.recompute == record->least_recompute &&
        split->micro_batches == self->batches.micro_batches) {
        record->beyond_floor_s = step.time_s - floor_s - step.pipeline.time_s;
        record->traffic_s = step.pipeline.time_s / (double)split->layout.vpp;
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
static void try_recomputation(const step_walk *self, unsigned complexity, zero_record *record) {
    for (fc_recompute kind = record->least_recompute; kind <= self->walk->space->most_recompute;
         kind++) {
        if (fit_micro_batches(self, kind)) {
            price_step(self, complexity, record);
            if (self->walk->split.micro_batches == self->batches.micro_batches) {
                return;
            }
        } else if (kind == record->least_recompute && self->walk->split.group == self->option->pp) {
            *record = (zero_record){.least_recompute = kind + 1};
        }
    }
}

/* Fewer virtual stages save at most their share of the pipeline's traffic. */
static void try_zero_stages(const step_walk *self, double floor_s, unsigned complexity,
                            zero_record *records) {
    fc_walk *walk = self->walk;
    const fc_pipeline_option *option = self->option;
    const int64_t usual = fc_max_count(
        fc_min_count(walk->job->training->rules.usual_zero, option->most_zero), option->least_zero);
    const int64_t stages = option->most_zero - option->least_zero + 1;
    const double per_step = sequence_s(self, 1);
    for (int64_t i = 0; i < stages; i++) {
        const int64_t zero = usual + i <= option->most_zero ? usual + i : usual + i - stages;
        const unsigned own = complexity | (zero != usual ? FC_HAS_OTHER_ZERO : 0);
        zero_record *record = &records[zero];
        const double beyond_s =
            record->beyond_floor_s + record->traffic_s * (double)walk->split.layout.vpp;
        if ((floor_s + fc_max(beyond_s, 0)) * per_step < fc_ledger_ceiling_s(walk->ledger, own)) {
            walk->split.layout.zero = zero;
            try_recomputation(self, own, record);
        }
    }
}

/* The bubble only grows as virtual stages get fewer, and so does the memory. */
static void try_virtual_stages(step_walk *self, const fc_layer_costs *costs, int64_t most_vpp,
                               unsigned complexity, fc_recompute *least_recompute) {
    fc_walk *walk = self->walk;
    fc_split *split = &walk->split;
    fc_split_replicate(walk->job, self->batches.dp, split);
    self->pace = *fc_pace_at(&walk->paces, split->gpus);
    split->straggler_share = self->pace.straggler_share;
    complexity |= split->gpus < walk->job->allocation.gpus ? FC_HAS_IDLE_GPUS : 0;
    zero_record records[FC_LAST_ZERO_STAGE + 1];
    for (size_t zero = 0; zero < FC_COUNT_OF(records); zero++) {
        records[zero] = (zero_record){.least_recompute = least_recompute[zero]};
    }
    int64_t vpp = most_vpp;
    do {
        fc_split_schedule(walk->job, self->batches.micro_batches, vpp, split);
        const double floor_s = fc_step_floor_s(walk->job, split, costs);
        if (sequence_s(self, floor_s) >= fc_ledger_ceiling_s(walk->ledger, complexity)) {
            return;
        }
        const bool is_even = fc_stages_are_even(walk->job, split->layout.pp, vpp);
        try_zero_stages(self, floor_s, complexity | (is_even ? 0 : FC_HAS_UNEVEN_STAGES), records);
        for (size_t zero = 0; zero < FC_COUNT_OF(records) && vpp == most_vpp; zero++) {
            least_recompute[zero] = records[zero].least_recompute;
        }
        vpp = most_vpp > 1 ? fc_fewer_virtual_stages(self->option, vpp) : 0;
    } while (vpp > 1);
}

/* With virtual stages, or without: each has its own rules for the batch. Memory only grows as the
 * copies get fewer. */
static void try_replicas(step_walk *self, int64_t most_vpp, fc_recompute recompute) {
    fc_walk *walk = self->walk;
    const fc_pipeline_option *option = self->option;
    fc_split *split = &walk->split;
    const bool could_pair =
        most_vpp > 1 || option->pp == 1 || walk->job->training->schedule == FC_SCHEDULE_DUALPIPE;
    const double micro_batch = (double)self->layers->micro_batch;
    const unsigned complexity =
        fc_pipeline_complexity(walk, option) | (most_vpp > 1 ? FC_HAS_VIRTUAL_STAGES : 0);
    const int64_t copy_gpus = walk->packing.width * option->pp;
    const fc_layer_costs *costs =
        fc_layers_costs(&walk->layers, self->layers, recompute, fc_may_pair(walk, recompute));
    const fc_floor floor = fc_floor_of(walk, option, costs, 1 / micro_batch);
    const double bubble_s = micro_batch * floor.bubble_s / (most_vpp > 1 ? option->most_chunks : 1);
    if (floor.work_gpu_s >= (fc_ledger_ceiling_s(walk->ledger, complexity) - bubble_s) *
                                walk->paces.peak_pipeline_gpus) {
        return;
    }
    split->layout.pp = option->pp;
    split->layout.micro_batch = self->layers->micro_batch;
    split->layout.vpp = most_vpp;
    fc_recompute least_recompute[] = {recompute, recompute, recompute, recompute};
    for (bool has_dp =
             fc_batch_walk_start(walk->request, &walk->packing, &split->layout, &self->batches);
         has_dp && least_recompute[option->most_zero] <= walk->space->most_recompute &&
         floor.work_gpu_s < (fc_ledger_ceiling_s(walk->ledger, complexity) - bubble_s) *
                                fc_most_pipeline_gpus(&walk->paces, self->batches.dp * copy_gpus);
         has_dp = fc_batch_walk_next(&self->batches, walk->paces.peak_gpus / copy_gpus)) {
        costs = fc_layers_costs(&walk->layers, self->layers, recompute,
                                could_pair && fc_may_pair(walk, recompute));
        if (costs != NULL) {
            memcpy(split->stages, option->stages, sizeof split->stages);
            memcpy(split->weights, self->weights, sizeof split->weights);
            try_virtual_stages(self, costs, most_vpp, complexity, least_recompute);
        }
    }
}

void fc_walk_steps(fc_walk *walk, const fc_pipeline_option *option, const fc_weights *weights,
                   fc_sliced_layers *layers, fc_recompute recompute) {
    step_walk self;
    self.walk = walk;
    self.option = option;
    self.weights = weights;
    self.layers = layers;
    if (option->most_vpp > 1) {
        try_replicas(&self, option->most_vpp, recompute);
    }
    if (option->least_vpp == 1) {
        try_replicas(&self, 1, recompute);
    }
}
