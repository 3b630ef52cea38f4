#include "workloads/serving/batching.h"

#include <math.h>

/* The mean of ceil(length / budget). Once lengths vary by a third of the budget, the last chunk is
 * half full on average. */
static double lone_steps(double budgets, double spread) {
    const double varied = fc_min(3 * spread * budgets, 1);
    return varied * fc_max(budgets + 0.5, 1) + (1 - varied) * ceil(budgets);
}

static double lone_chunk(const fc_replica *replica, const fc_prompt_costs *costs) {
    return fc_min(replica->requests.traffic.new_tokens / costs->lone_steps,
                  replica->job->token_budget * replica->lanes / 2);
}

fc_prompt_costs fc_prompt_costs_moved(const fc_replica *replica, fc_prompt_costs costs,
                                      double sequences) {
    costs.decode_s = fc_decode_step_s(replica, sequences);
    if (costs.carried_s > 0) {
        const double chunk = lone_chunk(replica, &costs);
        fc_serving_step lone;
        fc_serving_step_evaluate(replica, (fc_step_load){sequences, chunk, chunk}, &lone);
        costs.carried_s = costs.decode_s;
        costs.setup_s = lone.time_s - lone.launch_wait_s - costs.carried_s -
                        costs.prompt_s * chunk / replica->requests.traffic.new_tokens;
        costs.least_s = lone.launch_s - costs.carried_s;
    }
    return costs;
}

/* The line through two steps: one with a lone prompt's chunk, and one with every lane full. */
fc_prompt_costs fc_prompt_costs_of(const fc_replica *replica, double sequences) {
    const fc_serving_job *job = replica->job;
    const fc_traffic_shape *traffic = &replica->requests.traffic;
    const bool is_mixed = job->spec->policy.batching == FC_BATCHING_MIXED;
    const double beside = is_mixed ? sequences : 0;
    const double full_tokens = job->token_budget * replica->lanes;
    fc_prompt_costs costs = {.decode_s = sequences > 0 ? fc_decode_step_s(replica, sequences) : 0,
                             .per_step = full_tokens / traffic->new_tokens,
                             .lone_steps = lone_steps(traffic->new_tokens / job->token_budget,
                                                      traffic->mix.input_spread)};
    costs.carried_s = is_mixed ? costs.decode_s : 0;
    const double chunk = lone_chunk(replica, &costs);
    fc_serving_step lone;
    fc_serving_step full;
    fc_serving_step_evaluate(replica, (fc_step_load){beside, chunk, chunk}, &lone);
    fc_serving_step_evaluate(replica, (fc_step_load){beside, full_tokens, chunk}, &full);
    const double lone_s = lone.time_s - lone.launch_wait_s;
    const double slope = (full.time_s - full.launch_wait_s - lone_s) / (full_tokens - chunk);
    costs.prompt_s = slope * traffic->new_tokens;
    costs.setup_s = lone_s - slope * chunk - costs.carried_s;
    costs.least_s = lone.launch_s - costs.carried_s;
    costs.spread = traffic->mix.input_spread;
    return costs;
}

/* Only the last prompt of a busy spell leaves its step part empty. */
double fc_steps_per_prompt(const fc_prompt_costs *costs, double others) {
    const double sharing = fc_poisson_given_any(others * costs->lone_steps);
    return fc_max(1 / costs->per_step, costs->lone_steps / sharing);
}

/* A step takes the longer of its launches and its work. Work that lies evenly within w of its mean
 * exceeds the launches by (e + w)^2 / 4 w on average, where its mean exceeds them by e. A
 * half-width of 1.6 deviations gives a normal distribution's excess at e = 0, and no work is
 * negative. */
fc_prompt_costs fc_prompt_costs_among(const fc_prompt_costs *costs, double others) {
    const double prompts = 1 / fc_steps_per_prompt(costs, others);
    const double gpu_s = costs->setup_s + prompts * costs->prompt_s;
    const double room = fc_max(1 - prompts / costs->per_step, 0);
    const double variance =
        room * costs->prompt_s * costs->prompt_s *
        (fc_min(prompts, 1) * prompts * costs->spread * costs->spread + fc_max(prompts - 1, 0));
    const double width_s = fc_min(1.6 * sqrt(variance), 0.8 * prompts * costs->prompt_s);
    const double excess_s = gpu_s - costs->least_s;
    if (excess_s >= width_s) {
        return *costs;
    }
    const double least_share = 1e-3;
    const double longer_share = excess_s > -width_s ? (excess_s + width_s) / (2 * width_s) : 0;
    fc_prompt_costs near = *costs;
    near.prompt_s *= fc_max(longer_share, least_share);
    near.setup_s = costs->least_s + longer_share * longer_share * width_s - prompts * near.prompt_s;
    return near;
}

