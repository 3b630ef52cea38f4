#include "scenario/schema.h"

#include "cli/output.h"

static fc_status run(const cli_request *request, fc_error *error) {
    fc_buffer text = {0};
    FC_TRY(fc_schema_write(&text, error));
    return cli_write_and_free(cli_option_value(request, CLI_OUTPUT), &text, error);
}

const cli_command cli_schema_command = {
    .name = "schema",
    .operands = "",
    .summary = "The JSON Schema of a scenario, for completion and checks in an editor.",
    .examples = "fabricast schema -o scenario.schema.json\n",
    .options = CLI_BIT(CLI_OUTPUT),
    .run = run,
    .sole_format = "JSON",
};
