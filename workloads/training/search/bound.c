/* The outer half of the search: the groups, the stages and the micro-batch. A branch is dropped
 * when its pipeline alone would lose, or when it cannot fit. That rests on these properties of the
 * step model, which tests/train_search_test.c holds it to by brute force:
 *   a sequence costs no more in a larger micro-batch, and in the largest it takes no fewer
 *   GPU-seconds when tp, cp or etp is multiplied;
 *   more recomputation takes no less time and no more memory;
 *   memory does not fall with the micro-batch, nor rise with dp or the ZeRO stage. */
#include "workloads/training/search/bound.h"

#include "core/counts.h"
#include "workloads/training/search/rules.h"
#include "workloads/training/search/walk.h"

/* One pipeline's micro-batches. */
typedef struct {
    fc_walk *walk;
    int64_t most_dp;
    bool is_weighed;
    int64_t hopeless[FC_RECOMPUTE_KINDS]; /* the least micro-batch known to lose or overflow */
} pipeline_walk;

static bool could_win_with(const pipeline_walk *self, fc_sliced_layers *costed,
                           fc_recompute recompute, int64_t micro_batch) {
    fc_walk *walk = self->walk;
    const fc_layer_costs *costs =
        fc_layers_costs(&walk->layers, costed, recompute, fc_may_pair(walk, recompute));
    const int64_t dp =
        fc_min_count(self->most_dp, fc_quotient(walk->request->batches.most, micro_batch));
    return costs != NULL && dp > 0 &&
           fc_could_win(walk,
                        fc_floor_of(walk, costs, costed->micro_batch, micro_batch,
                                    walk->option->most_chunks),
                        dp, walk->complexity);
}

/* With the most copies to shard over, and the fewest micro-batches. Virtual stages add to the
 * activations held, but shrink what ZeRO 2 and 3 hold whole. */
static bool could_fit(pipeline_walk *self, fc_sliced_layers *layers, fc_recompute recompute) {
    fc_walk *walk = self->walk;
    const fc_pipeline_option *option = walk->option;
    fc_split *split = &walk->split;
    if (!self->is_weighed) {
        self->is_weighed = true;
        split->layout.pp = option->pp;
        memcpy(split->stages, option->stages, sizeof split->stages);
        fc_split_weigh(walk->job, split);
    }
    split->layout.micro_batch = layers->micro_batch;
    split->layout.zero = option->most_zero;
    split->layout.recompute = recompute;
    fc_split_replicate(walk->job, self->most_dp, split);
    const int64_t fewest =
        fc_max_count(walk->request->batches.least / (self->most_dp * layers->micro_batch), 1);
    const fc_footprint *footprint = fc_layers_footprint(&walk->layers, layers, recompute);
    const int64_t vpp[] = {1, option->most_vpp};
    for (size_t i = 0; i < (option->most_zero > 1 && option->most_vpp > 1 ? 2U : 1U); i++) {
        fc_split_schedule(walk->job, fewest, vpp[i], split);
        split->group = option->pp;
        fc_memory memory;
        fc_memory_evaluate(walk->job, split, footprint, &memory);
        if (fc_memory_fits(&memory)) {
            return true;
        }
    }
    return false;
}

static void give_up(pipeline_walk *self, fc_recompute kind, int64_t micro_batch) {
    self->hopeless[kind] = fc_min_count(self->hopeless[kind], micro_batch);
}

/* Returns false if no larger micro-batch can do better. */
static bool try_micro_batch(pipeline_walk *self, int64_t micro_batch) {
    fc_walk *walk = self->walk;
    const fc_layout_space *space = walk->space;
    for (fc_recompute kind = space->least_recompute; kind <= space->most_recompute; kind++) {
        if (micro_batch >= self->hopeless[kind]) {
            continue;
        }
        if (!could_win_with(self, &walk->layers.largest, kind, micro_batch)) {
            for (; kind <= space->most_recompute; kind++) {
                give_up(self, kind, micro_batch);
            }
            break;
        }
        fc_sliced_layers *layers = fc_layers_at(&walk->layers, micro_batch);
        if (!could_fit(self, layers, kind)) {
            give_up(self, kind, micro_batch);
            continue;
        }
        if (could_win_with(self, layers, kind, micro_batch)) {
            fc_walk_steps(walk, layers, kind);
        }
        return true;
    }
    return false;
}

/* Where cp and the micro-batch have a common factor, dividing both by it and multiplying dp gives
 * the same step with less traffic. */
static bool is_redundant(const fc_walk *walk, int64_t micro_batch) {
    const fc_layout *given = &walk->request->given;
    const int64_t cp = walk->split.layout.cp;
    return cp > 1 && micro_batch > 1 && given->cp == FC_AUTO && given->dp == FC_AUTO &&
           given->micro_batch == FC_AUTO && fc_gcd(cp, micro_batch) > 1;
}

/* The 1st, 2nd, 4th, 8th... micro-batches go first, which soon gives a step to beat. */
static void try_pipeline(fc_walk *walk) {
    const fc_layout_space *space = walk->space;
    pipeline_walk self = {.walk = walk,
                          .most_dp = fc_most_dp(walk->request, &walk->packing, walk->option->pp),
                          .hopeless = {INT64_MAX, INT64_MAX, INT64_MAX, INT64_MAX}};
    size_t end = self.most_dp > 0 ? space->micro_batch_count : 0;
    for (size_t place = 1; place <= end; place *= 2) {
        const int64_t micro_batch = space->micro_batches[place - 1];
        if (!is_redundant(walk, micro_batch) && !try_micro_batch(&self, micro_batch)) {
            end = place - 1;
        }
    }
    for (size_t place = 3; place <= end; place++) {
        const int64_t micro_batch = space->micro_batches[place - 1];
        if ((place & (place - 1)) != 0 && !is_redundant(walk, micro_batch) &&
            !try_micro_batch(&self, micro_batch)) {
            break;
        }
    }
}

