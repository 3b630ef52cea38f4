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

/* Names of minor parameters that a buyer's sheet is far likelier to use in their everyday sense. */
static const char *const everyday_words[] = {"name",     "cost", "offer", "fabric",
                                             "measured", "rows", "header"};

/* A column that is not a parameter but was surely meant as one: it is in a known section, is a
 * parameter's name without its section, or is a few keystrokes from a full name. */
static bool is_near_miss(const char *name, fc_key *nearest) {
    size_t distance = 0;
    *nearest = fc_key_nearest(name, &distance);
    const size_t section_length = strcspn(name, ".");
    fc_key_name section;
    snprintf(section.text, sizeof section.text, "%.*s", (int)section_length, name);
    return (name[section_length] == '.' && fc_section_find(section.text) != NULL) ||
           (distance == 0 && !is_one_of(name, everyday_words, FC_COUNT_OF(everyday_words))) ||
           fc_text_distance(name, fc_key_full_name(*nearest).text) <= NEAR_MISS_EDITS;
}

static bool is_known_column(const char *name) {
    fc_key key;
    return fc_key_find(name, &key, NULL) == FC_OK || fc_text_same_name(name, "measured_s");
}

bool fc_case_table_has(const fc_case_table *table, fc_key key) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->is_parameter[i] && fc_key_equal(table->keys[i], key)) {
            return true;
        }
    }
    return false;
}

static fc_status read_header(fc_case_table *table, fc_error *error) {
    const fc_sheet_column *columns = fc_sheet_columns(table->sheet, &table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        const bool is_parameter = fc_key_find(columns[i].name, &table->keys[i], NULL) == FC_OK;
        if (is_parameter && fc_case_table_has(table, table->keys[i])) {
            return FC_REFUSE(error, "%s: column %zu: \"%s\" is in the header twice", table->path,
                             i + 1, columns[i].name);
        }
        table->is_parameter[i] = is_parameter;
    }
    for (size_t i = 0; i < table->column_count; i++) {
        fc_key nearest;
        if (!table->is_parameter[i] && is_near_miss(columns[i].name, &nearest) &&
            (strchr(columns[i].name, '.') != NULL || !fc_case_table_has(table, nearest))) {
            return FC_REFUSE(error,
                             "%s: column %zu: \"%.80s\" is not a parameter; did you mean %s? If it "
                             "is a column of your own, name it less like one",
                             table->path, i + 1, columns[i].name, fc_key_full_name(nearest).text);
        }
    }
    return FC_OK;
}

fc_status fc_case_table_open(const char *path, const char *encoding, fc_case_table *table,
                             fc_error *error) {
    const fc_sheet_options options = {
        is_known_column,
        "parameter names such as cluster.gpus, as `fabricast list parameters` gives them",
        encoding};
    *table = (fc_case_table){.path = path};
    FC_TRY(fc_sheet_open(path, &options, &table->sheet, error));
    const fc_status status = read_header(table, error);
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
