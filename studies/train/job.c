/* From a case to its training job, and to the question that the layout search is asked. */
#include "studies/train/study.h"

fc_status fc_train_job(const fc_case *input, fc_job *job, fc_error *error) {
    const fc_scenario *scenario = &input->scenario;
    return fc_job_prepare(&input->system, &input->allocation, &scenario->model, &scenario->training,
                          &scenario->kernels, job, error);
}

double fc_train_forecast_s(const fc_case *input, const void *layout) {
    fc_job job;
    fc_step step;
    const bool runs = fc_train_job(input, &job, NULL) == FC_OK &&
                      fc_step_evaluate(&job, layout, &step, NULL) == FC_OK;
    return runs ? step.time_s : 0;
}

/* A user who gives tp or pp describes a recipe, and what it does not mention is not in it. */
static fc_layout given_layout(const fc_scenario *scenario) {
    const fc_layout *set = &scenario->training.layout;
    fc_layout given = *set;
    const bool is_recipe = set->tp != FC_AUTO || set->pp != FC_AUTO;
    if (is_recipe && set->cp == FC_AUTO && !fc_scenario_member_is_set(scenario, &set->cp)) {
        given.cp = 1;
    }
    if (is_recipe && set->zero == FC_UNSET && !fc_scenario_member_is_set(scenario, &set->zero)) {
        given.zero = 1;
    }
    if (set->etp == FC_AUTO &&
        (scenario->model.experts == 0 ||
         ((is_recipe || set->ep != FC_AUTO) && !fc_scenario_member_is_set(scenario, &set->etp)))) {
        given.etp = 1;
    }
    given.ep = set->ep == FC_AUTO && scenario->model.experts == 0 ? 1 : set->ep;
    given.vpp = set->vpp == FC_AUTO && set->pp == 1 ? 1 : set->vpp;
    return given;
}

fc_status fc_train_batches(const fc_scenario *scenario, fc_batch_window *batches, fc_error *error) {
    const fc_goal_spec *goal = &scenario->goal;
    *batches = fc_batch_window_of(&scenario->training, goal->min_batch, goal->max_batch);
    if (batches->least > batches->most) {
        return FC_REFUSE(error, "goal.min_batch is %lld; it may be at most goal.max_batch, %lld",
                         (long long)batches->least, (long long)batches->most);
    }
    return FC_OK;
}

fc_status fc_train_setup_prepare(const fc_case *input, fc_train_setup *setup, fc_error *error) {
    const fc_scenario *scenario = &input->scenario;
    FC_TRY(fc_train_job(input, &setup->job, error));
    const fc_cost_needs needs =
        fc_case_needs_of(input, setup->job.model.parameters, FC_STORES_CHECKPOINTS, 0);
    fc_costs_evaluate(&scenario->costs, &input->system, &needs, &setup->costs);
    fc_search_request *request = &setup->request;
    request->job = &setup->job;
    request->hazards = fc_hazards_of(&scenario->reliability, &input->system, &setup->costs,
                                     setup->job.trained_parameters);
    request->given = given_layout(scenario);
    request->really_ran = input->really_ran;
    request->size_is_free = false;
    request->most_days = 0;
    request->memo = NULL;
    return fc_train_batches(scenario, &request->batches, error);
}
