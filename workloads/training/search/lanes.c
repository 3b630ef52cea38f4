#include "workloads/training/search/lanes.h"

#include "core/counts.h"
#include "workloads/training/search/steps.h"

/* Rounding must not drop a load that lies exactly on its limit. */
static const double rounding = 1 + 1e-9;

static double ceiling_s(const fc_walk *walk, const fc_pipeline_option *option) {
    return fc_ledger_ceiling_s(walk->ledger, fc_pipeline_complexity(walk, option));
}

/* The largest micro-batch with which this floor could win. The bubble must leave time for the work,
 * and the batch must feed enough copies: each takes one micro-batch, or pp if it interleaves. */
static double most_micro_batch(const fc_walk *walk, const fc_pipeline_option *option,
                               fc_floor floor) {
    const double most_s = ceiling_s(walk, option);
    const double slack_s = most_s - floor.work_gpu_s / walk->paces.peak_pipeline_gpus;
    if (slack_s <= 0) {
        return 0;
    }
    const double stages = (double)option->pp;
    const double batch = (double)walk->request->batches.most;
    const double by_copies =
        batch * most_s * (double)walk->packing.width * stages / floor.work_gpu_s;
    const double by_bubble = floor.bubble_s > 0 ? slack_s / floor.bubble_s : batch;
    const double plain = option->least_vpp == 1 ? fc_min(by_bubble, by_copies) : 0;
    const double interleaved =
        option->most_vpp > 1 ? fc_min(by_bubble * option->most_chunks, by_copies / stages) : 0;
    return rounding * fc_min(fc_max(plain, interleaved), batch);
}

/* Whether it could win with fewer micro-batches than stages, which idles each stage half the time.
 */
static bool could_run_short(const fc_walk *walk, const fc_pipeline_option *option, fc_floor floor) {
    const double stages = (double)option->pp;
    const double idle_gpu_s = floor.bubble_s / walk->per_batch * (double)walk->packing.width;
    return option->pp > 1 && option->least_vpp == 1 &&
           floor.work_gpu_s + idle_gpu_s * stages / (stages - 1) <
               ceiling_s(walk, option) * walk->paces.peak_pipeline_gpus;
}

/* Gives the split as many copies to shard over as any cp could. Returns false if there are none. */
static bool shard_most(fc_walk *walk, const fc_pipeline_option *option) {
    const fc_job *job = walk->job;
    const int64_t unit = walk->packing.dp_unit;
    const int64_t unit_gpus =
        walk->packing.width * option->pp * fc_min_count(unit, FC_MAX_GPUS + 1);
    if (unit_gpus > job->allocation.gpus) {
        return false;
    }
    fc_split *split = &walk->split;
    split->layout.pp = option->pp;
    split->layout.zero = option->most_zero;
    memcpy(split->stages, option->stages, sizeof split->stages);
    fc_split_weigh(job, split);
    fc_split_replicate(job, fc_quotient(job->allocation.gpus, unit_gpus) * unit, split);
    if (job->training->shard_group != FC_AUTO) {
        split->expert_replicas.shard_share = split->replicas.shard_share;
    }
    fc_split_schedule(job, option->pp, option->most_vpp, split);
    return true;
}

/* The largest micro-batch that could fit, going by one early stage: it holds a micro-batch for each
 * stage from it on, or else all that its copy has. */
static double most_that_fits(fc_walk *walk, fc_recompute recompute, bool could_be_short) {
    const fc_split *split = &walk->split;
    fc_sliced_layers *largest = &walk->layers.largest;
    const size_t kind = split->layout.pp > 4 ? FC_MIDDLE_STAGE : FC_FIRST_STAGE;
    fc_memory memory;
    fc_stage_memory(walk->job, split, kind, 1,
                    fc_layers_footprint(&walk->layers, largest, recompute), &memory);
    const double free_bytes = walk->job->usable_bytes - memory.weights_bytes -
                              memory.gradients_bytes - memory.optimizer_bytes;
    const double kept_bytes = memory.activations_bytes / (double)largest->micro_batch;
    const double working_bytes = memory.workspace_bytes / (double)largest->micro_batch;
    const double in_flight = (double)split->layout.pp - (kind == FC_MIDDLE_STAGE ? 1 : 0);
    double most = free_bytes / (in_flight * kept_bytes + working_bytes);
    if (could_be_short) {
        const double held = (double)walk->request->batches.least / (double)split->dp;
        most = fc_max(most, fc_min((free_bytes - held * kept_bytes) / working_bytes,
                                   free_bytes / (kept_bytes + working_bytes)));
    }
    return rounding * most;
}

