/* Each time grows as 1 + its yearly growth x the stack's age, and a stock recipe's by a further
 * factor. These forms are empirical; their constants are fitted to published runs. */
#include "workloads/training/step/software.h"

/* A loss made of separate kernels keeps the logits, their 32-bit copy, its log-softmax and that
 * one's gradient. */
static const double unfused_logit_bytes = FC_HALF_BYTES + 3 * FC_SINGLE_BYTES;

/* Queries with keys and values, attention's output, and the MLP's two. */
static const double products_in_plain_layer = 4;

static bool is_stock(const fc_training_spec *training) {
    return training->tuning == FC_TUNING_STOCK;
}

static bool is_quantised(const fc_training_spec *training) {
    return fc_precision_bytes(training->precision) < FC_HALF_BYTES;
}

static double years_before(int64_t year, const fc_training_spec *training,
                           const fc_kernel_spec *kernels) {
    return fc_max((double)year - fc_max((double)training->stack_year, (double)kernels->oldest_year),
                  0);
}

double fc_stack_age(const fc_training_spec *training, const fc_kernel_spec *kernels) {
    return years_before(kernels->newest_year, training, kernels);
}

fc_status fc_training_rates(const fc_gpu_spec *gpu, const fc_training_spec *training,
                            const fc_kernel_spec *kernels, fc_kernel_rates *rates,
                            fc_error *error) {
    if (fc_peak_flops_per_s(gpu, training->precision) <= 0) {
        return FC_REFUSE(error,
                         "training.precision is %s, which this GPU cannot compute in; "
                         "use bf16 or fp16",
                         fc_precision_names[training->precision]);
    }
    FC_TRY(fc_kernel_rates_prepare(gpu, &kernels->forward, training->precision, training->precision,
                                   rates, error));
    const double age = fc_stack_age(training, kernels);
    rates->streaming_s_per_byte *= (1 + kernels->yearly_overhead * age) *
                                   (is_stock(training) ? kernels->stock_streaming_slowdown : 1);
    for (size_t kind = 0; kind < FC_MATRIX_KINDS; kind++) {
        rates->matmul[kind].roofline.s_per_flop *= 1 + kernels->matmul_ageing * age;
    }
    if (is_quantised(training)) {
        rates->matmul[FC_MATRIX_EXPERT].roofline.s_per_flop *= kernels->grouped_fp8_slowdown;
    }
    rates->attention_s_per_flop *=
        1 + kernels->attention_ageing * years_before(kernels->attention_year, training, kernels);
    return FC_OK;
}

/* Tuned FP8 and FP4 recipes send gradients in 16 bits, and gather weights in 8. FP32 weights are
 * their own master copy, which the optimiser's state otherwise includes (Rajbhandari et al., arXiv
 * 1910.02054, 3.1). */
fc_element_bytes fc_element_bytes_of(const fc_training_spec *training,
                                     const fc_kernel_spec *kernels) {
    const double operand = fc_precision_bytes(training->precision);
    const double plain = fc_max(operand, FC_HALF_BYTES);
    const bool is_single = training->precision == FC_PRECISION_FP32;
    const bool sends_narrow = is_quantised(training) && !is_stock(training);
    const double narrow = fc_precision_bytes(FC_PRECISION_FP8);
    const double gradient = is_single ? plain : fc_gradient_bytes(training);
    const double most_sent = is_single || training->gradient_bytes != FC_AUTO ? gradient
                             : sends_narrow                                   ? FC_HALF_BYTES
                                            : kernels->sent_gradient_bytes;
    return (fc_element_bytes){
        .plain = plain,
        .operand = operand,
        .norm_output = operand,
        .routed = is_quantised(training) && training->fp8_activations ? narrow : plain,
        .logit =
            training->stack_year < kernels->fused_loss_year ? unfused_logit_bytes : FC_SINGLE_BYTES,
        .gradient = gradient,
        .sent_gradient = fc_min(gradient, most_sent),
        .gathered_weight = sends_narrow ? narrow : plain,
        .optimizer = fc_max(training->optimizer_bytes - (is_single ? plain : 0), 0)};
}

fc_host_times fc_host_times_of(const fc_training_spec *training, const fc_kernel_spec *kernels,
                               int64_t top_k) {
    const bool is_captured = top_k < kernels->dropless_top_k ||
                             (kernels->graphs_capture_exchange && !is_stock(training));
    const double aged =
        kernels->stack_slowdown * (1 + kernels->launch_ageing * fc_stack_age(training, kernels));
    const double factor = aged * (is_stock(training) ? kernels->stock_launch_slowdown : 1);
    return (fc_host_times){
        .product_s = factor * kernels->layer_launch_s / products_in_plain_layer,
        .routing_s = factor * kernels->routing_launch_s,
        .expert_s = aged * kernels->expert_launch_s,
        .deepep_s = is_stock(training) ? aged * kernels->stock_deepep_launch_s : 0,
        .interleaved_s = is_captured ? 0 : kernels->stack_slowdown * kernels->interleaved_launch_s,
        .step_s = aged * kernels->step_overhead_s};
}

/* Under optical alternation the gradients wait for the rails, which come after the compute. */
fc_hideable fc_hideable_of(const fc_training_spec *training, const fc_kernel_spec *kernels,
                           bool alternates) {
    if (!training->overlap) {
        return (fc_hideable){0};
    }
    fc_hideable shares = {.tensor_backward = kernels->data_overlap};
    if (training->stack_year >= kernels->overlap_year) {
        const double tuned = is_stock(training) ? kernels->stock_overlap : 1;
        shares.tensor = training->sequence_parallel ? tuned * kernels->tensor_overlap : 0;
        shares.context = training->context_exchange == FC_CONTEXT_RING ? kernels->data_overlap : 0;
        const bool is_dual = training->schedule == FC_SCHEDULE_DUALPIPE;
        shares.expert = tuned * (is_dual ? 1 : kernels->expert_overlap);
        shares.network_expert = shares.expert * (is_dual ? 1 : kernels->network_expert_overlap);
        shares.pipeline = kernels->data_overlap;
        shares.data = alternates ? 0 : tuned * kernels->data_overlap;
    }
    return shares;
}
