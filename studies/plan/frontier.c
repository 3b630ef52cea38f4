/* Cost against time: each ranked design at round sizes on either side of its own best. */
#include "studies/plan/planner.h"

#include <math.h>

#include "core/parallel.h"

/* Sizes of 2^k and 1.5 x 2^k units, from an eighth of the best size to eight times it. */
enum { OCTAVES_EACH_WAY = 3, SIZES_PER_DESIGN = 4 * OCTAVES_EACH_WAY + 1 };
enum { MAX_POINTS = FC_MAX_RANKED_PLANS * (SIZES_PER_DESIGN + 1) };

static const double least_gain = 0.03;

typedef struct {
    const fc_planner *planner;
    const fc_proposal *ranked;
    fc_proposal *points; /* SIZES_PER_DESIGN for each */
} sampling;

static fc_status sample_design(const void *context, size_t index, fc_error *error) {
    const sampling *self = context;
    const fc_proposal *best = &self->ranked[index];
    fc_proposal *points = self->points + index * SIZES_PER_DESIGN;
    fc_case design;
    FC_TRY(fc_design_load(self->planner->input, &self->planner->designs, best->design_index,
                          &design, error));
    const int64_t unit = fc_size_unit(&design.scenario, best->idle_gpus);
    const int64_t first_octave =
        fc_max_count(fc_ceil_log2(best->gpus / unit) - OCTAVES_EACH_WAY, 0);
    const int64_t most_gpus = fc_max_count(design.scenario.goal.max_gpus, best->gpus);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < SIZES_PER_DESIGN; i++) {
        const int64_t units = (int64_t)(2 + i % 2) << (first_octave + i / 2) >> 1;
        points[i] = (fc_proposal){
            .design_index = best->design_index, .gpus = units * unit, .idle_gpus = best->idle_gpus};
        fc_case sized = design;
        fc_costs costs;
        if (points[i].gpus <= most_gpus &&
            fc_proposal_build(&sized, &points[i], &costs, NULL) == FC_OK) {
            fc_proposal_lay_out(&sized, &costs, (double)INFINITY, &points[i], NULL);
        }
    }
    return FC_OK;
}

/* Repeatedly takes the cheapest point that is faster than the one before. */
static size_t keep_unbeaten(const fc_proposal *points, size_t count, const fc_proposal **unbeaten) {
    for (size_t kept = 0;; kept++) {
        const fc_proposal *next = NULL;
        for (const fc_proposal *point = points; point < points + count; point++) {
            if (fc_proposal_runs(point) && !fc_is_absent(point->cost_usd) &&
                (kept == 0 || point->days < unbeaten[kept - 1]->days) &&
                (next == NULL || fc_proposal_beats(point, next, FC_CHEAPEST))) {
                next = point;
            }
        }
        if (next == NULL) {
            return kept;
        }
        unbeaten[kept] = next;
    }
}

/* Drops the points that gain next to nothing on a cheaper one, but never `keep`. */
static size_t keep_worthwhile(const fc_proposal **points, size_t count, const fc_proposal *keep) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || points[i] == keep ||
            points[i]->days < (1 - least_gain) * points[kept - 1]->days) {
            points[kept++] = points[i];
        }
    }
    return kept;
}

/* Drops the inner point whose neighbours are closest in cost, but never `keep`. */
static void drop_most_crowded(const fc_proposal **points, size_t count, const fc_proposal *keep) {
    size_t crowded = 1;
    double least_gap = (double)INFINITY;
    for (size_t i = 1; i + 1 < count; i++) {
        const double gap = points[i + 1]->cost_usd / points[i - 1]->cost_usd;
        if (points[i] != keep && gap < least_gap) {
            least_gap = gap;
            crowded = i;
        }
    }
    for (size_t i = crowded; i + 1 < count; i++) {
        points[i] = points[i + 1];
    }
}

fc_status fc_plan_frontier(const fc_planner *self, const fc_proposal *ranked,
                           fc_plan_result *result, fc_error *error) {
    fc_proposal points[MAX_POINTS];
    size_t count = result->ranked_count;
    memcpy(points, ranked, count * sizeof *points);
    if (self->limits.fixed_gpus == FC_AUTO) {
        FC_TRY(fc_parallel_each(count, sample_design, &(sampling){self, ranked, points + count},
                                error));
        count += count * SIZES_PER_DESIGN;
    }
    const fc_proposal *unbeaten[MAX_POINTS];
    size_t kept = keep_worthwhile(unbeaten, keep_unbeaten(points, count, unbeaten), points);
    for (; kept > FC_MAX_FRONTIER_PLANS; kept--) {
        drop_most_crowded(unbeaten, kept, points);
    }
    for (size_t i = 0; i < kept; i++) {
        fc_plan *plan = &result->frontier[i];
        FC_TRY(fc_plan_from_proposal(self, unbeaten[i], FC_ROLE_FRONTIER, NULL, plan, error));
        plan->verdict = unbeaten[i] == points                   ? "recommended"
                        : unbeaten[i]->days > self->limits.days ? "misses the deadline"
                        : fc_proposal_breach(unbeaten[i], &self->limits) != FC_WITHIN_LIMITS
                            ? "exceeds a limit"
                            : "meets the goal";
    }
    result->frontier_count = kept;
    return FC_OK;
}
