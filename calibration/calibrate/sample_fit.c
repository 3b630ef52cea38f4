#include "calibration/calibrate/steps.h"

enum { SAMPLE_ROWS = 150, SAMPLE_ROWS_PER_UNKNOWN = 3 };

static bool any_key(fc_key key) {
    (void)key;
    return true;
}

static bool belongs_to_cluster(fc_key key) {
    return !fc_key_describes_design(key);
}

fc_status fc_calibration_fit(fc_calibration *self, size_t most_rows, bool starts_close,
                             fc_unknowns *unknowns, gsl_matrix *information, fc_error *error) {
    fc_fit_data data = {.inputs = &self->inputs,
                        .prior_yields = self->keys_are_named ? any_key : belongs_to_cluster,
                        .starts_close = starts_close};
    data.rows = fc_calibration_sample(self, most_rows, &data.row_count);
    return data.rows == NULL ? FC_OUT_OF_MEMORY(error)
                             : fc_fit(&data, unknowns->items, unknowns->count, information, error);
}

fc_status fc_calibration_fit_sample(fc_calibration *self, bool starts_close, fc_unknowns *unknowns,
                                    fc_error *error) {
    return fc_calibration_fit(self, SAMPLE_ROWS + SAMPLE_ROWS_PER_UNKNOWN * unknowns->count,
                              starts_close, unknowns, NULL, error);
}

fc_status fc_calibration_inputs_with(const fc_calibration *self, const fc_unknowns *unknowns,
                                     fc_inputs *inputs, fc_error *error) {
    FC_TRY(fc_inputs_branch(&self->inputs, inputs, error));
    for (size_t j = 0; j < unknowns->count; j++) {
        FC_TRY(fc_inputs_add_constant(inputs, unknowns->items[j], error));
    }
    return FC_OK;
}
