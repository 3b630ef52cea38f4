/* A serving job, as `plan` sees it. Its span is the days that one day's requests take at the
 * highest rate that meets the targets, with its spare replicas down.  */
#include "analysis/serving_case.h"
#include "core/text.h"
#include "studies/serve/ranges.h"
#include "studies/serve/study.h"
#include "studies/serve/words.h"
#include "studies/train/study.h"
#include "workloads/serving/search.h"

#define SHOW(value, unit) (fc_show((double)(value), FC_UNIT_##unit).text)

typedef struct {
    fc_serving_layout layout;
    double requests_per_s; /* that it holds */
} fleet;

_Static_assert(sizeof(fleet) <= sizeof(fc_workload_choices), "no room for a fleet");

static bool applies(const fc_scenario *scenario) {
    const fc_serving_spec *spec = &scenario->serving;
    return spec->request_rate > 0 || spec->concurrency > 0 || fc_has_targets(&spec->targets);
}

static fc_status check(const fc_scenario *scenario, fc_error *error) {
    if (scenario->serving.concurrency > 0) {
        return FC_REFUSE(error,
                         "a fleet is planned for open arrivals: give serving.request_rate in "
                         "place of serving.concurrency");
    }
    if (scenario->serving.layout.prefill_gpus != FC_UNSET) {
        return FC_REFUSE(error, "serving.prefill_gpus fixes the size of one pool; leave it on auto "
                                "to let the plan choose, or set serving.pools = separate");
    }
    fc_transformer model;
    return fc_transformer_prepare(&scenario->model, &model, error);
}

/* Without a rate, the plan finds the most that its other limits buy. */
static double wanted_rate(const fc_scenario *scenario) {
    return scenario->serving.request_rate > 0 ? scenario->serving.request_rate : 1;
}

static double deadline_days(const fc_scenario *scenario) {
    return scenario->serving.request_rate > 0;
}

/* Every new token meets the active weights once, at no more than the GPU's peak. */
static double least_gpu_days(const fc_case *input) {
    const fc_serving_inputs inputs = fc_serving_inputs_of(input);
    fc_serving_job job;
    if (fc_serving_job_prepare(&inputs, &job, NULL) != FC_OK) {
        return 0;
    }
    const fc_gpu_spec *gpu = &input->system.spec.gpu;
    const fc_traffic_shape traffic = fc_traffic_shape_of(&job, FC_LOAD_OPEN);
    const double weights = job.model.active_parameters - 2 * job.model.embedding_weights;
    const double flops = 2 * weights * (traffic.new_tokens + traffic.mix.output_tokens - 1);
    const double peak =
        fc_max(fc_peak_flops_per_s(gpu, fc_arithmetic_of(gpu, job.precision)),
               fc_peak_flops_per_s(gpu, fc_arithmetic_of(gpu, job.dense_precision)));
    return wanted_rate(&input->scenario) * fc_max(flops, 0) / peak;
}

static fc_status fit(const fc_case *input, double most_days, fc_workload_fit *found,
                     fc_error *error) {
    const double rate = wanted_rate(&input->scenario);
    fc_serving_spec spec = input->scenario.serving;
    fc_serving_inputs inputs = fc_serving_inputs_of(input);
    spec.request_rate = 0;
    inputs.spec = &spec;
    inputs.spares = fc_serving_spares_of(input);
    inputs.least_rate = error == NULL && most_days > 0 ? rate / most_days : 0;
    const fc_serving_layout given = fc_serving_layout_of(input);
    fc_serving_forecast forecast;
    const fc_status status = fc_serving_forecast_make(&inputs, &given, true, &forecast, error);
    if (status != FC_OK) { /* a given layout may only be too large for this size */
        const int64_t given_gpus = fc_least_gpus_of(&given);
        return given_gpus > input->allocation.gpus ? FC_INFEASIBLE : status;
    }
    const fleet chosen = {fc_deployment_layout(&forecast.deployment),
                          forecast.sustained.requests_per_s};
    const double span_days = rate / chosen.requests_per_s;
    *found = (fc_workload_fit){.span_days = span_days,
                               .least_span_days = span_days,
                               .needed_gpus = input->allocation.gpus};
    memcpy(&found->choices, &chosen, sizeof chosen);
    return FC_OK;
}

