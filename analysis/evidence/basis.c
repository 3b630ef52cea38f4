#include "analysis/evidence/basis.h"

#include <math.h>

#include "analysis/evidence/unmeasured.h"

/* The sizes at which each band's width holds; between them it is interpolated in ln(size). */
#define SMALL_BYTES (64.0 * 1024)
#define BAND_RATIO 90.0 /* so 5.6 MiB is medium and 506 MiB is large */

/* A calibration speaks for sizes within this factor of those that it saw. Large messages are bound
 * by bandwidth alone, so one of this size speaks for all larger ones. */
#define TRIAL_SIZE_REACH 2.0
#define BANDWIDTH_BOUND_BYTES (1024.0 * 1024 * 1024)

/* Assumed: a calibration at best halves the error, since runs on one cluster differ too, and half
 * of the variance that it removed is back after this many doublings of scale. */
#define LEAST_ERROR_SHARE 0.5
#define TRIAL_HALF_LIFE_DOUBLINGS 4.0

/* Published runs with this many experts, on domains no larger than this, miss mostly on the slow
 * side, by up to twice. */
enum { MANY_EXPERTS = 64, SMALL_DOMAIN = 16 };

static bool hangs_on_recipe(const fc_case *input) {
    return input->scenario.model.experts >= MANY_EXPERTS &&
           input->system.scale_up_domain <= SMALL_DOMAIN && input->allocation.domains > 1;
}

fc_trial fc_trial_of(const fc_case *input, fc_forecast_kind kind) {
    const fc_scenario *scenario = &input->scenario;
    const fc_hardware_spec *hardware = &scenario->hardware;
    const bool crosses = input->allocation.domains > 1;
    fc_trial trial = {.kind = kind,
                      .gpu = hardware->gpu.preset,
                      .scale_up_link = hardware->scale_up.link.preset,
                      .network_link = crosses ? hardware->network.link.preset : 0,
                      .uses_sharp =
                          crosses && fc_reduction_is_enabled(&hardware->network.reduction),
                      .gpus = (double)input->allocation.gpus};
    if (kind == FC_FORECAST_TRAINING) {
        trial.stack = scenario->training.stack;
        trial.has_experts = scenario->model.experts > 1;
    } else {
        trial.op = scenario->collective.op;
        trial.smallest_bytes = trial.largest_bytes =
            fc_op_is_moe(scenario->collective.op) ? 0 : scenario->collective.size_bytes;
    }
    return trial;
}

bool fc_trial_same_hardware(const fc_trial *left, const fc_trial *right) {
    return left->gpu == right->gpu && left->scale_up_link == right->scale_up_link &&
           (left->network_link == right->network_link || left->network_link == 0 ||
            right->network_link == 0);
}

bool fc_trial_same_setup(const fc_trial *left, const fc_trial *right) {
    return left->kind == right->kind && left->gpu == right->gpu &&
           left->scale_up_link == right->scale_up_link &&
           left->network_link == right->network_link && left->stack == right->stack &&
           left->uses_sharp == right->uses_sharp && left->has_experts == right->has_experts &&
           left->op == right->op;
}

/* The user's calibration that saw this work on this hardware, or NULL. */
static const fc_trial *covering_trial(const fc_case *input, fc_forecast_kind kind) {
    if (input->inputs->trials == NULL) {
        return NULL;
    }
    const fc_trial wanted = fc_trial_of(input, kind);
    const double size_bytes = wanted.largest_bytes;
    for (const fc_trial *trial = input->inputs->trials; trial != NULL; trial = trial->next) {
        if (fc_trial_same_setup(trial, &wanted) &&
            size_bytes * TRIAL_SIZE_REACH >= trial->smallest_bytes &&
            fc_min(size_bytes, BANDWIDTH_BOUND_BYTES) <= trial->largest_bytes * TRIAL_SIZE_REACH) {
            return trial;
        }
    }
    return NULL;
}

