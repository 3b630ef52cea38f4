/* Figures of a serving forecast. */
#include "studies/serve/study.h"

#include "analysis/figures/parts.h"
#include "analysis/serving_case.h"
#include "studies/serve/result.h"
#include "studies/serve/words.h"
#include "studies/train/study.h"
#include "workloads/serving/layouts.h"
#include "workloads/serving/open_loop.h"
#include "workloads/serving/search.h"

enum { CURVE_POINTS = 40, MOST_DESIGNS = 6 };

static const char *job_text(fc_figure *figure, const fc_case *input) {
    const fc_request_mix *mix = &input->scenario.serving.mix;
    return fc_figure_text(
        figure, "%s, %s tokens in and %s out, on %s", fc_model_title(&input->scenario.model),
        fc_show(mix->input_tokens, FC_UNIT_COUNT).text,
        fc_show(mix->output_tokens, FC_UNIT_COUNT).text, fc_figure_cluster(figure, input));
}

static fc_status decoding_forecast(const fc_case *input, const fc_serve_result *result,
                                   fc_serving_forecast *forecast, fc_error *error) {
    return !fc_is_absent(result->tpot.mean_s) &&
                   fc_serve_forecast_of(input, result, forecast) == FC_OK
               ? FC_OK
               : FC_NO_ANSWER(error, "serving.output_tokens is 1, so there is no time per token");
}

/* From an idle deployment to a full one, under the scenario's kind of load. */
static void add_curve(fc_figure *figure, const fc_deployment *deployment, fc_colour colour) {
    const fc_serving_job *job = deployment->replica.job;
    const fc_throughput_limit capacity = fc_deployment_capacity(deployment);
    const size_t series = fc_figure_series(
        figure, (fc_series){fc_figure_text(figure, "%s", fc_deployment_phrase(deployment).text),
                            .colour = colour});
    for (size_t i = 0; i < CURVE_POINTS; i++) {
        const fc_service service =
            fc_service_on_curve(deployment, &capacity, (double)i / (CURVE_POINTS - 1));
        const double tokens_per_s = service.requests_per_s * job->spec->mix.output_tokens;
        fc_figure_point(figure, series,
                        (fc_point){1 / fc_delay_mean_s(&service.tpot),
                                   .y = tokens_per_s / (double)job->allocation.gpus});
    }
}

typedef struct {
    size_t count;
    fc_serving_layout layouts[MOST_DESIGNS];
} designs;

static bool is_new(designs *drawn, const fc_serving_layout *layout) {
    for (size_t i = 0; i < drawn->count; i++) {
        const fc_serving_layout *old = &drawn->layouts[i];
        if (old->pools == layout->pools &&
            fc_same_bytes(&old->replica, &layout->replica, sizeof old->replica)) {
            return false;
        }
    }
    if (drawn->count == MOST_DESIGNS) {
        return false;
    }
    drawn->layouts[drawn->count++] = *layout;
    return true;
}

/* The other designs are those that `auto` would choose for quicker and slower tokens, with one pool
 * and with two. */
static void add_rivals(fc_figure *figure, const fc_case *input, const fc_serve_result *result) {
    static const double paces[] = {1, 0.5, 2, 0.25, 0.7, 4, 0.125};
    static const fc_pools pools[] = {FC_POOLS_TOGETHER, FC_POOLS_SEPARATE};
    designs drawn = {1, {result->layout}};
    fc_serving_spec spec = input->scenario.serving;
    fc_serving_inputs inputs = fc_serving_inputs_of(input);
    inputs.spec = &spec;
    spec.concurrency = 0;
    spec.request_rate = 0;
    for (size_t i = 0; i < FC_COUNT_OF(paces) * FC_COUNT_OF(pools); i++) {
        spec.targets =
            (fc_latency_targets){.tpot_s = result->tpot.mean_s * paces[i / FC_COUNT_OF(pools)]};
        const fc_serving_layout open = {
            .pools = pools[i % FC_COUNT_OF(pools)], .prefill.pp = 1, .prefill_gpus = FC_UNSET};
        fc_serving_forecast rival;
        if (fc_serving_forecast_make(&inputs, &open, false, &rival, NULL) != FC_OK) {
            continue;
        }
        const fc_serving_layout chosen = fc_deployment_layout(&rival.deployment);
        spec.concurrency = input->scenario.serving.concurrency;
        if (is_new(&drawn, &chosen)) {
            fc_deployment_set_load(&rival.deployment, fc_load_kind_of(&spec));
            add_curve(figure, &rival.deployment, FC_COLOUR_NEXT);
        }
        spec.concurrency = 0;
    }
}

