/* Each point is the fastest plan within a budget. The budgets are the costs of the designs' own
 * best plans, and even steps from an eighth of the recommendation's to eight times it. */
#include "studies/plan/frontier.h"

#include <gsl/gsl_sort.h>
#include <math.h>

#include "core/parallel.h"
#include "studies/plan/chosen.h"

enum { OCTAVES_EACH_WAY = 3, STEPS_FOR_PEOPLE = 2, STEPS_FOR_ROWS = 8 };

/* A step that gains less than this on a cheaper point is left out: of the rows, and of the table
 * for people. */
static const double least_row_gain = 0.001;
static const double least_gain = 0.03;

/* A design is laid out unless it is this far behind, so that it can sit out the next budgets. */
static const double far_behind = 1.2;

typedef struct {
    fc_sizes sizes;
    double least_span_days; /* at the budget last tried, and so at every lower one */
} entrant;

typedef struct {
    const fc_planner *planner;
    fc_flaw flaw; /* the recommendation's: no design with a worse one takes part */
    entrant *entrants;
    size_t entrant_count;
    fc_proposal *points;
    size_t point_count;
    double *budgets;
    size_t budget_count;
} race;

static fc_status enter(race *self, const fc_proposal *best, fc_error *error) {
    const fc_planner *planner = self->planner;
    if (fc_proposal_flaw(best) > self->flaw) {
        return FC_OK;
    }
    if (fc_proposal_runs(best)) {
        self->points[self->point_count++] = *best;
        self->budgets[self->budget_count++] = best->cost_usd;
    }
    entrant *own = &self->entrants[self->entrant_count++];
    return fc_sizes_load(planner->input, &planner->designs, best->design_index, &planner->limits,
                         &own->sizes, error);
}

/* People are shown the frontier of the ranked designs, and rows give that of all. A load is slow to
 * share out, so people get a few sizes of its recommended design. */
static fc_status enter_all(race *self, const fc_plan_result *result, fc_error *error) {
    const fc_planner *planner = self->planner;
    const bool takes_all = result->rows == FC_ROWS_FRONTIER;
    const bool is_brief = !takes_all && planner->workload->share_out != NULL;
    for (size_t i = 0; i < (takes_all ? planner->designs.count : result->ranked_count); i++) {
        const fc_scan *scan =
            &planner->scans[takes_all ? i : result->ranked[i].proposal.design_index];
        const fc_proposal *best = fc_proposal_runs(&scan->best) ? &scan->best : &scan->largest;
        if (best->gpus > 0 && (!is_brief || i == 0)) {
            FC_TRY(enter(self, best, error));
        }
    }
    self->budget_count = takes_all ? self->budget_count : 0;
    const int steps = takes_all ? STEPS_FOR_ROWS : is_brief ? 1 : STEPS_FOR_PEOPLE;
    for (int step = -OCTAVES_EACH_WAY * steps; step <= OCTAVES_EACH_WAY * steps; step++) {
        self->budgets[self->budget_count++] =
            result->ranked[0].proposal.cost_usd * exp2((double)step / steps);
    }
    gsl_sort(self->budgets, 1, self->budget_count);
    return FC_OK;
}

/* The entrant that may be the fastest of those not yet tried at this budget. */
static entrant *most_promising(const race *self, const bool *is_tried) {
    entrant *next = NULL;
    for (size_t i = 0; i < self->entrant_count; i++) {
        entrant *own = &self->entrants[i];
        next = !is_tried[i] && (next == NULL || own->least_span_days < next->least_span_days)
                   ? own
                   : next;
    }
    return next;
}

static void race_within(race *self, double budget_usd) {
    const fc_limits limits = fc_limits_of_budget(&self->planner->limits, budget_usd);
    bool is_tried[FC_MAX_DESIGNS] = {false};
    fc_scan winner = {0};
    entrant *leader = NULL;
    double best_days = (double)INFINITY;
    for (entrant *own = most_promising(self, is_tried);
         own != NULL && own->least_span_days < best_days; own = most_promising(self, is_tried)) {
        is_tried[own - self->entrants] = true;
        fc_scan scan;
        fc_scan_roughly(&own->sizes, &limits, best_days * far_behind, &scan);
        own->least_span_days =
            fc_proposal_runs(&scan.best) ? scan.hope.fit.span_days : best_days * far_behind;
        if (fc_proposal_runs(&scan.best) && fc_proposal_flaw(&scan.best) <= self->flaw &&
            fc_proposal_beats(&scan.best, &winner.best, FC_FASTEST)) {
            winner = scan;
            leader = own;
            best_days = scan.best.fit.span_days;
        }
    }
    if (leader != NULL) {
        fc_scan_trim(&leader->sizes, &winner);
        self->points[self->point_count++] = winner.best;
    }
}

