/* A transformer's shape, and the weights and arithmetic that follow from it. Only matrices are
 * counted: norms and biases are about 0.1% of the smallest models and less of the rest. */
#ifndef FC_WORKLOADS_TRANSFORMER_SHAPE_H
#define FC_WORKLOADS_TRANSFORMER_SHAPE_H

#include "core/field.h"
#include "core/status.h"

typedef enum { FC_DENSE_AUTO, FC_DENSE_LEADING, FC_DENSE_ALTERNATING } fc_dense_placement;

/* scenario/parameters/model.c explains each member. */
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
    bool causal;
    int64_t vocab;
    int64_t learned_positions;
    bool tied_embeddings;
    int64_t experts; /* 0 for a dense model */
    int64_t top_k;
    int64_t expert_ffn_hidden;
    int64_t shared_experts;
    int64_t dense_layers;
    fc_dense_placement dense_placement;
    int64_t q_lora_rank;
    int64_t kv_lora_rank; /* turns MLA on */
    int64_t qk_rope_dim;
    int64_t v_head_dim;
    int64_t mtp_layers;
    int64_t sliding_window;
    int64_t sliding_layers;
    int64_t global_head_dim; /* of the layers without a window */
    int64_t global_kv_heads;
    int64_t max_nodes_per_token;
} fc_model_spec;

typedef struct {
    fc_model_spec shape; /* with every `auto` resolved */
    int64_t expert_layers;
    double attention_weights; /* of one layer; the mean where global layers differ */
    double mlp_weights;       /* of one dense layer */
    double expert_weights;    /* of one expert, routed or shared */
    double router_weights;    /* of one expert layer */
    double embedding_weights; /* of one table; the output layer is as large */
    double parameters;        /* without multi-token prediction, as publishers count */
    double active_parameters; /* that one token meets, likewise */
    double mtp_parameters;    /* its layers and their input projections; it shares the tables */
    double active_mtp_parameters;
} fc_transformer;

/* Checks the shape, resolves it and counts its weights. */
fc_status fc_transformer_prepare(const fc_model_spec *spec, fc_transformer *model, fc_error *error);

/* Values follow the keys where global layers have a head size of their own. */
static inline int64_t fc_global_value_dim(const fc_model_spec *shape) {
    return shape->global_head_dim == shape->head_dim ? shape->v_head_dim : shape->global_head_dim;
}

#endif