/* Returns false if these groups lose even on all the GPUs with no bubble, as wider ones then do. */
static bool try_groups(fc_walk *walk, const fc_layout *layout) {
    const fc_search_request *request = walk->request;
    const fc_layout_space *space = walk->space;
    const fc_job *job = walk->job;
    const unsigned complexity = (layout->tp > 1 ? FC_HAS_TP : 0) |
                                (layout->cp > 1 ? FC_HAS_CP : 0) |
                                (layout->etp > 1 ? FC_HAS_ETP : 0);
    fc_layer_cache_open(job, layout, &walk->layers);
    const fc_layer_costs *costs =
        fc_layers_costs(&walk->layers, &walk->layers.largest, space->least_recompute,
                        fc_may_pair(walk, space->least_recompute));
    if (costs == NULL) {
        return true;
    }
    const int64_t width = layout->tp * layout->cp;
    const double work_gpu_s =
        fc_stage_s(&job->whole, costs) * (double)width / (double)layout->micro_batch;
    const double ceiling_s = fc_ledger_ceiling_s(walk->ledger, complexity);
    if (work_gpu_s >= ceiling_s * walk->paces.peak_pipeline_gpus) {
        return false;
    }
    walk->packing = fc_packing_of(request, layout);
    /* No more sequences are under way at once than the batch has. */
    const int64_t busy_gpus = fc_min_count(walk->packing.most_gpus, width * request->batches.most);
    if (work_gpu_s >= ceiling_s * fc_most_pipeline_gpus(&walk->paces, busy_gpus)) {
        return true;
    }
    walk->split.layout = *layout;
    for (size_t i = 0; i < space->pipeline_count; i++) {
        walk->option = &space->pipelines[i];
        const int64_t pp = walk->option->pp;
        walk->complexity = complexity | (pp > 1 ? FC_HAS_PIPELINE : 0) |
                           (fc_stages_are_even(job, pp, 1) ? 0 : FC_HAS_UNEVEN_STAGES);
        const fc_floor floor = fc_floor_of(walk, costs, layout->micro_batch,
                                           space->micro_batches[0], walk->option->most_chunks);
        if (fc_could_win(walk, floor, FC_MAX_GPUS, walk->complexity)) {
            try_pipeline(walk);
        }
    }
    return true;
}

/* Bit i is set if the i-th value is a multiple of the one at `index`. */
static uint64_t multiples_of(const fc_ways *ways, size_t index) {
    uint64_t multiples = 0;
    for (size_t i = index; i < ways->count; i++) {
        multiples |= (uint64_t)fc_divides(ways->values[index], ways->values[i]) << i;
    }
    return multiples;
}

/* For each etp and tp, one bit for each cp that is known to lose. */
typedef uint64_t losers[FC_MOST_WAYS][FC_MOST_WAYS];

static void mark_wider(const fc_layout_space *space, size_t etp, size_t tp, size_t cp,
                       losers lost) {
    const uint64_t wider_tp = multiples_of(&space->tp, tp);
    const uint64_t wider_cp = multiples_of(&space->cp, cp);
    for (uint64_t etps = multiples_of(&space->etp, etp); etps != 0; etps &= etps - 1) {
        for (uint64_t tps = wider_tp; tps != 0; tps &= tps - 1) {
            lost[__builtin_ctzll(etps)][__builtin_ctzll(tps)] |= wider_cp;
        }
    }
}

static void try_expert_ranks(fc_walk *walk, fc_layout layout) {
    const fc_layout_space *space = walk->space;
    const int64_t gpus = walk->job->allocation.gpus;
    losers lost;
    for (size_t etp = 0; etp < space->etp.count; etp++) {
        memset(lost[etp], 0, space->tp.count * sizeof lost[etp][0]);
    }
    for (size_t etp = 0; etp < space->etp.count && layout.ep * space->etp.values[etp] <= gpus;
         etp++) {
        layout.etp = space->etp.values[etp];
        for (size_t cp = 0; cp < space->cp.count; cp++) {
            layout.cp = space->cp.values[cp];
            for (size_t tp = 0; tp < space->tp.count && layout.cp * space->tp.values[tp] <= gpus;
                 tp++) {
                layout.tp = space->tp.values[tp];
                if ((lost[etp][tp] >> cp & 1) == 0 &&
                    fc_check_groups(walk->job, &layout, NULL) == FC_OK &&
                    !try_groups(walk, &layout)) {
                    mark_wider(space, etp, tp, cp, lost);
                }
            }
        }
    }
}

void fc_search_fastest(const fc_layout_space *space, fc_ledger *ledger) {
    const fc_search_request *request = space->request;
    fc_walk walk; /* too large to clear: its caches are marked as they come into use */
    walk.request = request;
    walk.job = request->job;
    walk.space = space;
    walk.ledger = ledger;
    walk.per_batch = 1 / (double)request->batches.most;
    fc_paces_open(request, &walk.paces);
    fc_layout layout = fc_plainest_layout(&request->given);
    layout.micro_batch = space->micro_batches[space->micro_batch_count - 1];
    for (size_t ep = space->ep.count; ep-- > 0;) {
        layout.ep = space->ep.values[ep];
        try_expert_ranks(&walk, layout);
    }
}
