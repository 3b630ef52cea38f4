#include "analysis/comparison.h"

#include <stdlib.h>

#include "analysis/alternative.h"
#include "scenario/scenario_writer.h"
#include "scenario/value.h"

static fc_status run(const fc_study *study, fc_outcome *outcome) {
    outcome->result = calloc(1, study->result_bytes);
    if (outcome->result == NULL) {
        return FC_OUT_OF_MEMORY(&outcome->error);
    }
    FC_TRY(fc_resolve(outcome->input.inputs, NULL, 0, &outcome->input.scenario, &outcome->error));
    return fc_study_run(study, &outcome->input, outcome->result, &outcome->error);
}

fc_status fc_outcome_run(const fc_study *study, const fc_inputs *inputs, const char *name,
                         fc_outcome *outcome) {
    *outcome = (fc_outcome){.name = name,
                            .words = name,
                            .input = {.inputs = inputs, .with_ranges = true, .with_details = true}};
    outcome->status = run(study, outcome);
    return outcome->status;
}

void fc_outcome_free(fc_outcome *outcome) {
    free(outcome->result);
    outcome->result = NULL;
}

fc_status fc_outcome_save(const fc_study *study, const fc_outcome *outcome, fc_buffer *out,
                          fc_error *error) {
    fc_inputs pinned;
    fc_status status = fc_inputs_branch(outcome->input.inputs, &pinned, error);
    if (status == FC_OK && study->pin != NULL) {
        status = study->pin(&outcome->input, outcome->result, &pinned, error);
    }
    status = status == FC_OK ? fc_scenario_write(&pinned, out, error) : status;
    fc_arena_free(&pinned.arena);
    return status;
}

enum { MOST_CELLS = 2 * FC_MAX_ALTERNATIVES };

/* Alternatives are lettered, since their names may be long. */
static char letter(size_t index) {
    return (char)('A' + index);
}

static void start_table(const char *title, size_t count, bool with_changes, fc_document *document) {
    const char *headers[MOST_CELLS] = {title};
    size_t used = 1;
    for (size_t i = 0; i < count; i++) {
        headers[used++] = fc_doc_format(document, "%c", letter(i)).text;
        if (with_changes && i > 0) {
            headers[used++] = fc_doc_format(document, "%c vs A", letter(i)).text;
        }
    }
    fc_doc_table(document, headers, used);
}

static void describe_input(const fc_outcome *outcomes, size_t count, fc_key key,
                           fc_document *document) {
    const fc_parameter *parameter = fc_key_parameter(key);
    const fc_value base = fc_scenario_get(&outcomes[0].input.scenario, key);
    bool shown = false;
    for (size_t i = 1; i < count; i++) {
        const fc_scenario *scenario = &outcomes[i].input.scenario;
        shown |= (key.job != NULL || fc_scenario_is_set(scenario, key)) &&
                 strcmp(fc_value_spell(parameter, base).text,
                        fc_value_spell(parameter, fc_scenario_get(scenario, key)).text) != 0;
    }
    if (shown) {
        fc_cell cells[MOST_CELLS] = {fc_doc_format(document, "%s", fc_key_full_name(key).text)};
        for (size_t i = 0; i < count; i++) {
            cells[1 + i] = fc_doc_format(
                document, "%s",
                fc_value_show(parameter, fc_scenario_get(&outcomes[i].input.scenario, key)).text);
        }
        fc_doc_row(document, cells, 1 + count);
    }
}

static void describe_inputs(const fc_outcome *outcomes, size_t count, fc_document *document) {
    start_table("Input", count, false, document);
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        describe_input(outcomes, count, key, document);
    }
    for (size_t i = 0; i < count; i++) {
        const fc_inputs *inputs = outcomes[i].input.inputs;
        for (size_t at = 0; at < inputs->setting_count; at++) {
            const fc_key key = inputs->settings[at].key;
            bool is_new = key.job != NULL;
            for (size_t earlier = 0; earlier < i; earlier++) {
                is_new &= fc_inputs_find(outcomes[earlier].input.inputs, key) == NULL;
            }
            if (is_new) {
                describe_input(outcomes, count, key, document);
            }
        }
    }
}

static fc_cell cell_of(const fc_study *study, const fc_column *column, const fc_outcome *outcome) {
    return fc_study_cell(study, column, outcome->result, 0, outcome->status);
}

static void describe_column(const fc_study *study, const fc_column *column,
                            const fc_outcome *outcomes, size_t count, fc_document *document) {
    fc_cell cells[MOST_CELLS] = {fc_text(column->label), cell_of(study, column, &outcomes[0])};
    for (size_t i = 1; i < count; i++) {
        cells[2 * i] = cell_of(study, column, &outcomes[i]);
        const double change = fc_percent_change(cells[1].number, cells[2 * i].number);
        cells[2 * i + 1] = fc_is_absent(change) || change == 0
                               ? fc_text("")
                               : fc_doc_format(document, "%+.1f%%", change);
    }
    fc_doc_row(document, cells, 2 * count);
}

static void describe_headline(const fc_study *study, const fc_outcome *outcomes, size_t index,
                              fc_document *document) {
    const fc_column *headline = fc_study_compared_by(study, &outcomes[0].input);
    const fc_outcome *outcome = &outcomes[index];
    const double value = cell_of(study, headline, outcome).number;
    const double change = fc_percent_change(cell_of(study, headline, &outcomes[0]).number, value);
    const fc_cell name = fc_doc_format(document, "%c: %s", letter(index), outcome->name);
    if (outcome->status != FC_OK) {
        FC_DOC_ROW(document, name, fc_text("no answer"));
    } else if (index == 0 || fc_is_absent(change)) {
        FC_DOC_ROW(document, name, fc_number(value, headline->unit));
    } else {
        FC_DOC_ROW(document, name, fc_number(value, headline->unit),
                   change == 0 ? fc_text("the same") : fc_doc_format(document, "%+.1f%%", change));
    }
}

void fc_comparison_describe(const fc_study *study, const fc_outcome *outcomes, size_t count,
                            const fc_column *const *columns, size_t column_count,
                            fc_document *document) {
    FC_DOC_TABLE(document, "Alternative", fc_study_compared_by(study, &outcomes[0].input)->label,
                 "Change");
    for (size_t i = 0; i < count; i++) {
        describe_headline(study, outcomes, i, document);
    }
    describe_inputs(outcomes, count, document);
    start_table("Result", count, true, document);
    for (size_t i = 0; i < (columns != NULL ? column_count : study->column_count); i++) {
        const fc_column *column = columns != NULL ? columns[i] : &study->columns[i];
        if (columns != NULL || (column->flags & (FC_COLUMN_DEFAULT | FC_COLUMN_RANGE)) != 0) {
            describe_column(study, column, outcomes, count, document);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (outcomes[i].status != FC_OK) {
            FC_DOC_NOTE(document, "%c has no answer: %s", letter(i), outcomes[i].error.message);
        }
    }
}
