#include "workloads/serving/deployment.h"

/* A worker sends while it prefills the next prompts, so the slower of the two sets its pace. */
static void price_worker(fc_deployment *deployment) {
    const fc_replica *worker = &deployment->worker;
    fc_prompt_costs *costs = &deployment->worker_costs;
    *costs = fc_prompt_costs_of(worker, 0);
    costs->per_step = fc_min(costs->per_step, worker->requests.slots);
    const double sending_s = deployment->transfer_s / (double)worker->layout.attention_dp;
    const double full_setup_s = costs->setup_s / costs->per_step;
    deployment->waits_for_transfers = sending_s > costs->prompt_s + full_setup_s;
    costs->prompt_s = fc_max(costs->prompt_s, sending_s - full_setup_s);
}

/* Each GPU of a worker sends its part of the cache, and each of a replica's ranks receives its own.
 */
fc_status fc_deployment_join(fc_deployment *deployment, fc_error *error) {
    const fc_serving_job *job = deployment->replica.job;
    if (deployment->workers > 0) {
        const double bytes = fc_max(deployment->worker.requests.prompt_cache_bytes,
                                    deployment->replica.requests.prompt_cache_bytes);
        FC_TRY(
            fc_cache_transfer_s(job, job->allocation.gpus, bytes, &deployment->transfer_s, error));
        price_worker(deployment);
    }
    return FC_OK;
}

/* The kind of load leaves the mean prompt, and so its transfer, as it is. */
void fc_deployment_set_load(fc_deployment *deployment, fc_load_kind load) {
    const fc_traffic_shape traffic = fc_traffic_shape_of(deployment->replica.job, load);
    fc_replica_set_traffic(&deployment->replica, &traffic);
    if (deployment->workers > 0) {
        fc_replica_set_traffic(&deployment->worker, &traffic);
        price_worker(deployment);
    }
}

double fc_worker_requests_per_s(const fc_deployment *deployment) {
    const fc_prompt_costs *costs = &deployment->worker_costs;
    return 1 / fc_stall_among_s(costs, FC_ENDLESS_PROMPTS);
}

fc_throughput_limit fc_deployment_capacity(const fc_deployment *deployment) {
    const fc_replica *replica = &deployment->replica;
    fc_throughput_limit limit = {.replica = deployment->is_separate ? fc_decode_capacity(replica)
                                                                    : fc_shared_capacity(replica)};
    limit.requests_per_s = (double)deployment->replicas * limit.replica.requests_per_s;
    limit.bound = (fc_serving_bound)limit.replica.bound;
    if (deployment->workers > 0) {
        const double prefill = (double)deployment->workers * fc_worker_requests_per_s(deployment);
        if (prefill < limit.requests_per_s) {
            limit.requests_per_s = prefill;
            limit.bound = deployment->waits_for_transfers ? FC_SERVING_CACHE_TRANSFER
                                                          : FC_SERVING_PREFILL_POOL;
        }
    }
    return limit;
}

double fc_front_end_s(const fc_deployment *deployment, double cycle_s) {
    const fc_serving_kernel_spec *kernels = deployment->replica.job->kernels;
    const double input_tokens = deployment->replica.requests.traffic.mix.input_tokens;
    const double inside_s = deployment->workers > 0 ? kernels->handoff_s + deployment->transfer_s +
                                                          kernels->handoff_steps * cycle_s
                                                    : kernels->intake_steps * cycle_s;
    return kernels->request_s + kernels->tokenize_s * input_tokens + inside_s;
}

/* The answer's time is its length, which is log-normal, times the time per token: a product of
 * spread c has skewness about c (3 + c^2). */
fc_delay fc_request_latency(const fc_deployment *deployment, const fc_service *service) {
    const fc_request_mix *mix = &deployment->replica.requests.traffic.mix;
    const fc_cumulants *token = &service->tpot.usual;
    if (token->mean == 0) {
        return service->ttft;
    }
    const double mean_s = (mix->output_tokens - 1) * token->mean;
    const double squared =
        mix->output_spread * mix->output_spread + token->variance / (token->mean * token->mean);
    const double variance = mean_s * mean_s * squared;
    const fc_cumulants answer = {mean_s, variance, variance * mean_s * squared * (3 + squared)};
    return fc_delay_then(service->ttft, answer, 0);
}
