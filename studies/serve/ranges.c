#include "studies/serve/ranges.h"

#include <math.h>

#include "analysis/evidence/spread.h"
#include "analysis/serving_case.h"

static const double low_chance = 0.1;
static const double high_chance = 0.9;

/* What to take from a changed case, as a time. */
typedef struct {
    double (*read)(const fc_case *input, const fc_serving_forecast *forecast, size_t figure);
} reader;

static double read_figure(const fc_case *input, const fc_serving_forecast *forecast,
                          size_t figure) {
    (void)input;
    return fc_serving_figure_s(forecast, (fc_serving_figure)figure);
}

static double read_rate(const fc_case *input, const fc_serving_forecast *forecast, size_t figure) {
    (void)input;
    (void)figure;
    return forecast->sustained.requests_per_s > 0 ? 1 / forecast->sustained.requests_per_s : 0;
}

static double read_usd(const fc_case *input, const fc_serving_forecast *forecast, size_t figure) {
    const fc_token_costs costs = fc_token_costs_of(input, 1 / read_figure(input, forecast, figure));
    return fc_is_absent(costs.usd_per_million) ? 0 : costs.usd_per_million;
}

static double read_joules(const fc_case *input, const fc_serving_forecast *forecast,
                          size_t figure) {
    return fc_token_costs_of(input, 1 / read_figure(input, forecast, figure)).joules_per_million;
}

static double repeat(const fc_case *input, const fc_forecast *self) {
    const reader *how = self->context;
    const fc_serving_inputs inputs = fc_serving_inputs_of(input);
    fc_serving_forecast forecast;
    const bool wants_rates = how->read == read_rate;
    const fc_status status =
        self->choices != NULL
            ? fc_serving_forecast_make(&inputs, self->choices, wants_rates, &forecast, NULL)
            : fc_serving_case_forecast(input, wants_rates, &forecast, NULL);
    return status == FC_OK ? how->read(input, &forecast, self->figure) : 0;
}

static void spread_of(const fc_case *input, const fc_serve_result *result, fc_serving_figure figure,
                      reader how, fc_spread *spread) {
    fc_spread_of(input,
                 &(fc_forecast){.kind = FC_FORECAST_SERVING,
                                .figure = figure,
                                .choices = &result->layout,
                                .repeat = repeat,
                                .context = &how},
                 spread);
}

static fc_serve_range factors_of(const fc_spread *spread) {
    return (fc_serve_range){fc_spread_quantile(spread, low_chance),
                            fc_spread_quantile(spread, high_chance)};
}

static fc_serve_range factors_for(const fc_case *input, const fc_serve_result *result,
                                  fc_serving_figure figure, reader how) {
    fc_spread spread;
    spread_of(input, result, figure, how, &spread);
    return factors_of(&spread);
}

static fc_serve_range scaled(double value, fc_serve_range factors) {
    return fc_is_absent(value) ? (fc_serve_range){FC_ABSENT, FC_ABSENT}
                               : (fc_serve_range){value * factors.low, value * factors.high};
}

static fc_serve_range inverse(fc_serve_range factors) {
    return (fc_serve_range){1 / factors.high, 1 / factors.low};
}

/* The highest rate moves by more than a step's time does, since a slower step also leaves less of
 * the target for batching. The user's own input ranges can only widen it. */
static fc_serve_range rate_range(const fc_case *input, const fc_serving_forecast *forecast,
                                 const fc_serve_result *result) {
    fc_spread spread;
    spread_of(input, result, FC_SERVED_THROUGHPUT, (reader){read_rate}, &spread);
    const fc_serve_range sampled = scaled(result->max_requests_per_s, inverse(factors_of(&spread)));
    spread.is_sampled = false;
    const fc_serve_range slowdown = factors_of(&spread);
    return (fc_serve_range){fc_min(fc_rate_if_slower(forecast, slowdown.high), sampled.low),
                            fc_max(fc_rate_if_slower(forecast, slowdown.low), sampled.high)};
}

/* Under a given rate the model's error cannot move the throughput, nor so the cost of a token. With
 * no load given, both follow the highest rate. */
static fc_serve_range token_factors(const fc_case *input, const fc_serve_result *result,
                                    reader how) {
    const fc_serving_spec *spec = &input->scenario.serving;
    if (spec->concurrency > 0) {
        return factors_for(input, result, FC_SERVED_THROUGHPUT, how);
    }
    fc_case exact = *input;
    exact.scenario.uncertainty.band_width[FC_BAND_THROUGHPUT] = 0;
    exact.scenario.uncertainty.unmeasured_gpu_width = 0;
    const fc_serve_range own = factors_for(&exact, result, FC_SERVED_THROUGHPUT, how);
    if (spec->request_rate > 0) {
        return own;
    }
    const double rate = result->max_requests_per_s;
    const fc_serve_range *rates = &result->rate_range;
    return (fc_serve_range){fc_min(own.low, rate / rates->high),
                            rates->low > 0 ? fc_max(own.high, rate / rates->low) : INFINITY};
}

static fc_serve_range cost_range(double cost, fc_serve_range factors) {
    fc_serve_range range = scaled(cost, factors);
    range.high = isfinite(range.high) ? range.high : FC_ABSENT;
    return range;
}

void fc_serve_fill_ranges(const fc_case *input, const fc_serving_forecast *forecast,
                          fc_serve_result *result) {
    const reader figures = {read_figure};
    result->ttft_range =
        scaled(result->ttft.mean_s, factors_for(input, result, FC_SERVED_TTFT, figures));
    result->tpot_range =
        scaled(result->tpot.mean_s, factors_for(input, result, FC_SERVED_TPOT, figures));
    result->rate_range = rate_range(input, forecast, result);
    result->throughput_range =
        scaled(result->output_tokens_per_s, inverse(token_factors(input, result, figures)));
    result->usd_range = cost_range(result->usd_per_million_tokens,
                                   token_factors(input, result, (reader){read_usd}));
    result->joules_range = cost_range(result->joules_per_million_tokens,
                                      token_factors(input, result, (reader){read_joules}));
}
