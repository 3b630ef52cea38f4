/* The serving forecast for people. */
#include "studies/serve/result.h"

#include "analysis/evidence/basis.h"
#include "analysis/price_notes.h"
#include "analysis/serving_case.h"
#include "scenario/gpu_name.h"
#include "studies/serve/words.h"
#include "studies/train/study.h"

#define SHOW(value, unit) (fc_show((double)(value), (unit)).text)

static const char *load_text(const fc_serving_forecast *forecast, fc_document *document) {
    const fc_serving_spec *spec = forecast->job.spec;
    if (spec->concurrency > 0) {
        const double requests = fc_closed_loop_requests(spec);
        return requests <= (double)spec->concurrency
                   ? fc_doc_format(document, "a burst of %s requests",
                                   SHOW(requests, FC_UNIT_COUNT))
                         .text
                   : fc_doc_format(document, "a closed loop of %s users and %s requests",
                                   SHOW(spec->concurrency, FC_UNIT_COUNT),
                                   SHOW(requests, FC_UNIT_COUNT))
                         .text;
    }
    const double rate = forecast->service.requests_per_s;
    const char *why = spec->request_rate > 0           ? ""
                      : fc_has_targets(&spec->targets) ? ", the most that meets the targets"
                                                       : ", as serving.utilisation says";
    return fc_doc_format(document, "%s requests a second, %.0f%% of the capacity%s",
                         SHOW(rate, FC_UNIT_NONE), 100 * rate / forecast->capacity.requests_per_s,
                         why)
        .text;
}

/* A figure, followed by its range where there is one. */
static const char *ranged(fc_document *document, double value, fc_serve_range range, fc_unit unit) {
    return range.high > range.low
               ? fc_doc_format(document, "%s (80%% range %s to %s)", SHOW(value, unit),
                               SHOW(range.low, unit), SHOW(range.high, unit))
                     .text
               : fc_doc_format(document, "%s", SHOW(value, unit)).text;
}

static void describe_targets(const fc_serving_forecast *forecast, const fc_serve_result *result,
                             fc_document *document) {
    const fc_latency_targets *targets = &forecast->job.spec->targets;
    const fc_sustained_rate *sustained = &forecast->sustained;
    const char *bound = fc_serving_bound_term(sustained->bound)->label;
    fc_doc_fact(document, "Highest rate",
                sustained->requests_per_s > 0
                    ? fc_doc_format(document, "%s requests a second, set by %s",
                                    ranged(document, sustained->requests_per_s, result->rate_range,
                                           FC_UNIT_NONE),
                                    bound)
                    : fc_doc_format(document, "none: even a lone request misses %s", bound));
    if (fc_has_targets(targets)) {
        const fc_target_miss miss =
            fc_worst_miss(&forecast->deployment, &forecast->service, targets);
        const double target_s = fc_target_s(targets, miss.target);
        fc_doc_fact(document, "Targets",
                    fc_doc_format(document, "%s at %s: %s against %s = %s",
                                  miss.ratio <= 1 ? "met" : "MISSED",
                                  fc_percentile_phrase(forecast->job.percentile).text,
                                  SHOW(miss.ratio * target_s, FC_UNIT_SECONDS),
                                  fc_target_key(miss.target), SHOW(target_s, FC_UNIT_SECONDS)));
    }
}

static void describe_answer(const fc_case *input, const fc_serve_result *result,
                            fc_document *document) {
    const fc_scenario *scenario = &input->scenario;
    const bool decodes = !fc_is_absent(result->tpot.mean_s);
    FC_DOC_SAY(document, "%s on %s x %s serves %s %s a second, with %s to %s.",
               fc_model_title(&scenario->model), SHOW(result->gpus, FC_UNIT_COUNT),
               fc_gpu_title(&scenario->hardware.gpu).text,
               SHOW(result->output_tokens_per_s, FC_UNIT_LARGE_COUNT),
               decodes ? "output tokens" : "prompts",
               SHOW(decodes ? result->tpot.mean_s : result->ttft.mean_s, FC_UNIT_SECONDS),
               decodes ? "each token" : "the first token");
}

