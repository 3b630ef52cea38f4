/* Sizes every design, then ranks those that meet the goal. */
#include "studies/plan/planner.h"

#include <math.h>
#include <stdlib.h>

#include "core/parallel.h"
#include "core/text.h"

/* Plans on the same GPUs that are this close are one plan to a buyer. */
static const double twin_cost_share = 1e-4;
static const double twin_days_share = 5e-3;

/* A larger cluster has a wider range, so the confident size is sought again with its own. */
enum { CONFIDENCE_ROUNDS = 4 };

fc_objective fc_objective_of(const fc_goal_spec *goal) {
    return goal->deadline_s > 0 ? FC_CHEAPEST : FC_FASTEST;
}

fc_status fc_planner_scan(const fc_planner *self, size_t design_index, const fc_limits *limits,
                          fc_objective objective, fc_scan *scan, fc_error *error) {
    fc_case design;
    FC_TRY(fc_design_load(self->input, &self->designs, design_index, &design, error));
    *scan = fc_scan_sizes(&design, design_index, limits, objective);
    return FC_OK;
}

static fc_status check_goal(const fc_scenario *scenario, fc_error *error) {
    const fc_goal_spec *goal = &scenario->goal;
    fc_transformer model;
    FC_TRY(fc_transformer_prepare(&scenario->model, &model, error));
    if (goal->deadline_s == 0 && goal->budget_usd == 0 && goal->power_watts == 0 &&
        scenario->hardware.gpus == FC_AUTO &&
        !fc_scenario_member_is_set(scenario, &goal->max_gpus)) {
        return FC_REFUSE(error, "a plan needs a goal: set goal.deadline (30 days) for the cheapest "
                                "cluster, or goal.budget ($200M), goal.power (10 MW) or "
                                "goal.max_gpus for the fastest");
    }
    const fc_layout *layout = &scenario->training.layout;
    const int64_t width =
        fc_max_count(layout->tp, 1) * fc_max_count(layout->cp, 1) * fc_max_count(layout->pp, 1);
    if (width > FC_MAX_GPUS) {
        return FC_REFUSE(error, "training.tp x cp x pp is %lld; a cluster has at most %d GPUs",
                         (long long)width, FC_MAX_GPUS);
    }
    const fc_batch_range range = fc_batch_range_of(scenario);
    if (range.least > range.most) {
        return FC_REFUSE(error, "goal.min_batch is %lld; it may be at most goal.max_batch, %lld",
                         (long long)range.least, (long long)range.most);
    }
    if (range.least < goal->min_batch || (goal->max_batch > 0 && range.most > goal->max_batch)) {
        return FC_REFUSE(error,
                         "training.global_batch is %lld, outside goal.min_batch to goal.max_batch; "
                         "leave it on auto to let the plan choose",
                         (long long)range.most);
    }
    return FC_OK;
}

/* Insertion sort, which keeps equal proposals in the order of their designs. */
static size_t sort_proposals(const fc_planner *self, fc_proposal *proposals) {
    size_t count = 0;
    for (size_t i = 0; i < self->designs.count; i++) {
        const fc_proposal *proposal = &self->scans[i].best;
        if (fc_proposal_runs(proposal)) {
            size_t place = count++;
            for (; place > 0 && fc_proposal_beats(proposal, &proposals[place - 1], self->objective);
                 place--) {
                proposals[place] = proposals[place - 1];
            }
            proposals[place] = *proposal;
        }
    }
    return count;
}

static bool is_near(double value, double other, double share) {
    return fc_is_absent(value) || fc_is_absent(other) ? fc_is_absent(value) == fc_is_absent(other)
                                                      : fc_is_within(value, other, share);
}

