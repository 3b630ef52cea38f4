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
            : fc_serving_case_forecast(input, NULL, wants_rates, &forecast, NULL);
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

/* A deployment k times as slow at a rate r is this one at k r, with every latency k times as long.
 * Whatever is on auto is chosen anew for it. */
static double rate_if_slower(const fc_case *input, double slowdown) {
    fc_serving_spec spec = input->scenario.serving;
    fc_serving_inputs inputs = fc_serving_inputs_of(input);
    const fc_serving_layout given = fc_serving_layout_of(input);
    inputs.spec = &spec;
    spec.concurrency = 0;
    spec.request_rate = 0;
    spec.targets.ttft_s /= slowdown;
    spec.targets.tpot_s /= slowdown;
    spec.targets.latency_s /= slowdown;
    fc_serving_forecast forecast;
    fc_serving_forecast_make(&inputs, &given, true, &forecast, NULL);
    return forecast.sustained.requests_per_s / slowdown;
}

/* Under targets the highest rate moves by more than a step's time does, since a slower step also
 * leaves less of them for batching. A rate that falls to nothing counts as a hundredth. */
static void widen_for_targets(const fc_case *input, double rate, fc_spread *spread) {
    const double least_share = 0.01;
    fc_range *range = &spread->range;
    const double slow_rate = fc_max(rate_if_slower(input, exp(range->slow)), least_share * rate);
    range->slow = fc_max(log(rate / slow_rate), range->slow);
    range->fast = log(fc_max(rate_if_slower(input, exp(-range->fast)) / rate, exp(range->fast)));
    const fc_spread model = {.range = *range};
    for (size_t i = 0; spread->is_sampled && i < FC_SPREAD_SAMPLES; i++) {
        const double least = fc_spread_quantile(&model, ((double)i + 0.5) / FC_SPREAD_SAMPLES);
        spread->factors[i] =
            least > 1 ? fc_max(spread->factors[i], least) : fc_min(spread->factors[i], least);
    }
}

void fc_serve_rate_spread(const fc_case *input, const fc_serve_result *result, fc_spread *spread) {
    fc_serving_forecast forecast;
    spread_of(input, result, FC_SERVED_THROUGHPUT, (reader){read_rate}, spread);
    if (fc_has_targets(&input->scenario.serving.targets) &&
        fc_serve_forecast_of(input, result, &forecast) == FC_OK &&
        forecast.sustained.requests_per_s > 0) {
        widen_for_targets(input, forecast.sustained.requests_per_s, spread);
    }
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
    return (fc_serve_range){fc_min(own.low, rate / result->rate_range.high),
                            fc_max(own.high, rate / result->rate_range.low)};
}

void fc_serve_fill_ranges(const fc_case *input, fc_serve_result *result) {
    const reader figures = {read_figure};
    result->ttft_range =
        scaled(result->ttft.mean_s, factors_for(input, result, FC_SERVED_TTFT, figures));
    result->tpot_range =
        scaled(result->tpot.mean_s, factors_for(input, result, FC_SERVED_TPOT, figures));
    fc_spread spread;
    fc_serve_rate_spread(input, result, &spread);
    result->rate_range = scaled(result->max_requests_per_s, inverse(factors_of(&spread)));
    result->throughput_range =
        scaled(result->output_tokens_per_s, inverse(token_factors(input, result, figures)));
    result->usd_range =
        scaled(result->usd_per_million_tokens, token_factors(input, result, (reader){read_usd}));
    result->joules_range = scaled(result->joules_per_million_tokens,
                                  token_factors(input, result, (reader){read_joules}));
}