/* A fleet that is too small for the rate is shown at the rate that it holds. */
static void apply(const fc_workload_choices *choices, fc_case *sized) {
    fleet chosen;
    memcpy(&chosen, choices, sizeof chosen);
    fc_serving_spec *spec = &sized->scenario.serving;
    spec->layout = chosen.layout;
    spec->most_rate = chosen.requests_per_s;
}

static void spread(const fc_case *sized, const void *result, fc_spread *span) {
    fc_serve_rate_spread(sized, result, span);
}

static double traffic_share(const void *answer) {
    const fc_serve_result *result = answer;
    const double *part_s = result->token.part_s;
    const double traffic_s =
        part_s[FC_TOKEN_TENSOR] + part_s[FC_TOKEN_EXCHANGE] + part_s[FC_TOKEN_PIPELINE];
    return traffic_s > 0 ? traffic_s / result->tpot.mean_s : 0;
}

static double shown_span(const fc_scenario *scenario, double span_days) {
    return wanted_rate(scenario) / span_days;
}

static fc_phrase deadline_setting(const fc_scenario *scenario) {
    fc_phrase phrase = {""};
    fc_text_append(phrase.text, sizeof phrase.text, "serving.request_rate = %s%s",
                   SHOW(scenario->serving.request_rate, NONE),
                   fc_has_targets(&scenario->serving.targets) ? " within the latency targets" : "");
    return phrase;
}

static fc_phrase outcome(const fc_case *chosen, const void *answer) {
    const fc_serve_result *result = answer;
    fc_phrase phrase = {""};
    fc_text_append(phrase.text, sizeof phrase.text, "%.100s serves %s requests a second",
                   fc_model_title(&chosen->scenario.model), SHOW(result->requests_per_s, NONE));
    if (!fc_is_absent(result->tpot.mean_s)) {
        fc_text_append(phrase.text, sizeof phrase.text, " at %s a token",
                       SHOW(result->tpot.mean_s, SECONDS));
    }
    return phrase;
}

static void describe_spares(const fc_case *sized, const fc_deployment *deployment,
                            fc_document *document) {
    const fc_spare_policy policy = fc_serving_spares_of(sized);
    if (policy.down_per_gpu == 0) {
        return;
    }
    const int64_t replicas = fc_spares_among(&policy, deployment->replicas,
                                             fc_replica_gpus(&deployment->replica.layout));
    char workers[40] = "";
    if (deployment->workers > 0) {
        fc_text_append(workers, sizeof workers, " and %lld of the prefill workers",
                       (long long)fc_spares_among(&policy, deployment->workers,
                                                  fc_replica_gpus(&deployment->worker.layout)));
    }
    fc_doc_fact(
        document, "Room for failures",
        fc_doc_format(document,
                      "%lld of the replicas%s may be down, which is enough %g%% of the time",
                      (long long)replicas, workers, 100 * sized->scenario.serving.availability));
}

static void describe(const fc_case *sized, const void *answer, fc_document *document) {
    const fc_serve_result *result = answer;
    fc_serving_forecast forecast;
    if (fc_serve_forecast_of(sized, result, &forecast) == FC_OK) {
        fc_doc_fact(document, "Deployment",
                    fc_doc_format(document, "%s", fc_deployment_phrase(&forecast.deployment).text));
        describe_spares(sized, &forecast.deployment, document);
        fc_serve_describe_figures(&forecast, result, document);
        fc_serve_note_basis(sized, result, document);
    }
}

const fc_plannable fc_serving_plannable = {.study = &fc_serve_study,
                                           .figures = fc_serve_figures,
                                           .applies = applies,
                                           .stores = FC_STORES_WEIGHTS,
                                           .check = check,
                                           .deadline_days = deadline_days,
                                           .least_gpu_days = least_gpu_days,
                                           .fit = fit,
                                           .apply = apply,
                                           .spread = spread,
                                           .traffic_share = traffic_share,
                                           .span_label = "Requests a second",
                                           .span_unit = FC_UNIT_NONE,
                                           .shown_span = shown_span,
                                           .deadline_setting = deadline_setting,
                                           .meets = "holds the rate",
                                           .misses = "does not hold the rate",
                                           .outcome = outcome,
                                           .describe = describe};
