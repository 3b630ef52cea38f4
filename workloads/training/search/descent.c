#include "workloads/training/search/descent.h"

#include "core/counts.h"
#include "workloads/training/search/steps.h"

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
    fc_lanes *lanes;
    fc_recompute recompute;
    bool is_least_cp, narrows;
    size_t count;
    struct {
        fc_lane *lane;
        double above, most; /* the micro-batches that it has left to try */
    } open[FC_MOST_LANES];
} descent;

/* Returns the largest smaller micro-batch that could win, since no sequence costs less in it. */
static double try_micro_batch(descent *self, int64_t micro_batch) {
    fc_walk *walk = self->walk;
    fc_sliced_layers *layers = fc_layers_at(&walk->layers, micro_batch);
    const fc_layer_costs *costs =
        fc_layers_costs(&walk->layers, layers, self->recompute, fc_may_pair(walk, self->recompute));
    if (costs == NULL) {
        return 0;
    }
    const fc_sequence_costs each = fc_sequence_costs_of(walk->job, costs, micro_batch);
    const double size = (double)micro_batch;
    const double cp = (double)walk->split.layout.cp;
    const double smallest = (double)walk->space->micro_batches[0];
    double next = 0;
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        fc_lane *lane = self->open[i].lane;
        const bool narrows =
            self->narrows && (lane->most * cp <= size || layers == walk->layers.largest);
        if (size <= self->open[i].above) {
            continue;
        }
        fc_floor floor = fc_floor_of(walk, lane, &each);
        double most = fc_min(self->open[i].most, fc_most_micro_batch(walk, lane, floor));
        if (most > self->open[i].above && !lane->has_tolls && self->is_least_cp) {
            lane->has_tolls = true;
            lane->tolls = fc_tolls_of(&self->lanes->basis, lane->option->pp, lane->zero,
                                      &lane->option->stages[FC_MIDDLE_STAGE],
                                      &lane->weights[FC_MIDDLE_STAGE], self->lanes->tolls);
            floor = fc_floor_of(walk, lane, &each);
            most = fc_min(most, fc_most_micro_batch(walk, lane, floor));
        }
        const double above = most > self->open[i].above
                                 ? fc_too_small_micro_batch(walk, lane, floor, self->open[i].above)
                                 : self->open[i].above;
        if (narrows) {
            lane->most = most / cp;
            lane->above = above / cp;
        }
        if (size > above && size <= most) {
            fc_walk_steps(walk, lane, layers, self->recompute, floor);
        }
        const double left = fc_min(most, size - 1);
        if (left >= smallest && (double)(int64_t)left > above) {
            next = fc_max(next, left);
            self->open[kept].lane = lane;
            self->open[kept].above = above;
            self->open[kept++].most = most;
        }
    }
    self->count = kept;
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
    const bool is_least_cp = walk->split.layout.cp == space->cp.values[0];
    const fc_sequence_costs each =
        fc_sequence_costs_of(walk->job, largest, walk->layers.largest->micro_batch);
    bool has_lane = false;
    descent self;
    self.walk = walk;
    self.lanes = lanes;
    self.is_least_cp = is_least_cp;
    self.narrows = is_least_cp && space->cp.count > 1;
    for (self.recompute = space->least_recompute; self.recompute <= space->most_recompute;
         self.recompute++) {
        const size_t tier = self.recompute - FC_RECOMPUTE_NONE;
        double most = 0;
        self.count = 0;
        for (fc_lane *lane = lanes->of[tier]; lane < lanes->of[tier] + lanes->count[tier]; lane++) {
            double above = lane->above * cp;
            double own = lane->most * cp;
            if (!is_least_cp && own > above) {
                const fc_floor floor = fc_recomputed_floor(walk, lane, &each, self.recompute);
                own = fc_min(own, fc_most_micro_batch(walk, lane, floor));
                above = own > above ? fc_too_small_micro_batch(walk, lane, floor, above) : above;
            }
            has_lane |= own > above;
            if (own > above && (self.narrows || (double)(int64_t)own > above)) {
                self.open[self.count].lane = lane;
                self.open[self.count].above = above;
                self.open[self.count++].most = own;
                most = fc_max(most, own);
            }
        }
        if (self.count > 0) {
            descend(&self, most);
        }
    }
    return has_lane;
}