void fc_serve_describe_figures(const fc_serving_forecast *forecast, const fc_serve_result *result,
                               fc_document *document) {
    const bool decodes = !fc_is_absent(result->tpot.mean_s);
    const double joules_per_kwh = 3.6e6;
    fc_doc_fact(document, "Load", fc_text(load_text(forecast, document)));
    if (!fc_is_absent(result->ttft.mean_s)) {
        fc_doc_fact(
            document, "First token",
            fc_text(ranged(document, result->ttft.mean_s, result->ttft_range, FC_UNIT_SECONDS)));
    }
    if (decodes) {
        fc_doc_fact(document, "Time per token",
                    fc_doc_format(
                        document, "%s; %s tokens a second for each user",
                        ranged(document, result->tpot.mean_s, result->tpot_range, FC_UNIT_SECONDS),
                        SHOW(result->tokens_per_s_per_user, FC_UNIT_NONE)));
    }
    fc_doc_fact(document, "Throughput",
                fc_doc_format(document, "%s output tokens a second; %s for each GPU",
                              ranged(document, result->output_tokens_per_s,
                                     result->throughput_range, FC_UNIT_LARGE_COUNT),
                              SHOW(result->output_tokens_per_s_per_gpu, FC_UNIT_LARGE_COUNT)));
    describe_targets(forecast, result, document);
    fc_doc_fact(
        document, "A million output tokens",
        fc_doc_format(
            document, "%s and %s joules, which is %s kWh",
            fc_is_absent(result->usd_per_million_tokens)
                ? "no cost, as some of the hardware has no price,"
                : ranged(document, result->usd_per_million_tokens, result->usd_range, FC_UNIT_USD),
            SHOW(result->joules_per_million_tokens, FC_UNIT_LARGE_COUNT),
            SHOW(result->joules_per_million_tokens / joules_per_kwh, FC_UNIT_NONE)));
    fc_doc_fact(document, "Basis", fc_text(result->basis));
}

static void add_latency_row(const char *name, const fc_latency_figures *figures,
                            fc_document *document) {
    if (!fc_is_absent(figures->mean_s)) {
        FC_DOC_ROW(document, fc_text(name), fc_number(figures->mean_s, FC_UNIT_SECONDS),
                   fc_number(figures->p50_s, FC_UNIT_SECONDS),
                   fc_number(figures->p90_s, FC_UNIT_SECONDS),
                   fc_number(figures->p99_s, FC_UNIT_SECONDS));
    }
}

static void describe_requests(const fc_serving_forecast *forecast, const fc_serve_result *result,
                              fc_document *document) {
    const fc_request_mix *mix = &forecast->deployment.replica.requests.traffic.mix;
    FC_DOC_HEADING(document, "Over the requests");
    FC_DOC_TABLE(document, "Latency", "Mean", "p50", "p90", "p99");
    add_latency_row("First token", &result->ttft, document);
    add_latency_row("Time per token", &result->tpot, document);
    const fc_delay whole = fc_request_latency(&forecast->deployment, &forecast->service);
    const fc_latency_figures figures = fc_latency_figures_of(&whole);
    add_latency_row("Whole request", &figures, document);
    FC_DOC_SAY(document,
               "Prompts have %s tokens with a spread of %.2g, and answers %s with %.2g; the prefix "
               "cache holds %s of the prompts.",
               SHOW(mix->input_tokens, FC_UNIT_COUNT), mix->input_spread,
               SHOW(mix->output_tokens, FC_UNIT_COUNT), mix->output_spread,
               SHOW(mix->prefix_hits, FC_UNIT_FRACTION));
}

static fc_cell pool_cell(const fc_replica *replica, int64_t count, fc_document *document) {
    const int64_t gpus = count * fc_replica_gpus(&replica->layout);
    return fc_doc_format(document, "%s x (%s) on %s GPU%s", SHOW(count, FC_UNIT_COUNT),
                         fc_replica_phrase(&replica->layout).text, SHOW(gpus, FC_UNIT_COUNT),
                         gpus > 1 ? "s" : "");
}