const char *fc_forecast_basis(const fc_case *input, fc_forecast_kind kind) {
    const fc_trial *trial = covering_trial(input, kind);
    if (trial != NULL) {
        return (double)input->allocation.gpus > trial->gpus ? "calibrated at a smaller scale"
                                                            : "calibrated";
    }
    const char *unmeasured = fc_unmeasured_part(input, kind);
    if (unmeasured != NULL) {
        return unmeasured;
    }
    if (input->allocation.gpus > fc_measured_gpus(input, kind)) {
        return "beyond the measured scale";
    }
    return kind == FC_FORECAST_TRAINING && hangs_on_recipe(input) ? "loosely validated"
                                                                  : "validated";
}

static double doublings_beyond(const fc_case *input, double gpus) {
    return gpus > 0 ? fc_max(0, log2((double)input->allocation.gpus / gpus)) : 0;
}

/* On an unseen cluster: (1 + growth x doublings beyond the measured scale) x the factor for
 * unmeasured hardware. After a calibration, the variance starts at what the fit left over and
 * returns towards that of an unseen cluster with distance from the trial's scale. */
static double widening_of(const fc_case *input, fc_forecast_kind kind, const fc_trial *trial) {
    const fc_uncertainty_spec *spec = &input->scenario.uncertainty;
    const double beyond = doublings_beyond(input, (double)fc_measured_gpus(input, kind));
    /* A training step is mostly compute, so an unmeasured fabric counts through its rate instead.
     */
    const bool is_unmeasured = kind == FC_FORECAST_TRAINING
                                   ? fc_measured_gpus(input, kind) == 0
                                   : fc_unmeasured_part(input, kind) != NULL;
    const double unseen =
        (1 + spec->doubling_widening * beyond) * (is_unmeasured ? spec->unmeasured_widening : 1);
    if (trial == NULL) {
        return unseen;
    }
    const double seen = fc_max(trial->error_share, LEAST_ERROR_SHARE);
    const double doublings = doublings_beyond(input, trial->gpus);
    const double faded = doublings / (doublings + TRIAL_HALF_LIFE_DOUBLINGS);
    return sqrt(seen * seen + faded * fc_max(0, unseen * unseen - seen * seen));
}

fc_exposure fc_forecast_exposure(const fc_case *input, fc_forecast_kind kind) {
    const fc_scenario *scenario = &input->scenario;
    const fc_trial *trial = covering_trial(input, kind);
    fc_exposure exposure = {.widening = widening_of(input, kind, trial), .slow_widening = 1};
    if (kind == FC_FORECAST_TRAINING) {
        exposure.band = scenario->model.experts > 1 ? FC_BAND_MOE_STEP : FC_BAND_DENSE_STEP;
        if (hangs_on_recipe(input) && trial == NULL) {
            exposure.slow_widening = scenario->uncertainty.recipe_widening;
        }
    } else if (fc_op_is_moe(scenario->collective.op)) {
        exposure.band = FC_BAND_EXCHANGE;
    } else {
        const double size_bytes =
            scenario->collective.op == FC_OP_BARRIER ? 1 : scenario->collective.size_bytes;
        const double place = fc_clamp(log(size_bytes / SMALL_BYTES) / log(BAND_RATIO), 0, 2);
        const fc_error_band smallest =
            input->allocation.domains > 1 ? FC_BAND_NETWORK_SMALL : FC_BAND_DOMAIN_SMALL;
        exposure.band = smallest + (unsigned)place;
        exposure.next_share = place - floor(place);
    }
    return exposure;
}

double fc_range_width(fc_exposure exposure, const double *band_width, double constants_width) {
    const double own = band_width[exposure.band];
    const double next = exposure.next_share > 0 ? band_width[exposure.band + 1] : own;
    return exposure.widening * hypot(own + exposure.next_share * (next - own), constants_width);
}
