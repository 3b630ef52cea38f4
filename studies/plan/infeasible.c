#include "studies/plan/infeasible.h"

#include <float.h>
#include <math.h>

#include "core/text.h"

/* A design that never runs is refused with the reason at this size. */
enum { TYPICAL_GPUS = 2048 };

static fc_status probe_size(fc_sizes *sizes, int64_t gpus, fc_error *error) {
    fc_proposal proposal = {.gpus = gpus};
    fc_costs costs;
    FC_TRY(fc_proposal_build(&sizes->sized, &proposal, &costs, error));
    FC_TRY_AT(sizes->workload->fit(&sizes->sized, FLT_MAX, &proposal.fit, error), error,
              "on %s GPUs", fc_show((double)gpus, FC_UNIT_COUNT).text);
    return FC_OK;
}

/* FC_OK if the design can run on up to `most_gpus`, and otherwise why not. */
static fc_status probe(fc_sizes *sizes, int64_t most_gpus, fc_error *error) {
    const int64_t largest = fc_max_count(most_gpus, sizes->unit);
    const int64_t typical =
        fc_min_count(largest, fc_size_gpus(sizes, fc_size_holding(sizes, TYPICAL_GPUS)));
    if (sizes->is_fixed || typical == largest) {
        return probe_size(sizes, largest, error);
    }
    return probe_size(sizes, typical, NULL) == FC_OK || probe_size(sizes, largest, NULL) == FC_OK
               ? FC_OK
               : probe_size(sizes, typical, error);
}

/* Why a design has no proposal. Returns FC_INFEASIBLE if a limit is the reason. */
static fc_status reject(const fc_planner *self, size_t design_index, fc_design *design,
                        fc_error *reason) {
    const fc_scan *scan = &self->scans[design_index];
    const fc_phrase limit = fc_limit_name(&self->input->scenario, &self->limits, scan->breach);
    fc_sizes sizes;
    FC_TRY(fc_sizes_load(self->input, &self->designs, design_index, &self->limits, &sizes, reason));
    *design = fc_design_of(&sizes.sized);
    if (scan->breach == FC_UNPRICED) {
        return FC_REFUSE(reason,
                         "it has no price to hold against %s; give %s with --prices or --set",
                         limit.text,
                         sizes.sized.scenario.costs.server_usd == 0 ? "costs.server_price"
                                                                    : "the prices of its fabric");
    }
    if (scan->largest.gpus == 0 && fc_size_build(&sizes, 0, 0, &(fc_proposal){0}) != FC_NO_SIZE) {
        return FC_NO_ANSWER(reason, "even its smallest size exceeds %s", limit.text);
    }
    FC_TRY(probe(&sizes, scan->largest.gpus, reason));
    return FC_NO_ANSWER(reason, "it %s at every size within %s", self->workload->misses,
                        limit.text);
}

static fc_status list_rejected(const fc_planner *self, size_t design_index, fc_plan_result *result,
                               fc_error *error) {
    fc_rejected_design rejected = {0};
    fc_error reason;
    if (reject(self, design_index, &rejected.design, &reason) == FC_FAILED) {
        return FC_FAIL(error, "%s", reason.message);
    }
    fc_text_append(rejected.reason, sizeof rejected.reason, "%s", reason.message);
    for (size_t i = 0; i < result->rejected_count; i++) {
        if (strcmp(result->rejected[i].reason, rejected.reason) == 0) {
            result->rejected[i].others++;
            return FC_OK;
        }
    }
    if (result->rejected_count < FC_MAX_LISTED_DESIGNS) {
        result->rejected[result->rejected_count++] = rejected;
    }
    return FC_OK;
}

