/* A query against measurements. */
#include <gsl/gsl_errno.h>

#include "api/query.h"
#include "calibration/calibrate/calibrate.h"
#include "calibration/check/check.h"
#include "calibration/measurement_file.h"
#include "calibration/validate/validation.h"
#include "scenario/constants_file.h"

static fc_status read_measurements(fc_query *query, const char *const *paths, int path_count,
                                   fc_measurements *set) {
    gsl_set_error_handler_off();
    return fc_measurements_read(set, paths, path_count > 0 ? (size_t)path_count : 0, &query->inputs,
                                &query->error);
}

static fc_status validate(fc_query *query, fc_measurements *set, fc_table **table) {
    fc_error *error = &query->error;
    fc_prediction *predictions = NULL;
    FC_TRY(fc_predict_all(set, &query->inputs, FC_WITH_RANGES, &set->arena, &predictions, error));
    fc_validation_table rows;
    FC_TRY(fc_validation_rows(predictions, set->count, &set->arena, &rows, error));
    *table = fc_table_copy(rows.names, rows.column_count, rows.cells, rows.row_count);
    return *table != NULL ? FC_OK : FC_OUT_OF_MEMORY(error);
}

fc_table *fc_query_validate(fc_query *query, const char *const *paths, int path_count) {
    fc_measurements set = {0};
    fc_table *table = NULL;
    if (read_measurements(query, paths, path_count, &set) == FC_OK) {
        validate(query, &set, &table);
    }
    fc_arena_free(&set.arena);
    return table;
}

static fc_status check(fc_query *query, fc_measurements *set, fc_table **table) {
    fc_error *error = &query->error;
    fc_check verdicts;
    FC_TRY(fc_check_run(set, &query->inputs, FC_ABSENT, &set->arena, &verdicts, error));
    fc_check_table rows;
    FC_TRY(fc_check_rows(&verdicts, &set->arena, &rows, error));
    *table = fc_table_copy(rows.names, rows.column_count, rows.cells, rows.row_count);
    return *table != NULL ? FC_OK : FC_OUT_OF_MEMORY(error);
}

fc_table *fc_query_check(fc_query *query, const char *const *paths, int path_count) {
    fc_measurements set = {.takes_failed_runs = true};
    fc_table *table = NULL;
    if (read_measurements(query, paths, path_count, &set) == FC_OK) {
        check(query, &set, &table);
    }
    fc_arena_free(&set.arena);
    return table;
}

/* The fit is applied through its file's text, so that the query forecasts as the program would. */
static fc_status calibrate(fc_query *query, const fc_measurements *set, fc_calibration *fit) {
    fc_error *error = &query->error;
    FC_TRY(fc_calibrate(set, &query->inputs, NULL, 0, fit, error));
    FC_TRY(fc_calibration_print(fit, &query->text, error));
    query->is_resolved = false;
    return query->text.exhausted ? FC_OUT_OF_MEMORY(error)
                                 : fc_inputs_read_constants_json(&query->inputs, query->text.bytes,
                                                                 "the calibration", error);
}

const char *fc_query_calibrate(fc_query *query, const char *const *paths, int path_count) {
    fc_measurements set = {0};
    fc_calibration fit = {0};
    fc_buffer_free(&query->text);
    fc_status status = read_measurements(query, paths, path_count, &set);
    status = status == FC_OK ? calibrate(query, &set, &fit) : status;
    fc_calibration_free(&fit);
    fc_arena_free(&set.arena);
    return fc_query_text_or_null(query, status);
}
