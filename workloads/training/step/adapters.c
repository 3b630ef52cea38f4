#include "workloads/training/step/adapters.h"

/* Adds rank x (in + out) for one matrix of each product, to the sum for its kind. */
static void count_block(const fc_operations *block, double layers, double rank,
                        double weights[FC_MATRIX_KINDS]) {
    for (size_t i = 0; i < block->product_count; i++) {
        const fc_product *product = &block->products[i];
        if (fc_has_adapter(product)) {
            weights[product->kind] += layers * product->runs * rank * (product->in + product->out);
        }
    }
}

fc_adapters fc_adapters_of(const fc_transformer *model, const fc_stage *whole, int64_t rank) {
    const fc_sharding unsplit = {.tp = 1, .ep = 1, .etp = 1};
    fc_slice slice;
    fc_slice_of(model, &unsplit, 1, 0, &slice);
    double weights[FC_MATRIX_KINDS] = {0};
    fc_operations block;
    fc_projection_operations(model, &slice, &block);
    count_block(&block, whole->dense_layers + whole->expert_layers, (double)rank, weights);
    fc_mlp_operations(model, &slice, &block);
    count_block(&block, whole->dense_layers, (double)rank, weights);
    if (whole->expert_layers > 0) {
        fc_expert_operations(model, &slice, &block);
        count_block(&block, whole->expert_layers, (double)rank, weights);
    }
    const double common = weights[FC_MATRIX_LAYER];
    const double routed = weights[FC_MATRIX_EXPERT] * (double)model->shape.experts;
    const fc_weights frozen = fc_stage_weights(model, &unsplit, whole);
    return (fc_adapters){
        .shares = {common / frozen.common, frozen.routed > 0 ? routed / frozen.routed : 0},
        .parameters = common + routed,
        .active_parameters = common + weights[FC_MATRIX_EXPERT] * (double)model->shape.top_k};
}
