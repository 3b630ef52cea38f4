/* One scenario, or a few side by side. */
#include "analysis/evidence/provenance.h"
#include "analysis/placement.h"
#include "analysis/selection.h"
#include "cli/output.h"
#include "cli/plot.h"
#include "cli/study.h"
#include "studies/quote/request.h"

/* The outcomes and the columns to print of them. */
typedef struct {
    const cli_study_run *run;
    fc_sweep no_sweep;
    fc_selection_scope scope;
    fc_selection selection;
    fc_outcome outcomes[FC_MAX_ALTERNATIVES];
    size_t count;
} answers;

static fc_status fail_as(const fc_outcome *outcome, fc_error *error) {
    *error = outcome->error;
    return outcome->status;
}

static fc_status evaluate_all(answers *self, fc_error *error) {
    const cli_study_run *run = self->run;
    FC_TRY(cli_plot_check(run->request, run->study, NULL, error));
    self->scope = (fc_selection_scope){
        run->study,          NULL, &self->no_sweep, run->alternatives->count > 1, true,
        run->request->format};
    FC_TRY_AT(fc_selection_make(&self->scope, cli_option_value(run->request, CLI_COLUMNS),
                                run->arena, &self->selection, error),
              error, "--columns");
    while (self->count < run->alternatives->count) {
        const fc_alternative *alternative = &run->alternatives->items[self->count];
        fc_outcome *outcome = &self->outcomes[self->count++];
        if (fc_outcome_run(run->study, &alternative->inputs, alternative->name, outcome) ==
            FC_FAILED) {
            return fail_as(outcome, error);
        }
        outcome->words = alternative->words;
    }
    cli_remark_unread(run->study, run->alternatives, self->outcomes, NULL, 0);
    return FC_OK;
}

