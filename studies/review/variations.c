#include "studies/review/variations.h"

enum { MOST_RESULTS = 7 };

/* The headline, then the usual columns that have a unit, which fit a page. */
static size_t choose_columns(const fc_study *study, const fc_column **columns) {
    size_t count = 0;
    columns[count++] = fc_study_headline(study);
    for (size_t i = 0; i < study->column_count && count < MOST_RESULTS; i++) {
        const fc_column *column = &study->columns[i];
        if ((column->flags & FC_COLUMN_DEFAULT) != 0 && column != columns[0] &&
            column->field.type == FC_TYPE_REAL) {
            columns[count++] = column;
        }
    }
    return count;
}

void fc_report_cases(const fc_study *study, const fc_case_rows *rows, fc_document *document) {
    const fc_column *columns[MOST_RESULTS];
    const size_t count = choose_columns(study, columns);
    const char *headers[MOST_RESULTS + 1] = {"Case"};
    for (size_t i = 0; i < count; i++) {
        headers[i + 1] = columns[i]->label != NULL ? columns[i]->label : columns[i]->name;
    }
    fc_doc_table(document, headers, count + 1);
    for (const fc_outcome *row = rows->outcomes; row < rows->outcomes + rows->count; row++) {
        fc_cell cells[MOST_RESULTS + 1] = {fc_text(row->words)};
        for (size_t i = 0; i < count; i++) {
            cells[i + 1] = fc_study_cell(study, columns[i], row->result, 0, row->status);
        }
        fc_doc_row(document, cells, count + 1);
    }
    for (const fc_outcome *row = rows->outcomes; row < rows->outcomes + rows->count; row++) {
        if (row->status != FC_OK) {
            FC_DOC_NOTE(document, "%s has no answer: %s", row->words, row->error.message);
        }
    }
    if (rows->has_more) {
        FC_DOC_NOTE(document, "These are the first %zu rows; `fabricast %s` prints them all.",
                    rows->count, study->name);
    }
}

void fc_report_cases_span(const fc_study *study, const fc_case_rows *rows, fc_document *document) {
    const fc_column *column = fc_study_headline(study);
    const fc_outcome *ends[2] = {NULL, NULL};
    double values[2] = {0, 0};
    for (const fc_outcome *row = rows->outcomes; row < rows->outcomes + rows->count; row++) {
        const double value = fc_study_cell(study, column, row->result, 0, row->status).number;
        for (size_t side = 0; side < 2 && !fc_is_absent(value); side++) {
            if (ends[side] == NULL || (side == 0 ? value < values[0] : value > values[1])) {
                ends[side] = row;
                values[side] = value;
            }
        }
    }
    if (ends[0] != NULL && ends[1] != NULL) {
        FC_DOC_SAY(document, "%s over %s%zu cases: from %s (%s) to %s (%s).", column->label,
                   rows->has_more ? "the first " : "", rows->count,
                   fc_show(values[0], column->unit).text, ends[0]->words,
                   fc_show(values[1], column->unit).text, ends[1]->words);
    }
}
