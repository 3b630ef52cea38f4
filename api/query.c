#include "api/query.h"

#include <stdlib.h>

#include "analysis/selection.h"
#include "scenario/constants_file.h"
#include "scenario/price_list.h"
#include "scenario/value.h"
#include "studies/registry.h"

static fc_query_status public_status(fc_status status) {
    return (fc_query_status)fc_exit_status(status);
}

const char *fc_version(void) {
    return FC_VERSION;
}

fc_query *fc_query_new(const char *study) {
    const fc_study *found = fc_study_find(study);
    fc_query *query = found != NULL ? calloc(1, sizeof *query) : NULL;
    if (query == NULL) {
        return NULL;
    }
    query->study = found;
    query->inputs.read = &found->reads;
    query->input.inputs = &query->inputs;
    query->input.memo = fc_study_memo(found, &query->inputs.arena);
    query->outcome = FC_FAILED;
    query->result = fc_arena_alloc(&query->inputs.arena, 1, found->result_bytes);
    if (query->result == NULL) {
        fc_query_free(query);
        return NULL;
    }
    return query;
}

void fc_query_free(fc_query *query) {
    if (query != NULL) {
        fc_arena_free(&query->inputs.arena);
        fc_buffer_free(&query->text);
        free(query);
    }
}

const char *fc_query_message(const fc_query *query) {
    return query->error.message;
}

static fc_query_status after_layer(fc_query *query, fc_status status) {
    query->is_resolved = false;
    return public_status(status);
}

fc_query_status fc_query_read_file(fc_query *query, const char *path) {
    return after_layer(query, fc_inputs_read_file(&query->inputs, path, &query->error));
}

fc_query_status fc_query_read_json(fc_query *query, const char *json) {
    return after_layer(query,
                       fc_inputs_read_json(&query->inputs, json, "JSON text", &query->error));
}

fc_query_status fc_query_read_calibration(fc_query *query, const char *path) {
    return after_layer(query, fc_inputs_read_constants(&query->inputs, path, &query->error));
}

fc_query_status fc_query_read_prices(fc_query *query, const char *path) {
    return after_layer(query, fc_inputs_read_prices(&query->inputs, path, &query->error));
}

fc_query_status fc_query_set_range(fc_query *query, const char *range) {
    return after_layer(query, fc_inputs_assign_range(&query->inputs, range, &query->error));
}

const char *fc_query_text_or_null(fc_query *query, fc_status status) {
    fc_buffer_add_text(&query->text, "");
    if (status == FC_OK && query->text.exhausted) {
        status = FC_OUT_OF_MEMORY(&query->error);
    }
    return status == FC_OK ? query->text.bytes : NULL;
}

static fc_status put(fc_query *query, fc_key key, fc_value value) {
    FC_TRY(fc_inputs_add_setting(&query->inputs, (fc_setting){key, value, "the program"},
                                 &query->error));
    fc_scenario_put(&query->input.scenario, key, value);
    query->is_resolved &= !fc_key_selects(key) && query->inputs.jobs.count == 0;
    return FC_OK;
}

static fc_status set_text(fc_query *query, const char *name, const char *text) {
    fc_key key;
    FC_TRY(fc_job_key_find(name, query->inputs.read, &query->inputs.arena, &key, &query->error));
    const fc_parameter *parameter = fc_key_parameter(key);
    const char *kept =
        parameter->field.type == FC_TYPE_TEXT ? fc_arena_copy(&query->inputs.arena, text) : text;
    if (kept == NULL) {
        return FC_OUT_OF_MEMORY(&query->error);
    }
    fc_value value;
    FC_TRY_AT(fc_value_parse(parameter, kept, NULL, &value, &query->error), &query->error, "%s",
              name);
    return put(query, key, value);
}

fc_query_status fc_query_set(fc_query *query, const char *parameter, const char *value) {
    return public_status(set_text(query, parameter, value));
}

int fc_query_parameter(fc_query *query, const char *parameter) {
    fc_key key;
    return fc_key_find_for(parameter, query->inputs.read, &key, &query->error) == FC_OK
               ? key.group * FC_MAX_GROUP_ROWS + key.row
               : -1;
}

static fc_status set_number(fc_query *query, int handle, double number) {
    const fc_key key = {.group = (uint8_t)(handle / FC_MAX_GROUP_ROWS),
                        .row = (uint8_t)(handle % FC_MAX_GROUP_ROWS)};
    if (handle < 0 || handle >= FC_MAX_GROUPS * FC_MAX_GROUP_ROWS || !fc_key_exists(key) ||
        !fc_parameter_is_numeric(fc_key_parameter(key))) {
        return FC_REFUSE(&query->error, "%d is not the handle of a numeric parameter", handle);
    }
    FC_TRY_AT(fc_value_check(fc_key_parameter(key), number, &query->error), &query->error, "%s",
              fc_key_full_name(key).text);
    return put(query, key, (fc_value){.number = number});
}

fc_query_status fc_query_set_number(fc_query *query, int parameter, double value) {
    return public_status(set_number(query, parameter, value));
}

int fc_query_column(fc_query *query, const char *column) {
    const fc_column *found = NULL;
    if (fc_selection_find_result(query->study, column, &found, &query->error) != FC_OK) {
        return -1;
    }
    query->column_flags |= found->flags;
    return (int)(found - query->study->columns);
}

static fc_status run(fc_query *query) {
    if (!query->is_resolved) {
        memset(query->result, 0, query->study->result_bytes);
        FC_TRY(fc_resolve(&query->inputs, NULL, 0, &query->input.scenario, &query->error));
        query->is_resolved = true;
    }
    fc_case_want(&query->input, query->column_flags);
    return fc_study_run(query->study, &query->input, query->result, &query->error);
}

fc_query_status fc_query_run(fc_query *query) {
    query->outcome = run(query);
    return public_status(query->outcome);
}

static fc_cell cell_of(const fc_query *query, int row, int column) {
    const fc_study *study = query->study;
    if (row < 0 || column < 0 || (size_t)column >= study->column_count ||
        query->outcome == FC_FAILED) {
        return fc_text(NULL);
    }
    const unsigned worked_out = (query->input.with_ranges ? FC_COLUMN_RANGE : 0U) |
                                (query->input.with_details ? FC_COLUMN_DETAIL : 0U);
    if ((study->columns[column].flags & (FC_COLUMN_RANGE | FC_COLUMN_DETAIL) & ~worked_out) != 0) {
        return fc_text(NULL);
    }
    return fc_study_cell(study, &study->columns[column], query->result, (size_t)row,
                         query->outcome);
}

double fc_query_number(const fc_query *query, int column) {
    return cell_of(query, 0, column).number;
}

const char *fc_query_text(const fc_query *query, int column) {
    return cell_of(query, 0, column).text;
}

int fc_query_rows(const fc_query *query) {
    int rows = 0;
    while (query->outcome == FC_OK &&
           fc_study_row(query->study, query->result, (size_t)rows) != NULL) {
        rows++;
    }
    return rows;
}

double fc_query_row_number(const fc_query *query, int row, int column) {
    return cell_of(query, row, column).number;
}

const char *fc_query_row_text(const fc_query *query, int row, int column) {
    return cell_of(query, row, column).text;
}