/* Full recomputation repeats every layer's forward kernels. */
static double recomputed_gpu_s(const fc_walk *walk, const fc_layer_costs *largest) {
    const fc_stage *whole = &walk->job->whole;
    const double again_s =
        whole->dense_layers * (largest->dense.forward_s - largest->dense.part_s[FC_PART_LAUNCH]) +
        whole->expert_layers * (largest->expert.forward_s - largest->expert.part_s[FC_PART_LAUNCH]);
    const bool is_added = walk->space->least_recompute != FC_RECOMPUTE_FULL;
    return (fc_stage_s(whole, largest) + (is_added ? again_s : 0)) * (double)walk->packing.width /
           (double)walk->layers.largest.micro_batch;
}

void fc_lanes_open(fc_walk *walk, const fc_layer_costs *largest, fc_lanes *lanes) {
    const fc_layout_space *space = walk->space;
    const double per_largest = 1 / (double)walk->layers.largest.micro_batch;
    const double per_cp = 1 / (double)walk->split.layout.cp;
    const double full_gpu_s = recomputed_gpu_s(walk, largest);
    memset(lanes->count, 0, sizeof lanes->count);
    for (size_t i = 0; i < space->pipeline_count; i++) {
        const fc_pipeline_option *option = &space->pipelines[i];
        fc_floor floor = fc_floor_of(walk, option, largest, per_largest);
        double in_time = most_micro_batch(walk, option, floor);
        if (in_time == 0 || !shard_most(walk, option)) {
            continue;
        }
        memcpy(lanes->weights[i], walk->split.weights, sizeof lanes->weights[i]);
        const bool could_be_short = could_run_short(walk, option, floor);
        double above = 0;
        for (fc_recompute kind = space->least_recompute; kind <= space->most_recompute; kind++) {
            if (kind == FC_RECOMPUTE_FULL) {
                floor.work_gpu_s = fc_max(floor.work_gpu_s, full_gpu_s);
                in_time = most_micro_batch(walk, option, floor);
            }
            const double most =
                in_time > above ? fc_min(in_time, most_that_fits(walk, kind, could_be_short)) : 0;
            if (most > above) {
                lanes->of[kind][lanes->count[kind]++] =
                    (fc_lane){option, lanes->weights[i], above * per_cp, most * per_cp};
                above = most;
            }
        }
    }
}

/* Where cp and the micro-batch have a common factor, dividing both by it and multiplying dp gives
 * the same step with less traffic. */
static bool is_redundant(const fc_walk *walk, int64_t micro_batch) {
    const fc_layout *given = &walk->request->given;
    const int64_t cp = walk->split.layout.cp;
    return cp > 1 && micro_batch > 1 && given->cp == FC_AUTO && given->dp == FC_AUTO &&
           given->micro_batch == FC_AUTO && fc_gcd(cp, micro_batch) > 1;
}

/* How many of the first `count` micro-batches are at most `most`. */
static size_t count_up_to(const fc_layout_space *space, size_t count, double most) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = (low + count) / 2;
        if (space->micro_batches[middle] <= most) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

/* The lanes of one recomputation, at one cp. */
typedef struct {
    fc_walk *walk;
    fc_recompute recompute;
    fc_lane *lanes;
    size_t count;
    bool narrows;
    double most[FC_MOST_PIPELINES]; /* micro-batch that each lane has left to try */
} descent;

