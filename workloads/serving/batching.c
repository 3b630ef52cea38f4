#include "workloads/serving/batching.h"

#include <math.h>

/* The mean of ceil(length / budget). Once lengths vary by a third of the budget, the last chunk is
 * half full on average. */
static double lone_steps(double budgets, double spread) {
    const double varied = fc_min(3 * spread * budgets, 1);
    return varied * fc_max(budgets + 0.5, 1) + (1 - varied) * ceil(budgets);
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
    const double chunk = fc_min(traffic->new_tokens / costs.lone_steps, full_tokens / 2);
    const double lone_s = fc_serving_step_s(replica, (fc_step_load){beside, chunk, chunk});
    const double full_s = fc_serving_step_s(replica, (fc_step_load){beside, full_tokens, chunk});
    /* Where the host's launches hide the work, each token still takes a share of a full step. */
    const double least_slope = 1e-3 * full_s / full_tokens;
    const double slope = fc_max((full_s - lone_s) / (full_tokens - chunk), least_slope);
    costs.prompt_s = slope * traffic->new_tokens;
    costs.setup_s = lone_s - slope * chunk - costs.carried_s;
    return costs;
}

/* A step that has any of a Poisson number of prompts, m on average, has m / (1 - e^-m) of them,
 * taken here as a Pade form. Only such a step's last prompt leaves it part empty. */
double fc_steps_per_prompt(const fc_prompt_costs *costs, double others) {
    const double met = others * costs->lone_steps;
    const double sharing = 1 + met * (3 + met) / (6 + met);
    const double filling = 1 / costs->per_step;
    return fc_max(filling, costs->lone_steps / sharing);
}

/* Steps are filled in order of arrival, and every prompt in a step has its token at the step's end.
 */
fc_wave fc_wave_of(const fc_prompt_costs *costs, double prompts) {
    const double fixed_s = costs->setup_s + costs->carried_s;
    const double in_first = fc_max(fc_min(prompts, costs->per_step), 1);
    const double steps = costs->lone_steps + (prompts - in_first) / costs->per_step;
    return (fc_wave){.first_s = costs->lone_steps * fixed_s + in_first * costs->prompt_s,
                     .last_s = steps * fixed_s + prompts * costs->prompt_s};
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
 * rate = N / (N x stall + G x step). */
fc_capacity fc_shared_capacity(const fc_replica *replica) {
    const double steps = replica->requests.traffic.decode_steps;
    fc_capacity capacity = fc_batch_limit(replica);
    const double sequences = capacity.sequences;
    const fc_prompt_costs costs = fc_prompt_costs_of(replica, steps > 0 ? sequences : 0);
    const double starts_per_step = sequences / (steps + 1);
    const double steps_per_prompt = capacity.bound == FC_BATCH_BUDGET
                                        ? 1 / costs.per_step
                                        : fc_steps_per_prompt(&costs, starts_per_step);
    const double own_s = costs.carried_s * fc_max(steps_per_prompt, 1);
    const double stall_s = fc_stall_s(&costs, steps_per_prompt) * (1 + capacity.recomputed);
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