/* A lone outcome gives every row that it ranks; alternatives give their best. */
static fc_status write_rows(const answers *self, fc_error *error) {
    const cli_study_run *run = self->run;
    const fc_outcome *base = &self->outcomes[0];
    size_t row_count = self->count;
    while (self->count == 1 && base->status == FC_OK &&
           fc_study_row(run->study, base->result, row_count) != NULL) {
        row_count++;
    }
    const size_t width = self->selection.count;
    fc_cell *cells = fc_arena_alloc(run->arena, row_count * width, sizeof *cells);
    fc_shown *texts = fc_arena_alloc(run->arena, row_count * width, sizeof *texts);
    if (run->arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    const double base_headline =
        fc_study_cell(run->study, fc_study_headline(run->study), base->result, 0, base->status)
            .number;
    for (size_t i = 0; i < row_count; i++) {
        const fc_outcome *outcome = self->count > 1 ? &self->outcomes[i] : base;
        const fc_evaluated row = {NULL,
                                  &outcome->input.scenario,
                                  outcome->name,
                                  outcome->result,
                                  self->count > 1 ? 0 : i,
                                  outcome->status,
                                  outcome->error.message,
                                  i > 0 ? base_headline : FC_ABSENT};
        fc_selection_cells(&self->selection, &row, cells + i * width, texts + i * width);
    }
    const fc_row_layout layout = cli_row_layout(run->request, self->selection.names, width);
    fc_buffer text = {0};
    fc_write_rows(&layout, cells, row_count, &text);
    return cli_write_and_free(cli_option_value(run->request, CLI_OUTPUT), &text, error);
}

static fc_status write_sensitivity(const cli_study_run *run, const fc_sensitivity *sensitivity,
                                   fc_error *error) {
    enum { WIDTH = 6 };
    static const char *const names[WIDTH] = {"input",  "low",           "high",
                                             "column", "result_at_low", "result_at_high"};
    const fc_column *column = sensitivity->column;
    fc_cell cells[FC_MAX_RANGES + 1][WIDTH] = {
        {fc_text("all"), fc_text(NULL), fc_text(NULL), fc_text(column->name),
         fc_number(sensitivity->p10, column->unit), fc_number(sensitivity->p90, column->unit)}};
    for (size_t i = 0; i < sensitivity->swing_count; i++) {
        const fc_swing *swing = &sensitivity->swings[i];
        const fc_unit unit = fc_key_parameter(swing->range.key)->unit;
        const fc_cell row[WIDTH] = {
            fc_text(fc_arena_copy(run->arena, fc_key_full_name(swing->range.key).text)),
            fc_number(swing->range.low, unit),
            fc_number(swing->range.high, unit),
            fc_text(column->name),
            fc_number(swing->ends[0].result, column->unit),
            fc_number(swing->ends[1].result, column->unit)};
        memcpy(cells[i + 1], row, sizeof row);
    }
    return cli_write_rows(run->request, names, WIDTH, &cells[0][0], sensitivity->swing_count + 1,
                          error);
}

static fc_status save(const cli_study_run *run, const fc_outcome *outcome, const char *path,
                      fc_error *error) {
    fc_buffer text = {0};
    fc_status status = fc_outcome_save(run->study, outcome, &text, error);
    status = status == FC_OK ? cli_write_bytes(path, &text, error) : status;
    fc_buffer_free(&text);
    return status;
}

static fc_status write_cabling(const cli_study_run *run, const fc_case *input, const char *path,
                               fc_error *error) {
    const bool decimal_comma = cli_option_value(run->request, CLI_DECIMAL_COMMA) != NULL;
    fc_buffer text = {0};
    fc_status status = run->study->list_cables(input, decimal_comma, &text, error);
    status = status == FC_OK ? cli_write_bytes(path, &text, error) : status;
    fc_buffer_free(&text);
    return status;
}

static const fc_column *followed_in(const cli_study_run *run, const fc_outcome *base) {
    return run->follows_by_default ? fc_study_compared_by(run->study, &base->input) : run->followed;
}

static fc_status write_request(const cli_study_run *run, const fc_outcome *outcome,
                               const char *path, fc_error *error) {
    const fc_review_part *part = &fc_study_entry_of(run->study)->review;
    fc_case cluster = outcome->input;
    if (part->choose_cluster != NULL) {
        FC_TRY(part->choose_cluster(&outcome->input, outcome->result, &cluster, error));
    }
    fc_buffer text = {0};
    fc_write_quote_request(&cluster, cli_option_value(run->request, CLI_DECIMAL_COMMA) != NULL,
                           &text);
    return cli_write_and_free(path, &text, error);
}

/* When the answer goes out as rows, the words around it go to standard error. */
static fc_status present(const answers *self, const fc_sensitivity *sensitivity,
                         fc_document *document, fc_error *error) {
    const cli_request *request = self->run->request;
    const fc_study *study = self->run->study;
    const fc_outcome *outcome = &self->outcomes[0];
    const bool only_sensitivity =
        sensitivity != NULL && cli_option_value(request, CLI_SENSITIVITY) != NULL;
    const bool in_words = request->format == FC_FORMAT_TABLE &&
                          cli_option_value(request, CLI_COLUMNS) == NULL && !only_sensitivity;
    if (in_words) {
        fc_study_describe(study, &outcome->input, outcome->result, document);
        fc_provenance_note(study, &outcome->input, outcome->result, document);
    }
    fc_provenance_constants(&outcome->input, in_words, document);
    if (sensitivity != NULL && !only_sensitivity) {
        fc_sensitivity_describe(sensitivity, document);
    }
    if (cli_option_value(request, CLI_EXPLAIN) != NULL) {
        FC_DOC_HEADING(document, "How it is worked out");
        study->explain(&outcome->input, outcome->result, document);
        FC_DOC_HEADING(document, "Inputs");
        fc_provenance_describe(study, &outcome->input, document);
    } else if (in_words) {
        const char *details = fc_doc_drop_details(document);
        FC_DOC_SAY(document, "--explain gives each formula, and each input with its source%s%s.",
                   *details != '\0' ? ". It also adds: " : "", details);
    }
    if (in_words) {
        return cli_write_document(cli_option_value(request, CLI_OUTPUT), document, error);
    }
    cli_remark_document(document);
    return only_sensitivity ? write_sensitivity(self->run, sensitivity, error)
                            : write_rows(self, error);
}

static fc_status answer_single(answers *self, fc_document *document, fc_error *error) {
    const cli_study_run *run = self->run;
    const fc_outcome *outcome = &self->outcomes[0];
    if (outcome->status != FC_OK) {
        /* A script that reads standard output still gets its row, with the reason in `status`. */
        if (outcome->status == FC_INFEASIBLE && run->request->format != FC_FORMAT_TABLE &&
            cli_option_value(run->request, CLI_OUTPUT) == NULL) {
            FC_TRY(write_rows(self, error));
        }
        return fail_as(outcome, error);
    }
    const char *cabling_path = cli_option_value(run->request, CLI_CABLING);
    if (cabling_path != NULL) {
        FC_TRY_AT(write_cabling(run, &outcome->input, cabling_path, error), error, "--cabling");
    }
    const char *request_path = cli_option_value(run->request, CLI_RFQ);
    if (request_path != NULL) {
        FC_TRY_AT(write_request(run, outcome, request_path, error), error, "--rfq");
    }
    fc_sensitivity sensitivity;
    const bool has_ranges = run->request->inputs.range_count > 0;
    if (has_ranges) {
        FC_TRY(fc_sensitivity_run(run->study, &outcome->input, followed_in(run, outcome),
                                  &sensitivity, error));
    }
    FC_TRY(present(self, has_ranges ? &sensitivity : NULL, document, error));
    const char *save_path = cli_option_value(run->request, CLI_SAVE);
    if (save_path != NULL) {
        FC_TRY(save(run, outcome, save_path, error));
    }
    return cli_plot_study(run->request, run->study, &outcome->input, outcome->result,
                          has_ranges ? &sensitivity : NULL, error);
}

static fc_status write_comparison(const answers *self, fc_document *document, fc_error *error) {
    const cli_study_run *run = self->run;
    const fc_column **columns =
        fc_arena_alloc(run->arena, self->selection.count, sizeof(const fc_column *));
    if (columns == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    size_t count = 0;
    for (size_t i = 0; i < self->selection.count; i++) {
        if (self->selection.sources[i].kind == FC_SOURCE_RESULT) {
            columns[count++] = self->selection.sources[i].column;
        }
    }
    const bool chosen = cli_option_value(run->request, CLI_COLUMNS) != NULL;
    fc_comparison_describe(run->study, self->outcomes, self->count, chosen ? columns : NULL, count,
                           document);
    return cli_write_document(cli_option_value(run->request, CLI_OUTPUT), document, error);
}

static fc_status answer_comparison(answers *self, fc_document *document, fc_error *error) {
    const cli_study_run *run = self->run;
    bool any_answer = false;
    for (size_t i = 0; i < self->count; i++) {
        any_answer |= self->outcomes[i].status == FC_OK;
    }
    if (!any_answer) {
        return fail_as(&self->outcomes[0], error);
    }
    FC_TRY(run->request->format == FC_FORMAT_TABLE ? write_comparison(self, document, error)
                                                   : write_rows(self, error));
    return cli_plot_comparison(run->request, run->study, self->outcomes, self->count,
                               followed_in(run, self->outcomes), error);
}

static fc_status run_with(const cli_study_run *run,
                          fc_status (*answer)(answers *, fc_document *, fc_error *),
                          fc_error *error) {
    answers *self = fc_arena_alloc(run->arena, 1, sizeof *self);
    if (self == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    self->run = run;
    fc_document document = {0};
    fc_status status = evaluate_all(self, error);
    if (status == FC_OK) {
        status = answer(self, &document, error);
    }
    for (size_t i = 0; i < self->count; i++) {
        fc_outcome_free(&self->outcomes[i]);
    }
    fc_arena_free(&document.arena);
    return status;
}

fc_status cli_run_single(const cli_study_run *run, fc_error *error) {
    return run_with(run, answer_single, error);
}

fc_status cli_run_comparison(const cli_study_run *run, fc_error *error) {
    return run_with(run, answer_comparison, error);
}
