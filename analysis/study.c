#include "analysis/study.h"

#include <math.h>

#include "core/text.h"
#include "scenario/jobs_resolve.h"

const fc_column *fc_study_column(const fc_study *study, const char *name) {
    for (size_t i = 0; i < study->column_count; i++) {
        if (fc_text_same_name(study->columns[i].name, name)) {
            return &study->columns[i];
        }
    }
    return NULL;
}

const fc_column *fc_study_headline(const fc_study *study) {
    for (size_t i = 0; i < study->column_count; i++) {
        if ((study->columns[i].flags & FC_COLUMN_HEADLINE) != 0) {
            return &study->columns[i];
        }
    }
    return NULL;
}

const fc_column *fc_study_compared_by(const fc_study *study, const fc_case *input) {
    return study->compared_by != NULL ? fc_study_column(study, study->compared_by(&input->scenario))
                                      : fc_study_headline(study);
}

bool fc_study_reads(const fc_study *study, fc_key key) {
    return fc_key_passes(&study->reads, key);
}

void fc_case_want(fc_case *input, unsigned column_flags) {
    input->with_ranges = (column_flags & FC_COLUMN_RANGE) != 0;
    input->with_details = (column_flags & FC_COLUMN_DETAIL) != 0;
}

static fc_status check_finite(const fc_study *study, const void *row, fc_error *error) {
    for (size_t i = 0; i < study->column_count; i++) {
        const fc_field field = study->columns[i].field;
        if (field.type == FC_TYPE_REAL) {
            const double value = fc_field_number(field, row);
            if (!isfinite(value) && !fc_is_absent(value)) {
                return FC_NO_ANSWER(error, "%s has no finite value for these inputs",
                                    study->columns[i].name);
            }
        }
    }
    return FC_OK;
}

fc_status fc_study_evaluate(const fc_study *study, const fc_case *input, void *result,
                            fc_error *error) {
    memset(result, 0, study->result_bytes);
    FC_TRY(study->evaluate(input, result, error));
    const void *row = NULL;
    for (size_t i = 0; (row = fc_study_row(study, result, i)) != NULL; i++) {
        FC_TRY(check_finite(study, row, error));
    }
    return FC_OK;
}

static fc_status admit_jobs(const fc_study *study, fc_case *input, fc_error *error) {
    fc_scenario *scenario = &input->scenario;
    if (scenario->load.jobs.count + scenario->load.change_count == 0) {
        return FC_OK;
    }
    const bool takes_one =
        !study->takes_load &&
        fc_study_reads(study, fc_scenario_key_of(scenario, &scenario->model.preset));
    return fc_jobs_admit(input->inputs, takes_one ? study->name : NULL, scenario, error);
}

fc_status fc_study_run(const fc_study *study, fc_case *input, void *result, fc_error *error) {
    fc_status (*prepare)(fc_case *, fc_error *) =
        study->prepare != NULL ? study->prepare : fc_case_refresh;
    fc_status status = admit_jobs(study, input, error);
    status = status != FC_OK || study->skips_system ? status : prepare(input, error);
    if (status != FC_OK) {
        memset(result, 0, study->result_bytes);
        return status;
    }
    return fc_study_evaluate(study, input, result, error);
}

const void *fc_study_row(const fc_study *study, const void *result, size_t index) {
    if (study->row != NULL) {
        return study->row(result, index);
    }
    return index == 0 ? result : NULL;
}

fc_cell fc_column_cell(const fc_column *column, const void *row) {
    const fc_value value = fc_field_load(column->field, row);
    switch (column->field.type) {
    case FC_TYPE_FLAG:
        return fc_text(value.number != 0 ? "on" : "off");
    case FC_TYPE_CHOICE:
        return fc_text(column->choices[(size_t)value.number]);
    case FC_TYPE_PRESET:
        return fc_text(value.number != 0 ? fc_preset_of((fc_preset_id)value.number)->name : NULL);
    case FC_TYPE_TEXT:
        return fc_text(value.text);
    case FC_TYPE_DIMS:
        return fc_text(NULL);
    case FC_TYPE_REAL:
    case FC_TYPE_COUNT:
        break;
    }
    return fc_number(value.number, column->unit);
}

fc_cell fc_study_cell(const fc_study *study, const fc_column *column, const void *result,
                      size_t index, fc_status status) {
    const void *row = fc_study_row(study, result, index);
    if (row == NULL || (status != FC_OK && (column->flags & FC_COLUMN_KEPT) == 0)) {
        return fc_text(NULL);
    }
    const fc_cell cell = fc_column_cell(column, row);
    return status != FC_OK && cell.text == NULL && (cell.number == 0 || !isfinite(cell.number))
               ? fc_text(NULL)
               : cell;
}

double fc_study_number(const fc_study *study, const fc_column *column, fc_case *input,
                       void *result) {
    const fc_status status = fc_study_run(study, input, result, NULL);
    return status == FC_OK ? fc_study_cell(study, column, result, 0, status).number : FC_ABSENT;
}
