/* Sweeps and case tables. */
#include "analysis/batch.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/plot.h"
#include "cli/progress.h"
#include "cli/study.h"

enum { MOST_SHARDS = 1000000 };

static fc_status emit(void *output, const fc_buffer *text, const fc_batch_progress *progress,
                      fc_error *error) {
    cli_progress_rows(progress->rows, progress->planned_rows);
    return cli_output_write(output, text, error);
}

static fc_status read_shard(const cli_study_run *run, fc_batch *batch, fc_error *error) {
    const char *given = cli_option_value(run->request, CLI_SHARD);
    char *text = fc_arena_copy(run->arena, given != NULL ? given : "1/1");
    char *slash = text != NULL ? strchr(text, '/') : NULL;
    if (slash == NULL) {
        return FC_REFUSE(error, "--shard: \"%.80s\" is not I/N, as in 3/16", given);
    }
    *slash = '\0';
    int64_t count = 0;
    int64_t index = 0;
    FC_TRY(cli_option_count(CLI_SHARD, slash + 1, 1, MOST_SHARDS, &count, error));
    FC_TRY(cli_option_count(CLI_SHARD, text, 1, count, &index, error));
    if (count > 1 && run->request->format == FC_FORMAT_TABLE) {
        return FC_REFUSE(error, "--shard needs --format csv or json, whose parts can be joined");
    }
    batch->shard = (uint64_t)index - 1;
    batch->shard_count = (uint64_t)count;
    return FC_OK;
}

static fc_status stream(const cli_study_run *run, fc_batch *batch, fc_error *error) {
    cli_output output;
    FC_TRY(cli_output_open(cli_option_value(run->request, CLI_OUTPUT), &output, error));
    batch->emit = emit;
    batch->context = &output;
    fc_batch_progress progress = {0};
    const fc_status status =
        cli_output_close(&output, fc_batch_run(batch, &progress, error), error);
    if (status == FC_OK && progress.failed_rows > 0) {
        cli_remark("%s of %s rows have no answer; the status column says why",
                   fc_show((double)progress.failed_rows, FC_UNIT_COUNT).text,
                   fc_show((double)progress.rows, FC_UNIT_COUNT).text);
    }
    return status;
}

static fc_status check_overlap(const fc_case_table *cases, const fc_sweep *sweep, fc_error *error) {
    for (size_t axis = 0; cases != NULL && axis < sweep->axis_count; axis++) {
        if (fc_case_table_has(cases, sweep->axes[axis].key)) {
            return FC_REFUSE(error, "%s is both swept and a column of %s",
                             fc_key_full_name(sweep->axes[axis].key).text, cases->path);
        }
    }
    return FC_OK;
}

static fc_status run_rows(const cli_study_run *run, const fc_case_table *cases,
                          const fc_sweep *sweep, fc_error *error) {
    const cli_request *request = run->request;
    FC_TRY(check_overlap(cases, sweep, error));
    const fc_selection_scope scope = {
        run->study, cases, sweep, run->alternatives->count > 1, false, request->format};
    fc_selection selection;
    FC_TRY_AT(fc_selection_make(&scope, cli_option_value(request, CLI_COLUMNS), run->arena,
                                &selection, error),
              error, "--columns");
    if (cli_option_value(request, CLI_RANGE) != NULL &&
        (selection.result_flags & FC_COLUMN_RANGE) == 0) {
        return FC_REFUSE(error, "--range changes only the p10 and p90 columns of a sweep or case "
                                "table; name them in --columns");
    }
    fc_batch batch = {.selection = &selection,
                      .layout = cli_row_layout(request, selection.names, selection.count),
                      .alternatives = run->alternatives->items,
                      .alternative_count = run->alternatives->count,
                      .threads = run->threads};
    FC_TRY(read_shard(run, &batch, error));
    fc_key varied[CLI_MOST_VARIED_KEYS];
    cli_remark_unread(run->study, run->alternatives, NULL, varied,
                      cli_varied_keys(cases, sweep, varied));
    return stream(run, &batch, error);
}

fc_status cli_run_batch(const cli_study_run *run, fc_error *error) {
    const cli_request *request = run->request;
    fc_sweep sweep = {.read = &run->study->reads};
    FC_TRY(cli_read_sweep(request, run->arena, &sweep, error));
    FC_TRY(cli_plot_check(request, run->study, &sweep, error));
    const char *cases_path = cli_option_value(request, CLI_CASES);
    if (cases_path == NULL) {
        FC_TRY(run_rows(run, NULL, &sweep, error));
        return cli_plot_sweep(request, run->study, &sweep, run->followed, error);
    }
    fc_case_table cases;
    FC_TRY(fc_case_table_open(cases_path, request->inputs.encoding, &run->study->reads, &cases,
                              error));
    const fc_status status = run_rows(run, &cases, &sweep, error);
    fc_sheet_close(cases.sheet);
    return status == FC_OK ? cli_plot_cases(request, run->study, run->followed, error) : status;
}
