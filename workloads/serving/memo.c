#include "workloads/serving/memo.h"

#include "workloads/serving/search.h"

/* Whether requests have an answer at all decides the pools, so that much of them is kept. */
static void copy_without_requests(const fc_serving_spec *spec, const fc_serving_layout *layout,
                                  fc_serving_spec *copy) {
    memcpy(copy, spec, sizeof *copy);
    copy->layout = *layout;
    copy->mix = (fc_request_mix){.output_tokens = spec->mix.output_tokens > 1};
    copy->targets = (fc_latency_targets){.percentile = spec->targets.percentile};
    copy->concurrency = copy->requests = 0;
    copy->request_rate = copy->utilisation = 0;
}

static bool holds(const fc_serving_memo *memo, const fc_serving_inputs *inputs,
                  const fc_serving_spec *spec) {
    return memo->is_filled && fc_same_bytes(&memo->spec, spec, sizeof *spec) &&
           fc_same_bytes(&memo->allocation, inputs->allocation, sizeof memo->allocation) &&
           fc_same_bytes(&memo->hardware, &inputs->system->spec, sizeof memo->hardware) &&
           fc_same_bytes(&memo->model, inputs->model, sizeof memo->model) &&
           fc_same_bytes(&memo->kernels, inputs->kernels, sizeof memo->kernels);
}

/* False if these requests do not fit, which only the search can explain. */
static bool restore(const fc_serving_memo *memo, const fc_serving_inputs *inputs,
                    fc_serving_job *job, fc_deployment *deployment) {
    *job = memo->job;
    job->system = inputs->system;
    job->spec = inputs->spec;
    job->kernels = inputs->kernels;
    job->rates.spec = &job->forward;
    *deployment = memo->deployment;
    deployment->replica.job = deployment->worker.job = job;
    const fc_traffic_shape traffic = fc_traffic_shape_of(job, fc_load_kind_of(job->spec));
    fc_replica_set_traffic(&deployment->replica, &traffic);
    if (deployment->workers > 0) {
        fc_replica_set_traffic(&deployment->worker, &traffic);
    }
    return fc_replica_fits(&deployment->replica) &&
           (deployment->workers == 0 || fc_replica_fits(&deployment->worker)) &&
           fc_deployment_join(deployment, NULL) == FC_OK;
}

static fc_serving_memo *memo_of(const fc_serving_inputs *inputs) {
    const bool is_plain =
        !inputs->really_ran && inputs->spares.down_per_gpu == 0 && inputs->least_rate == 0;
    return is_plain ? inputs->memo : NULL;
}

fc_status fc_deployment_recall(const fc_serving_inputs *inputs, const fc_serving_layout *layout,
                               fc_serving_job *job, fc_deployment *deployment, fc_error *error) {
    fc_serving_memo *memo = memo_of(inputs);
    fc_serving_spec spec;
    if (memo != NULL) {
        copy_without_requests(inputs->spec, layout, &spec);
        if (holds(memo, inputs, &spec) && restore(memo, inputs, job, deployment)) {
            return FC_OK;
        }
    }
    FC_TRY(fc_serving_job_prepare(inputs, job, error));
    FC_TRY(fc_deployment_search(job, layout, deployment, error));
    if (memo != NULL && deployment->is_given) {
        memo->is_filled = true;
        memo->has_rates = false;
        memcpy(&memo->hardware, &inputs->system->spec, sizeof memo->hardware);
        memcpy(&memo->allocation, inputs->allocation, sizeof memo->allocation);
        memcpy(&memo->model, inputs->model, sizeof memo->model);
        memcpy(&memo->spec, &spec, sizeof spec);
        memo->kernels = *inputs->kernels;
        memo->job = *job;
        memo->deployment = *deployment;
    }
    return FC_OK;
}

static fc_open_rates rates_of(const fc_deployment *deployment, const fc_serving_spec *spec) {
    fc_deployment open;
    if (fc_load_kind_of(spec) == FC_LOAD_CLOSED) {
        open = *deployment;
        fc_deployment_set_load(&open, FC_LOAD_OPEN);
        deployment = &open;
    }
    const fc_throughput_limit capacity = fc_deployment_capacity(deployment);
    return (fc_open_rates){capacity, fc_highest_rate(deployment, &capacity, &spec->targets)};
}

fc_open_rates fc_open_rates_recall(const fc_serving_inputs *inputs,
                                   const fc_deployment *deployment) {
    const fc_serving_spec *spec = inputs->spec;
    fc_serving_memo *memo = deployment->is_given ? memo_of(inputs) : NULL;
    if (memo == NULL) {
        return rates_of(deployment, spec);
    }
    if (!memo->has_rates || !fc_same_bytes(&memo->mix, &spec->mix, sizeof memo->mix) ||
        !fc_same_bytes(&memo->targets, &spec->targets, sizeof memo->targets)) {
        memo->has_rates = true;
        memo->mix = spec->mix;
        memo->targets = spec->targets;
        memo->rates = rates_of(deployment, spec);
    }
    return memo->rates;
}
