/* The option table, and the parsing of a command line into a request. */
#ifndef FC_CLI_OPTIONS_H
#define FC_CLI_OPTIONS_H

#include "analysis/sweep.h"
#include "cli/command.h"
#include "scenario/case_table.h"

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

/* Adds each --sweep. */
fc_status cli_read_sweep(const cli_request *request, fc_arena *arena, fc_sweep *sweep,
                         fc_error *error);

enum { CLI_MOST_VARIED_KEYS = FC_MAX_SWEEP_AXES + FC_MAX_SHEET_COLUMNS };

/* The keys of the axes and of the table, which may be NULL. Returns how many there are. */
size_t cli_varied_keys(const fc_case_table *cases, const fc_sweep *sweep, fc_key *varied);

#endif