static fc_status list_wasteful(const fc_planner *self, const fc_proposal *proposal,
                               fc_plan_result *result, fc_error *error) {
    fc_case loaded;
    FC_TRY(fc_design_load(self->input, &self->designs, proposal->design_index, &loaded, error));
    const fc_design design = fc_design_of(&loaded);
    for (size_t i = 0; i < result->wasteful_count; i++) {
        const fc_design *listed = &result->wasteful[i].design;
        if (listed->gpu == design.gpu && listed->link == design.link) {
            return FC_OK;
        }
    }
    if (result->wasteful_count < FC_MAX_LISTED_DESIGNS) {
        result->wasteful[result->wasteful_count++] = (fc_wasteful_pair){design, proposal->nic_use};
    }
    return FC_OK;
}

fc_status fc_plan_list_flawed(const fc_planner *self, fc_plan_result *result, fc_error *error) {
    for (size_t i = 0; i < self->designs.count; i++) {
        const fc_proposal *best = &self->scans[i].best;
        if (!fc_proposal_runs(best)) {
            FC_TRY(list_rejected(self, i, result, error));
        } else if (best->nic_use < 1) {
            FC_TRY(list_wasteful(self, best, result, error));
        }
    }
    return FC_OK;
}

/* Only the best is sized exactly, and for the fastest only those that could beat it roughly. */
static fc_status best_of_all(const fc_planner *self, fc_limits limits, fc_proposal *best,
                             fc_error *error) {
    const fc_objective objective = fc_objective_of(&limits);
    *best = (fc_proposal){0};
    for (size_t i = 0; i < self->designs.count; i++) {
        fc_sizes sizes;
        FC_TRY(fc_sizes_load(self->input, &self->designs, i, &limits, &sizes, error));
        const bool has_rival = fc_proposal_runs(best) && fc_proposal_flaw(best) == FC_SOUND;
        fc_scan scan;
        fc_scan_roughly(&sizes, &limits, has_rival ? best->fit.span_days : (double)INFINITY, &scan);
        if (fc_proposal_runs(&scan.best) && fc_proposal_beats(&scan.hope, best, objective)) {
            fc_scan_finish(&sizes, &scan);
            *best = fc_proposal_beats(&scan.best, best, objective) ? scan.best : *best;
        }
    }
    return FC_OK;
}

static fc_status add_plan(const fc_planner *self, const char *introduction,
                          const fc_proposal *proposal, char *text, fc_error *error) {
    fc_sizes sizes;
    FC_TRY(fc_sizes_load(self->input, &self->designs, proposal->design_index, &self->limits, &sizes,
                         error));
    fc_proposal built = *proposal;
    fc_costs costs;
    FC_TRY(fc_proposal_build(&sizes.sized, &built, &costs, error));
    const fc_design design = fc_design_of(&sizes.sized);
    const double shown =
        self->workload->shown_span(&self->input->scenario, proposal->fit.span_days);
    fc_text_append(text, FC_MESSAGE_BYTES, ". %s %s GPUs (%s): %s, %s, %s", introduction,
                   fc_show((double)proposal->gpus, FC_UNIT_COUNT).text,
                   fc_design_name_of(&design).text, fc_show(shown, self->workload->span_unit).text,
                   fc_is_absent(proposal->cost_usd) ? "no price"
                                                    : fc_show(proposal->cost_usd, FC_UNIT_USD).text,
                   fc_show(proposal->facility_watts, FC_UNIT_WATTS).text);
    return FC_OK;
}

