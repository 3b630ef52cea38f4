#include "calibration/check/check.h"

#include "calibration/check/suggest.h"
#include "calibration/measurement_file.h"
#include "cli/check_fabric.h"
#include "cli/measured.h"
#include "cli/output.h"
#include "scenario/value.h"

static fc_status read_tolerance(const cli_request *request, double *tolerance, fc_error *error) {
    static const fc_parameter share = {
        "tolerance", {FC_TYPE_REAL, 0}, FC_UNIT_FRACTION, .min = 0, .max = 0.99};
    const char *text = cli_option_value(request, CLI_TOLERANCE);
    fc_value value = {.number = FC_ABSENT};
    if (text != NULL) {
        FC_TRY_AT(fc_value_parse(&share, text, NULL, &value, error), error, "--tolerance");
    }
    *tolerance = value.number;
    return FC_OK;
}

static bool wants_document(const cli_request *request) {
    return request->format == FC_FORMAT_TABLE && cli_option_value(request, CLI_COLUMNS) == NULL;
}

static fc_status write_table(const cli_request *request, const fc_check_table *table,
                             fc_error *error) {
    return cli_write_rows(request, table->names, table->column_count, table->cells,
                          table->row_count, error);
}

static fc_status print_verdicts(const cli_request *request, const fc_check *check,
                                fc_document *document, fc_error *error) {
    if (wants_document(request)) {
        fc_check_describe(check, document);
        return cli_write_document(cli_option_value(request, CLI_OUTPUT), document, error);
    }
    const fc_gaps *gaps = &check->clusters[0].gaps;
    for (size_t i = 0; check->cluster_count == 1 && i < gaps->count; i++) {
        const char *command = gaps->at[i].command;
        cli_remark("%s%s%s", gaps->at[i].what, command != NULL ? " Run: " : "",
                   command != NULL ? command : "");
    }
    fc_check_table table;
    FC_TRY(fc_check_rows(check, &document->arena, &table, error));
    return write_table(request, &table, error);
}

static fc_status suggest(const cli_request *request, double tolerance, fc_document *document,
                         fc_error *error) {
    if (request->data_files.count > 0) {
        return FC_REFUSE(error, "--suggest takes a scenario and no logs, but got %s",
                         request->data_files.items[0]);
    }
    fc_suggestion suggestion;
    FC_TRY(fc_check_suggest(&request->inputs, tolerance, &document->arena, &suggestion, error));
    if (wants_document(request)) {
        fc_suggestion_describe(&suggestion, document);
        return cli_write_document(cli_option_value(request, CLI_OUTPUT), document, error);
    }
    fc_check_table table;
    FC_TRY(fc_suggestion_rows(&suggestion, &document->arena, &table, error));
    return write_table(request, &table, error);
}

/* A job's log may list the fabric too, or have a line that looks like a cabling sheet's header. */
static bool holds_measurements(const cli_request *request) {
    fc_measurements set = {.takes_failed_runs = true};
    fc_error error;
    fc_measurements_read(&set, request->data_files.items, 1, &request->inputs, &error);
    const bool has_any = set.count > 0 || set.last_run != NULL;
    fc_arena_free(&set.arena);
    return has_any;
}

static fc_status check_logs(const cli_request *request, fc_measurements *set, fc_document *document,
                            fc_error *error) {
    double tolerance = 0;
    FC_TRY(read_tolerance(request, &tolerance, error));
    if (cli_option_value(request, CLI_SUGGEST) != NULL) {
        return suggest(request, tolerance, document, error);
    }
    if (cli_names_fabric(request) && !holds_measurements(request)) {
        return cli_check_fabric(request, tolerance, error);
    }
    FC_TRY(cli_read_measurements(request, set, error));
    fc_check check;
    FC_TRY(fc_check_run(set, &request->inputs, tolerance, &set->arena, &check, error));
    FC_TRY(print_verdicts(request, &check, document, error));
    if (check.failed > 0) {
        return FC_NO_ANSWER(error, "the check failed for %zu of %zu sweep%s", check.failed,
                            check.judged, check.judged == 1 ? "" : "s");
    }
    return FC_OK;
}

static fc_status run(const cli_request *request, fc_error *error) {
    fc_measurements set = {.takes_failed_runs = true};
    fc_document document = {0};
    const fc_status status = check_logs(request, &set, &document, error);
    fc_arena_free(&document.arena);
    fc_arena_free(&set.arena);
    return status;
}

const cli_command cli_check_command = {
    .name = "check",
    .operands = "[FILE.json...] LOG|TABLE.csv|FABRIC_FILE...",
    .summary = "Pass or fail a delivered cluster's benchmark logs against its forecast, or its "
               "cabling against the order",
    .examples = "fabricast check examples/acceptance.txt --set network.link=ib-ndr\n"
                "fabricast check examples/acceptance.txt --tolerance 40% --format csv\n"
                "fabricast check --suggest --set cluster.gpu=b200 --set cluster.gpus=1024\n"
                "fabricast check examples/fabric-delivered.txt examples/fabric-order.json",
    .options = CLI_INPUT_OPTIONS | CLI_OUTPUT_OPTIONS | CLI_BIT(CLI_COLUMNS) |
               CLI_BIT(CLI_TOLERANCE) | CLI_BIT(CLI_SUGGEST),
    .takes_data = true,
    .run = run};
