/* Each term of the serving forecast with its formula. */
#include "studies/serve/result.h"

#define SHOW(value, unit) (fc_show((double)(value), (unit)).text)
#define SHOW_S(value) SHOW(value, FC_UNIT_SECONDS)

static fc_cell seconds(double time_s) {
    return fc_number(time_s, FC_UNIT_SECONDS);
}

static void explain_replica(const fc_replica *replica, fc_document *document) {
    const fc_serving_job *job = replica->job;
    const fc_roofline *roofline = &job->rates.matmul[FC_MATRIX_LAYER].roofline;
    fc_doc_term(
        document, "Matmul rate", fc_number(1 / roofline->s_per_flop, FC_UNIT_FLOPS_PER_S),
        "peak x the GPU's matmul ceiling x matmul efficiency, less for a narrower precision "
        "and an older engine");
    fc_doc_term(document, "Memory rate", fc_number(1 / roofline->s_per_byte, FC_UNIT_BYTES_PER_S),
                "memory bandwidth x memory efficiency, less for an older engine");
    fc_doc_term(document, "KV cache", fc_number(replica->cache_bytes, FC_UNIT_MEMORY_BYTES),
                "usable %s - weights %s - workspace %s",
                SHOW(fc_usable_bytes(job), FC_UNIT_MEMORY_BYTES),
                SHOW(replica->weights_bytes, FC_UNIT_MEMORY_BYTES),
                SHOW(job->spec->policy.workspace_bytes, FC_UNIT_MEMORY_BYTES));
    fc_doc_term(document, "Slots", fc_number(replica->requests.slots, FC_UNIT_COUNT),
                "the fewer of %s requests that the cache holds and %s x %lld attention ranks",
                SHOW(replica->requests.cache_sequences, FC_UNIT_COUNT),
                SHOW(job->max_batch, FC_UNIT_COUNT), (long long)replica->layout.attention_dp);
}

static void explain_decode(const fc_serving_forecast *forecast, const fc_serve_result *result,
                           fc_document *document) {
    const fc_replica *replica = &forecast->deployment.replica;
    const fc_traffic_shape *traffic = &replica->requests.traffic;
    const double yield = 1 + forecast->job.accepted_tokens;
    fc_doc_term(document, "Context", fc_number(traffic->mean_context, FC_UNIT_COUNT),
                "input + output x (1 + spread^2) / 2, of the mean sequence that is decoding");
    if (forecast->job.model.expert_layers > 0) {
        fc_doc_term(document, "Experts touched",
                    fc_number(result->token.touched_experts, FC_UNIT_NONE),
                    "of the %.3g on a GPU in each layer; the busiest has %.3g times the mean load",
                    replica->token_slice.local_experts, result->token.imbalance);
    }
    fc_doc_term(document, "Decode step", seconds(forecast->service.decode_s),
                "rooflines of weights, experts and attention + kernel starts + collectives + host, "
                "for %s sequences",
                SHOW(result->batch, FC_UNIT_NONE));
    fc_doc_term(document, "Time per token", seconds(result->tpot.mean_s),
                "decode step / %.3g tokens a step + %s of other requests' prefill", yield,
                SHOW_S(result->token.part_s[FC_TOKEN_STALLS]));
}

static void explain_prefill(const fc_serving_forecast *forecast, const fc_serve_result *result,
                            fc_document *document) {
    const fc_deployment *deployment = &forecast->deployment;
    const double beside = fc_is_absent(result->batch) ? 0 : result->batch;
    const fc_prompt_costs costs = deployment->is_separate
                                      ? deployment->worker_costs
                                      : fc_prompt_costs_of(&deployment->replica, beside);
    const double lone_s = fc_wave_of(&costs, 1).last_s;
    const double front_s = forecast->service.front_end_s;
    fc_doc_term(document, "Prefill", seconds(lone_s),
                "%s for %s new tokens + %.3g steps of %s; %.3g prompts fill a step",
                SHOW_S(costs.prompt_s),
                SHOW(deployment->replica.requests.traffic.new_tokens, FC_UNIT_COUNT),
                costs.lone_steps, SHOW_S(costs.setup_s + costs.carried_s), costs.per_step);
    fc_doc_term(document, "First token", seconds(result->ttft.mean_s),
                "prefill + %s in the front end%s + %s of queueing", SHOW_S(front_s),
                deployment->is_separate ? ", the hand-off and the KV transfer" : "",
                SHOW_S(fc_max(result->ttft.mean_s - lone_s - front_s, 0)));
}

void fc_serve_explain(const fc_case *input, const void *answer, fc_document *document) {
    const fc_serve_result *result = answer;
    fc_serving_forecast forecast;
    if (fc_serve_forecast_of(input, result, &forecast) != FC_OK) {
        return;
    }
    explain_replica(&forecast.deployment.replica, document);
    if (!fc_is_absent(result->tpot.mean_s)) {
        explain_decode(&forecast, result, document);
    }
    if (!fc_is_absent(result->ttft.mean_s)) {
        explain_prefill(&forecast, result, document);
    }
    fc_doc_term(
        document, "Capacity", fc_number(forecast.capacity.requests_per_s, FC_UNIT_PER_S),
        forecast.deployment.is_separate
            ? "the less of workers / prefill time and replicas x batch / (steps x decode "
              "step), at a batch of %s"
            : "replicas x batch / (batch x prefill time + steps x decode step), at a batch of %s",
        SHOW(forecast.capacity.replica.sequences, FC_UNIT_COUNT));
    fc_doc_term(document, "Cost of a million tokens",
                fc_number(result->usd_per_million_tokens, FC_UNIT_USD),
                "the job's cost of ownership for each second x 10^6 / %s output tokens a second",
                SHOW(result->output_tokens_per_s, FC_UNIT_LARGE_COUNT));
}
