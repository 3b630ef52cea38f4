/* ln(outcome / forecast) is the sum of two independent parts. The model's own error is a logistic
 * variable, whose tails match the left-out errors better than a normal one's. The user's ranges are
 * drawn as a Latin hypercube and run through the model. */
#include "analysis/evidence/spread.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "analysis/sampling.h"

#define UPPER_PROBABILITY 0.9

static double model_factor(fc_range range, double probability) {
    return fc_range_factor(range, gsl_cdf_logistic_Pinv(probability, 1) /
                                      gsl_cdf_logistic_Pinv(UPPER_PROBABILITY, 1));
}

static double drawn_time_s(fc_case *drawn, void *context) {
    const fc_forecast *forecast = context;
    const double time_s =
        fc_case_refresh(drawn, NULL) == FC_OK ? forecast->repeat(drawn, forecast) : 0;
    return time_s > 0 ? time_s : FC_ABSENT;
}

/* A draw that has no forecast, such as a link too noisy to carry data, counts as the worst that
 * has one. */
static void sample(const fc_case *input, fc_forecast forecast, fc_spread *spread) {
    const double point_s = forecast.repeat(input, &forecast);
    forecast.choices = NULL;
    fc_case drawn = *input;
    double times_s[FC_SPREAD_SAMPLES];
    fc_draws_run(&drawn, FC_SPREAD_SAMPLES, drawn_time_s, &forecast, times_s);
    double worst_s = point_s;
    for (size_t i = 0; i < FC_SPREAD_SAMPLES; i++) {
        worst_s = fc_is_absent(times_s[i]) ? worst_s : fc_max(worst_s, times_s[i]);
    }
    for (size_t i = 0; i < FC_SPREAD_SAMPLES; i++) {
        const double time_s = fc_is_absent(times_s[i]) ? worst_s : times_s[i];
        spread->factors[i] = model_factor(spread->range, fc_stratum_middle(i, FC_SPREAD_SAMPLES)) *
                             (point_s > 0 ? time_s / point_s : 1);
    }
    gsl_sort(spread->factors, 1, FC_SPREAD_SAMPLES);
}

void fc_spread_of(const fc_case *input, const fc_forecast *forecast, fc_spread *spread) {
    const fc_exposure exposure = fc_exposure_of(input, forecast);
    spread->range = fc_range_of(&exposure, &input->scenario.uncertainty);
    spread->is_sampled = input->inputs->range_count > 0;
    if (spread->is_sampled) {
        sample(input, *forecast, spread);
    }
}

double fc_spread_quantile(const fc_spread *spread, double probability) {
    if (!spread->is_sampled) {
        return model_factor(spread->range, probability);
    }
    /* Sample i stands for the probability (i + 0.5) / n, and GSL places it at i / (n - 1). */
    const double place = (probability * FC_SPREAD_SAMPLES - 0.5) / (FC_SPREAD_SAMPLES - 1);
    return gsl_stats_quantile_from_sorted_data(spread->factors, 1, FC_SPREAD_SAMPLES,
                                               fc_clamp(place, 0, 1));
}

static double model_chance(fc_range range, double factor) {
    const double width = factor > 1 ? range.slow : range.fast;
    if (factor < range.least_share || width == 0) {
        return factor >= 1;
    }
    return gsl_cdf_logistic_P(log(factor) / width * gsl_cdf_logistic_Pinv(UPPER_PROBABILITY, 1), 1);
}

double fc_spread_chance(const fc_spread *spread, double factor) {
    if (!spread->is_sampled) {
        return model_chance(spread->range, factor);
    }
    size_t under = 0;
    while (under < FC_SPREAD_SAMPLES && spread->factors[under] <= factor) {
        under++;
    }
    return (double)under / FC_SPREAD_SAMPLES;
}
