/* Why a design, or the whole goal, has no plan. */
#include "studies/plan/planner.h"

#include <math.h>

#include "core/text.h"

fc_limit_name fc_limit_name_of(const fc_limits *limits, fc_breach breach) {
    const bool is_fixed = limits->fixed_gpus != FC_AUTO && limits->fixed_gpus <= limits->most_gpus;
    const struct {
        const char *key;
        double value;
        fc_unit unit;
    } names[] = {
        [FC_WITHIN_LIMITS] = {"goal.deadline", limits->days, FC_UNIT_DAYS},
        [FC_OVER_SIZE] = {is_fixed ? "cluster.gpus" : "goal.max_gpus",
                          (double)(is_fixed ? limits->fixed_gpus : limits->most_gpus),
                          FC_UNIT_COUNT},
        [FC_OVER_BUDGET] = {"goal.budget", limits->cost_usd, FC_UNIT_USD},
        [FC_OVER_POWER] = {"goal.power", limits->facility_watts, FC_UNIT_WATTS},
        [FC_UNPRICED] = {"goal.budget", limits->cost_usd, FC_UNIT_USD},
    };
    fc_limit_name name = {""};
    fc_text_append(name.text, sizeof name.text, "%s = %s", names[breach].key,
                   fc_show(names[breach].value, names[breach].unit).text);
    return name;
}

fc_status fc_plan_rejection(const fc_planner *self, size_t design_index, fc_design *design,
                            fc_error *reason) {
    const fc_scan *scan = &self->scans[design_index];
    const fc_limit_name limit = fc_limit_name_of(&self->limits, scan->breach);
    fc_case loaded;
    FC_TRY(fc_design_load(self->input, &self->designs, design_index, &loaded, reason));
    *design = fc_design_of(&loaded);
    if (scan->breach == FC_UNPRICED) {
        return FC_REFUSE(reason,
                         "it has no price to hold against %s; give %s with --prices or --set",
                         limit.text,
                         loaded.scenario.costs.server_usd == 0 ? "costs.server_price"
                                                               : "the prices of its fabric");
    }
    FC_TRY(fc_scan_probe(&loaded, &self->limits, scan->largest.gpus, reason));
    if (scan->largest.gpus == 0) {
        return FC_NO_ANSWER(reason, "even its smallest size exceeds %s", limit.text);
    }
    return FC_NO_ANSWER(reason, "it misses the deadline at every size within %s", limit.text);
}

static fc_status best_of_all(const fc_planner *self, fc_limits limits, fc_objective objective,
                             fc_proposal *best, fc_error *error) {
    *best = (fc_proposal){0};
    for (size_t i = 0; i < self->designs.count; i++) {
        fc_scan scan;
        FC_TRY(fc_planner_scan(self, i, &limits, objective, &scan, error));
        if (fc_proposal_runs(&scan.best) && fc_proposal_beats(&scan.best, best, objective)) {
            *best = scan.best;
            limits.days = objective == FC_FASTEST ? best->days : limits.days;
        }
    }
    return FC_OK;
}

static fc_status add_plan(const fc_planner *self, const char *introduction,
                          const fc_proposal *proposal, char *text, fc_error *error) {
    fc_plan plan;
    FC_TRY(fc_plan_from_proposal(self, proposal, FC_ROLE_RUNNER_UP, NULL, &plan, error));
    fc_text_append(
        text, FC_MESSAGE_BYTES, ". %s %s GPUs (%s): %s, %s, %s", introduction,
        fc_show((double)proposal->gpus, FC_UNIT_COUNT).text, fc_design_name_of(&plan.design).text,
        fc_show(plan.train.days, FC_UNIT_DAYS).text,
        fc_is_absent(plan.cost_usd) ? "no price" : fc_show(plan.cost_usd, FC_UNIT_USD).text,
        fc_show(proposal->facility_watts, FC_UNIT_WATTS).text);
    return FC_OK;
}

/* Nothing runs whatever the limits, so the input itself is at fault. */
static fc_status refuse_input(const fc_planner *self, size_t design_index, fc_error *error) {
    fc_design design;
    FC_TRY_AT(fc_plan_rejection(self, design_index, &design, error), error, "no plan for %s",
              fc_design_name_of(&design).text);
    return FC_OK;
}

static bool nothing_is_priced(const fc_planner *self) {
    size_t i = 0;
    while (i < self->designs.count && self->scans[i].breach == FC_UNPRICED) {
        i++;
    }
    return i == self->designs.count;
}

/* Whether the limits kept the search from any cluster that could be built. */
static bool is_held_back(const fc_limits *limits) {
    return isfinite(limits->cost_usd) || isfinite(limits->facility_watts) ||
           limits->fixed_gpus != FC_AUTO || limits->most_gpus < fc_limits_relaxed(limits).most_gpus;
}

fc_status fc_plan_refuse(const fc_planner *self, fc_error *error) {
    if (nothing_is_priced(self)) {
        return refuse_input(self, 0, error);
    }
    fc_limits untimed = self->limits;
    untimed.days = (double)INFINITY;
    fc_proposal within = {0};
    if (self->objective == FC_CHEAPEST) {
        FC_TRY(best_of_all(self, untimed, FC_FASTEST, &within, error));
    }
    fc_proposal in_time = {0};
    if (is_held_back(&self->limits)) {
        FC_TRY(best_of_all(self, fc_limits_relaxed(&self->limits), FC_CHEAPEST, &in_time, error));
    }
    fc_proposal smallest = {0};
    if (!fc_proposal_runs(&within) && !fc_proposal_runs(&in_time)) {
        FC_TRY(best_of_all(self, fc_limits_relaxed(&untimed), FC_CHEAPEST, &smallest, error));
        if (!fc_proposal_runs(&smallest)) {
            return refuse_input(self, 0, error);
        }
    }

    char text[FC_MESSAGE_BYTES] = "no plan meets the goal: ";
    const fc_proposal *beyond = fc_proposal_runs(&in_time) ? &in_time : &smallest;
    const fc_breach breach =
        fc_proposal_runs(beyond) ? fc_proposal_breach(beyond, &self->limits) : FC_WITHIN_LIMITS;
    fc_text_append(text, sizeof text, "%s binds", fc_limit_name_of(&self->limits, breach).text);
    if (!fc_proposal_runs(&in_time)) {
        const fc_scenario *scenario = &self->input->scenario;
        fc_text_append(text, sizeof text,
                       ", and no cluster of up to %s GPUs meets the deadline with at most %s "
                       "sequences in a step (%s)",
                       fc_show((double)fc_limits_relaxed(&untimed).most_gpus, FC_UNIT_COUNT).text,
                       fc_show((double)fc_batch_range_of(scenario).most, FC_UNIT_COUNT).text,
                       scenario->training.layout.global_batch != FC_AUTO ? "training.global_batch"
                                                                         : "goal.max_batch");
    }
    if (fc_proposal_runs(&within)) {
        FC_TRY(add_plan(self, "The nearest feasible plan is the fastest within the other limits,",
                        &within, text, error));
    }
    if (fc_proposal_runs(beyond)) {
        const bool is_timed = beyond == &in_time && self->objective == FC_CHEAPEST;
        FC_TRY(add_plan(self,
                        is_timed
                            ? "The cheapest plan that meets the deadline has"
                            : "The nearest feasible plan is the cheapest that holds the model,",
                        beyond, text, error));
    }
    return FC_NO_ANSWER(error, "%s", text);
}