static bool is_same_plan(const fc_proposal *proposal, const fc_proposal *other) {
    return proposal->design_index == other->design_index && proposal->gpus == other->gpus;
}

static bool is_ranked(const fc_plan_result *result, const fc_proposal *proposal) {
    bool is_found = false;
    for (size_t i = 0; i < result->ranked_count; i++) {
        is_found |= is_same_plan(proposal, &result->ranked[i].proposal);
    }
    return is_found;
}

/* The cheapest point that is faster than `before`. */
static const fc_proposal *next_unbeaten(const race *self, const fc_proposal *before) {
    const fc_proposal *next = NULL;
    for (const fc_proposal *point = self->points; point < self->points + self->point_count;
         point++) {
        if ((before == NULL || point->fit.span_days < before->fit.span_days) &&
            (next == NULL || point->cost_usd < next->cost_usd ||
             (point->cost_usd == next->cost_usd && point->fit.span_days < next->fit.span_days))) {
            next = point;
        }
    }
    return next;
}

static void list_unbeaten(const race *self, fc_plan_result *result) {
    const double gain = result->rows == FC_ROWS_FRONTIER ? least_row_gain : least_gain;
    double listed_days = (double)INFINITY;
    for (const fc_proposal *point = next_unbeaten(self, NULL);
         point != NULL && result->frontier_count < FC_MAX_FRONTIER_PLANS;
         point = next_unbeaten(self, point)) {
        if (point->fit.span_days < (1 - gain) * listed_days || is_ranked(result, point)) {
            result->frontier[result->frontier_count++].proposal = *point;
            listed_days = point->fit.span_days;
        }
    }
}

typedef struct {
    const fc_planner *planner;
    fc_plan_result *result;
} completion;

static fc_status complete_point(const void *context, size_t index, fc_error *error) {
    const completion *self = context;
    const fc_planner *planner = self->planner;
    fc_plan *plan = &self->result->frontier[index];
    const fc_proposal proposal = plan->proposal;
    const bool is_best = is_same_plan(&proposal, &self->result->ranked[0].proposal);
    FC_TRY(fc_plan_from_proposal(
        planner, &proposal, is_best ? FC_ROLE_RECOMMENDED : FC_ROLE_FRONTIER, NULL, plan, error));
    plan->verdict = is_best                                              ? "recommended"
                    : proposal.fit.span_days > planner->limits.span_days ? planner->workload->misses
                    : fc_proposal_breach(&proposal, &planner->limits) != FC_WITHIN_LIMITS
                        ? "exceeds a limit"
                        : "meets the goal";
    return FC_OK;
}

static fc_status run_race(race *self, fc_plan_result *result, fc_error *error) {
    FC_TRY(enter_all(self, result, error));
    for (size_t i = self->budget_count; i-- > 0 && self->planner->limits.fixed_gpus == FC_AUTO;) {
        race_within(self, self->budgets[i]);
    }
    list_unbeaten(self, result);
    return fc_parallel_each(result->frontier_count, complete_point,
                            &(completion){self->planner, result}, error);
}

fc_status fc_plan_frontier(const fc_planner *self, fc_plan_result *result, fc_error *error) {
    race all = {.planner = self, .flaw = fc_proposal_flaw(&result->ranked[0].proposal)};
    if (all.flaw == FC_HAS_NO_PRICE) {
        return FC_OK;
    }
    const size_t designs = self->designs.count;
    const size_t budgets = designs + (size_t)2 * OCTAVES_EACH_WAY * STEPS_FOR_ROWS + 1;
    fc_arena arena = {0};
    all.entrants = fc_arena_alloc(&arena, designs, sizeof *all.entrants);
    all.points = fc_arena_alloc(&arena, designs + budgets, sizeof *all.points);
    all.budgets = fc_arena_alloc(&arena, budgets, sizeof *all.budgets);
    const fc_status status =
        arena.exhausted ? FC_OUT_OF_MEMORY(error) : run_race(&all, result, error);
    fc_arena_free(&arena);
    return status;
}
