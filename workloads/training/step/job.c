#include "workloads/training/step/job.h"

static void prepare_layers(fc_job *job) {
    const fc_transformer *model = &job->model;
    const fc_model_spec *shape = &model->shape;
    const double further = (double)shape->mtp_layers;
    const bool has_experts = model->expert_layers > 0;
    job->whole =
        (fc_stage){.dense_layers =
                       (double)(shape->layers - model->expert_layers) + (has_experts ? 0 : further),
                   .expert_layers = has_experts ? (double)model->expert_layers + further : 0,
                   .embeddings = 1,
                   .outputs = 1};
    const double mlp_weights =
        has_experts ? (double)shape->top_k * model->expert_weights + model->shared_weights
                    : model->mlp_weights;
    const double output_layers = further + (1 + further) * model->embedding_weights /
                                               (model->attention_weights + mlp_weights);
    job->output_worth_layers = (int64_t)fc_max(output_layers + 0.5, 1);
    job->attention =
        fc_attention_work_of(model, (fc_token_span){.new_tokens = (double)job->training->seq_len});
}

/* The gradients of the inputs and of the weights each take the forward pass's arithmetic (Narayanan
 * et al., SC21, appendix). Frozen weights have none, and their adapters take all three passes. */
static void prepare_work(fc_job *job) {
    const fc_transformer *model = &job->model;
    job->flops_per_token = 3 * fc_forward_flops(model, &job->attention);
    job->trained = (fc_trained_shares){1, 1};
    job->trained_parameters = model->parameters;
    if (job->training->lora_rank > 0) {
        const fc_adapters adapters = fc_adapters_of(model, &job->whole, job->training->lora_rank);
        job->trained = adapters.shares;
        job->trained_parameters = adapters.parameters;
        job->flops_per_token +=
            3 * 2 * adapters.active_parameters - fc_forward_flops(model, &(fc_attention_work){0});
    }
}

fc_status fc_job_prepare(const fc_system *system, const fc_allocation *allocation,
                         const fc_model_spec *model, const fc_training_spec *training,
                         const fc_kernel_spec *kernels, fc_job *job, fc_error *error) {
    job->system = system;
    job->allocation = *allocation;
    job->training = training;
    job->kernels = kernels;
    FC_TRY(fc_transformer_prepare(model, &job->model, error));
    prepare_layers(job);
    prepare_work(job);
    FC_TRY(fc_training_rates(&system->spec.gpu, training, kernels, &job->rates, error));
    job->bytes = fc_element_bytes_of(training, kernels);
    job->host = fc_host_times_of(training, kernels, job->model.shape.top_k);
    job->hideable = fc_hideable_of(training, kernels, system->alternates);
    job->islands = training->sync_steps > 1 ? allocation->sites : 1;
    job->share_per_sm = 1 / (double)system->spec.gpu.sms;
    job->switching_s = system->alternates && allocation->domains > 1
                           ? FC_SWITCHINGS_PER_STEP * fc_optical_outage_s(&system->spec.optical)
                           : 0;
    job->usable_bytes = system->spec.gpu.memory_bytes * (1 - training->memory_reserve);
    job->saver_layer_s = 0;
    return FC_OK;
}
