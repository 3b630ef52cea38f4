#include "cli/commands.h"

#include <stdio.h>

#include "cli/options.h"
#include "cli/study.h"
#include "core/text.h"
#include "reports/terminal.h"

#define STUDY_OPTIONS                                                                             \
    (CLI_INPUT_OPTIONS | CLI_OUTPUT_OPTIONS | CLI_PLOT_OPTIONS | CLI_BIT(CLI_SWEEP) |             \
     CLI_BIT(CLI_CASES) | CLI_BIT(CLI_VERSUS) | CLI_BIT(CLI_PRICES) | CLI_BIT(CLI_RANGE) |        \
     CLI_BIT(CLI_SENSITIVITY) | CLI_BIT(CLI_SOLVE) | CLI_BIT(CLI_TARGET) | CLI_BIT(CLI_COLUMNS) | \
     CLI_BIT(CLI_SAVE) | CLI_BIT(CLI_EXPLAIN) | CLI_BIT(CLI_SHARD) | CLI_BIT(CLI_THREADS))

static bool buys_a_cluster(const fc_study *study) {
    return fc_study_entry_of(study)->review.lists_parts ||
           fc_study_column(study, "purchase_usd") != NULL;
}

bool cli_command_at(size_t index, cli_command *command) {
    static const cli_command *const others[] = {&cli_validate_command, &cli_calibrate_command,
                                                &cli_check_command,    &cli_report_command,
                                                &cli_list_command,     &cli_schema_command};
    const fc_study *study = NULL;
    for (size_t i = 0; (study = fc_study_at(i)) != NULL; i++, index--) {
        if (index == 0) {
            *command = (cli_command){
                .name = study->name,
                .operands = study->takes_quotes ? "[FILE.json...] QUOTE.csv..." : "[FILE.json...]",
                .summary = study->summary,
                .examples = study->examples,
                .options = STUDY_OPTIONS | (study->list_cables != NULL ? CLI_BIT(CLI_CABLING) : 0) |
                           (buys_a_cluster(study) ? CLI_BIT(CLI_RFQ) : 0),
                .takes_data = study->takes_quotes,
                .takes_quotes = study->takes_quotes,
                .run = cli_run_study,
                .study = study};
            return true;
        }
    }
    if (index < FC_COUNT_OF(others)) {
        *command = *others[index];
    }
    return index < FC_COUNT_OF(others);
}

static void write_entry(int width, const char *name, const char *text, fc_buffer *out) {
    char lead[64];
    snprintf(lead, sizeof lead, "  %-*s ", width, name);
    fc_write_wrapped(lead, text, out);
}

void cli_write_overview(fc_buffer *out) {
    fc_buffer_add_text(out,
                       "Fabricast forecasts what an AI cluster's interconnect will deliver.\n\n"
                       "Usage: fabricast COMMAND [FILE.json...] [options]\n\nCommands:\n");
    cli_command command;
    for (size_t i = 0; cli_command_at(i, &command); i++) {
        write_entry(11, command.name, command.summary, out);
    }
    fc_buffer_add_text(
        out,
        "\nExample:\n  fabricast train --set model.preset=llama-3.1-70b --set cluster.gpus=1024\n\n"
        "`fabricast COMMAND --help` gives a command's options and examples, and `fabricast "
        "--version`\nthe version. "
        "Exit status: 0 success, 2 bad input, 1 anything else.\n");
}

void cli_write_help(const cli_command *command, fc_buffer *out) {
    fc_buffer_format(out, "Usage: fabricast %s %s%s[options]\n\n", command->name, command->operands,
                     *command->operands != '\0' ? " " : "");
    fc_write_wrapped("", command->summary, out);
    fc_buffer_add_text(out, "\nExamples:\n");
    for (const char *line = command->examples; *line != '\0'; line += strspn(line, "\n")) {
        const size_t length = strcspn(line, "\n");
        fc_buffer_format(out, "  %.*s\n", (int)length, line);
        line += length;
    }
    fc_buffer_add_text(out, "\nOptions:\n");
    for (cli_option option = 0; option < CLI_OPTION_COUNT; option++) {
        const cli_option_row *row = cli_option_at(option);
        if (option == CLI_HELP || (command->options & CLI_BIT(option)) != 0) {
            char name[48] = "";
            if (row->letter != '\0') {
                fc_text_append(name, sizeof name, "-%c, ", row->letter);
            }
            fc_text_append(name, sizeof name, "--%s %s", row->name,
                           row->argument != NULL ? row->argument : "");
            write_entry(32, name, row->help, out);
        }
    }
    if (command->study != NULL) {
        fc_buffer_format(
            out,
            "\nScenario files are layers: later ones override earlier ones, and - is standard "
            "input.\n"
            "Its inputs: fabricast list parameters %s\nIts results: fabricast list columns %s\n",
            command->study->reads.sections, command->name);
    }
}
