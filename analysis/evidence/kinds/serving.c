/* A serving run. Its figures are fc_serving_figure's, and its choices an fc_serving_layout. */
#include "analysis/evidence/kinds/kinds.h"
#include "analysis/serving_case.h"

static void describe_work(const fc_case *input, fc_trial *trial) {
    trial->engine = input->scenario.serving.engine;
    trial->has_experts = input->scenario.model.experts > 1;
}

static const char *work_name(const fc_trial *trial) {
    return trial->has_experts ? "MoE serving" : "dense serving";
}

/* Replicas do not talk to each other. */
static bool keeps_to_domains(const fc_case *input, const fc_forecast *forecast) {
    const fc_serving_layout *layout = forecast->choices;
    return layout != NULL && layout->pools != FC_POOLS_SEPARATE &&
           fc_replica_gpus(&layout->replica) <= input->system.scale_up_domain;
}

static fc_band_mix bands(const fc_case *input, const fc_forecast *forecast) {
    static const fc_error_band of_figure[] = {[FC_SERVED_TTFT] = FC_BAND_FIRST_TOKEN,
                                              [FC_SERVED_TPOT] = FC_BAND_NEXT_TOKEN,
                                              [FC_SERVED_THROUGHPUT] = FC_BAND_THROUGHPUT,
                                              [FC_SERVED_TTFT_P99] = FC_BAND_FIRST_TOKEN};
    (void)input;
    return (fc_band_mix){.first = of_figure[forecast->figure]};
}

const fc_forecast_descriptor fc_serving_forecasts = {
    .sections = "cluster job sites scale_up network optical collective model serving",
    /* More load is more replicas, and the spreads describe the users rather than the cluster. */
    .unjudged =
        "serving.request_rate,serving.concurrency,serving.requests,serving.prefill_gpus,"
        "serving.utilisation,serving.ttft_target,serving.tpot_target,serving.latency_target,"
        "serving.percentile,serving.input_spread,serving.output_spread,serving.burstiness",
    .choices_offset = offsetof(fc_scenario, serving.layout),
    .choices_bytes = sizeof(fc_serving_layout),
    .aimed_coverage = 0.84,
    .describe_work = describe_work,
    .work_name = work_name,
    .regime = fc_regime_by_experts,
    .shares_extents = true,
    .keeps_to_domains = keeps_to_domains,
    .bands = bands};