/* Steps are filled in order of arrival, and every prompt in a step has its token at the step's end.
 */
fc_wave fc_wave_of(const fc_prompt_costs *costs, double prompts) {
    const fc_prompt_costs near = fc_prompt_costs_among(costs, prompts - 1);
    const double fixed_s = near.setup_s + near.carried_s;
    const double in_first = fc_max(fc_min(prompts, near.per_step), 1);
    const double steps = near.lone_steps + (prompts - in_first) / near.per_step;
    return (fc_wave){.first_s = near.lone_steps * fixed_s + in_first * near.prompt_s,
                     .last_s = steps * fixed_s + prompts * near.prompt_s};
}

double fc_stall_among_s(const fc_prompt_costs *costs, double others) {
    const fc_prompt_costs near = fc_prompt_costs_among(costs, others);
    return fc_stall_s(&near, fc_steps_per_prompt(costs, others));
}

static fc_capacity cache_limit(const fc_replica *replica) {
    const fc_request_costs *requests = &replica->requests;
    return (fc_capacity){.sequences = requests->slots,
                         .bound = requests->slots < requests->cache_sequences ? FC_BATCH_ENGINE
                                                                              : FC_BATCH_CACHE};
}

/* Where every step decodes, at most `per_step` requests start in each, so no more than that times a
 * request's steps are ever running. An engine that evicts fills its cache to within one prompt;
 * before the next request ends the batch writes O more tokens, so O / (I + O) of its newest prompts
 * are evicted. */
fc_capacity fc_batch_limit(const fc_replica *replica) {
    const fc_serving_job *job = replica->job;
    const fc_traffic_shape *traffic = &replica->requests.traffic;
    const double per_step = job->token_budget * replica->lanes / traffic->new_tokens;
    const double started = per_step * traffic->decode_steps + fc_max(per_step, replica->lanes);
    fc_capacity limit = cache_limit(replica);
    const bool is_mixed = job->spec->policy.batching == FC_BATCHING_MIXED;
    if ((is_mixed || traffic->decode_steps == 0) && started < limit.sequences) {
        return (fc_capacity){.sequences = started, .bound = FC_BATCH_BUDGET};
    }
    if (limit.bound == FC_BATCH_CACHE && job->spec->policy.admission == FC_ADMISSION_EVICT) {
        const double written = traffic->mix.output_tokens - 1;
        limit.recomputed = written / (traffic->mix.input_tokens + written);
    }
    return limit;
}

/* Each of N running requests takes its own stall, and a share of the G steps that it decodes in:
 * rate = N / (N x stall + G x step). Below that rate the cache has room, so nothing is evicted. */
fc_capacity fc_shared_capacity(const fc_replica *replica) {
    const double steps = replica->requests.traffic.decode_steps;
    fc_capacity capacity = fc_batch_limit(replica);
    const double sequences = capacity.sequences;
    const fc_prompt_costs costs = fc_prompt_costs_of(replica, steps > 0 ? sequences : 0);
    const double others =
        capacity.bound == FC_BATCH_BUDGET ? FC_ENDLESS_PROMPTS : sequences / (steps + 1);
    const double own_s = costs.carried_s * fc_max(fc_steps_per_prompt(&costs, others), 1);
    const double stall_s = fc_stall_among_s(&costs, others);
    capacity.requests_per_s = sequences / (sequences * stall_s + steps * costs.decode_s + own_s);
    return capacity;
}

/* A pool that only decodes cannot prefill an evicted prompt again, so it makes the next one wait.
 */
fc_capacity fc_decode_capacity(const fc_replica *replica) {
    fc_capacity capacity = cache_limit(replica);
    capacity.requests_per_s = capacity.sequences / (replica->requests.traffic.decode_steps *
                                                    fc_decode_step_s(replica, capacity.sequences));
    return capacity;
}
