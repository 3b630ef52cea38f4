#include "cli/command.h"

static fc_status run(const cli_request *request, fc_error *error) {
    (void)request;
    return FC_FAIL(error, "check is not built yet");
}

const cli_command cli_check_command = {
    .name = "check", .operands = "", .summary = "", .examples = "", .run = run};
