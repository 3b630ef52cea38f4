/* The option table, and the parsing of a command line into a request. */
#ifndef FC_CLI_OPTIONS_H
#define FC_CLI_OPTIONS_H

#include "cli/command.h"

typedef struct {
    const char *name;
    const char *argument; /* NULL for a flag */
    const char *help;
    bool repeats;
    char letter;
} cli_option_row;

const cli_option_row *cli_option_at(cli_option option);

/* `arguments[0]` is the program and `arguments[1]` the command. Free the request with
 * fc_arena_free(&request->inputs.arena), after a failure too. */
fc_status cli_parse(const cli_command *command, int count, char *const *arguments,
                    cli_request *request, fc_error *error);

/* Reads a whole number within bounds from an option's argument. */
fc_status cli_option_count(cli_option option, const char *text, int64_t least, int64_t most,
                           int64_t *count, fc_error *error);

#endif
