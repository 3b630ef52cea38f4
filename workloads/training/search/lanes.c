#include "workloads/training/search/lanes.h"

#include "core/counts.h"

/* One exchange is taken to be longer than another on any number of copies if it is this many times
 * as long on the fewest. */
static const double clearly_longer = 1.2;

/* Tolls that are to last are probed on a little fewer GPUs than could win, and again when that
 * number has grown by the second factor. */
static const double toll_leeway = 1.02;
static const double toll_reach = 1.15;

/* Whether it could win with fewer micro-batches than stages, which idles each stage half the time.
 */
static bool could_run_short(const fc_walk *walk, const fc_lane *lane, fc_floor floor) {
    const double stages = (double)lane->option->pp;
    const double idle_gpu_s = floor.bubble_s * (double)walk->packing.width;
    return stages > 1 && lane->option->least_vpp == 1 &&
           (floor.work_gpu_s + idle_gpu_s * stages / (stages - 1)) * walk->per_gpu <
               fc_lane_ceiling_s(walk, lane);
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
    fc_sliced_layers *largest = walk->layers.largest;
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
    return FC_ROUNDING * most;
}

/* Full recomputation repeats every layer's forward kernels. Any adds to the cover no more than to
 * the work. */
fc_floor fc_recomputed_floor(const fc_walk *walk, const fc_lane *lane,
                             const fc_sequence_costs *largest, fc_recompute recompute) {
    fc_floor floor = fc_floor_of(walk, lane, largest);
    if (recompute == FC_RECOMPUTE_FULL && walk->space->least_recompute != FC_RECOMPUTE_FULL) {
        const fc_stage *whole = &walk->job->whole;
        const fc_layer_costs *costs = largest->costs;
        const double again_s =
            whole->dense_layers * (costs->dense.forward_s - costs->dense.part_s[FC_PART_LAUNCH]) +
            whole->expert_layers * (costs->expert.forward_s - costs->expert.part_s[FC_PART_LAUNCH]);
        floor.work_gpu_s =
            fc_max(floor.work_gpu_s, (fc_stage_s(whole, costs) + again_s) *
                                         largest->per_micro_batch * (double)walk->packing.width);
        floor.cover_s = largest->kernels_s + again_s * largest->per_micro_batch;
    }
    return floor;
}

typedef struct {
    fc_walk *walk;
    fc_lanes *lanes;
    fc_sequence_costs largest;
} opening;

/* ZeRO 0 takes more memory than ZeRO 1 and a longer update, and its one exchange has only the
 * backward pass to hide behind. It wins only where that exchange is the shorter, or the stack hides
 * less under ZeRO 1. */
static bool loses_to_sharding(opening *self, const fc_lane *lane) {
    const fc_pipeline_option *option = lane->option;
    if (lane->zero != 0 || (lane->complexity & FC_HAS_OTHER_ZERO) == 0 || option->most_zero == 0 ||
        self->walk->job->kernels->zero1_overlap < 1) {
        return false;
    }
    double exchange_s[2];
    for (int64_t zero = 0; zero < 2; zero++) {
        exchange_s[zero] =
            fc_tolls_of(&self->lanes->basis, option->pp, zero, &option->stages[FC_MIDDLE_STAGE],
                        &lane->weights[FC_MIDDLE_STAGE], self->lanes->tolls)
                .exchange_s;
    }
    return exchange_s[0] > clearly_longer * exchange_s[1];
}

static void open_lane(opening *self, fc_lane lane, fc_floor floor, double in_time) {
    fc_walk *walk = self->walk;
    const fc_layout_space *space = walk->space;
    const double per_cp = 1 / (double)walk->split.layout.cp;
    const bool could_be_short = could_run_short(walk, &lane, floor);
    double fitted = 0;
    for (fc_recompute kind = space->least_recompute; kind <= space->most_recompute; kind++) {
        if (kind == FC_RECOMPUTE_FULL) {
            floor = fc_recomputed_floor(walk, &lane, &self->largest, kind);
            in_time = fc_most_micro_batch(walk, &lane, floor);
        }
        const double above = fitted;
        if (in_time <= above) {
            return;
        }
        fitted = most_that_fits(walk, kind, could_be_short);
        if (fitted <= 0 || (above == 0 && loses_to_sharding(self, &lane))) {
            return;
        }
        lane.most = fc_min(in_time, fitted) * per_cp;
        lane.above = above * per_cp;
        if (lane.most > lane.above) {
            const size_t tier = kind - FC_RECOMPUTE_NONE;
            self->lanes->of[tier][self->lanes->count[tier]++] = lane;
        }
    }
}

