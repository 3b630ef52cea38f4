#include "scenario/case_table.h"

#include <stdio.h>

#include "core/text.h"
#include "scenario/value.h"

enum { NEAR_MISS_EDITS = 2 };

static bool is_one_of(const char *name, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (fc_text_same_name(name, words[i])) {
            return true;
        }
    }
    return false;
}

static bool is_known_column(const char *name) {
    fc_key key;
    return fc_key_named(name, &key) || fc_names_job_key(name) ||
           fc_text_same_name(name, "measured_s");
}

bool fc_case_table_has(const fc_case_table *table, fc_key key) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->is_parameter[i] && fc_key_equal(table->keys[i], key)) {
            return true;
        }
    }
    return false;
}

static bool has_section(const fc_case_table *table, const char *section) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->is_parameter[i] && strcmp(fc_key_section(table->keys[i]), section) == 0) {
            return true;
        }
    }
    return false;
}

/* A column that is not a parameter but was surely meant as one: it is in a known section, is a few
 * keystrokes from a full name, or plainly means a parameter for which the table has no column. */
static bool is_meant_as(const fc_case_table *table, const char *name, const fc_key_filter *read,
                        fc_key *meant) {
    size_t distance = 0;
    *meant = fc_key_nearest(name, read, &distance);
    const size_t section_length = strcspn(name, ".");
    fc_key_name section;
    snprintf(section.text, sizeof section.text, "%.*s", (int)section_length, name);
    if (name[section_length] == '.' && fc_section_find(section.text) != NULL) {
        return true;
    }
    if (fc_text_distance(name, fc_key_full_name(*meant).text) <= NEAR_MISS_EDITS) {
        return name[section_length] == '.' || !fc_case_table_has(table, *meant);
    }
    const fc_meanings meanings = fc_plain_meanings(name, read);
    size_t best = 0;
    for (size_t i = meanings.count; i-- > 0;) {
        if (fc_case_table_has(table, meanings.keys[i])) {
            return false;
        }
        best = has_section(table, fc_key_section(meanings.keys[i])) ? i : best;
    }
    *meant = meanings.keys[best];
    return meanings.count > 0;
}

static fc_status read_job_key(fc_case_table *table, const char *name, fc_key *key,
                              fc_error *error) {
    if (table->job_key_count == FC_MAX_JOB_CHANGES) {
        return FC_REFUSE(error, "at most %d columns may be keys of jobs", FC_MAX_JOB_CHANGES);
    }
    fc_arena arena = {0};
    const fc_status status = fc_job_key_find(name, NULL, &arena, key, error);
    char *job = table->jobs[table->job_key_count++];
    fc_text_append(job, sizeof *table->jobs, "%s", status == FC_OK ? key->job : "");
    key->job = job;
    fc_arena_free(&arena);
    return status;
}

static fc_status read_header(fc_case_table *table, const fc_key_filter *read, fc_error *error) {
    const fc_sheet_column *columns = fc_sheet_columns(table->sheet, &table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        const bool is_of_job = fc_names_job_key(columns[i].name);
        if (is_of_job) {
            FC_TRY_AT(read_job_key(table, columns[i].name, &table->keys[i], error), error,
                      "%s: column %zu", table->path, i + 1);
        }
        const bool is_parameter = is_of_job || fc_key_named(columns[i].name, &table->keys[i]);
        if (is_parameter && fc_case_table_has(table, table->keys[i])) {
            return FC_REFUSE(error, "%s: column %zu: \"%s\" is in the header twice", table->path,
                             i + 1, columns[i].name);
        }
        table->is_parameter[i] = is_parameter;
    }
    for (size_t i = 0; i < table->column_count; i++) {
        fc_key nearest;
        if (!table->is_parameter[i] && is_meant_as(table, columns[i].name, read, &nearest)) {
            return FC_REFUSE(error,
                             "%s: column %zu: \"%.80s\" is not a parameter; did you mean %s? If it "
                             "is a column of your own, name it less like one",
                             table->path, i + 1, columns[i].name, fc_key_full_name(nearest).text);
        }
    }
    return FC_OK;
}

fc_status fc_case_table_open(const char *path, const char *encoding, const fc_key_filter *read,
                             fc_case_table *table, fc_error *error) {
    const fc_sheet_options options = {
        .is_known_column = is_known_column,
        .expected =
            "parameter names such as cluster.gpus, as `fabricast list parameters` gives them",
        .encoding = encoding};
    *table = (fc_case_table){.path = path};
    FC_TRY(fc_sheet_open(path, &options, &table->sheet, error));
    const fc_status status = read_header(table, read, error);
    if (status != FC_OK) {
        fc_sheet_close(table->sheet);
        table->sheet = NULL;
    }
    return status;
}

/* A spreadsheet's row of sums would otherwise be forecast as one more cluster. */
static bool is_total(const char *label) {
    static const char *const words[] = {"total",       "totals", "total:", "subtotal",
                                        "grand total", "sum",    "summe",  "average"};
    return is_one_of(label, words, FC_COUNT_OF(words));
}

fc_status fc_case_table_settings(const fc_case_table *table, const fc_sheet_row *row,
                                 fc_setting *settings, size_t *count, fc_error *error) {
    size_t column_count = 0;
    const fc_sheet_column *columns = fc_sheet_columns(table->sheet, &column_count);
    *count = 0;
    if (is_total(row->cells[0])) {
        return FC_REFUSE(
            error,
            "%s:%zu: \"%s\" looks like a row of totals; delete it, or give the case another label",
            table->path, row->line, row->cells[0]);
    }
    for (size_t i = 0; i < column_count; i++) {
        if (table->is_parameter[i] && row->cells[i][0] != '\0') {
            fc_setting *setting = &settings[(*count)++];
            *setting = (fc_setting){.key = table->keys[i], .origin = table->path};
            FC_TRY_AT(fc_value_parse(fc_key_parameter(setting->key), row->cells[i],
                                     &columns[i].notation, &setting->value, error),
                      error, "%s:%zu: %s", table->path, row->line, columns[i].name);
        }
    }
    return FC_OK;
}
