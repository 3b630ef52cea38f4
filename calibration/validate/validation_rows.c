#include "calibration/validate/validation.h"
#include "scenario/value.h"

static const char *const label_names[] = {"id", "group"};
static const char *const result_names[] = {"measured_s",
                                           "predicted_s",
                                           "error_pct",
                                           "predicted_p10_s",
                                           "predicted_p90_s",
                                           "measured_memory_bytes",
                                           "predicted_memory_bytes",
                                           "memory_error_pct",
                                           "basis",
                                           "status",
                                           "remark",
                                           "source",
                                           "note"};

enum { MOST_COLUMNS = 2 * FC_MAX_GROUPS * FC_MAX_GROUP_ROWS };

/* The table while its columns are being collected. */
typedef struct {
    fc_validation_table *table;
    size_t of_key[FC_MAX_GROUPS][FC_MAX_GROUP_ROWS]; /* 0 if the key has no column yet */
    size_t first_extra;
    size_t first_result;
} layout;

static bool is_result_name(const char *name) {
    for (size_t i = 0; i < FC_COUNT_OF(result_names); i++) {
        if (strcmp(name, result_names[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* The column of a user's own, or table->column_count if it has none. */
static size_t extra_column(const layout *self, const char *name) {
    size_t column = self->first_extra;
    while (column < self->table->column_count && strcmp(self->table->names[column], name) != 0) {
        column++;
    }
    return column;
}

static void add_names(fc_validation_table *table, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        table->names[table->column_count++] = names[i];
    }
}

static void collect_columns(const fc_prediction *predictions, size_t count, fc_arena *arena,
                            layout *self) {
    fc_validation_table *table = self->table;
    add_names(table, label_names, FC_COUNT_OF(label_names));
    for (size_t i = 0; i < count; i++) {
        for (size_t s = 0; s < predictions[i].row->setting_count; s++) {
            const fc_key key = predictions[i].row->settings[s].key;
            if (self->of_key[key.group][key.row] == 0) {
                self->of_key[key.group][key.row] = table->column_count;
                table->names[table->column_count++] =
                    fc_arena_copy(arena, fc_key_full_name(key).text);
            }
        }
    }
    self->first_extra = table->column_count;
    for (size_t i = 0; i < count; i++) {
        for (size_t e = 0; e < predictions[i].row->extra_count; e++) {
            const char *name = predictions[i].row->extras[e].name;
            if (extra_column(self, name) == table->column_count && !is_result_name(name) &&
                table->column_count + FC_COUNT_OF(result_names) < MOST_COLUMNS) {
                table->names[table->column_count++] = name;
            }
        }
    }
    self->first_result = table->column_count;
    add_names(table, result_names, FC_COUNT_OF(result_names));
}

/* A bare rate or time would be ambiguous when the table is read again, so it keeps its unit. */
static fc_cell setting_cell(const fc_setting *setting, fc_arena *arena) {
    const fc_parameter *parameter = fc_key_parameter(setting->key);
    if (fc_value_word(parameter, setting->value) == NULL &&
        (parameter->field.type == FC_TYPE_COUNT || parameter->unit == FC_UNIT_BYTES)) {
        return fc_number(setting->value.number, parameter->unit);
    }
    return fc_text(fc_arena_copy(arena, fc_value_spell(parameter, setting->value).text));
}

static fc_cell percent_if(bool applies, double share) {
    return fc_number(applies ? 100 * share : FC_ABSENT, FC_UNIT_PERCENT);
}

static void fill_results(const fc_prediction *prediction, fc_cell *cells) {
    const fc_measurement *row = prediction->row;
    const bool predicted = prediction->failure == NULL;
    const bool measured_memory = row->measured_memory_bytes > 0;
    const bool predicted_memory = predicted && row->kind == FC_MEASURED_TRAINING;
    const fc_cell results[] = {
        fc_number(row->measured_s, FC_UNIT_SECONDS),
        fc_number(fc_predicted_s(prediction), FC_UNIT_SECONDS),
        percent_if(predicted, fc_prediction_error(prediction)),
        fc_number(fc_range_end_s(prediction, -1), FC_UNIT_SECONDS),
        fc_number(fc_range_end_s(prediction, 1), FC_UNIT_SECONDS),
        fc_number(measured_memory ? row->measured_memory_bytes : FC_ABSENT, FC_UNIT_MEMORY_BYTES),
        fc_number(predicted_memory ? prediction->reading.memory_bytes : FC_ABSENT,
                  FC_UNIT_MEMORY_BYTES),
        percent_if(predicted_memory && measured_memory,
                   measured_memory ? fc_memory_error(prediction) : 0),
        fc_text(prediction->basis),
        fc_text(predicted ? "ok" : prediction->failure),
        fc_text(row->not_fitted == NULL && row->is_mpi ? "MPI, not NCCL" : row->not_fitted),
        fc_text(row->source),
        fc_text(row->note)};
    _Static_assert(FC_COUNT_OF(results) == FC_COUNT_OF(result_names), "one cell for each name");
    memcpy(cells, results, sizeof results);
}

static void fill_row(const layout *self, const fc_prediction *prediction, fc_arena *arena,
                     fc_cell *cells) {
    const fc_measurement *row = prediction->row;
    for (size_t column = 0; column < self->first_result; column++) {
        cells[column] = fc_text(NULL);
    }
    cells[0] = fc_text(row->id);
    cells[1] = fc_text(row->group);
    for (size_t s = 0; s < row->setting_count; s++) {
        const fc_key key = row->settings[s].key;
        cells[self->of_key[key.group][key.row]] = setting_cell(&row->settings[s], arena);
    }
    for (size_t e = 0; e < row->extra_count; e++) {
        const size_t column = extra_column(self, row->extras[e].name);
        if (column < self->first_result) {
            cells[column] = fc_text(row->extras[e].text);
        }
    }
    fill_results(prediction, cells + self->first_result);
}

fc_status fc_validation_rows(const fc_prediction *predictions, size_t count, fc_arena *arena,
                             fc_validation_table *table, fc_error *error) {
    *table = (fc_validation_table){.names = fc_arena_alloc(arena, MOST_COLUMNS, sizeof(char *))};
    if (table->names == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    layout self = {.table = table};
    collect_columns(predictions, count, arena, &self);
    table->cells = fc_arena_alloc(arena, count, table->column_count * sizeof *table->cells);
    for (size_t i = 0; !arena->exhausted && i < count; i++) {
        fill_row(&self, &predictions[i], arena, table->cells + i * table->column_count);
    }
    return arena->exhausted ? FC_OUT_OF_MEMORY(error) : (fc_status)FC_OK;
}
