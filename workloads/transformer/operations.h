/* What one GPU does in each block of a layer's forward pass, apart from attention itself. */
#ifndef FC_WORKLOADS_TRANSFORMER_OPERATIONS_H
#define FC_WORKLOADS_TRANSFORMER_OPERATIONS_H

#include "workloads/transformer/slice.h"

/* Weights that may have a precision of their own. */
typedef enum {
    FC_MATRIX_LAYER,  /* projections, dense MLPs and shared experts */
    FC_MATRIX_EXPERT, /* routed experts */
    FC_MATRIX_WIDE    /* the router and the output layer, which are never quantised */
} fc_matrix_kind;

enum { FC_MATRIX_KINDS = FC_MATRIX_WIDE + 1 };

/* Y[rows, out] = X[rows, in] W[in, out], with the rows spread over `matrices` weights. */
typedef struct {
    double rows, in, out;
    double matrices;
    double runs; /* in the mean layer: under 1 where only some layers have it */
    fc_matrix_kind kind;
    bool expands_latent; /* from MLA's compressed vectors to the heads */
} fc_product;

enum { FC_MOST_PRODUCTS = 12 };

typedef struct {
    size_t product_count;
    fc_product products[FC_MOST_PRODUCTS];
    double pointwise_bytes; /* the least memory traffic of norms and activation functions */
    double streamed_bytes;  /* likewise of residual additions and rotations */
    double sorted_elements; /* that go to their experts and back */
} fc_operations;

/* Each fills `block`. The first three include their norm and their residual addition. */
void fc_projection_operations(const fc_transformer *model, const fc_slice *slice,
                              fc_operations *block);
void fc_mlp_operations(const fc_transformer *model, const fc_slice *slice, fc_operations *block);
void fc_expert_operations(const fc_transformer *model, const fc_slice *slice, fc_operations *block);

/* Logits for `rows` tokens, of which `further_rows` come through a multi-token prediction layer's
 * input projection. */
void fc_output_operations(const fc_transformer *model, const fc_slice *slice, double rows,
                          double further_rows, fc_operations *block);

#endif
