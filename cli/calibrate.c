#include "calibration/calibrate/calibrate.h"
#include "cli/measured.h"
#include "cli/output.h"
#include "cli/plot.h"

typedef struct {
    fc_measurements set;
    fc_calibration calibration;
    fc_document document;
    fc_buffer file;
} job;

static fc_status plot_fit(const cli_request *request, job *self, fc_error *error) {
    if (cli_option_value(request, CLI_PLOT) == NULL) {
        return FC_OK;
    }
    fc_calibration *calibration = &self->calibration;
    for (size_t i = 0; i < calibration->row_count; i++) {
        fc_predict(calibration->rows[i].row, &calibration->inputs, FC_WITH_RANGES,
                   &calibration->arena, &calibration->after[i]);
    }
    return cli_plot_predictions(request, calibration->after, calibration->row_count,
                                &calibration->arena, error);
}

static fc_status calibrate(const cli_request *request, job *self, fc_error *error) {
    const char *path = cli_option_value(request, CLI_OUTPUT);
    const cli_list *wanted = &request->options[CLI_FIT];
    FC_TRY(cli_plot_accuracy_check(request, error));
    FC_TRY(cli_read_measurements(request, &self->set, error));
    FC_TRY(fc_calibrate(&self->set, &request->inputs, wanted->items, wanted->count,
                        &self->calibration, error));
    FC_TRY(fc_calibration_choose_next(&self->calibration, error));
    FC_TRY(fc_calibration_describe(&self->calibration, &self->document, error));
    if (path == NULL) {
        FC_DOC_NOTE(&self->document, "Nothing was saved; add -o FIT.json to keep the fit.");
    } else {
        FC_TRY(fc_calibration_print(&self->calibration, &self->file, error));
        FC_TRY(cli_write_bytes(path, &self->file, error));
        FC_DOC_SAY(&self->document, "Saved. Add --calibration %s to any study to use it.", path);
    }
    if (path == NULL || strcmp(path, "-") != 0) {
        FC_TRY(cli_write_document(NULL, &self->document, error));
    }
    return plot_fit(request, self, error);
}

static fc_status run(const cli_request *request, fc_error *error) {
    job self = {0};
    const fc_status status = calibrate(request, &self, error);
    fc_buffer_free(&self.file);
    fc_arena_free(&self.document.arena);
    fc_calibration_free(&self.calibration);
    fc_arena_free(&self.set.arena);
    return status;
}

const cli_command cli_calibrate_command = {
    .name = "calibrate",
    .operands = "[FILE.json...] TABLE.csv|LOG... -o FIT.json",
    .summary = "Fit the models to your own benchmark logs or measurement tables",
    .examples = "fabricast calibrate examples/trial.json examples/trial-synthetic.txt\n"
                "fabricast calibrate examples/trial.json examples/trial-synthetic.txt "
                "--fit network.transport_efficiency",
    .options = CLI_INPUT_OPTIONS | CLI_PLOT_OPTIONS | CLI_BIT(CLI_OUTPUT) | CLI_BIT(CLI_FIT),
    .takes_data = true,
    .run = run,
    .sole_format = "JSON"};
