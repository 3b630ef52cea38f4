#include "studies/plan/proposal.h"

#include <math.h>

#include "core/text.h"
#include "studies/plan/workloads.h"

enum { RELAXED_GPUS = 1 << 17 };

static double or_no_limit(double limit) {
    return limit > 0 ? limit : (double)INFINITY;
}

/* A job of a given size needs a cluster of that size, and one on named nodes the cluster that has
 * them. */
static int64_t fixed_gpus_of(const fc_scenario *scenario) {
    const bool is_shared = fc_plannable_of(scenario)->share_out != NULL;
    int64_t gpus = scenario->hardware.gpus != FC_AUTO || is_shared ? scenario->hardware.gpus
                                                                   : scenario->job.gpus;
    int64_t domain = 0;
    if (scenario->job.nodes != NULL) {
        fc_system_count_gpus(&scenario->hardware, &domain, &gpus, NULL);
    }
    return gpus;
}

fc_limits fc_limits_of(const fc_scenario *scenario) {
    const fc_goal_spec *goal = &scenario->goal;
    const int64_t fixed_gpus = fixed_gpus_of(scenario);
    const bool is_capped =
        fixed_gpus == FC_AUTO || fc_scenario_member_is_set(scenario, &goal->max_gpus);
    return (fc_limits){.span_days = or_no_limit(fc_plannable_of(scenario)->deadline_days(scenario)),
                       .cost_usd = or_no_limit(goal->budget_usd),
                       .facility_watts = or_no_limit(goal->power_watts),
                       .most_gpus = is_capped ? goal->max_gpus : INT64_MAX,
                       .fixed_gpus = fixed_gpus,
                       .needs_price = goal->budget_usd > 0};
}

fc_limits fc_limits_relaxed(const fc_limits *limits) {
    const int64_t asked = limits->fixed_gpus != FC_AUTO ? limits->fixed_gpus : limits->most_gpus;
    return (fc_limits){.span_days = limits->span_days,
                       .cost_usd = (double)INFINITY,
                       .facility_watts = (double)INFINITY,
                       .most_gpus = fc_max_count(asked, RELAXED_GPUS)};
}

fc_limits fc_limits_of_budget(const fc_limits *limits, double budget_usd) {
    return (fc_limits){.span_days = (double)INFINITY,
                       .cost_usd = budget_usd,
                       .facility_watts = (double)INFINITY,
                       .most_gpus = limits->most_gpus,
                       .needs_price = true};
}

fc_phrase fc_limit_name(const fc_scenario *scenario, const fc_limits *limits, fc_breach breach) {
    if (breach == FC_WITHIN_LIMITS) {
        return fc_plannable_of(scenario)->deadline_setting(scenario);
    }
    const bool is_fixed = limits->fixed_gpus != FC_AUTO && limits->fixed_gpus <= limits->most_gpus;
    const char *fixing_key = scenario->hardware.gpus != FC_AUTO ? "cluster.gpus" : "job.gpus";
    const struct {
        const char *key;
        double value;
        fc_unit unit;
    } names[] = {
        [FC_OVER_SIZE] = {is_fixed ? fixing_key : "goal.max_gpus",
                          (double)(is_fixed ? limits->fixed_gpus : limits->most_gpus),
                          FC_UNIT_COUNT},
        [FC_OVER_BUDGET] = {"goal.budget", limits->cost_usd, FC_UNIT_USD},
        [FC_OVER_POWER] = {"goal.power", limits->facility_watts, FC_UNIT_WATTS},
        [FC_UNPRICED] = {"goal.budget", limits->cost_usd, FC_UNIT_USD},
    };
    fc_phrase name = {""};
    fc_text_append(name.text, sizeof name.text, "%s = %s", names[breach].key,
                   fc_show(names[breach].value, names[breach].unit).text);
    return name;
}

fc_breach fc_proposal_breach(const fc_proposal *proposal, const fc_limits *limits) {
    if (limits->needs_price && fc_is_absent(proposal->cost_usd)) {
        return FC_UNPRICED;
    }
    if (!fc_is_absent(proposal->cost_usd) && proposal->cost_usd > limits->cost_usd) {
        return FC_OVER_BUDGET;
    }
    if (proposal->facility_watts > limits->facility_watts) {
        return FC_OVER_POWER;
    }
    const bool is_resized = limits->fixed_gpus != FC_AUTO && proposal->gpus != limits->fixed_gpus;
    return is_resized || proposal->paid_gpus > limits->most_gpus ? FC_OVER_SIZE : FC_WITHIN_LIMITS;
}

fc_flaw fc_proposal_flaw(const fc_proposal *proposal) {
    return fc_is_absent(proposal->cost_usd) ? FC_HAS_NO_PRICE
           : proposal->nic_use < 1          ? FC_WASTES_NICS
                                            : FC_SOUND;
}

fc_objective fc_objective_of(const fc_limits *limits) {
    return isfinite(limits->span_days) ? FC_CHEAPEST : FC_FASTEST;
}

bool fc_proposal_beats(const fc_proposal *proposal, const fc_proposal *other,
                       fc_objective objective) {
    if (!fc_proposal_runs(other)) {
        return true;
    }
    const fc_flaw flaw = fc_proposal_flaw(proposal);
    if (flaw != fc_proposal_flaw(other)) {
        return flaw < fc_proposal_flaw(other);
    }
    const double dearer = flaw == FC_HAS_NO_PRICE ? (double)(proposal->paid_gpus - other->paid_gpus)
                                                  : proposal->cost_usd - other->cost_usd;
    const double slower = proposal->fit.span_days - other->fit.span_days;
    const bool cost_decides = objective == FC_CHEAPEST || slower == 0;
    return cost_decides && dearer != 0 ? dearer < 0 : slower < 0;
}

fc_status fc_proposal_build(fc_case *sized, fc_proposal *proposal, fc_costs *costs,
                            fc_error *error) {
    const fc_scenario *scenario = &sized->scenario;
    sized->scenario.hardware.gpus = proposal->gpus;
    FC_TRY(fc_case_refresh(sized, error));
    const fc_cost_needs needs =
        fc_plannable_needs(fc_plannable_of(scenario), sized, proposal->fit.spilled_idle_gpus);
    fc_costs_evaluate(&scenario->costs, &sized->system, &needs, costs);
    proposal->paid_gpus = costs->paid_gpus;
    proposal->facility_watts = costs->facility_watts;
    proposal->cost_usd =
        scenario->goal.cost_basis == FC_COST_PURCHASE ? costs->purchase_usd : costs->ownership_usd;
    proposal->nic_use =
        sized->system.domains > 1 ? fc_min(fc_system_nic_use(&sized->system), 1) : 1;
    return FC_OK;
}
