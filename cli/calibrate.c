#include "cli/command.h"

static fc_status run(const cli_request *request, fc_error *error) {
    (void)request;
    return FC_FAIL(error, "calibrate is not built yet");
}

const cli_command cli_calibrate_command = {
    .name = "calibrate", .operands = "", .summary = "", .examples = "", .run = run};