static void open_pipeline(opening *self, size_t index) {
    fc_walk *walk = self->walk;
    const fc_pipeline_option *option = &walk->space->pipelines[index];
    fc_lane lane = {.option = option,
                    .weights = self->lanes->weights[index],
                    .complexity = (option->pp > 1 ? FC_HAS_PIPELINE : 0) |
                                  (option->is_even ? 0 : FC_HAS_UNEVEN_STAGES)};
    const fc_floor floor = fc_floor_of(walk, &lane, &self->largest);
    const double in_time = fc_most_micro_batch(walk, &lane, floor);
    if (in_time == 0 || !shard_most(walk, option)) {
        return;
    }
    memcpy(self->lanes->weights[index], walk->split.weights, sizeof walk->split.weights);
    const int64_t usual = fc_max_count(
        fc_min_count(walk->job->training->rules.usual_zero, option->most_zero), option->least_zero);
    const int64_t stages = option->most_zero - option->least_zero + 1;
    for (int64_t i = 0; i < stages; i++) {
        walk->split.layout.zero = lane.zero =
            usual + i <= option->most_zero ? usual + i : usual + i - stages;
        lane.complexity |= i > 0 ? FC_HAS_OTHER_ZERO : 0;
        open_lane(self, lane, floor, in_time);
    }
}

/* Tolls that were probed on fewer GPUs still hold, where a group's speed does not depend on the
 * cluster around it. */
static void open_tolls(const fc_walk *walk, fc_lanes *lanes) {
    const fc_system *system = walk->job->system;
    fc_group_memo *memo = walk->group_memo;
    const bool lasts = memo != NULL && !system->network.can_congest && system->sites.count <= 1;
    const double gpus = lanes->basis.least_gpus;
    lanes->tolls = lasts ? &memo->tolls : &lanes->own_tolls;
    if (!lasts || memo->probed_gpus == 0 || gpus < memo->probed_gpus ||
        gpus > toll_reach * memo->probed_gpus) {
        memset(lanes->tolls->known, 0, sizeof lanes->tolls->known);
        if (lasts) {
            memo->probed_gpus = gpus / toll_leeway;
        }
    }
    lanes->basis.least_gpus = lasts ? memo->probed_gpus : gpus;
}

void fc_lanes_open(fc_walk *walk, const fc_layer_costs *largest, fc_lanes *lanes) {
    opening self;
    self.walk = walk;
    self.lanes = lanes;
    self.largest = fc_sequence_costs_of(walk->job, largest, walk->layers.largest->micro_batch);
    const double work_gpu_s = fc_stage_s(&walk->job->whole, largest) *
                              self.largest.per_micro_batch * (double)walk->packing.width;
    lanes->basis = (fc_toll_basis){
        .layers = &walk->layers,
        .largest = largest,
        .least_gpus = work_gpu_s / fc_ledger_ceiling_s(walk->ledger, walk->complexity),
        .whole_dp = walk->packing.whole_unit,
        .straggler_share = fc_pace_at(&walk->paces, walk->job->allocation.gpus)->straggler_share};
    open_tolls(walk, lanes);
    memset(lanes->count, 0, sizeof lanes->count);
    for (size_t i = 0; i < walk->space->pipeline_count;
         i += 1 + walk->space->pipelines[i].followers) {
        open_pipeline(&self, i);
    }
}

bool fc_lanes_are_empty(const fc_lanes *lanes) {
    for (size_t tier = 0; tier < FC_COUNT_OF(lanes->count); tier++) {
        for (size_t i = 0; i < lanes->count[tier]; i++) {
            if (lanes->of[tier][i].most > lanes->of[tier][i].above) {
                return false;
            }
        }
    }
    return true;
}
