#include "calibration/validate/validation.h"
#include "scenario/value.h"

static const char *const label_names[] = {"id", "group"};
static const char *const result_names[] = {"measured_memory_bytes",
                                           "predicted_memory_bytes",
                                           "memory_error_pct",
                                           "basis",
                                           "status",
                                           "remark",
                                           "source",
                                           "note"};

/* The columns of one figure. */
enum { MEASURED, PREDICTED, ERROR, LOW_END, HIGH_END, FIGURE_COLUMNS };

enum {
    MOST_COLUMNS = 2 * FC_MAX_GROUPS * FC_MAX_GROUP_ROWS,
    MOST_RESULT_COLUMNS =
        FC_COUNT_OF(result_names) + (size_t)FC_MEASURED_KINDS * FC_MAX_FIGURES * FIGURE_COLUMNS
};

/* The table while its columns are being collected. */
typedef struct {
    fc_validation_table *table;
    size_t of_key[FC_MAX_GROUPS][FC_MAX_GROUP_ROWS]; /* 0 if the key has no column yet */
    size_t first_extra;
    size_t first_figure;
    size_t of_figure[FC_MEASURED_KINDS][FC_MAX_FIGURES]; /* 0 if the figure has no columns yet */
    size_t first_result;
} layout;

static bool is_result_name(const char *name) {
    for (size_t i = 0; i < FC_COUNT_OF(result_names); i++) {
        if (strcmp(name, result_names[i]) == 0) {
            return true;
        }
    }
    return strncmp(name, "predicted_", strlen("predicted_")) == 0 ||
           strstr(name, "error_pct") != NULL;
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

static size_t figures_of(const fc_measured_descriptor *kind) {
    return kind->figure_count > 0 ? kind->figure_count : 1;
}

/* Kinds that name a figure alike share its columns. */
static size_t add_figure(layout *self, const fc_measured_figure *figure, fc_arena *arena) {
    fc_validation_table *table = self->table;
    const fc_column_name measured = fc_figure_column("measured_", figure, "");
    for (size_t c = self->first_figure; !arena->exhausted && c < table->column_count; c++) {
        if (strcmp(table->names[c], measured.text) == 0) {
            return c;
        }
    }
    const char *const names[FIGURE_COLUMNS] = {
        [MEASURED] = fc_arena_copy(arena, measured.text),
        [PREDICTED] = fc_arena_copy(arena, fc_figure_column("predicted_", figure, "").text),
        [ERROR] = fc_arena_format(arena, "%serror_pct", figure->stem),
        [LOW_END] = fc_arena_copy(arena, fc_figure_column("predicted_", figure, "p10_").text),
        [HIGH_END] = fc_arena_copy(arena, fc_figure_column("predicted_", figure, "p90_").text)};
    add_names(table, names, FIGURE_COLUMNS);
    return table->column_count - FIGURE_COLUMNS;
}

static void collect_figures(const fc_prediction *predictions, size_t count, fc_arena *arena,
                            layout *self) {
    self->first_figure = self->table->column_count;
    for (size_t i = 0; i < count; i++) {
        const fc_measured_kind kind = predictions[i].row->kind;
        const fc_measured_descriptor *descriptor = fc_measured_descriptor_of(kind);
        for (size_t f = 0; f < figures_of(descriptor); f++) {
            if (self->of_figure[kind][f] == 0) {
                self->of_figure[kind][f] = add_figure(self, &descriptor->figures[f], arena);
            }
        }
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
                table->column_count + MOST_RESULT_COLUMNS < MOST_COLUMNS) {
                table->names[table->column_count++] = name;
            }
        }
    }
    collect_figures(predictions, count, arena, self);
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

static fc_cell figure_cell(const fc_measured_figure *figure, double time_s) {
    const double value = !(time_s > 0) ? FC_ABSENT : figure->is_rate ? 1 / time_s : time_s;
    return fc_number(value, figure->is_rate ? FC_UNIT_PER_S : FC_UNIT_SECONDS);
}

static void fill_measured(const layout *self, const fc_prediction *prediction, fc_cell *row_cells) {
    const fc_measurement *row = prediction->row;
    const fc_measured_descriptor *kind = fc_measured_descriptor_of(row->kind);
    for (size_t f = 0; prediction->failure == NULL && f < figures_of(kind); f++) {
        row_cells[self->of_figure[row->kind][f] + PREDICTED] =
            figure_cell(&kind->figures[f], prediction->reading.figure_s[f]);
    }
    const fc_measured_figure *figure = &kind->figures[row->figure];
    const double low_side = figure->is_rate ? 1 : -1;
    fc_cell *cells = row_cells + self->of_figure[row->kind][row->figure];
    cells[MEASURED] = figure_cell(figure, row->measured_s);
    cells[ERROR] = percent_if(prediction->failure == NULL, fc_prediction_error(prediction));
    cells[LOW_END] = figure_cell(figure, fc_range_end_s(prediction, low_side));
    cells[HIGH_END] = figure_cell(figure, fc_range_end_s(prediction, -low_side));
}

static void fill_results(const fc_prediction *prediction, fc_cell *cells) {
    const fc_measurement *row = prediction->row;
    const bool predicted = prediction->failure == NULL;
    const bool measured_memory = row->measured_memory_bytes > 0;
    const bool predicted_memory = predicted && prediction->reading.memory_bytes > 0;
    const fc_cell results[] = {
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
        if (column < self->first_figure) {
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
        const bool starts_run = i == 0 || !predictions[i].row->shares_run;
        table->row_count += starts_run;
        fc_cell *cells = table->cells + (table->row_count - 1) * table->column_count;
        if (starts_run) {
            fill_row(&self, &predictions[i], arena, cells);
        }
        fill_measured(&self, &predictions[i], cells);
    }
    return arena->exhausted ? FC_OUT_OF_MEMORY(error) : (fc_status)FC_OK;
}
