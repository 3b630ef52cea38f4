#include "studies/workload/study.h"

#include <math.h>

static fc_phase_context context_of(const fc_case *input) {
    const fc_scenario *scenario = &input->scenario;
    fc_phase_context context = {&input->system,     &input->allocation,
                                &scenario->kernels, &scenario->training.layout,
                                &scenario->model,   scenario->collective};
    if (!fc_scenario_member_is_set(scenario, &scenario->collective.size_bytes)) {
        context.collective.size_bytes = FC_AUTO;
    }
    if (!fc_scenario_member_is_set(scenario, &scenario->collective.tokens)) {
        context.collective.tokens = FC_AUTO;
    }
    return context;
}

fc_status fc_workload_evaluate(const fc_case *input, void *out, fc_error *error) {
    fc_workload_result *result = out;
    if (input->scenario.phases == NULL) {
        return FC_REFUSE(error, "workload needs a scenario file with \"phases\", such as "
                                "{\"phases\": [{\"op\": \"allreduce\", \"size\": \"1 MiB\"}]}");
    }
    const fc_phase_context context = context_of(input);
    fc_phase_time *total = &result->total;
    FC_TRY(fc_phases_evaluate(input->scenario.phases, &context, total, NULL, error));
    result->exposed_s = fc_max(0, total->time_s - total->compute_s);
    const double hidden_s = total->transfer_s - result->exposed_s;
    const double rounding_s = 1e-12 * total->time_s;
    result->hidden_s = hidden_s > rounding_s ? hidden_s : 0;
    result->runs_per_s = isnormal(total->time_s) ? 1 / total->time_s : FC_ABSENT;
    result->limit = fc_phase_limit_of(total);
    return FC_OK;
}

const fc_phase_detail *fc_workload_details(const fc_case *input, fc_arena *arena) {
    const fc_phase_list *list = input->scenario.phases;
    const fc_phase_context context = context_of(input);
    fc_phase_detail *details = fc_arena_alloc(arena, list->count, sizeof *details);
    fc_phase_time total;
    return details != NULL && fc_phases_evaluate(list, &context, &total, details, NULL) == FC_OK
               ? details
               : NULL;
}
