#include "workloads/phases/model_part.h"

#include "workloads/transformer/forward.h"

/* With a context, each token is the next of a sequence of its own; without, they are one prompt. */
static double attention_s(const fc_transformer *model, const fc_kernel_rates *rates,
                          const fc_slice *slice, double context) {
    const fc_token_span span = {context > 0 ? 1 : slice->tokens, context};
    const fc_attention_work work = fc_attention_work_of(model, span);
    const double sequences = slice->tokens / span.new_tokens;
    return fc_attention_s(rates, slice, slice->tokens, &work,
                          sequences * fc_cache_read_bytes(model, 1, FC_HALF_BYTES, span));
}

fc_status fc_model_part_s(const fc_phase *phase, const fc_phase_context *context, double tokens,
                          int64_t expert_ranks, double *time_s, fc_error *error) {
    fc_transformer model;
    FC_TRY(fc_transformer_prepare(context->model, &model, error));
    if (phase->part == FC_MODEL_EXPERTS && model.expert_layers == 0) {
        return FC_REFUSE(error, "the model has no experts; use the part \"mlp\"");
    }
    const fc_forward_spec *forward = &context->kernels->forward;
    fc_kernel_rates rates;
    FC_TRY(fc_kernel_rates_prepare(&context->system->spec.gpu, forward, phase->precision,
                                   phase->precision, &rates, error));
    const fc_sharding sharding = {
        .tp = 1, .ep = fc_min_count(expert_ranks, fc_max_count(model.shape.experts, 1)), .etp = 1};
    fc_slice slice;
    fc_slice_of(&model, &sharding, tokens, forward->expert_load_spread, &slice);
    fc_operations block;
    *time_s = 0;
    if (phase->part == FC_MODEL_ATTENTION) {
        fc_projection_operations(&model, &slice, &block);
        *time_s = attention_s(&model, &rates, &slice, (double)phase->context);
    } else if (phase->part == FC_MODEL_MLP) {
        fc_mlp_operations(&model, &slice, &block);
    } else if (phase->part == FC_MODEL_EXPERTS) {
        fc_expert_operations(&model, &slice, &block);
    } else {
        fc_output_operations(&model, &slice, tokens, 0, &block);
    }
    *time_s += fc_block_s(&rates, &block);
    return FC_OK;
}
