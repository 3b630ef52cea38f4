#include "analysis/selection.h"

#include <stdio.h>

#include "core/text.h"
#include "scenario/value.h"

static fc_status add(fc_selection *selection, const char *name, fc_column_source source,
                     fc_arena *arena, fc_error *error) {
    selection->names = fc_arena_grow(arena, selection->names, selection->count, sizeof name);
    selection->sources = fc_arena_grow(arena, selection->sources, selection->count, sizeof source);
    if (arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    selection->names[selection->count] = name;
    selection->sources[selection->count++] = source;
    selection->result_flags |= source.column != NULL ? source.column->flags : 0;
    return FC_OK;
}

/* A time or a rate carries its unit in the header, so that the output reads back as cases. */
static const char *header_of(fc_key key, fc_format format, fc_arena *arena) {
    const fc_unit unit = fc_key_parameter(key)->unit;
    const bool needs_unit = format != FC_FORMAT_TABLE && fc_unit_must_be_written(unit);
    return needs_unit
               ? fc_arena_format(arena, "%s (%s)", fc_key_full_name(key).text, fc_unit_symbol(unit))
               : fc_arena_copy(arena, fc_key_full_name(key).text);
}

static fc_status add_parameter(fc_selection *selection, fc_key key, fc_arena *arena,
                               fc_error *error) {
    return add(selection, header_of(key, selection->scope->format, arena),
               (fc_column_source){FC_SOURCE_PARAMETER, .key = key}, arena, error);
}

/* Finds a column that the study or the runner fills. */
static bool find_output(const fc_selection_scope *scope, const char *name, fc_column_source *source,
                        const char **proper_name) {
    static const struct {
        const char *name;
        fc_source_kind kind;
    } runner_columns[] = {{"status", FC_SOURCE_STATUS},
                          {"alternative", FC_SOURCE_ALTERNATIVE},
                          {"change_pct", FC_SOURCE_CHANGE}};
    for (size_t i = 0; i < (scope->has_alternatives ? FC_COUNT_OF(runner_columns) : 1); i++) {
        if (fc_text_same_name(name, runner_columns[i].name)) {
            *source = (fc_column_source){.kind = runner_columns[i].kind};
            *proper_name = runner_columns[i].name;
            return true;
        }
    }
    *source = (fc_column_source){FC_SOURCE_RESULT, .column = fc_study_column(scope->study, name)};
    *proper_name = source->column != NULL ? source->column->name : NULL;
    return source->column != NULL;
}

/* A user's own column keeps its title, with "_input" added if a result has that name. */
static fc_status add_case_column(fc_selection *selection, size_t index, fc_arena *arena,
                                 fc_error *error) {
    const fc_case_table *cases = selection->scope->cases;
    size_t count = 0;
    const char *name = fc_sheet_columns(cases->sheet, &count)[index].title;
    fc_column_source clash;
    const char *clashing_name = NULL;
    if (cases->is_parameter[index]) {
        name = header_of(cases->keys[index], selection->scope->format, arena);
    } else if (find_output(selection->scope, name, &clash, &clashing_name)) {
        name = fc_arena_format(arena, "%s_input", name);
    } else if (*name == '\0') {
        return FC_OK;
    }
    return add(selection, name, (fc_column_source){FC_SOURCE_CASE_CELL, .case_column = index},
               arena, error);
}

static fc_status refuse_name(const fc_study *study, const char *name, fc_error *error) {
    const char *nearest = "status";
    for (size_t i = 0; i < study->column_count; i++) {
        if (fc_text_distance(name, study->columns[i].name) < fc_text_distance(name, nearest)) {
            nearest = study->columns[i].name;
        }
    }
    return FC_REFUSE(error,
                     "%s has no column \"%.80s\"; the nearest is %s (`fabricast list columns %s` "
                     "gives them all)",
                     study->name, name, nearest, study->name);
}

fc_status fc_selection_find_result(const fc_study *study, const char *name,
                                   const fc_column **column, fc_error *error) {
    *column = fc_study_column(study, name);
    return *column != NULL ? FC_OK : refuse_name(study, name, error);
}

static fc_status add_named(fc_selection *selection, const char *name, fc_arena *arena,
                           fc_error *error) {
    const fc_selection_scope *scope = selection->scope;
    fc_column_source source;
    const char *proper_name = NULL;
    if (find_output(scope, name, &source, &proper_name)) {
        return add(selection, proper_name, source, arena, error);
    }
    if (fc_job_key_find(name, NULL, arena, &source.key, NULL) == FC_OK) {
        return add_parameter(selection, source.key, arena, error);
    }
    const int case_column = scope->cases != NULL ? fc_sheet_find(scope->cases->sheet, name) : -1;
    if (case_column >= 0) {
        return add_case_column(selection, (size_t)case_column, arena, error);
    }
    return strchr(name, '.') != NULL
               ? fc_job_key_find(name, &scope->study->reads, arena, &source.key, error)
               : refuse_name(scope->study, name, error);
}

static fc_status add_usual(fc_selection *selection, bool every_result, fc_arena *arena,
                           fc_error *error) {
    const fc_selection_scope *scope = selection->scope;
    for (size_t i = 0; scope->cases != NULL && i < scope->cases->column_count; i++) {
        FC_TRY(add_case_column(selection, i, arena, error));
    }
    for (size_t i = 0; i < scope->sweep->axis_count; i++) {
        FC_TRY(add_parameter(selection, scope->sweep->axes[i].key, arena, error));
    }
    if (scope->has_alternatives) {
        FC_TRY(add_named(selection, "alternative", arena, error));
    }
    for (size_t i = 0; i < scope->study->column_count; i++) {
        if (every_result || (scope->study->columns[i].flags & FC_COLUMN_DEFAULT) != 0) {
            FC_TRY(add_named(selection, scope->study->columns[i].name, arena, error));
        }
    }
    if (scope->has_alternatives) {
        FC_TRY(add_named(selection, "change_pct", arena, error));
    }
    return add_named(selection, "status", arena, error);
}

fc_status fc_selection_make(const fc_selection_scope *scope, const char *names, fc_arena *arena,
                            fc_selection *selection, fc_error *error) {
    *selection = (fc_selection){.scope = scope};
    if (names == NULL || fc_text_same_name(names, "all")) {
        return add_usual(selection, scope->every_result || names != NULL, arena, error);
    }
    char *rest = fc_arena_copy(arena, names);
    if (rest == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    for (const char *name = NULL; (name = fc_text_next_item(&rest)) != NULL;) {
        FC_TRY(add_named(selection, name, arena, error));
    }
    return selection->count > 0 ? FC_OK : refuse_name(scope->study, names, error);
}

static fc_cell parameter_cell(const fc_scenario *scenario, fc_key key, fc_shown *text) {
    const fc_parameter *parameter = fc_key_parameter(key);
    const fc_value value = fc_scenario_get(scenario, key);
    const char *word = fc_value_word(parameter, value);
    if (word == NULL && parameter->field.type == FC_TYPE_DIMS) {
        snprintf(text->text, sizeof text->text, "%.39s", fc_value_show(parameter, value).text);
        word = text->text;
    }
    return word != NULL ? fc_text(word) : fc_number(value.number, parameter->unit);
}

static fc_cell change_cell(const fc_study *study, const fc_evaluated *row) {
    const fc_cell headline =
        fc_study_cell(study, fc_study_headline(study), row->result, row->rank, row->status);
    return fc_number(fc_percent_change(row->base_headline, headline.number), FC_UNIT_PERCENT);
}

static fc_cell cell_of(const fc_selection_scope *scope, const fc_column_source *source,
                       const fc_evaluated *row, fc_shown *text) {
    switch (source->kind) {
    case FC_SOURCE_CASE_CELL: {
        const char *cell = row->case_cells[source->case_column];
        if (*cell == '\0' || !scope->cases->is_parameter[source->case_column]) {
            return fc_text(*cell != '\0' ? cell : NULL);
        }
        return parameter_cell(row->scenario, scope->cases->keys[source->case_column], text);
    }
    case FC_SOURCE_PARAMETER:
        return parameter_cell(row->scenario, source->key, text);
    case FC_SOURCE_ALTERNATIVE:
        return fc_text(row->alternative);
    case FC_SOURCE_CHANGE:
        return change_cell(scope->study, row);
    case FC_SOURCE_STATUS:
        return fc_text(row->status == FC_OK ? "ok" : row->problem);
    case FC_SOURCE_RESULT:
        break;
    }
    return fc_study_cell(scope->study, source->column, row->result, row->rank, row->status);
}

void fc_selection_cells(const fc_selection *selection, const fc_evaluated *row, fc_cell *cells,
                        fc_shown *texts) {
    const void *answer =
        row->status == FC_OK ? fc_study_row(selection->scope->study, row->result, row->rank) : NULL;
    for (size_t i = 0; i < selection->count; i++) {
        const fc_column *column = selection->sources[i].column;
        /* Most cells are plain numbers, and this is the inner loop of every sweep. */
        if (answer != NULL && column != NULL && fc_field_is_numeric(column->field)) {
            cells[i].text = NULL;
            cells[i].number = fc_field_number(column->field, answer);
            cells[i].unit = column->unit;
        } else {
            cells[i] = cell_of(selection->scope, &selection->sources[i], row, &texts[i]);
        }
    }
}
