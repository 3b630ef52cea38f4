#include "analysis/case.h"

fc_status fc_case_load(fc_case *self, const fc_setting *row, size_t row_count, fc_error *error) {
    FC_TRY(fc_resolve(self->inputs, row, row_count, &self->scenario, error));
    return fc_case_refresh(self, error);
}

fc_status fc_case_refresh(fc_case *self, fc_error *error) {
    return fc_allocate(&self->scenario.hardware, &self->scenario.job, &self->system,
                       &self->allocation, error);
}
