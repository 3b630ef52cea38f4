#include "studies/plan/evaluate.h"

#include <math.h>

#include "core/parallel.h"
#include "studies/plan/chosen.h"
#include "studies/plan/frontier.h"
#include "studies/plan/infeasible.h"
#include "studies/plan/margin.h"
#include "studies/plan/ranking.h"
#include "studies/plan/workloads.h"

/* A larger cluster has a wider range, so the confident size is sought again with its own. */
enum { CONFIDENCE_ROUNDS = 4 };

static fc_status check_goal(const fc_planner *self, fc_error *error) {
    const fc_scenario *scenario = &self->input->scenario;
    const fc_goal_spec *goal = &scenario->goal;
    FC_TRY(self->workload->check(scenario, error));
    if (self->objective == FC_FASTEST && goal->budget_usd == 0 && goal->power_watts == 0 &&
        self->limits.fixed_gpus == FC_AUTO &&
        !fc_scenario_member_is_set(scenario, &goal->max_gpus)) {
        return FC_REFUSE(error, "a plan needs a goal: set goal.deadline (30 days) or "
                                "serving.request_rate (500) for the cheapest cluster, or "
                                "goal.budget ($200M), goal.power (10 MW) or goal.max_gpus for the "
                                "fastest");
    }
    return self->workload->check_parts != NULL ? self->workload->check_parts(self->input, error)
                                               : FC_OK;
}

static const char *verdict_on(const fc_proposal *proposal, const fc_proposal *best,
                              fc_objective objective) {
    static const char *const wins[][FC_HAS_NO_PRICE + 1] = {
        [FC_CHEAPEST] = {"cheapest", "cheapest; wastes its NICs", "smallest; no price"},
        [FC_FASTEST] = {"fastest", "fastest; wastes its NICs", "fastest; no price"}};
    const fc_flaw flaw = fc_proposal_flaw(proposal);
    if (proposal == best) {
        return wins[objective][flaw];
    }
    if (flaw != FC_SOUND) {
        return flaw == FC_WASTES_NICS ? "wastes its NICs" : "no price";
    }
    const bool lost_on_cost = objective == FC_CHEAPEST
                                  ? proposal->cost_usd > best->cost_usd
                                  : proposal->fit.span_days <= best->fit.span_days;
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
        const double margin_days = self->limits.span_days / fc_spread_quantile(spread, confidence);
        limits.span_days = fc_min(margin_days, confident->proposal.fit.span_days * (1 - 1e-9));
        fc_scan scan;
        FC_TRY(fc_scan_design(self->input, &self->designs, best->proposal.design_index, &limits,
                              &scan, error));
        if (!fc_proposal_runs(&scan.best)) {
            return FC_OK;
        }
        FC_TRY(
            fc_plan_from_proposal(self, &scan.best, FC_ROLE_CONFIDENT, spread, confident, error));
    }
    result->has_confident = confident->chance >= confidence;
    if (result->has_confident) {
        best->confident_gpus = (double)confident->proposal.gpus;
        best->confident_cost_usd = confident->proposal.cost_usd;
    }
    return FC_OK;
}

static void keep_better_value(const fc_proposal *proposal, fc_proposal *value) {
    if (fc_proposal_runs(proposal) &&
        proposal->cost_usd * proposal->fit.span_days < value->cost_usd * value->fit.span_days) {
        *value = *proposal;
    }
}

/* The last few percent of speed may be the dearest. The best value has the least cost x span of
 * the ranked plans within the slack, and of the cheapest size of each that keeps within it. */
