/* --solve. */
#include "analysis/break_even.h"
#include "cli/output.h"
#include "cli/study.h"
#include "core/text.h"
#include "scenario/value.h"

/* Without LOW..HIGH, the search covers all that the parameter allows. */
static fc_status read_search(const cli_study_run *run, fc_input_range *search, fc_error *error) {
    const char *given = cli_option_value(run->request, CLI_SOLVE);
    if (strchr(given, '=') != NULL) {
        char *text = NULL;
        FC_TRY(
            fc_assignment_split(given, &run->study->reads, run->arena, &search->key, &text, error));
        return fc_range_parse(search->key, text, search, error);
    }
    FC_TRY(fc_job_key_find(given, &run->study->reads, run->arena, &search->key, error));
    const fc_parameter *parameter = fc_key_parameter(search->key);
    search->low = parameter->min;
    search->high = parameter->max;
    return fc_parameter_is_numeric(parameter)
               ? FC_OK
               : FC_REFUSE(error, "%s is not a number; compare its values with --sweep", given);
}

static fc_status read_target(const cli_study_run *run, fc_break_even_question *question,
                             fc_error *error) {
    if (run->alternatives->count != (run->target != NULL ? 1U : 2U)) {
        return FC_REFUSE(error,
                         "--solve needs either --target COLUMN=VALUE or one --versus to tie with");
    }
    if (run->target == NULL) {
        question->kind = FC_TARGET_TIE;
        question->rival = &run->alternatives->items[1];
    } else if (fc_text_same_name(run->target, "max") || fc_text_same_name(run->target, "min")) {
        question->kind = fc_text_same_name(run->target, "max") ? FC_TARGET_MAX : FC_TARGET_MIN;
    } else {
        const fc_unit unit = run->followed->unit;
        const fc_notation as_printed = {FC_DECIMAL_POINT, fc_unit_symbol(unit)};
        FC_TRY_AT(fc_quantity_parse(run->target, unit, &as_printed, &question->target, error),
                  error, "--target %s", run->followed->name);
    }
    return FC_OK;
}

fc_status cli_run_solve(const cli_study_run *run, fc_error *error) {
    const cli_request *request = run->request;
    fc_break_even_question question = {
        .study = run->study, .inputs = &request->inputs, .column = run->followed};
    FC_TRY_AT(read_search(run, &question.search, error), error, "--solve");
    FC_TRY(read_target(run, &question, error));
    cli_remark_unread(run->study, run->alternatives, NULL, &question.search.key, 1);
    fc_break_even answer;
    FC_TRY(fc_break_even_solve(&question, &answer, error));
    fc_document document = {0};
    fc_break_even_describe(&question, &answer, &document);
    fc_status status = FC_OK;
    if (request->format == FC_FORMAT_TABLE) {
        status = cli_write_document(cli_option_value(request, CLI_OUTPUT), &document, error);
    } else {
        const fc_key_name key = fc_key_full_name(question.search.key);
        const char *const names[] = {"input",    "value", "column", "result", "alternative_result",
                                     "crossings"};
        const fc_cell cells[] = {
            fc_text(key.text),
            fc_number(answer.input, FC_UNIT_NONE),
            fc_text(run->followed->name),
            fc_number(answer.result, FC_UNIT_NONE),
            fc_number(answer.rival_result, FC_UNIT_NONE),
            fc_count((int64_t)answer.crossings + (answer.relapses > 0 ? 2 : 0))};
        status = cli_write_rows(request, names, FC_COUNT_OF(names), cells, 1, error);
    }
    fc_arena_free(&document.arena);
    return status;
}
