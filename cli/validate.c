#include "calibration/refit/refit.h"
#include "calibration/validate/validation.h"
#include "cli/measured.h"
#include "cli/output.h"
#include "cli/plot.h"

static fc_status print_results(const cli_request *request, const fc_measurements *set,
                               const fc_prediction *predictions, fc_document *document,
                               fc_error *error) {
    if (request->format == FC_FORMAT_TABLE && cli_option_value(request, CLI_COLUMNS) == NULL) {
        const bool left_out = cli_option_value(request, CLI_LEFT_OUT) != NULL;
        FC_TRY(fc_validation_describe(predictions, set, left_out, document, error));
        return cli_write_document(cli_option_value(request, CLI_OUTPUT), document, error);
    }
    fc_validation_table table;
    FC_TRY(fc_validation_rows(predictions, set->count, &document->arena, &table, error));
    return cli_write_rows(request, table.names, table.column_count, table.cells, table.row_count,
                          error);
}

static fc_status validate(const cli_request *request, fc_measurements *set, fc_left_out *folds,
                          fc_document *document, fc_error *error) {
    const bool left_out = cli_option_value(request, CLI_LEFT_OUT) != NULL;
    if (left_out && cli_option_value(request, CLI_CALIBRATION) != NULL) {
        return FC_REFUSE(error, "--left-out fits the constants anew, so it cannot use "
                                "--calibration; give one of the two");
    }
    FC_TRY(cli_plot_accuracy_check(request, error));
    FC_TRY(cli_read_measurements(request, set, error));
    fc_prediction *predictions = NULL;
    fc_arena *arena = &document->arena;
    if (left_out) {
        FC_TRY(fc_predict_left_out(set, &request->inputs, folds, error));
        predictions = folds->predictions;
    } else {
        FC_TRY(fc_predict_all(set, &request->inputs, FC_WITH_RANGES, arena, &predictions, error));
    }
    FC_TRY(print_results(request, set, predictions, document, error));
    return cli_plot_predictions(request, predictions, set->count, arena, error);
}

static fc_status run(const cli_request *request, fc_error *error) {
    fc_measurements set = {0};
    fc_left_out folds = {0};
    fc_document document = {0};
    const fc_status status = validate(request, &set, &folds, &document, error);
    fc_left_out_free(&folds);
    fc_arena_free(&document.arena);
    fc_arena_free(&set.arena);
    return status;
}

const cli_command cli_validate_command = {
    .name = "validate",
    .operands = "[FILE.json...] TABLE.csv|LOG...",
    .summary = "Compare predictions with measurement tables and benchmark logs",
    .examples = "fabricast validate calibration/published.csv\n"
                "fabricast validate calibration/published.csv --format csv\n"
                "fabricast validate calibration/published.csv --columns id,measured_s,error_pct",
    .options = CLI_INPUT_OPTIONS | CLI_OUTPUT_OPTIONS | CLI_PLOT_OPTIONS | CLI_BIT(CLI_COLUMNS) |
               CLI_BIT(CLI_LEFT_OUT),
    .takes_data = true,
    .run = run};
