#include "analysis/case.h"

fc_status fc_case_load(fc_case *self, const fc_setting *row, size_t row_count, fc_error *error) {
    FC_TRY(fc_resolve(self->inputs, row, row_count, &self->scenario, error));
    return fc_case_refresh(self, error);
}

fc_status fc_case_refresh(fc_case *self, fc_error *error) {
    return fc_allocate(&self->scenario.hardware, &self->scenario.job, &self->system,
                       &self->allocation, error);
}

/* A checkpoint in the background stops nothing, yet is as large: the weights in 16 bits and the
 * optimiser's state. Software failures need no repair, and cables and switches no spare node. */
fc_cost_needs fc_case_needs_of(const fc_case *self, double parameters, fc_stored stored,
                               int64_t idle_gpus) {
    const fc_scenario *scenario = &self->scenario;
    const fc_reliability_spec *reliability = &scenario->reliability;
    fc_cost_needs needs = {.idle_gpus = idle_gpus, .checkpoint_bytes = parameters * FC_HALF_BYTES};
    if (stored == FC_STORES_CHECKPOINTS && parameters > 0) {
        needs.checkpoint_bytes += parameters * scenario->training.optimizer_bytes;
        needs.write_bytes_per_s = reliability->storage_bytes_per_s;
    }
    if (reliability->failures) {
        const double *mtbf_s = reliability->mtbf_s;
        needs.node_failures_per_s = (double)self->system.gpus_per_node / mtbf_s[FC_FAILURE_GPU] +
                                    (double)self->system.nics_per_node / mtbf_s[FC_FAILURE_NIC] +
                                    1 / mtbf_s[FC_FAILURE_HOST];
    }
    return needs;
}

fc_cost_needs fc_case_needs(const fc_case *self, fc_stored stored, int64_t idle_gpus) {
    fc_transformer model;
    const bool has_model = fc_transformer_prepare(&self->scenario.model, &model, NULL) == FC_OK;
    return fc_case_needs_of(self, has_model ? model.parameters : 0, stored, idle_gpus);
}
