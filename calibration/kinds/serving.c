/* One run of a serving benchmark. */
#include "analysis/serving_case.h"
#include "calibration/kinds/kinds.h"
#include "workloads/serving/search.h"

_Static_assert(sizeof(fc_serving_layout) <= FC_MAX_CHOICE_BYTES, "a reading holds a layout");

/* Under open arrivals the throughput is the rate times the answers' length. */
static fc_status read_case(const fc_measurement *row, const fc_case *input, fc_reading *reading,
                           fc_error *error) {
    (void)row;
    const fc_serving_spec *spec = &input->scenario.serving;
    if (spec->concurrency == 0 && spec->request_rate == 0) {
        return FC_REFUSE(error, "a serving run needs serving.concurrency or serving.request_rate");
    }
    fc_serving_forecast forecast;
    FC_TRY(fc_serving_case_forecast(input, NULL, false, &forecast, error));
    for (fc_serving_figure figure = FC_SERVED_TTFT; figure <= FC_SERVED_TTFT_P99; figure++) {
        reading->figure_s[figure] = fc_serving_figure_s(&forecast, figure);
    }
    reading->restated = spec->concurrency == 0 ? 1U << FC_SERVED_THROUGHPUT : 0;
    const fc_serving_layout layout = fc_deployment_layout(&forecast.deployment);
    memcpy(reading->choices, &layout, sizeof layout);
    return FC_OK;
}

const fc_measured_descriptor fc_measured_serving = {
    .name = "serving",
    .marker = "serving.input_tokens",
    .figures = {[FC_SERVED_TTFT] = {"ttft_", "s", false},
                [FC_SERVED_TPOT] = {"tpot_", "s", false},
                [FC_SERVED_THROUGHPUT] = {"output_tokens_", "per_s", true},
                [FC_SERVED_TTFT_P99] = {"ttft_p99_", "s", false}},
    .figure_count = FC_SERVED_TTFT_P99 + 1,
    .chief_figure = FC_SERVED_TPOT,
    .has_range = true,
    .forecast = FC_FORECAST_SERVING,
    .constants_path = "workloads/constants/serving.json",
    .loss = FC_LOSS_CAUCHY,
    /* The large groups span many models, engines and layouts, and the small ones one recipe each.
     */
    .row_weight = 0.06,
    .least_noise = 0.15, /* published reruns, months apart, differ by 9 to 17% */
    .traits = {{"serving.engine_slowdown", 0.2, "serving.engine"},
               {"serving.request_time", 0.3, "serving.engine"}},
    .software = "serving.engine",
    .read = read_case};
