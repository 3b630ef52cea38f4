#include "studies/serve/result.h"

#include "analysis/evidence/basis.h"
#include "analysis/serving_case.h"
#include "studies/serve/ranges.h"
#include "studies/serve/words.h"
#include "workloads/serving/search.h"

static void fill_deployment(const fc_deployment *deployment, fc_serve_result *result) {
    const fc_replica *replica = &deployment->replica;
    result->layout = fc_deployment_layout(deployment);
    result->gpus = replica->job->allocation.gpus;
    result->used_gpus = fc_deployment_gpus(deployment);
    result->replicas = deployment->replicas;
    result->prefill_workers = deployment->workers;
    result->prefill_gpus = fc_max_count(result->layout.prefill_gpus, 0);
    result->kv_transfer_s = deployment->workers > 0 ? deployment->transfer_s : FC_ABSENT;
    result->weights_bytes = replica->weights_bytes;
    result->kv_cache_bytes = replica->cache_bytes;
    result->kv_cache_sequences = replica->requests.cache_sequences;
}

static void fill_service(const fc_serving_forecast *forecast, fc_serve_result *result) {
    const fc_serving_spec *spec = forecast->job.spec;
    const fc_service *service = &forecast->service;
    const bool decodes = spec->mix.output_tokens > 1;
    const fc_delay latency = fc_request_latency(&forecast->deployment, service);
    const bool prefills = fc_deployment_prefills(&forecast->deployment);
    result->ttft = fc_latency_figures_of(prefills ? &service->ttft : &(fc_delay){0});
    result->tpot = fc_latency_figures_of(&service->tpot);
    result->latency_s = fc_delay_mean_s(&latency);
    result->latency_p99_s = fc_delay_at(&latency, FC_P99);
    result->tokens_per_s_per_user = decodes ? 1 / result->tpot.mean_s : FC_ABSENT;
    result->requests_per_s = service->requests_per_s;
    result->output_tokens_per_s = service->requests_per_s * spec->mix.output_tokens;
    result->output_tokens_per_s_per_gpu = result->output_tokens_per_s / (double)result->gpus;
    result->batch = decodes ? service->sequences : FC_ABSENT;
    fc_token_breakdown(forecast, &result->token);
    result->limit =
        fc_token_part_term(decodes ? fc_token_limit(&result->token) : FC_TOKEN_STALLS)->name;
    if (fc_has_targets(&spec->targets)) {
        const double ratio = fc_worst_miss(&forecast->deployment, service, &spec->targets).ratio;
        result->meets_targets = ratio <= 1 ? "yes" : "no";
    }
}

static void fill_costs(const fc_case *input, fc_serve_result *result) {
    const fc_request_mix *mix = &input->scenario.serving.mix;
    const fc_token_costs costs = fc_token_costs_of(input, result->output_tokens_per_s);
    const double output_share = mix->output_tokens / (mix->input_tokens + mix->output_tokens);
    result->usd_per_million_tokens = costs.usd_per_million;
    result->usd_per_million_total_tokens =
        fc_is_absent(costs.usd_per_million) ? FC_ABSENT : costs.usd_per_million * output_share;
    result->joules_per_million_tokens = costs.joules_per_million;
    result->purchase_usd = costs.purchase_usd;
    result->power_watts = costs.power_watts;
}

fc_status fc_serve_evaluate(const fc_case *input, void *answer, fc_error *error) {
    fc_serve_result *result = answer;
    fc_serving_forecast forecast;
    const fc_status status = fc_serving_case_forecast(
        input, input->memo, input->with_details || input->with_ranges, &forecast, error);
    if (forecast.capacity.requests_per_s > 0) {
        result->max_requests_per_s = forecast.sustained.requests_per_s;
        result->capacity_requests_per_s = forecast.capacity.requests_per_s;
        result->rate_limit = fc_serving_bound_term(forecast.sustained.bound)->name;
    }
    FC_TRY(status);
    fill_deployment(&forecast.deployment, result);
    fill_service(&forecast, result);
    fill_costs(input, result);
    result->basis = fc_basis_of(
        input, &(fc_forecast){FC_FORECAST_SERVING, FC_SERVED_TPOT, .choices = &result->layout});
    if (input->with_ranges) {
        fc_serve_fill_ranges(input, result);
    }
    return FC_OK;
}

fc_status fc_serve_pin(const fc_case *input, const void *answer, fc_inputs *pinned,
                       fc_error *error) {
    const fc_serving_layout *chosen = &((const fc_serve_result *)answer)->layout;
    const fc_serving_layout *layout = &input->scenario.serving.layout;
    const struct {
        const void *member;
        int64_t value;
    } choices[] = {{&layout->pools, chosen->pools},
                   {&layout->replica.tp, chosen->replica.tp},
                   {&layout->replica.pp, chosen->replica.pp},
                   {&layout->replica.ep, chosen->replica.ep},
                   {&layout->replica.attention_dp, chosen->replica.attention_dp},
                   {&layout->prefill_gpus, chosen->prefill_gpus},
                   {&layout->prefill.tp, chosen->prefill.tp},
                   {&layout->prefill.pp, chosen->prefill.pp},
                   {&layout->prefill.ep, chosen->prefill.ep},
                   {&layout->prefill.attention_dp, chosen->prefill.attention_dp}};
    for (size_t i = 0; i < FC_COUNT_OF(choices); i++) {
        const fc_setting setting = {.key = fc_scenario_key_of(&input->scenario, choices[i].member),
                                    .value = {.number = (double)choices[i].value},
                                    .origin = "the layout search"};
        if (choices[i].value > 0) {
            FC_TRY(fc_inputs_add_setting(pinned, setting, error));
        }
    }
    return FC_OK;
}
