/* The MoE exchange that a scenario's `collective` and `model` sections describe. */
#ifndef FC_WORKLOADS_TRANSFORMER_EXCHANGE_H
#define FC_WORKLOADS_TRANSFORMER_EXCHANGE_H

#include "model/moe.h"
#include "workloads/transformer/shape.h"

/* Refuses a model without a hidden size, experts or top-k. */
fc_status fc_moe_exchange_of(const fc_collective_spec *collective, const fc_model_spec *model,
                             fc_moe_exchange *exchange, fc_error *error);

#endif
