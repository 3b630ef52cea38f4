/* From the search's choices to a scenario, and to the figures that `train` gives for it. */
#include "studies/plan/planner.h"

fc_proposal fc_proposal_of(const fc_plan *plan) {
    return (fc_proposal){.design_index = plan->design_index,
                         .gpus = plan->train.gpus,
                         .paid_gpus = plan->costs.paid_gpus,
                         .cost_usd = plan->cost_usd,
                         .facility_watts = plan->costs.facility_watts,
                         .global_batch = plan->train.global_batch,
                         .layout = plan->train.step.layout,
                         .days = plan->train.days};
}

static fc_status pin_count(const fc_scenario *scenario, const int64_t *member, int64_t value,
                           fc_inputs *pinned, fc_error *error) {
    const fc_setting setting = {.key = fc_scenario_key_of(scenario, member),
                                .value = {.number = (double)value},
                                .origin = "the plan"};
    return fc_inputs_add_setting(pinned, setting, error);
}

/* `design` is the loaded design that the proposal sizes and lays out. */
static fc_status pin_proposal(const fc_scenario *design, const fc_proposal *proposal,
                              fc_inputs *pinned, fc_error *error) {
    FC_TRY(pin_count(design, &design->hardware.gpus, proposal->gpus, pinned, error));
    const fc_case sized = {.scenario = *design, .allocation = {.gpus = proposal->gpus}};
    return fc_train_pin(&sized, &(fc_train_result){.step.layout = proposal->layout}, pinned, error);
}

static fc_status load_proposal(const fc_case *input, const fc_designs *designs,
                               const fc_proposal *proposal, fc_case *chosen, fc_error *error) {
    FC_TRY(fc_design_load(input, designs, proposal->design_index, chosen, error));
    fc_inputs pinned = {0};
    const fc_status status = pin_proposal(&chosen->scenario, proposal, &pinned, error);
    fc_scenario_put_all(&chosen->scenario, pinned.settings, pinned.setting_count);
    fc_arena_free(&pinned.arena);
    FC_TRY(status);
    return fc_case_refresh(chosen, error);
}

fc_status fc_plan_case(const fc_case *input, const fc_plan *plan, fc_case *chosen,
                       fc_error *error) {
    fc_designs designs;
    FC_TRY(fc_designs_read(&input->scenario, &designs, error));
    const fc_proposal proposal = fc_proposal_of(plan);
    return load_proposal(input, &designs, &proposal, chosen, error);
}

fc_status fc_plan_pin(const fc_case *input, const void *answer, fc_inputs *pinned,
                      fc_error *error) {
    const fc_plan_result *result = answer;
    const fc_proposal proposal = fc_proposal_of(&result->ranked[0]);
    fc_designs designs;
    FC_TRY(fc_designs_read(&input->scenario, &designs, error));
    fc_setting settings[FC_PLAN_CHOICES];
    const size_t count = fc_design_settings(&designs, proposal.design_index, settings);
    for (size_t i = 0; i < count; i++) {
        FC_TRY(fc_inputs_add_setting(pinned, settings[i], error));
    }
    fc_case design;
    FC_TRY(fc_design_load(input, &designs, proposal.design_index, &design, error));
    return pin_proposal(&design.scenario, &proposal, pinned, error);
}

fc_status fc_plan_from_proposal(const fc_planner *self, const fc_proposal *proposal,
                                fc_plan_role role, fc_spread *spread, fc_plan *plan,
                                fc_error *error) {
    fc_case chosen;
    FC_TRY(load_proposal(self->input, &self->designs, proposal, &chosen, error));
    chosen.with_ranges = spread != NULL;
    *plan = (fc_plan){.role = role,
                      .design = fc_design_of(&chosen),
                      .design_index = proposal->design_index,
                      .scale_up_domain = chosen.system.scale_up_domain - proposal->idle_gpus,
                      .switches = chosen.system.network_parts.switches,
                      .cables = chosen.system.network_parts.cables,
                      .transceivers = chosen.system.network_parts.transceivers,
                      .cost_usd = proposal->cost_usd,
                      .chance = FC_ABSENT,
                      .confident_gpus = FC_ABSENT,
                      .confident_cost_usd = FC_ABSENT};
    FC_TRY(fc_study_evaluate(&fc_train_study, &chosen, &plan->train, error));
    fc_case_costs(&chosen, FC_STORES_CHECKPOINTS, proposal->idle_gpus, &plan->costs);
    plan->rental_usd = fc_cost_of_days(plan->costs.rental_usd_per_day, plan->train.days);
    if (spread == NULL) {
        plan->train.days_p10 = plan->train.days_p90 = FC_ABSENT;
        return FC_OK;
    }
    const fc_held_layout held = fc_held_layout_of(&chosen, &proposal->layout);
    fc_spread_sample(&chosen, FC_FORECAST_TRAINING, fc_train_forecast_days, &held, spread);
    if (self->objective == FC_CHEAPEST) {
        plan->chance = fc_spread_chance(spread, self->limits.days / plan->train.days);
    }
    return FC_OK;
}
