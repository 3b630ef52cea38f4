#include "cli/command.h"

static fc_status run(const cli_request *request, fc_error *error) {
    (void)request;
    return FC_FAIL(error, "report is not built yet");
}

const cli_command cli_report_command = {
    .name = "report", .operands = "", .summary = "", .examples = "", .run = run};
