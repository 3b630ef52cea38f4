#include "cli/study.h"

#include <omp.h>

#include "analysis/evidence/provenance.h"
#include "analysis/selection.h"
#include "cli/options.h"
#include "cli/output.h"
#include "core/text.h"

enum { MOST_THREADS = 256 };

#define MANY_ROWS (CLI_BIT(CLI_SWEEP) | CLI_BIT(CLI_CASES))

/* Options that would be ignored beside these others. */
static const struct {
    cli_option option;
    unsigned excluded;
} conflicts[] = {
    {CLI_EXPLAIN, MANY_ROWS | CLI_BIT(CLI_VERSUS) | CLI_BIT(CLI_SOLVE)},
    {CLI_SAVE, MANY_ROWS | CLI_BIT(CLI_VERSUS) | CLI_BIT(CLI_SOLVE)},
    {CLI_CABLING, MANY_ROWS | CLI_BIT(CLI_VERSUS) | CLI_BIT(CLI_SOLVE)},
    {CLI_RFQ, MANY_ROWS | CLI_BIT(CLI_VERSUS) | CLI_BIT(CLI_SOLVE)},
    {CLI_SENSITIVITY, MANY_ROWS | CLI_BIT(CLI_VERSUS) | CLI_BIT(CLI_SOLVE)},
    {CLI_SOLVE, MANY_ROWS | CLI_BIT(CLI_PLOT) | CLI_BIT(CLI_COLUMNS)},
    {CLI_PLOT, CLI_BIT(CLI_SHARD)},
    {CLI_SHARD, CLI_BIT(CLI_CASES)},
};

static bool has(const cli_request *request, cli_option option) {
    return request->options[option].count > 0;
}

static fc_status check_options(const cli_request *request, fc_error *error) {
    for (size_t i = 0; i < FC_COUNT_OF(conflicts); i++) {
        for (cli_option other = 0; has(request, conflicts[i].option) && other < CLI_OPTION_COUNT;
             other++) {
            if ((conflicts[i].excluded & CLI_BIT(other)) != 0 && has(request, other)) {
                return FC_REFUSE(error, "--%s cannot be combined with --%s",
                                 cli_option_at(conflicts[i].option)->name,
                                 cli_option_at(other)->name);
            }
        }
    }
    if (has(request, CLI_SHARD) && !has(request, CLI_SWEEP)) {
        return FC_REFUSE(error, "--shard splits a --sweep, and there is none");
    }
    if (has(request, CLI_SENSITIVITY) && request->inputs.range_count == 0) {
        return FC_REFUSE(error, "--sensitivity needs at least one --range KEY=LOW..HIGH");
    }
    if (has(request, CLI_PLOT) && has(request, CLI_CASES) &&
        (has(request, CLI_SWEEP) || has(request, CLI_VERSUS) || has(request, CLI_FIGURE) ||
         strcmp(cli_option_value(request, CLI_CASES), "-") == 0)) {
        return FC_REFUSE(error, "--plot draws a bar for each row of a --cases file, so it cannot "
                                "take --sweep, --versus, --figure or standard input as well");
    }
    if (has(request, CLI_PLOT) && has(request, CLI_SWEEP) && has(request, CLI_VERSUS)) {
        return FC_REFUSE(
            error,
            "--plot cannot show --versus over a sweep; make the alternative a second --sweep");
    }
    return FC_OK;
}

static bool is_numeric(const fc_column *column) {
    return column != NULL && fc_field_is_numeric(column->field);
}

/* The column that --target names, or the first number among --columns, or the study's headline. */
static fc_status choose_followed(cli_study_run *run, fc_error *error) {
    const char *target = cli_option_value(run->request, CLI_TARGET);
    const char *columns = cli_option_value(run->request, CLI_COLUMNS);
    char *text = fc_arena_copy(run->arena, target != NULL    ? target
                                           : columns != NULL ? columns
                                                             : "");
    if (text == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    if (target == NULL) {
        for (const char *name = NULL;
             !is_numeric(run->followed) && (name = fc_text_next_item(&text)) != NULL;) {
            run->followed = fc_study_column(run->study, name);
        }
        run->follows_by_default = !is_numeric(run->followed);
        run->followed = run->follows_by_default ? fc_study_headline(run->study) : run->followed;
        return FC_OK;
    }
    char *equals = strchr(text, '=');
    if (equals != NULL) {
        *equals = '\0';
        run->target = fc_text_trim(equals + 1);
    }
    FC_TRY_AT(fc_selection_find_result(run->study, fc_text_trim(text), &run->followed, error),
              error, "--target");
    if (run->target != NULL && !has(run->request, CLI_SOLVE)) {
        return FC_REFUSE(error, "--target %s needs --solve KEY to name the input to vary", target);
    }
    return is_numeric(run->followed)
               ? FC_OK
               : FC_REFUSE(error, "--target: %s is not a number", run->followed->name);
}

/* A single answer carries these notes itself. */
static fc_status remark_on_constants(const cli_alternatives *alternatives, fc_error *error) {
    for (size_t i = 0; i < alternatives->count && alternatives->items[i].inputs.constant_count > 0;
         i++) {
        fc_case input = {.inputs = &alternatives->items[i].inputs};
        FC_TRY(fc_resolve(input.inputs, NULL, 0, &input.scenario, error));
        fc_document notes = {0};
        fc_provenance_constants(&input, false, &notes);
        cli_remark_notes(alternatives->items[i].name, &notes);
        fc_arena_free(&notes.arena);
    }
    return FC_OK;
}

static fc_status dispatch(cli_study_run *run, fc_error *error) {
    const cli_request *request = run->request;
    FC_TRY(choose_followed(run, error));
    int64_t threads = omp_get_max_threads();
    if (has(request, CLI_THREADS)) {
        FC_TRY(cli_option_count(CLI_THREADS, cli_option_value(request, CLI_THREADS), 1,
                                MOST_THREADS, &threads, error));
        omp_set_num_threads((int)threads);
    }
    run->threads = (int)threads;
    const bool many_rows = has(request, CLI_SWEEP) || has(request, CLI_CASES);
    if (!many_rows && !has(request, CLI_SOLVE) && !has(request, CLI_VERSUS)) {
        return cli_run_single(run, error);
    }
    FC_TRY(remark_on_constants(run->alternatives, error));
    if (has(request, CLI_SOLVE)) {
        return cli_run_solve(run, error);
    }
    return many_rows ? cli_run_batch(run, error) : cli_run_comparison(run, error);
}

fc_status cli_run_study(const cli_request *request, fc_error *error) {
    FC_TRY(check_options(request, error));
    fc_arena arena = {0};
    cli_alternatives alternatives;
    cli_study_run run = {.request = request,
                         .study = request->study,
                         .alternatives = &alternatives,
                         .arena = &arena};
    fc_status status = cli_alternatives_make(request, &alternatives, error);
    if (status == FC_OK) {
        status = dispatch(&run, error);
    }
    cli_alternatives_free(&alternatives);
    fc_arena_free(&arena);
    return status;
}