static fc_status build_frontier(const fc_case *input, const void *answer, fc_figure *figure,
                                fc_error *error) {
    const fc_serve_result *result = answer;
    fc_serving_forecast forecast;
    FC_TRY(decoding_forecast(input, result, &forecast, error));
    figure->title = "Throughput for each GPU against speed for each user";
    figure->subtitle = fc_figure_text(figure, "%s.\nEach curve is one design, from idle to full.",
                                      job_text(figure, input));
    figure->x = (fc_axis){"Tokens a second for each user", .unit = FC_UNIT_NONE};
    figure->y = (fc_axis){"Output tokens a second for each GPU", .unit = FC_UNIT_COUNT};
    add_curve(figure, &forecast.deployment, FC_COLOUR_NEXT);
    if (fc_deployment_prefills(&forecast.deployment)) {
        add_rivals(figure, input, result);
    }
    const size_t here =
        fc_figure_series(figure, (fc_series){NULL, FC_STYLE_BIG_POINTS, .colour = FC_COLOUR_BLACK});
    fc_figure_point(figure, here,
                    (fc_point){result->tokens_per_s_per_user, result->output_tokens_per_s_per_gpu,
                               .label = "this load"});
    return FC_OK;
}

static fc_series kind_of(fc_token_part part) {
    if (part >= FC_TOKEN_TENSOR && part <= FC_TOKEN_PIPELINE) {
        return (fc_series){"communication that is not hidden", .colour = FC_COLOUR_ORANGE};
    }
    return part >= FC_TOKEN_HOST ? (fc_series){"waiting", .colour = FC_COLOUR_PURPLE}
                                 : (fc_series){"computing", .colour = FC_COLOUR_BLUE};
}

static fc_status build_token(const fc_case *input, const void *answer, fc_figure *figure,
                             fc_error *error) {
    const fc_serve_result *result = answer;
    fc_serving_forecast forecast;
    FC_TRY(decoding_forecast(input, result, &forecast, error));
    fc_figure_part parts[FC_TOKEN_PARTS];
    for (fc_token_part part = FC_TOKEN_WEIGHTS; part <= FC_TOKEN_STALLS; part++) {
        parts[part] = (fc_figure_part){fc_token_part_term(part)->label, result->token.part_s[part],
                                       kind_of(part)};
    }
    figure->title = "Where the time per token goes";
    figure->subtitle = fc_figure_text(figure, "%s; %s.", job_text(figure, input),
                                      fc_deployment_phrase(&forecast.deployment).text);
    figure->x = (fc_axis){"Time", .unit = FC_UNIT_SECONDS};
    fc_figure_breakdown(figure, parts, FC_TOKEN_PARTS, "Token");
    return FC_OK;
}

static fc_status build_load(const fc_case *input, const void *answer, fc_figure *figure,
                            fc_error *error) {
    fc_serving_forecast forecast;
    FC_TRY(decoding_forecast(input, answer, &forecast, error));
    fc_deployment *deployment = &forecast.deployment;
    fc_deployment_set_load(deployment, FC_LOAD_OPEN);
    figure->title = "Latency against the rate of open arrivals";
    figure->subtitle = fc_figure_text(figure, "%s; %s.", job_text(figure, input),
                                      fc_deployment_phrase(deployment).text);
    figure->x = (fc_axis){"Requests a second", .unit = FC_UNIT_NONE};
    figure->y = (fc_axis){"Latency", FC_UNIT_SECONDS, .is_log = true};
    const fc_series lines[] = {{"time per token, mean", FC_STYLE_LINE, .colour = FC_COLOUR_BLUE},
                               {"time per token, p99", FC_STYLE_DASHES, .colour = FC_COLOUR_BLUE},
                               {"first token, mean", FC_STYLE_LINE, .colour = FC_COLOUR_ORANGE},
                               {"first token, p99", FC_STYLE_DASHES, .colour = FC_COLOUR_ORANGE}};
    const size_t line_count = fc_deployment_prefills(deployment) ? FC_COUNT_OF(lines) : 2;
    for (size_t i = 1; i <= CURVE_POINTS; i++) {
        const double rate =
            FC_MOST_UTILISATION * forecast.capacity.requests_per_s * (double)i / CURVE_POINTS;
        fc_service service;
        fc_open_loop(deployment, &forecast.capacity, rate, &service);
        const double times_s[] = {
            fc_delay_mean_s(&service.tpot), fc_delay_at(&service.tpot, FC_P99),
            fc_delay_mean_s(&service.ttft), fc_delay_at(&service.ttft, FC_P99)};
        for (size_t j = 0; j < line_count; j++) {
            fc_figure_point(figure, fc_figure_series_like(figure, lines[j]),
                            (fc_point){rate, .y = times_s[j]});
        }
    }
    if (fc_has_targets(&forecast.job.spec->targets) && forecast.sustained.requests_per_s > 0) {
        fc_figure_mark(figure, &figure->x, forecast.sustained.requests_per_s, "meets the targets");
    }
    return FC_OK;
}

const char *fc_serve_title(fc_figure *words, const fc_case *cluster) {
    return fc_figure_text(words, "Serving %s", fc_model_title(&cluster->scenario.model));
}

const fc_figure_recipe fc_serve_figures[] = {
    {"frontier", "throughput for each GPU against speed for each user, by design", build_frontier},
    {"token", "where the time per token goes", build_token},
    {"load", "latency against the rate of arrivals", build_load},
    {0}};
