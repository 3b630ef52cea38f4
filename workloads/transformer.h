/* A transformer's shape. */
#ifndef FC_WORKLOADS_TRANSFORMER_H
#define FC_WORKLOADS_TRANSFORMER_H

#include "core/field.h"
#include "core/status.h"

typedef struct {
    fc_preset_id preset;
    const char *hf_config;
    const char *name;
    int64_t layers; /* without the multi-token prediction layers */
    int64_t hidden;
    int64_t ffn_hidden;
    bool gated_mlp;
    int64_t heads;
    int64_t kv_heads;
    int64_t head_dim; /* the non-rotary size under MLA */
    int64_t vocab;
    bool tied_embeddings;
    int64_t experts; /* 0 for a dense model */
    int64_t top_k;
    int64_t expert_ffn_hidden;
    int64_t shared_experts;
    int64_t dense_layers;
    int64_t q_lora_rank;
    int64_t kv_lora_rank; /* turns MLA on */
    int64_t qk_rope_dim;
    int64_t v_head_dim;
    int64_t mtp_layers;
    int64_t sliding_window;
    int64_t sliding_layers;
    int64_t max_nodes_per_token;
} fc_model_spec;

#endif
