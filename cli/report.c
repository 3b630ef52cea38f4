/* fabricast report: one HTML file for a design review. */
#include "studies/review/report.h"

#include <stdlib.h>

#include "calibration/validate/nearest.h"
#include "cli/options.h"
#include "cli/output.h"
#include "core/text.h"

/* Appends one word for a POSIX shell. Inside single quotes only the quote itself is special. */
static void add_shell_word(fc_buffer *line, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+=.,/:%@";
    const bool is_plain = word[0] != '\0' && word[0] != '=' && word[strspn(word, plain)] == '\0';
    fc_buffer_add_text(line, is_plain ? " " : " '");
    for (; *word != '\0'; word++) {
        fc_buffer_add_text(line, *word == '\'' ? "'\\''" : (char[]){*word, '\0'});
    }
    fc_buffer_add_text(line, is_plain ? "" : "'");
}

static void describe_command(const cli_request *request, fc_document *document) {
    fc_buffer line = {0};
    fc_buffer_add_text(&line, "fabricast");
    for (int i = 1; i < request->argument_count; i++) {
        add_shell_word(&line, request->arguments[i]);
    }
    FC_DOC_SAY(document,
               "Fabricast %s wrote this report with the command below. Given the same "
               "input files, it writes the same report again.",
               FC_VERSION);
    fc_doc_add(document, FC_BLOCK_COMMAND, "%s", line.exhausted ? "" : line.bytes);
    document->arena.exhausted |= line.exhausted;
    fc_buffer_free(&line);
}

static void describe_nearest(fc_report *report, const fc_case *input, fc_forecast_kind kind) {
    fc_document *document = &report->sections[FC_REPORT_ACCURACY].document;
    const fc_published_run *nearest[FC_NEAREST_RUNS];
    const size_t count = fc_nearest_runs(input, kind, nearest);
    fc_nearest_runs_describe(nearest, count, document);
    fc_accuracy_point points[FC_NEAREST_RUNS];
    for (size_t i = 0; i < count; i++) {
        points[i] = nearest[i]->point;
    }
    fc_figure figure = fc_report_new_figure(report);
    fc_accuracy_figure(points, count, FC_ACCURACY_ERROR, &figure);
    fc_report_add_figure(report, FC_REPORT_ACCURACY, &figure);
    fc_shipped_accuracy_describe(kind, document);
}

static void describe_accuracy(fc_report *report) {
    const fc_study *study = report->study;
    fc_document *document = &report->sections[FC_REPORT_ACCURACY].document;
    if (report->entry->borrows_evidence) {
        FC_DOC_SAY(document,
                   "No error has been measured for the %s study as a whole. The nearest "
                   "evidence is that for collectives, which rest on the same links and fabrics.",
                   study->name);
    }
    const fc_review_part *part = &report->entry->review;
    for (fc_forecast_kind kind = 0; (int)kind < FC_FORECAST_KINDS; kind++) {
        fc_case own = report->cluster;
        if (part->evidence_case != NULL ? part->evidence_case(&report->cluster, kind, &own)
                                        : kind == report->entry->forecast) {
            describe_nearest(report, &own, kind);
        }
    }
}

/* What the request varies from row to row. */
typedef struct {
    fc_sweep sweep;
    const char *cases;
    fc_key keys[CLI_MOST_VARIED_KEYS];
    size_t key_count;
} variation;

static fc_status read_variation(const cli_request *request, fc_arena *arena, variation *varied,
                                fc_error *error) {
    FC_TRY(cli_read_sweep(request, arena, &varied->sweep, error));
    varied->cases = cli_option_value(request, CLI_CASES);
    if ((varied->cases != NULL) + (varied->sweep.axis_count > 0) +
            (request->options[CLI_VERSUS].count > 0) >
        1) {
        return FC_REFUSE(error, "a report takes one of --sweep, --cases and --versus");
    }
    if (varied->cases == NULL) {
        varied->key_count = cli_varied_keys(NULL, &varied->sweep, varied->keys);
        return FC_OK;
    }
    if (strcmp(varied->cases, "-") == 0) {
        return FC_REFUSE(error, "a report reads its --cases from a file, not from standard input");
    }
    fc_case_table table;
    FC_TRY(fc_case_table_open(varied->cases, request->inputs.encoding, NULL, &table, error));
    varied->key_count = cli_varied_keys(&table, &varied->sweep, varied->keys);
    fc_sheet_close(table.sheet);
    return FC_OK;
}

