/* ln(outcome / forecast) is the sum of two independent parts. The fitted constants and the model's
 * own error give a logistic variable, whose tails match the left-out errors better than a normal
 * one's. The user's ranges are drawn as a Latin hypercube and run through the model. */
#include "analysis/evidence/spread.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "analysis/evidence/unmeasured.h"
#include "analysis/sampling.h"

#define UPPER_PROBABILITY 0.9
/* A step in ln(constant) small enough to stay on the forecast's local slope. */
#define SLOPE_STEP 0.02

static double forecast_of(fc_case *changed, fc_forecast_fn forecast, const void *context) {
    return fc_case_refresh(changed, NULL) == FC_OK ? forecast(changed, context) : 0;
}

/* The variance of ln(forecast) that one constant causes, to first order. */
static double constant_variance(fc_case *probe, const fc_constant *constant, double point_s,
                                fc_forecast_fn forecast, const void *context) {
    const fc_field field = fc_key_field(constant->key);
    const fc_value held = fc_field_load(field, &probe->scenario);
    const bool fits_above = held.number * exp(SLOPE_STEP) <= fc_key_parameter(constant->key)->max;
    const double step = fits_above ? SLOPE_STEP : -SLOPE_STEP;
    fc_field_store(field, &probe->scenario, (fc_value){.number = held.number * exp(step)});
    const double moved_s = forecast_of(probe, forecast, context);
    fc_field_store(field, &probe->scenario, held);
    const double deviation = moved_s > 0 ? log(moved_s / point_s) / step * constant->log_sd : 0;
    return deviation * deviation;
}

/* How much longer, in ln(time), the forecast gets if each unmeasured fabric falls short. */
static double fabric_width(const fc_case *input, double point_s, fc_forecast_fn forecast,
                           const void *context) {
    const double shortfall = exp(-input->scenario.uncertainty.unmeasured_rate_width);
    fc_case probe = *input;
    fc_hardware_spec *hardware = &probe.scenario.hardware;
    hardware->scale_up.link.rate_bits_per_s *=
        fc_unmeasured_fabric(input, false) != NULL ? shortfall : 1;
    hardware->network.link.rate_bits_per_s *=
        fc_unmeasured_fabric(input, true) != NULL ? shortfall : 1;
    const double slower_s = point_s > 0 ? forecast_of(&probe, forecast, context) : 0;
    return slower_s > 0 ? log(slower_s / point_s) : 0;
}

double fc_constants_width(const fc_case *input, fc_forecast_kind kind, fc_forecast_fn forecast,
                          const void *context) {
    const double point_s = forecast(input, context);
    fc_origins origins;
    fc_origins_of(input->inputs, &input->scenario, &origins);
    fc_case probe = *input;
    double variance = 0;
    for (fc_key key = {0}; point_s > 0 && fc_key_exists(key); key = fc_key_next(key)) {
        const fc_constant *constant = origins.of[key.group][key.row].constant;
        if (constant != NULL && constant->log_sd > 0) {
            variance += constant_variance(&probe, constant, point_s, forecast, context);
        }
    }
    return hypot(FC_NORMAL_P90 * sqrt(variance),
                 kind == FC_FORECAST_TRAINING ? fabric_width(input, point_s, forecast, context)
                                              : 0);
}

/* A draw that has no forecast, such as a link too noisy to carry data, counts as the worst that
 * has one. */
static void apply_ranges(const fc_case *input, fc_forecast_fn forecast, const void *context,
                         fc_spread *spread) {
    fc_draws draws;
    fc_draws_shuffle(input, FC_SPREAD_SAMPLES, &draws);
    const double point_s = forecast(input, context);
    double ratios[FC_SPREAD_SAMPLES];
    double worst = 1;
    fc_case drawn = *input;
    for (size_t i = 0; i < FC_SPREAD_SAMPLES; i++) {
        fc_draws_apply(&draws, i, &drawn);
        ratios[i] = point_s > 0 ? forecast_of(&drawn, forecast, context) / point_s : 1;
        worst = fc_max(worst, ratios[i]);
    }
    for (size_t i = 0; i < FC_SPREAD_SAMPLES; i++) {
        spread->factors[i] *= ratios[i] > 0 ? ratios[i] : worst;
    }
    gsl_sort(spread->factors, 1, FC_SPREAD_SAMPLES);
}

void fc_spread_sample(const fc_case *input, fc_forecast_kind kind, fc_forecast_fn forecast,
                      const void *context, fc_spread *spread) {
    const fc_exposure exposure = fc_forecast_exposure(input, kind);
    const double width = fc_range_width(exposure, input->scenario.uncertainty.band_width,
                                        fc_constants_width(input, kind, forecast, context));
    const double scale = width / gsl_cdf_logistic_Pinv(UPPER_PROBABILITY, 1);
    for (size_t i = 0; i < FC_SPREAD_SAMPLES; i++) {
        const double distance = gsl_cdf_logistic_Pinv(fc_stratum_middle(i, FC_SPREAD_SAMPLES), 1);
        spread->factors[i] = exp(fc_skewed(exposure, scale * distance));
    }
    if (input->inputs->range_count > 0) {
        apply_ranges(input, forecast, context, spread);
    }
}

double fc_spread_quantile(const fc_spread *spread, double probability) {
    /* Sample i stands for the probability (i + 0.5) / n, and GSL places it at i / (n - 1). */
    const double place = (probability * FC_SPREAD_SAMPLES - 0.5) / (FC_SPREAD_SAMPLES - 1);
    return gsl_stats_quantile_from_sorted_data(spread->factors, 1, FC_SPREAD_SAMPLES,
                                               fc_clamp(place, 0, 1));
}

double fc_spread_chance(const fc_spread *spread, double factor) {
    size_t under = 0;
    while (under < FC_SPREAD_SAMPLES && spread->factors[under] <= factor) {
        under++;
    }
    return (double)under / FC_SPREAD_SAMPLES;
}
