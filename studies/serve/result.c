#include "studies/serve/result.h"

#include "analysis/serving_case.h"

static const double million = 1e6;

fc_status fc_serve_forecast_of(const fc_case *input, const fc_serve_result *result,
                               fc_serving_forecast *forecast) {
    const fc_serving_inputs inputs = fc_serving_inputs_of(input);
    return fc_serving_forecast_make(&inputs, &result->layout, true, forecast, NULL);
}

fc_latency_figures fc_latency_figures_of(const fc_delay *delay) {
    if (delay->usual.mean == 0) {
        return (fc_latency_figures){FC_ABSENT, FC_ABSENT, FC_ABSENT, FC_ABSENT};
    }
    return (fc_latency_figures){fc_delay_mean_s(delay), fc_delay_at(delay, FC_P50),
                                fc_delay_at(delay, FC_P90), fc_delay_at(delay, FC_P99)};
}

fc_token_costs fc_token_costs_of(const fc_case *input, double output_tokens_per_s) {
    const fc_cost_spec *spec = &input->scenario.costs;
    fc_costs costs;
    fc_case_costs(input, FC_STORES_WEIGHTS, 0, &costs);
    const double share_s = input->allocation.cluster_share * million / output_tokens_per_s;
    return (fc_token_costs){.usd_per_million = fc_cost_of_days(costs.ownership_usd_per_day,
                                                               share_s / FC_SECONDS_PER_DAY),
                            .joules_per_million = costs.facility_watts * spec->power_draw * share_s,
                            .purchase_usd = costs.purchase_usd,
                            .power_watts = costs.facility_watts};
}
