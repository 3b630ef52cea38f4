#include "analysis/serving_case.h"

fc_serving_inputs fc_serving_inputs_of(const fc_case *input) {
    const fc_scenario *scenario = &input->scenario;
    return (fc_serving_inputs){
        &input->system,     &input->allocation,         &scenario->model,
        &scenario->serving, &scenario->serving_kernels, .really_ran = input->really_ran};
}

/* Whoever gives a replica's tp and sets serving.prefill_gpus, even to auto, wants a prefill pool.
 */
fc_serving_layout fc_serving_layout_of(const fc_case *input) {
    const fc_serving_layout *given = &input->scenario.serving.layout;
    fc_serving_layout layout = *given;
    if (layout.pools == FC_POOLS_AUTO && layout.prefill_gpus == FC_UNSET &&
        layout.replica.tp != FC_AUTO &&
        fc_scenario_member_is_set(&input->scenario, &given->prefill_gpus)) {
        layout.pools = FC_POOLS_SEPARATE;
    }
    return layout;
}

fc_spare_policy fc_serving_spares_of(const fc_case *input) {
    const fc_scenario *scenario = &input->scenario;
    if (!scenario->reliability.failures) {
        return (fc_spare_policy){0};
    }
    fc_costs costs;
    fc_case_costs(input, FC_STORES_WEIGHTS, 0, &costs);
    const fc_hazards hazards = fc_hazards_of(&scenario->reliability, &input->system, &costs, 0);
    double failures_per_s = 0;
    for (size_t cause = 0; cause < FC_FAILURE_CAUSES; cause++) {
        failures_per_s += hazards.failures_per_gpu_s[cause];
    }
    return fc_spare_policy_of(failures_per_s * scenario->serving.repair_s,
                              scenario->serving.availability);
}

fc_status fc_serving_case_forecast(const fc_case *input, struct fc_serving_memo *memo,
                                   bool wants_rates, fc_serving_forecast *forecast,
                                   fc_error *error) {
    fc_serving_inputs inputs = fc_serving_inputs_of(input);
    inputs.memo = memo;
    const fc_serving_layout layout = fc_serving_layout_of(input);
    return fc_serving_forecast_make(&inputs, &layout, wants_rates, forecast, error);
}

double fc_serving_figure_s(const fc_serving_forecast *forecast, fc_serving_figure figure) {
    const fc_service *service = &forecast->service;
    switch (figure) {
    case FC_SERVED_TPOT:
        return fc_delay_mean_s(&service->tpot);
    case FC_SERVED_THROUGHPUT:
        return 1 / (service->requests_per_s * forecast->job.spec->mix.output_tokens);
    case FC_SERVED_TTFT:
    case FC_SERVED_TTFT_P99:
        break;
    }
    return !fc_deployment_prefills(&forecast->deployment) ? 0
           : figure == FC_SERVED_TTFT                     ? fc_delay_mean_s(&service->ttft)
                                                          : fc_delay_at(&service->ttft, FC_P99);
}