static fc_status choose_study(const cli_request *request, const variation *varied,
                              const fc_study **study, fc_error *error) {
    const char *name = cli_option_value(request, CLI_STUDY);
    *study = name != NULL
                 ? fc_study_find(name)
                 : fc_report_natural_study(&request->inputs, varied->keys, varied->key_count);
    if (*study != NULL) {
        return FC_OK;
    }
    char names[FC_MESSAGE_BYTES / 4] = "";
    for (size_t i = 0; fc_study_at(i) != NULL; i++) {
        fc_text_append(names, sizeof names, "%s%s", i > 0 ? ", " : "", fc_study_at(i)->name);
    }
    return name != NULL ? FC_REFUSE(error, "--study: \"%.60s\" is not one of %s", name, names)
                        : FC_REFUSE(error,
                                    "the scenario has no goal, phases or model to report "
                                    "on; give one, or name a study with --study: %s",
                                    names);
}

/* Without gnuplot the report is written all the same, and the status then tells what it lacks. */
static fc_status write_page(const cli_request *request, const fc_report *report, fc_error *error) {
    fc_buffer html = {0};
    fc_status status = fc_write_html(&report->page, &html, error);
    if (status == FC_INFEASIBLE) {
        fc_error_prefix(error, "the report was written without its pictures");
    }
    if (status == FC_OK || status == FC_INFEASIBLE) {
        const fc_status written =
            cli_write_bytes(cli_option_value(request, CLI_OUTPUT), &html, error);
        status = written != FC_OK ? written : status;
    }
    fc_buffer_free(&html);
    return status;
}

static fc_status write_report(const cli_request *request, cli_alternatives *alternatives,
                              fc_report *report, fc_error *error) {
    const fc_study *study = NULL;
    variation varied = {0};
    FC_TRY(read_variation(request, &report->described.arena, &varied, error));
    FC_TRY(choose_study(request, &varied, &study, error));
    FC_TRY(cli_alternatives_make(request, alternatives, error));
    cli_remark_unread(study, alternatives, NULL, varied.keys, varied.key_count);
    const fc_report_subject subject = {alternatives->items, alternatives->count, &varied.sweep,
                                       varied.cases};
    FC_TRY(fc_report_build(study, &subject, report, error));
    describe_accuracy(report);
    describe_command(request, &report->sections[FC_REPORT_COMMAND].document);
    return write_page(request, report, error);
}

static fc_status run(const cli_request *request, fc_error *error) {
    fc_report *report = calloc(1, sizeof *report);
    if (report == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    cli_alternatives alternatives = {0};
    const fc_status status = write_report(request, &alternatives, report, error);
    fc_report_free(report);
    free(report);
    cli_alternatives_free(&alternatives);
    return status;
}

const cli_command cli_report_command = {
    .name = "report",
    .operands = "[FILE.json...] [QUOTE.csv...]",
    .summary = "One self-contained HTML file for a design review",
    .examples = "fabricast report --set model.preset=llama-3.1-70b --set goal.deadline=30days -o "
                "plan.html\n"
                "fabricast report --set model.preset=deepseek-v3 --set cluster.gpus=2048 --versus "
                "network.oversubscription=2 -o taper.html\n"
                "fabricast report --study collective --set cluster.gpus=1024 --set "
                "network.sharp=on -o allreduce.html",
    .options = CLI_INPUT_OPTIONS | CLI_BIT(CLI_PRICES) | CLI_BIT(CLI_VERSUS) | CLI_BIT(CLI_RANGE) |
               CLI_BIT(CLI_SWEEP) | CLI_BIT(CLI_CASES) | CLI_BIT(CLI_STUDY) | CLI_BIT(CLI_OUTPUT),
    .takes_data = true,
    .takes_quotes = true,
    .run = run,
    .sole_format = "HTML"};
