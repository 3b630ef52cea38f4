#include "studies/plan/chosen.h"

#include <float.h>
#include <stdlib.h>

#include "studies/plan/columns.h"
#include "studies/plan/workloads.h"

static fc_status load_proposal(const fc_case *input, const fc_proposal *proposal, fc_case *sized,
                               fc_costs *costs, fc_error *error) {
    fc_designs designs;
    FC_TRY(fc_designs_read(&input->scenario, &designs, error));
    FC_TRY(fc_design_load(input, &designs, proposal->design_index, sized, error));
    fc_proposal built = *proposal;
    return fc_proposal_build(sized, &built, costs, error);
}

fc_status fc_plan_case(const fc_case *input, const fc_plan *plan, fc_case *chosen,
                       fc_error *error) {
    fc_costs costs;
    FC_TRY(load_proposal(input, &plan->proposal, chosen, &costs, error));
    fc_plannable_of(&input->scenario)->apply(&plan->proposal.fit.choices, chosen);
    return FC_OK;
}

static fc_status open_run(const fc_case *input, const fc_proposal *proposal, bool with_ranges,
                          fc_plan_run *run, fc_error *error) {
    run->workload = fc_plannable_of(&input->scenario);
    run->result = malloc(run->workload->study->result_bytes);
    if (run->result == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    FC_TRY(load_proposal(input, proposal, &run->sized, &run->costs, error));
    run->sized.with_ranges = with_ranges;
    run->sized.with_details = input->with_details;
    run->chosen = run->sized;
    run->workload->apply(&proposal->fit.choices, &run->chosen);
    return fc_study_evaluate(run->workload->study, &run->chosen, run->result, error);
}

fc_status fc_plan_run_open(const fc_case *input, const fc_proposal *proposal, fc_plan_run *run,
                           fc_error *error) {
    return open_run(input, proposal, input->with_ranges, run, error);
}

void fc_plan_run_close(fc_plan_run *run) {
    free(run->result);
}

static fc_status pin_run(const fc_case *input, const fc_proposal *proposal, const fc_plan_run *run,
                         fc_inputs *pinned, fc_error *error) {
    fc_designs designs;
    FC_TRY(fc_designs_read(&input->scenario, &designs, error));
    fc_setting settings[FC_PLAN_CHOICES + 1];
    size_t count = fc_design_settings(&designs, proposal->design_index, settings);
    settings[count++] =
        (fc_setting){.key = fc_scenario_key_of(&input->scenario, &input->scenario.hardware.gpus),
                     .value = {.number = (double)proposal->gpus},
                     .origin = "the plan"};
    for (size_t i = 0; i < count; i++) {
        FC_TRY(fc_inputs_add_setting(pinned, settings[i], error));
    }
    const fc_study *study = run->workload->study;
    return study->pin != NULL ? study->pin(&run->chosen, run->result, pinned, error) : FC_OK;
}

fc_status fc_plan_pin(const fc_case *input, const void *answer, fc_inputs *pinned,
                      fc_error *error) {
    const fc_proposal *proposal = &((const fc_plan_result *)answer)->ranked[0].proposal;
    fc_plan_run run;
    fc_status status = open_run(input, proposal, false, &run, error);
    status = status == FC_OK ? pin_run(input, proposal, &run, pinned, error) : status;
    fc_plan_run_close(&run);
    return status;
}

/* The same layout on nodes at random places, where the fabric can make that matter. */
static double scattered_span_days(const fc_plan_run *run) {
    if (!run->chosen.system.network.can_congest || run->chosen.allocation.domains == 1 ||
        run->chosen.allocation.tenancy.placement == FC_PLACEMENT_SCATTERED) {
        return FC_ABSENT;
    }
    fc_case moved = run->chosen;
    moved.scenario.job.placement = FC_PLACEMENT_SCATTERED;
    fc_workload_fit fit;
    return fc_case_refresh(&moved, NULL) == FC_OK &&
                   run->workload->fit(&moved, FLT_MAX, &fit, NULL) == FC_OK
               ? fit.span_days
               : FC_ABSENT;
}

static void fill_plan(const fc_plan_run *run, fc_plan *plan) {
    const fc_system *system = &run->chosen.system;
    plan->design = fc_design_of(&run->chosen);
    plan->design.has_own_scale_up &= run->costs.has_own_scale_up;
    plan->costs = run->costs;
    plan->scale_up_domain = system->scale_up_domain;
    plan->switches = system->network_parts.switches;
    plan->cables = system->network_parts.cables;
    plan->transceivers = system->network_parts.transceivers;
    plan->traffic_share = run->workload->traffic_share(run->result);
    fc_plan_copy_figures(run->workload->study, &run->chosen, run->result, plan);
    plan->scattered_span_days = scattered_span_days(run);
    if (!fc_is_absent(plan->job.days)) {
        plan->scattered_days =
            fc_is_absent(plan->scattered_span_days)
                ? FC_ABSENT
                : plan->scattered_span_days * (plan->job.days / plan->proposal.fit.span_days);
        plan->rental_usd = fc_cost_of_days(plan->costs.rental_usd_per_day,
                                           plan->job.days * run->chosen.allocation.cluster_share);
    }
}

fc_status fc_plan_from_proposal(const fc_planner *self, const fc_proposal *proposal,
                                fc_plan_role role, fc_spread *spread, fc_plan *plan,
                                fc_error *error) {
    *plan = (fc_plan){.role = role,
                      .proposal = *proposal,
                      .scattered_days = FC_ABSENT,
                      .rental_usd = FC_ABSENT,
                      .chance = FC_ABSENT,
                      .confident_gpus = FC_ABSENT,
                      .confident_cost_usd = FC_ABSENT,
                      .value_gpus = FC_ABSENT,
                      .value_cost_usd = FC_ABSENT,
                      .break_even_cost_usd = FC_ABSENT,
                      .break_even_server_usd = FC_ABSENT};
    fc_plan_run run;
    const fc_status status = open_run(self->input, proposal, spread != NULL, &run, error);
    if (status == FC_OK) {
        fill_plan(&run, plan);
    }
    if (status == FC_OK && spread != NULL && self->objective == FC_CHEAPEST) {
        self->workload->spread(&run.sized, run.result, spread);
        plan->chance = fc_spread_chance(spread, self->limits.span_days / proposal->fit.span_days);
    }
    fc_plan_run_close(&run);
    return status;
}
