#include "cli/command.h"

static fc_status run(const cli_request *request, fc_error *error) {
    (void)request;
    return FC_FAIL(error, "validate is not built yet");
}

const cli_command cli_validate_command = {
    .name = "validate", .operands = "", .summary = "", .examples = "", .run = run};