static fc_status find_best_value(const fc_planner *self, fc_plan_result *result, fc_error *error) {
    fc_plan *best = &result->ranked[0];
    const fc_proposal *fastest = &best->proposal;
    fc_limits limits = self->limits;
    limits.span_days = fastest->fit.span_days * (1 + self->input->scenario.goal.value_slack);
    fc_proposal value = *fastest;
    for (size_t i = 0; i < result->ranked_count && !fc_is_absent(value.cost_usd); i++) {
        const fc_proposal *own = &result->ranked[i].proposal;
        if (own->fit.span_days > limits.span_days ||
            fc_proposal_flaw(own) != fc_proposal_flaw(fastest)) {
            continue;
        }
        keep_better_value(own, &value);
        fc_sizes sizes;
        FC_TRY(
            fc_sizes_load(self->input, &self->designs, own->design_index, &limits, &sizes, error));
        fc_scan scan;
        fc_scan_roughly(&sizes, &limits, (double)INFINITY, &scan);
        keep_better_value(&scan.best, &value);
    }
    result->has_value = value.cost_usd < fastest->cost_usd;
    best->value_gpus = fc_is_absent(value.cost_usd) ? FC_ABSENT : (double)value.gpus;
    best->value_cost_usd = value.cost_usd;
    if (!result->has_value) {
        return FC_OK;
    }
    return fc_plan_from_proposal(self, &value, FC_ROLE_VALUE, NULL, &result->value, error);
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
    const bool is_partial =
        planner->objective == FC_FASTEST && planner->workload->share_out != NULL;
    self->plans[index].verdict = is_partial && fc_proposal_flaw(proposal) == FC_SOUND
                                     ? (index == 0 ? "most that fits" : "carries less")
                                     : verdict_on(proposal, self->proposals, planner->objective);
    return FC_OK;
}

/* Where a limit keeps out the whole of a load, the most of it is sought. If that leaves much of the
 * room unused, the fault may lie with one job instead. */
static fc_status rank_by_part(fc_planner *self, fc_proposal *proposals, fc_plan_result *result,
                              fc_error *error) {
    const double nearly_full = 0.9;
    if (!fc_limits_hold_back(&self->limits)) {
        FC_TRY(fc_plan_check_reach(self, error));
    }
    result->is_partial = true;
    self->limits.span_days = (double)INFINITY;
    self->objective = FC_FASTEST;
    FC_TRY(fc_plan_rank(self, proposals, &result->ranked_count, error));
    const bool limit_binds =
        result->ranked_count > 0 &&
        (double)proposals->fit.needed_gpus >=
            nearly_full * (double)self->scans[proposals->design_index].largest.gpus;
    return limit_binds ? FC_OK : fc_plan_check_reach(self, error);
}

static fc_status plan(fc_planner *self, fc_proposal *proposals, fc_plan_result *result,
                      fc_error *error) {
    const fc_case *input = self->input;
    FC_TRY(fc_plan_rank(self, proposals, &result->ranked_count, error));
    if (result->ranked_count == 0 && self->workload->share_out != NULL) {
        FC_TRY(rank_by_part(self, proposals, result, error));
    }
    if (result->ranked_count == 0) {
        return fc_plan_refuse(self, error);
    }
    result->design_count = self->designs.count;
    for (size_t i = 0; i < self->designs.count; i++) {
        result->infeasible_count += !fc_proposal_runs(&self->scans[i].best);
    }
    result->rows = input->scenario.goal.rows;
    const fc_scan *winner = &self->scans[proposals[0].design_index];
    result->next_breach = winner->breach;
    result->largest = winner->largest;
    fc_spread spread;
    const ranking ranked = {self, proposals, result->ranked, &spread};
    FC_TRY(fc_parallel_each(result->ranked_count, complete_plan, &ranked, error));
    fc_plan_find_ties(self, result);
    if (input->with_ranges && self->objective == FC_CHEAPEST) {
        FC_TRY(find_confident(self, &spread, result, error));
    }
    if (input->with_details && self->objective == FC_FASTEST) {
        FC_TRY(find_best_value(self, result, error));
    }
    if (input->with_details) {
        FC_TRY(fc_plan_find_break_evens(self, result, error));
        FC_TRY(fc_plan_list_flawed(self, result, error));
        FC_TRY(fc_plan_frontier(self, result, error));
    }
    return FC_OK;
}

fc_status fc_plan_evaluate(const fc_case *input, void *answer, fc_error *error) {
    fc_planner self = {.input = input,
                       .workload = fc_plannable_of(&input->scenario),
                       .limits = fc_limits_of(&input->scenario)};
    self.objective = fc_objective_of(&self.limits);
    FC_TRY(check_goal(&self, error));
    FC_TRY(fc_designs_read(&input->scenario, &self.designs, error));
    fc_arena arena = {0};
    self.scans = fc_arena_alloc(&arena, self.designs.count, sizeof *self.scans);
    fc_proposal *proposals = fc_arena_alloc(&arena, self.designs.count, sizeof *proposals);
    const fc_status status =
        arena.exhausted ? FC_OUT_OF_MEMORY(error) : plan(&self, proposals, answer, error);
    fc_arena_free(&arena);
    return status;
}
