#include "workloads/serving/job.h"

#include <math.h>

enum { NEWEST_ENGINE_YEAR = 2026 };

/* InferenceX's client draws lengths evenly from 80 to 100% of the nominal one, and sends ten
 * requests for each user. */
static const double benchmark_spread = 0.064;
static const double benchmark_requests_per_user = 10;

/* Of the Azure 2023 conversation trace (Patel et al., Splitwise, ISCA 2024). */
static const double production_input_spread = 0.9;
static const double production_output_spread = 0.8;

static fc_precision precision_of(fc_number_format format, fc_precision on_auto) {
    static const fc_precision precisions[] = {[FC_FORMAT_BF16] = FC_PRECISION_BF16,
                                              [FC_FORMAT_FP16] = FC_PRECISION_FP16,
                                              [FC_FORMAT_FP8] = FC_PRECISION_FP8,
                                              [FC_FORMAT_FP4] = FC_PRECISION_FP4,
                                              [FC_FORMAT_INT4] = FC_PRECISION_INT4};
    return format == FC_FORMAT_AUTO ? on_auto : precisions[format];
}

/* Four-bit checkpoints of a mixture of experts quantise the routed experts alone. */
static void resolve_precisions(fc_serving_job *job) {
    const fc_serving_spec *spec = job->spec;
    job->precision = precision_of(spec->precision, FC_PRECISION_BF16);
    const double bytes = fc_precision_bytes(job->precision);
    const bool experts_alone = job->model.expert_layers > 0 && bytes < 1;
    job->dense_precision =
        experts_alone ? precision_of(spec->dense_precision, FC_PRECISION_BF16) : job->precision;
    const bool cache_follows = spec->policy.quantises_cache && bytes < FC_HALF_BYTES;
    job->kv_precision =
        precision_of(spec->kv_precision, cache_follows ? FC_PRECISION_FP8 : FC_PRECISION_BF16);
}

static void slow_down(fc_matmul *matmul, const fc_serving_kernel_spec *kernels, double efficiency) {
    const bool is_widened = matmul->weight_bytes < matmul->operand_bytes;
    matmul->roofline.s_per_flop /= efficiency * (is_widened ? kernels->widening_efficiency : 1);
}

static fc_status prepare_rates(fc_serving_job *job, fc_error *error) {
    const fc_serving_kernel_spec *kernels = job->kernels;
    const fc_gpu_spec *gpu = &job->system->spec.gpu;
    const double age = (double)fc_max_count(NEWEST_ENGINE_YEAR - job->spec->engine_year, 0);
    const double pace = 1 / ((1 + kernels->yearly_slowdown * age) * kernels->engine_slowdown);
    const double matmul = kernels->matmul_efficiency * pace;
    const bool attends_in_fp8 =
        job->kv_precision == FC_PRECISION_FP8 && fc_peak_flops_per_s(gpu, FC_PRECISION_FP8) > 0;
    job->overhead_factor = (1 + kernels->yearly_overhead * age) * kernels->engine_slowdown;
    job->forward = (fc_forward_spec){.matmul_efficiency = matmul,
                                     .fp8_matmul_efficiency = matmul,
                                     .fp4_matmul_efficiency = matmul,
                                     .attention_efficiency =
                                         kernels->attention_efficiency * pace *
                                         (attends_in_fp8 ? kernels->fp8_attention_speedup : 1),
                                     .attention_startup_keys = kernels->attention_startup_keys,
                                     .softmax_flops = kernels->softmax_flops,
                                     .cast_bytes = kernels->cast_bytes,
                                     .routing_bytes = kernels->routing_bytes,
                                     .streaming_efficiency = kernels->streaming_efficiency,
                                     .memory_efficiency = kernels->memory_efficiency * pace,
                                     .memory_exposure = kernels->memory_exposure,
                                     .expert_load_spread = kernels->expert_load_spread};
    FC_TRY(fc_kernel_rates_prepare(gpu, &job->forward, job->dense_precision, job->precision,
                                   &job->rates, error));
    slow_down(&job->rates.matmul[FC_MATRIX_LAYER], kernels, 1);
    slow_down(&job->rates.matmul[FC_MATRIX_EXPERT], kernels, kernels->expert_efficiency);
    return FC_OK;
}

