#include "analysis/case_rows.h"

#include "analysis/alternative.h"
#include "scenario/case_table.h"

/* Text values borrow the row, so they are copied. */
static fc_status add_layer(const fc_setting *settings, size_t count, fc_inputs *inputs,
                           fc_error *error) {
    for (size_t i = 0; i < count; i++) {
        fc_setting setting = settings[i];
        if (fc_key_parameter(setting.key)->field.type == FC_TYPE_TEXT &&
            setting.value.text != NULL) {
            setting.value.text = fc_arena_copy(&inputs->arena, setting.value.text);
        }
        FC_TRY(fc_inputs_add_setting(inputs, setting, error));
    }
    return FC_OK;
}

static const char *label_of(const fc_case_table *table, const fc_sheet_row *row) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (!table->is_parameter[i] && row->cells[i][0] != '\0') {
            return row->cells[i];
        }
    }
    return NULL;
}

static fc_status add_row(const fc_study *study, const fc_inputs *base, const fc_setting *settings,
                         size_t count, const char *label, fc_case_rows *rows, fc_error *error) {
    fc_inputs *inputs = &rows->inputs[rows->count];
    fc_outcome *outcome = &rows->outcomes[rows->count++];
    FC_TRY(fc_inputs_branch(base, inputs, error));
    FC_TRY(add_layer(settings, count, inputs, error));
    const char *name = label != NULL ? fc_arena_copy(&inputs->arena, label)
                                     : fc_settings_in_words(settings, count, &inputs->arena);
    if (inputs->arena.exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    if (fc_outcome_run(study, inputs, name, outcome) == FC_FAILED) {
        *error = outcome->error;
        return FC_FAILED;
    }
    return FC_OK;
}

static fc_status add_rows(const fc_study *study, const fc_inputs *base, const fc_case_table *table,
                          fc_case_rows *rows, fc_error *error) {
    for (;;) {
        fc_sheet_row row;
        FC_TRY(fc_sheet_next(table->sheet, &row, error));
        rows->has_more = row.cells != NULL;
        if (row.cells == NULL || rows->count == FC_MAX_CASE_ROWS) {
            return rows->count > 0 ? FC_OK : FC_REFUSE(error, "%s: it has no cases", table->path);
        }
        fc_setting settings[FC_MAX_SHEET_COLUMNS];
        size_t count = 0;
        FC_TRY(fc_case_table_settings(table, &row, settings, &count, error));
        FC_TRY(add_row(study, base, settings, count, label_of(table, &row), rows, error));
    }
}

fc_status fc_case_rows_run(const fc_study *study, const fc_inputs *base, const char *path,
                           fc_case_rows *rows, fc_error *error) {
    fc_case_table table;
    FC_TRY(fc_case_table_open(path, base->encoding, &study->reads, &table, error));
    const fc_status status = add_rows(study, base, &table, rows, error);
    fc_sheet_close(table.sheet);
    return status;
}

fc_status fc_sweep_rows_run(const fc_study *study, const fc_inputs *base, const fc_sweep *sweep,
                            fc_case_rows *rows, fc_error *error) {
    rows->has_more = fc_sweep_rows(sweep) > FC_MAX_CASE_ROWS;
    while (rows->count < FC_MAX_CASE_ROWS && rows->count < fc_sweep_rows(sweep)) {
        fc_setting settings[FC_MAX_SWEEP_AXES];
        fc_sweep_settings(sweep, rows->count, settings);
        FC_TRY(add_row(study, base, settings, sweep->axis_count, NULL, rows, error));
    }
    return FC_OK;
}

void fc_case_rows_free(fc_case_rows *rows) {
    for (size_t i = 0; i < rows->count; i++) {
        fc_outcome_free(&rows->outcomes[i]);
        fc_arena_free(&rows->inputs[i].arena);
    }
    rows->count = 0;
}
