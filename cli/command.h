/* A parsed command line, and the commands that act on one. */
#ifndef FC_CLI_COMMAND_H
#define FC_CLI_COMMAND_H

#include "reports/writer.h"
#include "studies/study.h"

typedef enum {
    CLI_SET,
    CLI_SWEEP,
    CLI_CASES,
    CLI_VERSUS,
    CLI_CALIBRATION,
    CLI_PRICES,
    CLI_RANGE,
    CLI_SOLVE,
    CLI_TARGET,
    CLI_FIT,
    CLI_LEFT_OUT,
    CLI_TOLERANCE,
    CLI_STUDY,
    CLI_FORMAT,
    CLI_COLUMNS,
    CLI_OUTPUT,
    CLI_SAVE,
    CLI_EXPLAIN,
    CLI_PLOT,
    CLI_FIGURE,
    CLI_KEEP_SCRIPT,
    CLI_ENCODING,
    CLI_DECIMAL_COMMA,
    CLI_SHARD,
    CLI_THREADS,
    CLI_HELP,
    CLI_OPTION_COUNT
} cli_option;

#define CLI_BIT(option) (1U << (option))
#define CLI_INPUT_OPTIONS (CLI_BIT(CLI_SET) | CLI_BIT(CLI_CALIBRATION) | CLI_BIT(CLI_ENCODING))
#define CLI_OUTPUT_OPTIONS (CLI_BIT(CLI_FORMAT) | CLI_BIT(CLI_OUTPUT) | CLI_BIT(CLI_DECIMAL_COMMA))
#define CLI_PLOT_OPTIONS (CLI_BIT(CLI_PLOT) | CLI_BIT(CLI_FIGURE) | CLI_BIT(CLI_KEEP_SCRIPT))

typedef struct {
    const char **items;
    size_t count;
} cli_list;

typedef struct {
    int argument_count; /* the command line as typed */
    char *const *arguments;
    cli_list options[CLI_OPTION_COUNT]; /* each option's arguments, in order */
    cli_list data_files;                /* operands that are not scenario files */
    fc_inputs inputs; /* scenario files, --calibration, --prices, --set and --range */
    fc_format format; /* --format, or what the name after -o implies */
} cli_request;

typedef struct {
    const char *name;
    const char *operands; /* "TABLE.csv..." */
    const char *summary;
    const char *examples; /* commands, one on each line */
    unsigned options;     /* CLI_BIT of each option that it takes */
    bool takes_data;      /* operands that do not end in .json go to `data_files` */
    fc_status (*run)(const cli_request *request, fc_error *error);
} cli_command;

extern const cli_command cli_validate_command, cli_calibrate_command, cli_check_command,
    cli_report_command, cli_list_command, cli_schema_command;

/* The option's argument ("" for a flag), or NULL if it was not given. */
const char *cli_option_value(const cli_request *request, cli_option option);

/* The base inputs with the index-th --versus on top. Free with fc_arena_free(&inputs->arena). */
fc_status cli_versus_inputs(const cli_request *request, size_t index, fc_inputs *inputs,
                            fc_error *error);

#endif
