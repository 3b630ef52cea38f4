#include "analysis/evidence/exposure.h"

#include <math.h>

#include "analysis/evidence/trials.h"

/* A step in ln(constant) small enough to stay on the forecast's local slope. */
#define SLOPE_STEP 0.02

/* The case with one thing changed at a time. */
typedef struct {
    const fc_forecast *forecast;
    fc_case changed;
    double point_s;
} probe;

/* ln(changed forecast / forecast); 0 if either is missing. */
static double shift_of(probe *self) {
    const bool runs = self->point_s > 0 && fc_case_refresh(&self->changed, NULL) == FC_OK;
    const double time_s = runs ? self->forecast->repeat(&self->changed, self->forecast) : 0;
    return time_s > 0 ? log(time_s / self->point_s) : 0;
}

/* The standard deviation of ln(forecast) that one constant causes, to first order. */
static double deviation_from(probe *self, const fc_constant *constant) {
    fc_scenario *scenario = &self->changed.scenario;
    const fc_field field = fc_key_field(constant->key);
    const fc_value held = fc_field_load(field, scenario);
    const bool fits_above = held.number * exp(SLOPE_STEP) <= fc_key_parameter(constant->key)->max;
    const double step = fits_above ? SLOPE_STEP : -SLOPE_STEP;
    fc_field_store(field, scenario, (fc_value){.number = held.number * exp(step)});
    const double shift = shift_of(self);
    fc_field_store(field, scenario, held);
    return shift / step * constant->log_sd;
}

static bool is_in_force(const fc_constant *constant, const fc_scenario *scenario) {
    return fc_constant_applies(constant, scenario) &&
           !fc_scenario_is_set(scenario, constant->key) &&
           fc_scenario_get(scenario, constant->key).number == constant->value;
}

/* Only the user's constants count: the bands, learnt on publishers left out of the fit, already
 * hold what is uncertain in the shipped ones. */
static double constants_width(probe *self) {
    const fc_inputs *inputs = self->changed.inputs;
    double variance = 0;
    for (size_t i = 0; i < inputs->constant_count; i++) {
        const fc_constant *constant = &inputs->constants[i];
        if (constant->log_sd > 0 && is_in_force(constant, &self->changed.scenario)) {
            variance += pow(deviation_from(self, constant), 2);
        }
    }
    return FC_NORMAL_P90 * sqrt(variance);
}

static double rival_shift(probe *self, const fc_scenario *scenario) {
    bool differs = false;
    for (const fc_trial *trial = self->changed.inputs->trials; trial != NULL; trial = trial->next) {
        for (size_t i = 0; i < trial->rival_count; i++) {
            const fc_constant *rival = &trial->rival[i];
            if (fc_constant_applies(rival, scenario) && !fc_scenario_is_set(scenario, rival->key)) {
                fc_field_store(fc_key_field(rival->key), &self->changed.scenario,
                               (fc_value){.number = rival->value});
                differs = true;
            }
        }
    }
    if (!differs) {
        return 0;
    }
    const double shift = shift_of(self);
    self->changed.scenario = *scenario;
    return shift;
}

/* What lies outside the measured ground, by the part that it belongs to. */
typedef struct {
    bool has_unknown_gpu;
    bool fabrics[FC_NETWORK_FABRIC + 1]; /* unmeasured, in a forecast that is not all traffic */
    double widening;
} extrapolation;

/* Of no measured family, or with a figure half or twice that of any in its family. */
static bool is_unlike_measured_gpus(const fc_outlier *outlier) {
    return outlier->parameter->is_hardware && !outlier->has_measured_kin && outlier->doublings > 1;
}

/* The error grows with the doublings by which the work lies outside, up to that of hardware that
 * was never measured. */
static extrapolation extrapolation_of(const fc_case *input, fc_forecast_kind kind,
                                      const fc_outliers *outliers) {
    const fc_uncertainty_spec *spec = &input->scenario.uncertainty;
    const bool is_all_traffic = fc_forecast_descriptor_of(kind)->is_all_traffic;
    extrapolation found = {.widening = 1};
    for (size_t i = 0; i < outliers->count; i++) {
        const fc_outlier *outlier = &outliers->at[i];
        const fc_key_fabric fabric = outlier->parameter->fabric;
        if (fabric != FC_NO_FABRIC && !is_all_traffic) {
            found.fabrics[fabric] = true;
            continue;
        }
        const bool is_far =
            outlier->parameter->is_hardware || fabric != FC_NO_FABRIC || isinf(outlier->doublings);
        const double grown = is_far ? INFINITY : 1 + spec->doubling_widening * outlier->doublings;
        found.widening = fc_max(found.widening, fc_min(grown, spec->unmeasured_widening));
        found.has_unknown_gpu |= !is_all_traffic && is_unlike_measured_gpus(outlier);
    }
    return found;
}

