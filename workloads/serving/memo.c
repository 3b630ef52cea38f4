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

fc_status fc_deployment_recall(const fc_serving_inputs *inputs, const fc_serving_layout *layout,
                               fc_serving_job *job, fc_deployment *deployment, fc_error *error) {
    const bool is_plain =
        !inputs->really_ran && inputs->spares.down_per_gpu == 0 && inputs->least_rate == 0;
    fc_serving_memo *memo = is_plain ? inputs->memo : NULL;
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
