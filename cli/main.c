#include <gsl/gsl_errno.h>

#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "core/text.h"

static fc_status find_command(const char *name, cli_command *command, fc_error *error) {
    const char *nearest = "help";
    for (size_t i = 0; cli_command_at(i, command); i++) {
        if (strcmp(name, command->name) == 0) {
            return FC_OK;
        }
        nearest = fc_text_distance(name, command->name) < fc_text_distance(name, nearest)
                      ? command->name
                      : nearest;
    }
    return FC_REFUSE(error,
                     "unknown command \"%.80s\"; the nearest is %s (`fabricast --help` lists them)",
                     name, nearest);
}

static fc_status print_help(const char *name, fc_error *error) {
    fc_buffer text = {0};
    if (name == NULL) {
        cli_write_overview(&text);
    } else {
        cli_command command;
        FC_TRY(find_command(name, &command, error));
        cli_write_help(&command, &text);
    }
    return cli_write_and_free(NULL, &text, error);
}

static fc_status run(int count, char *const *arguments, fc_error *error) {
    if (count < 2) {
        return FC_REFUSE(error,
                         "name a command, such as train or plan; `fabricast --help` lists them");
    }
    const char *name = arguments[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        return print_help(arguments[2], error);
    }
    if (strcmp(name, "--version") == 0) {
        fc_buffer text = {0};
        fc_buffer_add_text(&text, "fabricast " FC_VERSION "\n");
        return cli_write_and_free(NULL, &text, error);
    }
    cli_command command;
    FC_TRY(find_command(name, &command, error));
    cli_request request;
    fc_status status = cli_parse(&command, count, arguments, &request, error);
    if (status == FC_OK) {
        status = cli_option_value(&request, CLI_HELP) != NULL ? print_help(name, error)
                                                              : command.run(&request, error);
    }
    fc_arena_free(&request.inputs.arena);
    return status;
}

int main(int argc, char **argv) {
    gsl_set_error_handler_off();
    cli_handle_signals();
    fc_error error = {""};
    cli_progress_start();
    const fc_status status = run(argc, argv, &error);
    cli_progress_stop();
    if (status != FC_OK && error.message[0] != '\0') {
        cli_remark("%s", error.message);
    }
    return fc_exit_status(status);
}
