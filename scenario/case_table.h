/* A sheet whose columns are parameters. Other columns pass through, unless nearly a parameter. */
#ifndef FC_SCENARIO_CASE_TABLE_H
#define FC_SCENARIO_CASE_TABLE_H

#include "scenario/inputs.h"
#include "scenario/sheet.h"

typedef struct {
    fc_sheet *sheet; /* for fc_sheet_next, labels and measurements; close with fc_sheet_close */
    const char *path;
    size_t column_count;
    bool is_parameter[FC_MAX_SHEET_COLUMNS];
    fc_key keys[FC_MAX_SHEET_COLUMNS];
    char jobs[FC_MAX_JOB_CHANGES][FC_MAX_JOB_NAME_BYTES + 1]; /* that those keys name */
    size_t job_key_count;
} fc_case_table;

/* `read` are the keys that a column in everyday words may mean. */
fc_status fc_case_table_open(const char *path, const char *encoding, const fc_key_filter *read,
                             fc_case_table *table, fc_error *error);

bool fc_case_table_has(const fc_case_table *table, fc_key key);

/* Parses the row's filled parameter cells into `settings`, which has room for `column_count`. Text
 * values borrow the row. Threads may call this at once on copies of rows. */
fc_status fc_case_table_settings(const fc_case_table *table, const fc_sheet_row *row,
                                 fc_setting *settings, size_t *count, fc_error *error);

#endif