/* The i-th draft is kept with chance a^i (Leviathan et al., ICML 2023). */
static fc_status resolve_drafts(fc_serving_job *job, fc_error *error) {
    const fc_serving_spec *spec = job->spec;
    job->step_tokens = 1 + (double)spec->draft_tokens;
    if (spec->accepted_tokens > (double)spec->draft_tokens) {
        return FC_REFUSE(error,
                         "serving.accepted_tokens = %g must be at most serving.draft_tokens = %lld",
                         spec->accepted_tokens, (long long)spec->draft_tokens);
    }
    double expected = 0;
    for (int64_t i = 0; i < spec->draft_tokens; i++) {
        expected = spec->acceptance * (1 + expected);
    }
    job->accepted_tokens = spec->accepted_tokens == FC_UNSET ? expected : spec->accepted_tokens;
    return FC_OK;
}

static void resolve_limits(fc_serving_job *job) {
    const fc_engine_policy *policy = &job->spec->policy;
    const bool is_large = job->system->spec.gpu.memory_bytes >= policy->large_memory_bytes;
    const int64_t budget = is_large ? policy->large_token_budget : policy->small_token_budget;
    const int64_t batch = is_large ? policy->large_max_batch : policy->small_max_batch;
    job->token_budget = (double)(policy->token_budget != FC_AUTO ? policy->token_budget : budget);
    job->max_batch = (double)(policy->max_batch != FC_AUTO ? policy->max_batch : batch);
}

fc_status fc_serving_job_prepare(const fc_serving_inputs *inputs, fc_serving_job *job,
                                 fc_error *error) {
    job->system = inputs->system;
    job->allocation = *inputs->allocation;
    job->spec = inputs->spec;
    job->kernels = inputs->kernels;
    job->really_ran = inputs->really_ran;
    job->spares = inputs->spares;
    job->least_rate = inputs->least_rate;
    FC_TRY(fc_transformer_prepare(inputs->model, &job->model, error));
    if (!job->model.shape.causal && job->spec->mix.output_tokens > 1) {
        return FC_REFUSE(error, "a model with model.causal off generates no tokens; set "
                                "serving.output_tokens = 1 to time its prompts alone");
    }
    resolve_precisions(job);
    resolve_limits(job);
    job->percentile = fc_percentile_of(job->spec->targets.percentile);
    FC_TRY(resolve_drafts(job, error));
    return prepare_rates(job, error);
}

double fc_closed_loop_requests(const fc_serving_spec *spec) {
    return spec->requests != FC_AUTO ? (double)spec->requests
                                     : benchmark_requests_per_user * (double)spec->concurrency;
}

/* A long answer stays in the batch for longer, so a decoding sequence has written E[O^2] / 2 E[O]
 * tokens. Bursty arrivals are clumps of geometric size at random instants; gaps of variation c then
 * give each request c^2 - 1 companions. */
fc_traffic_shape fc_traffic_shape_of(const fc_serving_job *job, fc_load_kind load) {
    fc_request_mix mix = job->spec->mix;
    const bool is_open = load == FC_LOAD_OPEN;
    if (mix.input_spread == FC_UNSET) {
        mix.input_spread = is_open ? production_input_spread : benchmark_spread;
    }
    if (mix.output_spread == FC_UNSET) {
        mix.output_spread = is_open ? production_output_spread : benchmark_spread;
    }
    const double written =
        (mix.output_tokens - 1) * (1 + mix.output_spread * mix.output_spread) / 2;
    return (fc_traffic_shape){.mix = mix,
                              .new_tokens = fc_max(mix.input_tokens * (1 - mix.prefix_hits), 1),
                              .decode_steps = (mix.output_tokens - 1) / (1 + job->accepted_tokens),
                              .mean_context = mix.input_tokens + written,
                              .companions =
                                  is_open ? fc_max(mix.burstiness * mix.burstiness - 1, 0) : 0};
}
