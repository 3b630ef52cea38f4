/* A model's shape, and the weights that follow from it. Each layer has a mixer, which relates
 * tokens to each other, and then a dense MLP or experts; it may lack either half. Only matrices are
 * counted: norms and biases are about 0.1% of the smallest models and less of the rest. */
#ifndef FC_WORKLOADS_TRANSFORMER_SHAPE_H
#define FC_WORKLOADS_TRANSFORMER_SHAPE_H

#include "core/field.h"
#include "core/status.h"

/* The MLP of Vaswani et al. (2017) is four times as wide as the model. */
enum { FC_PLAIN_MLP_WIDTH = 4 };

/* As in the reference code of Gated DeltaNet. */
#define FC_USUAL_CONV_KERNEL 4
#define FC_USUAL_RECURRENT_CHUNK 64

typedef enum { FC_DENSE_AUTO, FC_DENSE_LEADING, FC_DENSE_ALTERNATING } fc_dense_placement;

typedef enum { FC_RECURRENCE_DELTA, FC_RECURRENCE_MAMBA } fc_recurrence;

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
    int64_t expert_latent; /* 0 where routed experts work at the hidden size */
    bool gated_attention;
    int64_t index_top_k; /* turns sparse attention on */
    int64_t index_heads, index_head_dim;
    int64_t recurrent_layers;
    fc_recurrence recurrence;
    int64_t recurrent_heads, recurrent_head_dim;
    int64_t state_groups, state_size;
    int64_t conv_kernel, recurrent_chunk;
    int64_t layers_without_mixer, layers_without_mlp;
} fc_model_spec;

/* Each kind of mixer's share of the layers. Kinds lie evenly through the model, so any run of
 * layers has the same mix, and one mean layer stands for all. */
typedef struct {
    double global; /* attention to every earlier token, or to those that an indexer picks */
    double sliding;
    double recurrent;
} fc_mixers;

typedef struct {
    fc_model_spec shape; /* with every `auto` resolved */
    int64_t expert_layers;
    fc_mixers mixers;
    double attention_share;   /* of the layers, those that keep keys and values */
    double mixer_share;       /* those with any mixer */
    double mlp_share;         /* of the layers without experts, those with a dense MLP */
    double exchange_width;    /* elements of a token that go to a routed expert */
    double attention_weights; /* of the mean layer's mixer, of whatever kind */
    double copied_weights;    /* the part of those that compresses the input, or indexes it */
    double mlp_weights;       /* of the mean layer without experts */
    double expert_weights;    /* of one routed expert */
    double shared_weights;    /* of one expert layer's shared experts and latent projections */
    double router_weights;    /* of one expert layer */
    double embedding_weights; /* of one table; the output layer is as large */
    double parameters;        /* without multi-token prediction, as publishers count */
    double active_parameters; /* that one token meets, likewise */
    double mtp_parameters;    /* its layers and their input projections; it shares the tables */
    double active_mtp_parameters;
} fc_transformer;

/* Checks the shape, resolves it and counts its weights. */
fc_status fc_transformer_prepare(const fc_model_spec *spec, fc_transformer *model, fc_error *error);

/* A recurrent layer's values, and what its convolution sees: those and its keys and queries. */
static inline double fc_recurrent_width(const fc_model_spec *shape) {
    return (double)(shape->recurrent_heads * shape->recurrent_head_dim);
}

static inline double fc_convolved_width(const fc_model_spec *shape) {
    return fc_recurrent_width(shape) + (double)(2 * shape->state_groups * shape->state_size);
}

/* Its input projection adds an output gate, and for each head a decay and, under the delta rule, a
 * writing strength (Mamba-2, arXiv 2405.21060; Gated DeltaNet, arXiv 2412.06464). */
static inline double fc_recurrent_input_width(const fc_model_spec *shape) {
    const int64_t scalars = shape->recurrence == FC_RECURRENCE_DELTA ? 2 : 1;
    return fc_convolved_width(shape) + fc_recurrent_width(shape) +
           (double)(scalars * shape->recurrent_heads);
}

/* Values follow the keys where global layers have a head size of their own. */
static inline int64_t fc_global_value_dim(const fc_model_spec *shape) {
    return shape->global_head_dim == shape->head_dim ? shape->v_head_dim : shape->global_head_dim;
}

#endif
