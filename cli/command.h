/* A parsed command line, and the commands that act on one. */
#ifndef FC_CLI_COMMAND_H
#define FC_CLI_COMMAND_H

#include "analysis/alternative.h"
#include "reports/writer.h"
#include "studies/registry.h"

typedef enum {
    CLI_SET,
    CLI_SWEEP,
    CLI_CASES,
    CLI_VERSUS,
    CLI_CALIBRATION,
    CLI_PRICES,
    CLI_RANGE,
    CLI_SENSITIVITY,
    CLI_SOLVE,
    CLI_TARGET,
    CLI_FIT,
    CLI_LEFT_OUT,
    CLI_TOLERANCE,
    CLI_SUGGEST,
    CLI_STUDY,
    CLI_FORMAT,
    CLI_COLUMNS,
    CLI_OUTPUT,
    CLI_SAVE,
    CLI_CABLING,
    CLI_RFQ,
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
    cli_list scenario_files;
    cli_list data_files;   /* operands that are not scenario files */
    fc_inputs inputs;      /* scenario files, --calibration, --prices, --set and --range */
    fc_format format;      /* --format, or what the name after -o implies */
    const fc_study *study; /* the command's, or NULL */
} cli_request;

typedef struct {
    const char *name;
    const char *operands; /* "TABLE.csv..." */
    const char *summary;
    const char *examples; /* commands, one on each line */
    unsigned options;     /* CLI_BIT of each option that it takes */
    bool takes_data;      /* operands other than JSON scenarios go to `data_files` */
    bool takes_quotes;    /* those are vendors' quotes, which go into the inputs */
    fc_status (*run)(const cli_request *request, fc_error *error);
    const fc_study *study;   /* NULL for a command that is not a study */
    const char *sole_format; /* "HTML", where -o takes no other; else NULL */
} cli_command;

extern const cli_command cli_validate_command, cli_calibrate_command, cli_check_command,
    cli_report_command, cli_list_command, cli_schema_command;

/* The option's argument ("" for a flag), or NULL if it was not given. */
const char *cli_option_value(const cli_request *request, cli_option option);

/* The base, then each --versus. */
typedef struct {
    fc_alternative items[FC_MAX_ALTERNATIVES];
    size_t count;
} cli_alternatives;

/* Free them after a failure too. */
fc_status cli_alternatives_make(const cli_request *request, cli_alternatives *alternatives,
                                fc_error *error);
void cli_alternatives_free(cli_alternatives *alternatives);

#endif
