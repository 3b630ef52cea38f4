/* LoRA (Hu et al., arXiv 2106.09685): the weights stay frozen, and each matrix of the layers,
 * W[in, out], gains two thin ones that are trained, A[in, rank] and B[rank, out]. */
#ifndef FC_WORKLOADS_TRAINING_STEP_ADAPTERS_H
#define FC_WORKLOADS_TRAINING_STEP_ADAPTERS_H

#include "workloads/transformer/operations.h"

/* Trained weights for each one of the model's, as fc_weights sorts them; 1 without LoRA. */
typedef struct {
    double common, routed;
} fc_trained_shares;

typedef struct {
    fc_trained_shares shares;
    double parameters;
    double active_parameters; /* that one token meets */
} fc_adapters;

/* The router and the output layer have none. */
static inline bool fc_has_adapter(const fc_product *product) {
    return product->kind != FC_MATRIX_WIDE;
}

fc_adapters fc_adapters_of(const fc_transformer *model, const fc_stage *whole, int64_t rank);

#endif
