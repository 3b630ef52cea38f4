/* One GPU's part of a model: the weights that it holds, and its share of a batch of tokens. */
#ifndef FC_WORKLOADS_TRANSFORMER_SLICE_H
#define FC_WORKLOADS_TRANSFORMER_SLICE_H

#include "workloads/transformer/shape.h"

/* How one layer is split. Each of `ep` groups holds its own experts, each cut `etp` ways. */
typedef struct {
    int64_t tp, ep, etp;
    bool sequence_parallel; /* between the blocks, each of the tp ranks has its own tokens */
} fc_sharding;

/* Consecutive layers. */
typedef struct {
    double dense_layers;
    double expert_layers;
    double embeddings; /* 1 where it holds the input embedding */
    double outputs;    /* 1 where it holds the output layer */
} fc_stage;

/* Parameters on one GPU. */
typedef struct {
    double common; /* all but the routed experts */
    double routed;
    double tables; /* the part of `common` in the embedding and output layers */
} fc_weights;

fc_weights fc_stage_weights(const fc_transformer *model, const fc_sharding *sharding,
                            const fc_stage *stage);

/* One batch on one GPU. Widths are in elements for each token, in a layer of their kind. */
typedef struct {
    double tokens;
    double residual_tokens; /* those that it holds between the blocks */
    double per_tp;          /* 1 / tp */
    double heads;
    double query_width, key_width, value_width, context_width;
    double latent_width; /* of MLA's compressed queries, keys and values; else 0 */
    double recurrent_in_width,
        recurrent_width; /* after a recurrent layer's input projection, and before its output one */
    double local_experts;
    double touched_experts; /* of those, how many get a token, and so have their weights read */
    double routed_tokens;   /* that it sends to experts */
    double expert_rows;     /* that the busiest rank's experts receive */
    double expert_width;
    double imbalance; /* load of the busiest expert rank over the mean */
} fc_slice;

/* `tokens` are the new ones of all sequences on one tensor-parallel group, and above 0.
 * `expert_load_spread` is the standard deviation of an expert's popularity over its mean. */
void fc_slice_of(const fc_transformer *model, const fc_sharding *sharding, double tokens,
                 double expert_load_spread, fc_slice *slice);

/* fc_slice.imbalance of `ranks` that each expect `rows`. */
double fc_expert_imbalance(double ranks, double experts, double spread, double rows);

/* How many standard deviations the largest of `count` normal samples lies above their mean. */
double fc_expected_largest(double count);

#endif
