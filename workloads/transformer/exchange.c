#include "workloads/transformer/exchange.h"

/* One sequence of DeepSeek-V3's pre-training, as DeepEP's benchmark uses. */
static const double usual_tokens = 4096;

fc_status fc_moe_exchange_of(const fc_collective_spec *collective, const fc_model_spec *model,
                             fc_moe_exchange *exchange, fc_error *error) {
    static const double element_bytes[] = {
        [FC_DTYPE_AUTO] = 2, [FC_DTYPE_FP4] = 0.5, [FC_DTYPE_FP8] = 1,
        [FC_DTYPE_BF16] = 2, [FC_DTYPE_FP16] = 2,  [FC_DTYPE_FP32] = 4};
    if (model->hidden == 0 || model->experts == 0 || model->top_k == 0) {
        return FC_REFUSE(error,
                         "%s needs a mixture of experts: set model.preset to one, such as "
                         "deepseek-v3, or set model.hidden, model.experts and model.top_k",
                         fc_op_names[collective->op]);
    }
    if (model->top_k > model->experts) {
        return FC_REFUSE(error, "model.top_k = %lld must be at most model.experts = %lld",
                         (long long)model->top_k, (long long)model->experts);
    }
    *exchange = (fc_moe_exchange){
        .op = collective->op,
        .algorithm = collective->algorithm,
        .tokens = collective->tokens != FC_AUTO ? (double)collective->tokens : usual_tokens,
        .token_bytes = (double)(model->expert_latent > 0 ? model->expert_latent : model->hidden) *
                       element_bytes[collective->dtype],
        .experts = model->experts,
        .top_k = model->top_k,
        .max_nodes_per_token = model->max_nodes_per_token,
        .imbalance = collective->imbalance};
    return FC_OK;
}