static bool has_earlier_twin(const fc_proposal *proposals, size_t index) {
    const fc_proposal *proposal = &proposals[index];
    for (const fc_proposal *other = proposals; other < proposal; other++) {
        if (proposal->gpus == other->gpus &&
            is_near(proposal->cost_usd, other->cost_usd, twin_cost_share) &&
            is_near(proposal->facility_watts, other->facility_watts, twin_cost_share) &&
            is_near(proposal->days, other->days, twin_days_share)) {
            return true;
        }
    }
    return false;
}

/* Whether this is the best proposal with one of its candidate values. */
static bool brings_new_value(const fc_designs *designs, const fc_proposal *proposals,
                             size_t index) {
    fc_setting own[FC_PLAN_CHOICES];
    const size_t count = fc_design_settings(designs, proposals[index].design_index, own);
    unsigned seen = 0;
    for (size_t earlier = 0; earlier < index; earlier++) {
        fc_setting other[FC_PLAN_CHOICES];
        fc_design_settings(designs, proposals[earlier].design_index, other);
        for (size_t i = 0; i < count; i++) {
            seen |= (unsigned)(own[i].value.number == other[i].value.number) << i;
        }
    }
    return index == 0 || seen != (1U << count) - 1;
}

/* Keeps the best proposal with each candidate value, then the best of the rest, in their order. */
static size_t keep_different(const fc_designs *designs, fc_proposal *proposals, size_t count) {
    bool is_kept[FC_MAX_DESIGNS] = {false};
    size_t kept = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count && kept < FC_MAX_RANKED_PLANS; i++) {
            if (!is_kept[i] && !has_earlier_twin(proposals, i) &&
                (pass == 1 || brings_new_value(designs, proposals, i))) {
                is_kept[i] = true;
                kept++;
            }
        }
    }
    kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_kept[i]) {
            proposals[kept++] = proposals[i];
        }
    }
    return kept;
}

static const char *verdict_on(const fc_proposal *proposal, const fc_proposal *best,
                              fc_objective objective) {
    if (proposal == best) {
        return objective == FC_FASTEST            ? "fastest"
               : fc_is_absent(proposal->cost_usd) ? "smallest; no price"
                                                  : "cheapest";
    }
    if (objective == FC_CHEAPEST && fc_is_absent(proposal->cost_usd)) {
        return "no price";
    }
    const bool lost_on_cost = objective == FC_CHEAPEST ? proposal->cost_usd > best->cost_usd
                                                       : proposal->days == best->days;
    return lost_on_cost ? "costs more" : "slower";
}

/* The cheapest size of the recommended design that meets the deadline often enough, whatever the
 * other limits. `spread` starts as the recommendation's. */
static fc_status find_confident(const fc_planner *self, fc_spread *spread, fc_plan_result *result,
                                fc_error *error) {
    const double confidence = self->input->scenario.goal.confidence;
    fc_plan *best = &result->ranked[0];
    fc_plan *confident = &result->confident;
    *confident = *best;
    fc_limits limits = fc_limits_relaxed(&self->limits);
    for (int round = 0; round < CONFIDENCE_ROUNDS && confident->chance < confidence; round++) {
        limits.days = self->limits.days / fc_spread_quantile(spread, confidence);
        limits.least_gpus = confident->train.gpus;
        fc_scan scan;
        FC_TRY(fc_planner_scan(self, best->design_index, &limits, FC_CHEAPEST, &scan, error));
        if (!fc_proposal_runs(&scan.best)) {
            return FC_OK;
        }
        FC_TRY(
            fc_plan_from_proposal(self, &scan.best, FC_ROLE_CONFIDENT, spread, confident, error));
    }
    result->has_confident = confident->chance >= confidence;
    if (result->has_confident) {
        best->confident_gpus = (double)confident->train.gpus;
        best->confident_cost_usd = confident->cost_usd;
    }
    return FC_OK;
}

