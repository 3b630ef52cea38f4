#include "studies/plan/proposal.h"

#include <math.h>

enum { RELAXED_GPUS = 1 << 17 };

static double or_no_limit(double limit) {
    return limit > 0 ? limit : (double)INFINITY;
}

fc_limits fc_limits_of(const fc_scenario *scenario) {
    const fc_goal_spec *goal = &scenario->goal;
    const int64_t fixed_gpus = scenario->hardware.gpus;
    const bool is_capped =
        fixed_gpus == FC_AUTO || fc_scenario_member_is_set(scenario, &goal->max_gpus);
    return (fc_limits){.days = or_no_limit(goal->deadline_s / FC_SECONDS_PER_DAY),
                       .cost_usd = or_no_limit(goal->budget_usd),
                       .facility_watts = or_no_limit(goal->power_watts),
                       .most_gpus = is_capped ? goal->max_gpus : INT64_MAX,
                       .fixed_gpus = fixed_gpus};
}

fc_limits fc_limits_relaxed(const fc_limits *limits) {
    const int64_t asked = limits->fixed_gpus != FC_AUTO ? limits->fixed_gpus : limits->most_gpus;
    return (fc_limits){.days = limits->days,
                       .cost_usd = (double)INFINITY,
                       .facility_watts = (double)INFINITY,
                       .most_gpus = fc_max_count(asked, RELAXED_GPUS)};
}

fc_breach fc_proposal_breach(const fc_proposal *proposal, const fc_limits *limits) {
    if (isfinite(limits->cost_usd) && fc_is_absent(proposal->cost_usd)) {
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

/* Negative if the first costs less. */
static double compare_costs(const fc_proposal *proposal, const fc_proposal *other) {
    const bool unpriced = fc_is_absent(proposal->cost_usd);
    if (unpriced != fc_is_absent(other->cost_usd)) {
        return unpriced ? 1 : -1;
    }
    return unpriced ? (double)(proposal->paid_gpus - other->paid_gpus)
                    : proposal->cost_usd - other->cost_usd;
}

bool fc_proposal_beats(const fc_proposal *proposal, const fc_proposal *other,
                       fc_objective objective) {
    if (!fc_proposal_runs(other)) {
        return true;
    }
    const double dearer = compare_costs(proposal, other);
    const double slower = proposal->days - other->days;
    const double first = objective == FC_CHEAPEST ? dearer : slower;
    return first != 0 ? first < 0 : dearer + slower < 0;
}

fc_batch_range fc_batch_range_of(const fc_scenario *scenario) {
    return fc_batch_window_of(&scenario->training, scenario->goal.min_batch,
                              scenario->goal.max_batch);
}

static void price(const fc_case *sized, fc_proposal *proposal, fc_costs *costs) {
    const fc_scenario *scenario = &sized->scenario;
    fc_case_costs(sized, FC_STORES_CHECKPOINTS, proposal->idle_gpus, costs);
    proposal->paid_gpus = costs->paid_gpus;
    proposal->facility_watts = costs->facility_watts;
    proposal->cost_usd =
        scenario->goal.cost_basis == FC_COST_PURCHASE ? costs->purchase_usd : costs->ownership_usd;
}

fc_status fc_proposal_build(fc_case *sized, fc_proposal *proposal, fc_costs *costs,
                            fc_error *error) {
    sized->scenario.hardware.gpus = proposal->gpus;
    FC_TRY(fc_case_refresh(sized, error));
    price(sized, proposal, costs);
    return FC_OK;
}

fc_status fc_proposal_lay_out(const fc_case *sized, fc_costs *costs, double most_days,
                              fc_proposal *proposal, fc_error *error) {
    fc_train_setup setup;
    FC_TRY(fc_train_setup_prepare(sized, &setup, error));
    setup.request.most_days = isfinite(most_days) ? most_days : 0;
    fc_layout_choice choice;
    FC_TRY(fc_layout_search(&setup.request, &choice, error));
    if (choice.days > most_days) {
        return FC_NO_ANSWER(error, "it takes over %g days", most_days);
    }
    proposal->layout = choice.step.layout;
    proposal->global_batch = choice.step.layout.global_batch;
    proposal->days = choice.days;
    if (fc_train_spilled_gpus(sized, &choice.step) > 0) {
        proposal->idle_gpus = choice.step.idle_gpus;
        price(sized, proposal, costs);
    }
    return FC_OK;
}