/* How much longer, in ln(time), the forecast gets if each unmeasured fabric falls short. */
static double fabrics_width(probe *self, const bool *fabrics) {
    if (!fabrics[FC_SCALE_UP_FABRIC] && !fabrics[FC_NETWORK_FABRIC]) {
        return 0;
    }
    const double shortfall = exp(-self->changed.scenario.uncertainty.unmeasured_rate_width);
    fc_hardware_spec *hardware = &self->changed.scenario.hardware;
    hardware->scale_up.link.rate_bits_per_s *= fabrics[FC_SCALE_UP_FABRIC] ? shortfall : 1;
    hardware->network.link.rate_bits_per_s *= fabrics[FC_NETWORK_FABRIC] ? shortfall : 1;
    return shift_of(self);
}

static void add_probed_errors(const fc_case *input, const fc_forecast *forecast,
                              const bool *fabrics, fc_exposure *exposure) {
    if (forecast->repeat == NULL || (input->inputs->constant_count == 0 &&
                                     !fabrics[FC_SCALE_UP_FABRIC] && !fabrics[FC_NETWORK_FABRIC])) {
        return;
    }
    probe self = {forecast, *input, forecast->repeat(input, forecast)};
    exposure->rival_shift = rival_shift(&self, &input->scenario);
    const double constants = constants_width(&self);
    exposure->added_width =
        hypot(exposure->added_width, hypot(constants, fabrics_width(&self, fabrics)));
}

static double doublings_beyond(const fc_case *input, double gpus) {
    const double job_gpus = (double)input->allocation.gpus;
    return gpus > 0 && job_gpus > gpus ? log2(job_gpus / gpus) : 0;
}

/* After a calibration, the variance starts at what the fit left over, and returns towards that of
 * an unseen cluster with distance from the trial's scale. */
static void apply_trial(const fc_case *input, const fc_trial *trial, fc_exposure *exposure) {
    const fc_uncertainty_spec *spec = &input->scenario.uncertainty;
    const double unseen = exposure->widening;
    const double seen = fc_max(trial->error_share, spec->least_error_share);
    const double doublings = doublings_beyond(input, trial->gpus);
    const double faded = doublings / (doublings + spec->trial_half_life_doublings);
    exposure->widening = sqrt(seen * seen + faded * fc_max(0, unseen * unseen - seen * seen));
    exposure->centring = (1 - faded) * fc_clamp(2 * (1 - seen), 0, 1);
}

fc_exposure fc_exposure_of(const fc_case *input, const fc_forecast *forecast) {
    const fc_uncertainty_spec *spec = &input->scenario.uncertainty;
    const fc_forecast_kind kind = forecast->kind;
    const fc_trial *trial = fc_covering_trial(input, kind);
    fc_outliers outliers;
    fc_find_outliers(input, forecast, &outliers);
    fc_trial_excuse(trial, &outliers);
    const extrapolation outside = extrapolation_of(input, kind, &outliers);
    const double beyond = doublings_beyond(input, (double)fc_measured_gpus(input, kind));
    fc_exposure exposure = {.bands = fc_forecast_descriptor_of(kind)->bands(input, forecast),
                            .widening = 1 + spec->doubling_widening * beyond,
                            .added_width = outside.has_unknown_gpu ? spec->unmeasured_gpu_width : 0,
                            .least_share = fc_min(forecast->least_share, 1)};
    if (trial != NULL) {
        apply_trial(input, trial, &exposure);
    }
    exposure.widening *= outside.widening;
    const bool has_recipe =
        exposure.bands.first == FC_BAND_MOE_STEP || exposure.bands.first == FC_BAND_STOCK_MOE_STEP;
    exposure.slow_widening = has_recipe ? spec->recipe_widening : 1;
    add_probed_errors(input, forecast, outside.fabrics, &exposure);
    return exposure;
}

static double mixed(const fc_band_mix *bands, const double *of_band) {
    const double first = of_band[bands->first];
    return first + bands->second_share * (of_band[bands->second] - first);
}

static double with_added(const fc_exposure *exposure, double own) {
    return sqrt(own * own + exposure->added_width * exposure->added_width);
}

/* A rival explanation is as good as the one chosen, so the range reaches as far beyond it. */
fc_range fc_range_of(const fc_exposure *exposure, const fc_uncertainty_spec *spec) {
    const double width = exposure->widening * mixed(&exposure->bands, spec->band_width);
    const double lean =
        (2 * mixed(&exposure->bands, spec->slow_share) - 1) * (1 - exposure->centring);
    return (fc_range){.fast = with_added(exposure, width * (1 - lean)) +
                              fc_max(0, -exposure->rival_shift),
                      .slow = with_added(exposure, width * (1 + lean)) * exposure->slow_widening +
                              fc_max(0, exposure->rival_shift),
                      .least_share = exposure->least_share};
}

double fc_range_factor(fc_range range, double side) {
    return fc_max(exp(side * (side > 0 ? range.slow : range.fast)), range.least_share);
}