/* Returns the largest smaller micro-batch that could win, since no sequence costs less in it. */
static double try_micro_batch(descent *self, int64_t micro_batch) {
    fc_walk *walk = self->walk;
    fc_sliced_layers *layers = fc_layers_at(&walk->layers, micro_batch);
    const fc_layer_costs *costs =
        fc_layers_costs(&walk->layers, layers, self->recompute, fc_may_pair(walk, self->recompute));
    const double size = (double)micro_batch;
    const double cp = (double)walk->split.layout.cp;
    const double smallest = (double)walk->space->micro_batches[0];
    double next = 0;
    for (size_t i = 0; i < self->count && costs != NULL; i++) {
        fc_lane *lane = &self->lanes[i];
        if (self->most[i] <= lane->above * cp || size <= lane->above * cp) {
            continue;
        }
        const double most =
            most_micro_batch(walk, lane->option, fc_floor_of(walk, lane->option, costs, 1 / size));
        if (self->narrows && (lane->most * cp <= size || layers == &walk->layers.largest)) {
            lane->most = fc_min(lane->most, most / cp);
        }
        self->most[i] = fc_min(self->most[i], most);
        if (size <= self->most[i]) {
            fc_walk_steps(walk, lane->option, lane->weights, layers, self->recompute);
        }
        const double left = fc_min(self->most[i], size - 1);
        next = left >= smallest && left > lane->above * cp ? fc_max(next, left) : next;
    }
    return next;
}

/* To narrow the lanes, it starts one micro-batch above them. */
static void descend(descent *self, double most) {
    const fc_layout_space *space = self->walk->space;
    size_t left = count_up_to(space, space->micro_batch_count, most);
    left += self->narrows && left < space->micro_batch_count;
    while (left > 0) {
        const int64_t micro_batch = space->micro_batches[--left];
        if (!is_redundant(self->walk, micro_batch)) {
            left = count_up_to(space, left, try_micro_batch(self, micro_batch));
        }
    }
}

bool fc_lanes_walk(fc_walk *walk, const fc_layer_costs *largest, fc_lanes *lanes) {
    const fc_layout_space *space = walk->space;
    const double cp = (double)walk->split.layout.cp;
    const double per_largest = 1 / (double)walk->layers.largest.micro_batch;
    const bool is_least_cp = walk->split.layout.cp == space->cp.values[0];
    bool has_lane = false;
    descent self;
    self.walk = walk;
    self.narrows = is_least_cp && space->cp.count > 1;
    for (fc_recompute kind = space->least_recompute; kind <= space->most_recompute; kind++) {
        self.recompute = kind;
        self.lanes = lanes->of[kind];
        self.count = 0;
        const double least_gpu_s = kind == FC_RECOMPUTE_FULL && lanes->count[kind] > 0
                                       ? recomputed_gpu_s(walk, largest)
                                       : 0;
        double most = 0;
        for (size_t i = 0; i < lanes->count[kind]; i++) {
            const fc_lane lane = self.lanes[i];
            if (lane.most <= lane.above) {
                continue;
            }
            double own = lane.most * cp;
            if (!is_least_cp) {
                fc_floor floor = fc_floor_of(walk, lane.option, largest, per_largest);
                floor.work_gpu_s = fc_max(floor.work_gpu_s, least_gpu_s);
                own = fc_min(own, most_micro_batch(walk, lane.option, floor));
            }
            self.most[self.count] = own;
            self.lanes[self.count++] = lane;
            most = own > lane.above * cp ? fc_max(most, own) : most;
        }
        lanes->count[kind] = self.count;
        if (most > 0) {
            has_lane = true;
            descend(&self, most);
        }
    }
    return has_lane;
}

bool fc_lanes_are_empty(const fc_lanes *lanes) {
    for (size_t kind = 0; kind < FC_RECOMPUTE_KINDS; kind++) {
        for (size_t i = 0; i < lanes->count[kind]; i++) {
            if (lanes->of[kind][i].most > lanes->of[kind][i].above) {
                return false;
            }
        }
    }
    return true;
}