static void describe_deployment(const fc_serving_forecast *forecast, const fc_serve_result *result,
                                fc_document *document) {
    const fc_serving_job *job = &forecast->job;
    const fc_deployment *deployment = &forecast->deployment;
    const char *const *names = fc_weight_precision_names;
    FC_DOC_HEADING(document, "Deployment");
    fc_doc_fact(
        document, "Engine",
        fc_doc_format(document, "%s; %s weights%s%s, %s cache",
                      fc_preset_of(job->spec->engine)->title, names[job->precision],
                      job->dense_precision != job->precision ? " in the experts, else " : "",
                      job->dense_precision != job->precision ? names[job->dense_precision] : "",
                      names[job->kv_precision]));
    if (deployment->workers > 0) {
        fc_doc_fact(document, "Prefill pool",
                    pool_cell(&deployment->worker, deployment->workers, document));
        fc_doc_fact(document, "KV transfer", fc_number(deployment->transfer_s, FC_UNIT_SECONDS));
    }
    fc_doc_fact(document, deployment->is_separate ? "Decode pool" : "Replicas",
                pool_cell(&deployment->replica, deployment->replicas, document));
    if (result->used_gpus < result->gpus) {
        fc_doc_fact(document, "Idle GPUs",
                    fc_doc_format(document, "%s, paid for",
                                  SHOW(result->gpus - result->used_gpus, FC_UNIT_COUNT)));
    }
    fc_doc_fact(document, "Memory of one GPU",
                fc_doc_format(document, "%s of weights; %s of KV cache",
                              SHOW(result->weights_bytes, FC_UNIT_MEMORY_BYTES),
                              SHOW(result->kv_cache_bytes, FC_UNIT_MEMORY_BYTES)));
    if (!fc_is_absent(result->batch)) {
        fc_doc_fact(document, "Batch of one replica",
                    fc_doc_format(document, "%s requests; its cache holds %s",
                                  SHOW(result->batch, FC_UNIT_NONE),
                                  SHOW(result->kv_cache_sequences, FC_UNIT_COUNT)));
    }
    if (job->spec->draft_tokens > 0) {
        fc_doc_fact(document, "Drafts",
                    fc_doc_format(document, "%.3g kept of %lld in each step", job->accepted_tokens,
                                  (long long)job->spec->draft_tokens));
    }
}

static void describe_token(const fc_serve_result *result, fc_document *document) {
    const fc_serving_step *token = &result->token;
    FC_DOC_HEADING(document, "Where the time per token goes");
    FC_DOC_TABLE(document, "Part", "Time", "Share");
    for (fc_token_part part = FC_TOKEN_WEIGHTS; part <= FC_TOKEN_STALLS; part++) {
        if (token->part_s[part] > 0) {
            FC_DOC_ROW(document, fc_text(fc_token_part_term(part)->label),
                       fc_number(token->part_s[part], FC_UNIT_SECONDS),
                       fc_number(fc_rounded_share(token->part_s[part] / result->tpot.mean_s),
                                 FC_UNIT_FRACTION));
        }
    }
    const fc_serve_term *limit = fc_token_part_term(fc_token_limit(token));
    FC_DOC_SAY(document, "The largest part is \"%s\": %s.%s", limit->label, limit->remedy,
               token->overlaps ? " Two half batches overlap the exchange with compute." : "");
}

static void describe_notes(const fc_case *input, const fc_serving_forecast *forecast,
                           fc_document *document) {
    const fc_serving_job *job = &forecast->job;
    const fc_deployment *deployment = &forecast->deployment;
    const fc_capacity limit = deployment->is_separate ? fc_decode_capacity(&deployment->replica)
                                                      : fc_batch_limit(&deployment->replica);
    const double room = (double)deployment->replicas * limit.sequences;
    if ((double)job->spec->concurrency > room && job->spec->mix.output_tokens > 1) {
        FC_DOC_NOTE(document,
                    "At most %s of the %s users are served at once, because of %s. The rest wait "
                    "for their first token%s.",
                    SHOW(room, FC_UNIT_COUNT), SHOW(job->spec->concurrency, FC_UNIT_COUNT),
                    fc_serving_bound_term((fc_serving_bound)limit.bound)->label,
                    limit.recomputed > 0 ? ", and the engine evicts some and prefills them again"
                                         : "");
    }
    if (fc_arithmetic_of(&job->system->spec.gpu, job->precision) != job->precision) {
        FC_DOC_NOTE(
            document,
            "The GPU cannot compute in %s, so the weights are widened to 16 bits as they are read.",
            fc_weight_precision_names[job->precision]);
    }
    fc_note_cluster_prices(input, document);
    fc_note_case_unused_prices(input, document);
}

void fc_serve_note_basis(const fc_case *input, const fc_serve_result *result,
                         fc_document *document) {
    fc_basis_describe(
        input, &(fc_forecast){FC_FORECAST_SERVING, FC_SERVED_TPOT, .choices = &result->layout},
        document);
}

void fc_serve_describe(const fc_case *input, const void *answer, fc_document *document) {
    const fc_serve_result *result = answer;
    fc_serving_forecast forecast;
    if (fc_serve_forecast_of(input, result, &forecast) != FC_OK) {
        return;
    }
    describe_answer(input, result, document);
    fc_serve_describe_figures(&forecast, result, document);
    describe_requests(&forecast, result, document);
    describe_deployment(&forecast, result, document);
    if (!fc_is_absent(result->tpot.mean_s)) {
        describe_token(result, document);
    }
    describe_notes(input, &forecast, document);
    fc_serve_note_basis(input, result, document);
}
