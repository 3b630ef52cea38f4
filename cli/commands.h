/* Every command: the studies first, then the rest. */
#ifndef FC_CLI_COMMANDS_H
#define FC_CLI_COMMANDS_H

#include "cli/command.h"

/* False past the last. */
bool cli_command_at(size_t index, cli_command *command);

void cli_write_overview(fc_buffer *out);
void cli_write_help(const cli_command *command, fc_buffer *out);

#endif
