/* One collective or one MoE exchange. */
#include <math.h>

#include "analysis/evidence/kinds/kinds.h"

enum { PLAIN, IN_NETWORK, EXCHANGE };

static void describe_work(const fc_case *input, fc_trial *trial) {
    const fc_collective_spec *collective = &input->scenario.collective;
    trial->op = collective->op;
    trial->smallest_bytes = trial->largest_bytes =
        fc_op_is_moe(collective->op) ? 0 : collective->size_bytes;
}

static const char *work_name(const fc_trial *trial) {
    return fc_op_names[trial->op];
}

/* Switches take no part in an all-to-all or a send. */
static size_t regime(const fc_case *input) {
    const fc_op op = input->scenario.collective.op;
    if (fc_op_is_moe(op)) {
        return EXCHANGE;
    }
    const bool switches_help = fc_case_crosses_network(input) &&
                               fc_reduction_is_enabled(&input->scenario.hardware.network.reduction);
    return switches_help && op != FC_OP_ALLTOALL && op != FC_OP_SENDRECV ? IN_NETWORK : PLAIN;
}

/* The small, medium and large bands are evenly spaced in ln(size). */
static fc_band_mix bands(const fc_case *input, const fc_forecast *forecast) {
    (void)forecast;
    const fc_collective_spec *collective = &input->scenario.collective;
    const fc_uncertainty_spec *spec = &input->scenario.uncertainty;
    if (fc_op_is_moe(collective->op)) {
        return (fc_band_mix){.first = FC_BAND_EXCHANGE};
    }
    const double size_bytes = collective->op == FC_OP_BARRIER ? 1 : collective->size_bytes;
    const double place = fc_clamp(
        2 * log(size_bytes / spec->small_bytes) / log(spec->large_bytes / spec->small_bytes), 0, 2);
    const fc_error_band smallest =
        fc_case_crosses_network(input) ? FC_BAND_NETWORK_SMALL : FC_BAND_DOMAIN_SMALL;
    return (fc_band_mix){smallest + (unsigned)floor(place), smallest + (unsigned)ceil(place),
                         place - floor(place)};
}

const fc_forecast_descriptor fc_collective_forecasts = {
    .sections = "cluster job sites scale_up network optical collective model",
    .reaches = {{offsetof(fc_scenario, uncertainty.collective_gpus), FC_NO_FABRIC},
                {offsetof(fc_scenario, uncertainty.domain_gpus), FC_SCALE_UP_FABRIC},
                {offsetof(fc_scenario, uncertainty.network_gpus), FC_NETWORK_FABRIC}},
    .reach_count = 3,
    .is_all_traffic = true,
    .aimed_coverage = 0.83,
    .describe_work = describe_work,
    .work_name = work_name,
    .regime = regime,
    .bands = bands};
