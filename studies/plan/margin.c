#include "studies/plan/margin.h"

#include <math.h>

#include "core/parallel.h"

double fc_plan_margin(const fc_plan *plan, const fc_plan *best, fc_objective objective) {
    const fc_proposal *own = &plan->proposal;
    const fc_proposal *other = &best->proposal;
    return objective == FC_CHEAPEST ? own->cost_usd / other->cost_usd - 1
                                    : own->fit.span_days / other->fit.span_days - 1;
}

bool fc_plan_gpu_is_unmeasured(const fc_plan *plan) {
    return plan->job.basis != NULL && strcmp(plan->job.basis, "unmeasured cluster.gpu") == 0;
}

/* An error in the model or the software moves both plans alike, and so decides nothing. What is
 * left, in ln(span), is the error of the fabrics' part, and on different GPUs that of their
 * kernels: width = hypot(fabric width x hypot(traffic shares), device width if the GPUs differ) On
 * the same link the fabrics' error is shared too, but for the difference of the shares. */
double fc_plan_unshared_width(const fc_scenario *scenario, const fc_plan *plan,
                              const fc_plan *best) {
    const fc_uncertainty_spec *errors = &scenario->uncertainty;
    const bool same_links = plan->design.link == best->design.link &&
                            plan->design.scale_up_link == best->design.scale_up_link;
    const double traffic = same_links ? plan->traffic_share - best->traffic_share
                                      : hypot(plan->traffic_share, best->traffic_share);
    double device = 0;
    if (plan->design.gpu != best->design.gpu) {
        const double unmeasured = fc_plan_gpu_is_unmeasured(plan) + fc_plan_gpu_is_unmeasured(best);
        device =
            hypot(scenario->goal.device_width, sqrt(unmeasured) * errors->unmeasured_gpu_width);
    }
    return hypot(errors->band_width[FC_BAND_TRAFFIC_STEP] * traffic, device);
}

void fc_plan_find_ties(const fc_planner *self, fc_plan_result *result) {
    const fc_plan *best = &result->ranked[0];
    const bool follows_speed = self->objective == FC_FASTEST || self->limits.fixed_gpus == FC_AUTO;
    for (fc_plan *plan = result->ranked + 1; plan < result->ranked + result->ranked_count; plan++) {
        plan->is_tied = follows_speed && fc_proposal_flaw(&plan->proposal) == FC_SOUND &&
                        log1p(fc_plan_margin(plan, best, self->objective)) <=
                            fc_plan_unshared_width(&self->input->scenario, plan, best);
    }
}

typedef struct {
    const fc_planner *planner;
    fc_plan_result *result;
} contest;

/* The recommended design stays ahead while `kept`, one of its sizes, costs at most `most_usd`. Its
 * cost is linear in every price. */
static fc_status price_to_keep(const contest *self, fc_proposal kept, double most_usd,
                               fc_plan *rival, fc_error *error) {
    const fc_planner *planner = self->planner;
    const fc_plan *best = &self->result->ranked[0];
    const double cost_usd = kept.cost_usd;
    rival->break_even_cost_usd = best->proposal.cost_usd * most_usd / cost_usd;
    if (rival->design.gpu == best->design.gpu) {
        return FC_OK;
    }
    fc_case dearer;
    FC_TRY(fc_design_load(planner->input, &planner->designs, kept.design_index, &dearer, error));
    const double server_usd = dearer.scenario.costs.server_usd;
    dearer.scenario.costs.server_usd *= 2;
    fc_costs costs;
    FC_TRY(fc_proposal_build(&dearer, &kept, &costs, error));
    rival->break_even_server_usd =
        server_usd * (1 + (most_usd - cost_usd) / (kept.cost_usd - cost_usd));
    return FC_OK;
}

/* Under a deadline the cheaper plan wins. Under a budget a dearer design buys fewer GPUs, and loses
 * once it cannot afford the smallest size that is as fast as its rival. */
static fc_status find_break_even(const void *context, size_t index, fc_error *error) {
    const contest *self = context;
    const fc_planner *planner = self->planner;
    const fc_plan *best = &self->result->ranked[0];
    fc_plan *rival = &self->result->ranked[index + 1];
    if (fc_proposal_flaw(&rival->proposal) != fc_proposal_flaw(&best->proposal) ||
        fc_is_absent(best->proposal.cost_usd)) {
        return FC_OK;
    }
    if (planner->objective == FC_CHEAPEST) {
        return price_to_keep(self, best->proposal, rival->proposal.cost_usd, rival, error);
    }
    if (!isfinite(planner->limits.cost_usd) || !fc_plan_is_nearest_rival(self->result, rival)) {
        return FC_OK;
    }
    fc_limits limits = planner->limits;
    limits.span_days = fc_max(rival->proposal.fit.span_days, best->proposal.fit.span_days);
    fc_scan scan;
    FC_TRY(fc_scan_design(planner->input, &planner->designs, best->proposal.design_index, &limits,
                          &scan, error));
    return price_to_keep(self, fc_proposal_runs(&scan.best) ? scan.best : best->proposal,
                         limits.cost_usd, rival, error);
}

bool fc_plan_is_nearest_rival(const fc_plan_result *result, const fc_plan *plan) {
    const fc_plan *other_gpu = &result->ranked[1];
    while (other_gpu < plan && other_gpu->design.gpu == result->ranked[0].design.gpu) {
        other_gpu++;
    }
    return plan == &result->ranked[1] ||
           (plan == other_gpu && plan->design.gpu != result->ranked[0].design.gpu);
}

fc_status fc_plan_find_break_evens(const fc_planner *self, fc_plan_result *result,
                                   fc_error *error) {
    return fc_parallel_each(result->ranked_count - 1, find_break_even, &(contest){self, result},
                            error);
}

bool fc_plan_leads_its_gpu(const fc_plan_result *result, const fc_plan *plan) {
    const fc_plan *first = result->ranked;
    while (first->design.gpu != plan->design.gpu) {
        first++;
    }
    return first == plan;
}