static void add_rejected(fc_plan_result *result, const fc_rejected_design *rejected) {
    for (size_t i = 0; i < result->rejected_count; i++) {
        if (strcmp(result->rejected[i].reason, rejected->reason) == 0) {
            result->rejected[i].others++;
            return;
        }
    }
    if (result->rejected_count < FC_MAX_REJECTED_DESIGNS) {
        result->rejected[result->rejected_count++] = *rejected;
    }
}

static fc_status list_rejected(const fc_planner *self, fc_plan_result *result, fc_error *error) {
    for (size_t i = 0; i < self->designs.count; i++) {
        if (!fc_proposal_runs(&self->scans[i].best)) {
            fc_rejected_design rejected = {0};
            fc_error reason;
            if (fc_plan_rejection(self, i, &rejected.design, &reason) == FC_FAILED) {
                return FC_FAIL(error, "%s", reason.message);
            }
            fc_text_append(rejected.reason, sizeof rejected.reason, "%s", reason.message);
            add_rejected(result, &rejected);
        }
    }
    return FC_OK;
}

static fc_status scan_design(const void *planner, size_t index, fc_error *error) {
    const fc_planner *self = planner;
    return fc_planner_scan(self, index, &self->limits, self->objective, &self->scans[index], error);
}

typedef struct {
    const fc_planner *planner;
    const fc_proposal *proposals;
    fc_plan *plans;
    fc_spread *best_spread;
} ranking;

static fc_status complete_plan(const void *context, size_t index, fc_error *error) {
    const ranking *self = context;
    const fc_planner *planner = self->planner;
    const fc_proposal *proposal = &self->proposals[index];
    fc_spread own;
    fc_spread *spread = index == 0 ? self->best_spread : &own;
    FC_TRY(fc_plan_from_proposal(
        planner, proposal, index == 0 ? FC_ROLE_RECOMMENDED : FC_ROLE_RUNNER_UP,
        planner->input->with_ranges ? spread : NULL, &self->plans[index], error));
    self->plans[index].verdict = verdict_on(proposal, self->proposals, planner->objective);
    return FC_OK;
}

static fc_status rank(const fc_planner *self, fc_proposal *proposals, fc_plan_result *result,
                      fc_error *error) {
    const fc_case *input = self->input;
    FC_TRY(fc_parallel_each(self->designs.count, scan_design, self, error));
    const size_t feasible = sort_proposals(self, proposals);
    if (feasible == 0) {
        return fc_plan_refuse(self, error);
    }
    result->design_count = self->designs.count;
    result->infeasible_count = self->designs.count - feasible;
    result->rows = input->scenario.goal.rows;
    result->ranked_count = keep_different(&self->designs, proposals, feasible);
    fc_spread spread;
    const ranking ranked = {self, proposals, result->ranked, &spread};
    FC_TRY(fc_parallel_each(result->ranked_count, complete_plan, &ranked, error));
    if (input->with_ranges && self->objective == FC_CHEAPEST) {
        FC_TRY(find_confident(self, &spread, result, error));
    }
    if (input->with_details) {
        FC_TRY(list_rejected(self, result, error));
        FC_TRY(fc_plan_frontier(self, proposals, result, error));
    }
    return FC_OK;
}

fc_status fc_plan_evaluate(const fc_case *input, void *answer, fc_error *error) {
    FC_TRY(check_goal(&input->scenario, error));
    fc_planner self = {.input = input,
                       .limits = fc_limits_of(&input->scenario),
                       .objective = fc_objective_of(&input->scenario.goal)};
    FC_TRY(fc_designs_read(&input->scenario, &self.designs, error));
    fc_arena arena = {0};
    self.scans = fc_arena_alloc(&arena, self.designs.count, sizeof *self.scans);
    fc_proposal *proposals = fc_arena_alloc(&arena, self.designs.count, sizeof *proposals);
    const fc_status status =
        arena.exhausted ? FC_OUT_OF_MEMORY(error) : rank(&self, proposals, answer, error);
    fc_arena_free(&arena);
    return status;
}
