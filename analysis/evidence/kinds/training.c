/* One training step, and the days that follow from it. Its choices are an fc_layout. */
#include "analysis/evidence/kinds/kinds.h"

static void describe_work(const fc_case *input, fc_trial *trial) {
    trial->stack = input->scenario.training.stack;
    trial->has_experts = input->scenario.model.experts > 1;
}

static const char *work_name(const fc_trial *trial) {
    return trial->has_experts ? "MoE training" : "dense training";
}

/* The part of a step that waits for a fabric misses by more than the part that computes. */
static fc_band_mix bands(const fc_case *input, const fc_forecast *forecast) {
    const fc_scenario *scenario = &input->scenario;
    if (scenario->model.experts > 1) {
        const bool is_stock = scenario->training.tuning == FC_TUNING_STOCK;
        return (fc_band_mix){.first = is_stock ? FC_BAND_STOCK_MOE_STEP : FC_BAND_MOE_STEP};
    }
    return (fc_band_mix){FC_BAND_DENSE_STEP, FC_BAND_TRAFFIC_STEP, forecast->traffic_share};
}

const fc_forecast_descriptor fc_training_forecasts = {
    .sections = "cluster job sites scale_up network optical collective model training",
    .choices_offset = offsetof(fc_scenario, training.layout),
    .choices_bytes = sizeof(fc_layout),
    .reaches = {{offsetof(fc_scenario, uncertainty.training_gpus), FC_NO_FABRIC}},
    .reach_count = 1,
    .aimed_coverage = 0.835,
    .describe_work = describe_work,
    .work_name = work_name,
    .regime = fc_regime_by_experts,
    .shares_extents = true,
    .bands = bands};