/* Nothing runs whatever the limits, so the input itself is at fault. */
static fc_status refuse_input(const fc_planner *self, fc_error *error) {
    fc_design design;
    FC_TRY_AT(reject(self, 0, &design, error), error, "no plan for %s",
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

bool fc_limits_hold_back(const fc_limits *limits) {
    return isfinite(limits->cost_usd) || isfinite(limits->facility_watts) ||
           limits->fixed_gpus != FC_AUTO || limits->most_gpus < fc_limits_relaxed(limits).most_gpus;
}

static void word_binding_limit(const fc_planner *self, const fc_proposal *beyond, bool is_in_time,
                               char *text) {
    const fc_scenario *scenario = &self->input->scenario;
    const fc_breach breach =
        fc_proposal_runs(beyond) ? fc_proposal_breach(beyond, &self->limits) : FC_WITHIN_LIMITS;
    fc_text_append(text, FC_MESSAGE_BYTES, "%s binds",
                   fc_limit_name(scenario, &self->limits, breach).text);
    if (self->objective == FC_CHEAPEST && !is_in_time) {
        fc_text_append(
            text, FC_MESSAGE_BYTES, ", and no cluster of up to %s GPUs %s%s%s",
            fc_show((double)fc_limits_relaxed(&self->limits).most_gpus, FC_UNIT_COUNT).text,
            self->workload->meets, self->workload->size_limit != NULL ? " " : "",
            self->workload->size_limit != NULL ? self->workload->size_limit(scenario).text : "");
    }
}

fc_status fc_plan_refuse(const fc_planner *self, fc_error *error) {
    if (nothing_is_priced(self)) {
        return refuse_input(self, error);
    }
    fc_proposal within = {0};
    fc_proposal in_time = {0};
    if (self->objective == FC_CHEAPEST) {
        fc_limits untimed = self->limits;
        untimed.span_days = (double)INFINITY;
        FC_TRY(best_of_all(self, untimed, &within, error));
        if (fc_limits_hold_back(&self->limits)) {
            FC_TRY(best_of_all(self, fc_limits_relaxed(&self->limits), &in_time, error));
        }
    }
    fc_proposal smallest = {0};
    if (!fc_proposal_runs(&within) && !fc_proposal_runs(&in_time)) {
        fc_limits any = fc_limits_relaxed(&self->limits);
        any.span_days = FLT_MAX;
        FC_TRY(best_of_all(self, any, &smallest, error));
        if (!fc_proposal_runs(&smallest)) {
            return refuse_input(self, error);
        }
    }
    char text[FC_MESSAGE_BYTES] = "no plan meets the goal: ";
    word_binding_limit(self, fc_proposal_runs(&in_time) ? &in_time : &smallest,
                       fc_proposal_runs(&in_time), text);
    if (fc_proposal_runs(&within)) {
        FC_TRY(add_plan(self, "The nearest feasible plan is the fastest within the other limits,",
                        &within, text, error));
    }
    if (fc_proposal_runs(&in_time)) {
        char introduction[120] = "";
        fc_text_append(introduction, sizeof introduction, "The cheapest plan that %s has",
                       self->workload->meets);
        FC_TRY(add_plan(self, introduction, &in_time, text, error));
    }
    if (fc_proposal_runs(&smallest)) {
        FC_TRY(add_plan(self, "The nearest feasible plan is the cheapest that holds the model,",
                        &smallest, text, error));
    }
    return FC_NO_ANSWER(error, "%s", text);
}

fc_status fc_plan_check_reach(const fc_planner *self, fc_error *error) {
    fc_status status = FC_INFEASIBLE;
    for (size_t i = self->designs.count; i-- > 0 && status != FC_OK;) {
        fc_sizes sizes;
        fc_proposal built;
        FC_TRY(fc_sizes_load(self->input, &self->designs, i, &self->limits, &sizes, error));
        const int64_t size = sizes.is_fixed ? 0 : fc_size_holding(&sizes, TYPICAL_GPUS);
        if (fc_size_build(&sizes, size, 0, &built) == FC_NO_SIZE) {
            status = probe(&sizes, sizes.unit, error);
            continue;
        }
        status = self->workload->share_out(&sizes.sized, 1, &built.fit, error);
        if (status != FC_OK) {
            const fc_design design = fc_design_of(&sizes.sized);
            fc_error_prefix(error, "no cluster carries the whole load; with %s",
                            fc_design_name_of(&design).text);
        }
    }
    return status;
}
