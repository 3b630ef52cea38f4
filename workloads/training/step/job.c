#include "workloads/training/step/job.h"

#include <math.h>

#include "core/counts.h"

/* The newest software measured and the span of years measured. Attention kernels have changed
 * little in the last of them. */
enum { NEWEST_YEAR = 2026, MEASURED_YEARS = 4, MATURE_ATTENTION_AGE = 1 };

/* An automatic batch gives each sequence at most this many GPUs for each context-parallel rank, as
 * Llama 3 did on 16,384. */
enum { MOST_GPUS_PER_SEQUENCE = 8 };

/* The backward pass takes twice the arithmetic of the forward one. */
static const double passes = 3;

/* The power-of-two multiple of GPUs / (8 cp) nearest to batch_tokens, so that many layouts divide
 * it, rounded up to suit whatever part of the layout the user fixed. */
static int64_t automatic_batch(const fc_training_spec *training, int64_t gpus) {
    const fc_layout *layout = &training->layout;
    const double wanted = training->batch_tokens / (double)training->seq_len;
    int64_t replicas = gpus / fc_gcd(gpus, MOST_GPUS_PER_SEQUENCE * layout->cp);
    int64_t batch = replicas;
    while ((double)batch * M_SQRT2 < wanted && batch < FC_MOST_BATCH / 2) {
        batch *= 2;
    }
    if (layout->tp != FC_AUTO && layout->pp != FC_AUTO) {
        replicas = fc_ceil_div(gpus, layout->tp * layout->cp * layout->pp);
    }
    const int64_t at_once = replicas * fc_max_count(layout->micro_batch, 1);
    return fc_min_count(fc_ceil_div(batch, at_once) * at_once, FC_MOST_BATCH);
}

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
    job->flops_per_token = passes * fc_forward_flops(model, &job->attention);
}

static fc_status prepare_kernels(fc_job *job, fc_error *error) {
    const fc_gpu_spec *gpu = &job->system->spec.gpu;
    const fc_training_spec *training = job->training;
    const fc_kernel_spec *kernels = job->kernels;
    const double age = fc_clamp((double)(NEWEST_YEAR - training->stack_year), 0, MEASURED_YEARS);
    job->age_factor = 1 + kernels->yearly_overhead * age;

    fc_kernel_rates *rates = &job->rates;
    if (fc_peak_flops_per_s(gpu, training->precision) <= 0) {
        return FC_REFUSE(error,
                         "training.precision is %s, which this GPU cannot compute in; "
                         "use bf16 or fp16",
                         fc_precision_names[training->precision]);
    }
    FC_TRY(fc_kernel_rates_prepare(gpu, &kernels->forward, training->precision, training->precision,
                                   rates, error));
    rates->streaming_s_per_byte *= job->age_factor;
    for (size_t kind = 0; kind < FC_MATRIX_KINDS; kind++) {
        rates->matmul[kind].roofline.s_per_flop *= 1 + kernels->matmul_ageing * age;
    }
    rates->attention_s_per_flop *=
        1 + kernels->attention_ageing * fc_max(age - MATURE_ATTENTION_AGE, 0);
    job->activation_bytes =
        training->fp8_activations ? rates->matmul[FC_MATRIX_LAYER].operand_bytes : FC_HALF_BYTES;
    return FC_OK;
}

/* Under optical alternation the gradients wait for the rails, which come after the compute. */
static fc_hideable hideable_shares(const fc_job *job) {
    const fc_training_spec *training = job->training;
    const fc_kernel_spec *kernels = job->kernels;
    if (!training->overlap) {
        return (fc_hideable){0};
    }
    fc_hideable shares = {.tensor_backward = kernels->data_overlap};
    if (training->stack_year >= kernels->overlap_year) {
        shares.tensor = training->sequence_parallel ? kernels->tensor_overlap : 0;
        shares.context = training->context_exchange == FC_CONTEXT_RING ? kernels->data_overlap : 0;
        shares.expert = training->schedule == FC_SCHEDULE_DUALPIPE ? 1 : kernels->expert_overlap;
        shares.pipeline = kernels->data_overlap;
        shares.data = job->system->alternates ? 0 : kernels->data_overlap;
    }
    return shares;
}

fc_status fc_job_prepare(const fc_system *system, const fc_allocation *allocation,
                         const fc_model_spec *model, const fc_training_spec *training,
                         const fc_kernel_spec *kernels, fc_job *job, fc_error *error) {
    job->system = system;
    job->allocation = *allocation;
    job->training = training;
    job->kernels = kernels;
    FC_TRY(fc_transformer_prepare(model, &job->model, error));
    job->global_batch = training->global_batch != FC_AUTO
                            ? training->global_batch
                            : automatic_batch(training, allocation->gpus);
    job->tokens_per_step = (double)job->global_batch * (double)training->seq_len;
    prepare_layers(job);
    FC_TRY(prepare_kernels(job, error));
    job->hideable = hideable_shares(job);
    job->share_per_sm = 1 / (double)system->spec.gpu.sms;
    job->straggler_share =
        kernels->straggler_spread * fc_expected_largest((double)allocation->gpus);
    job->switching_s = system->alternates && allocation->domains > 1
                           ? FC_SWITCHINGS_PER_STEP * fc_optical_outage_s(&system->spec.optical)
                           : 0;
    job->usable_bytes = system->spec.gpu.memory_bytes * (1 - training->memory_reserve);
    return FC_OK;
}
