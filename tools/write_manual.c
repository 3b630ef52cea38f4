/* Prints the reference page, the man page or the shell completion, from the program's own tables.
 */
#include <stdio.h>

#include "cli/commands.h"
#include "cli/options.h"
#include "scenario/value.h"
#include "studies/registry.h"

static void print_markdown_cell(const char *text) {
    fputs(" ", stdout);
    for (; *text != '\0'; text++) {
        printf(strchr("|*<", *text) != NULL ? "\\%c" : "%c", *text);
    }
    fputs(" |", stdout);
}

/* The two fabrics share most keys, which are listed once, under `network`. */
static bool repeats_network(fc_key key) {
    for (fc_key other = {0}; fc_key_fabric_of(key) == FC_SCALE_UP_FABRIC && fc_key_exists(other);
         other = fc_key_next(other)) {
        if (fc_key_fabric_of(other) == FC_NETWORK_FABRIC &&
            fc_key_parameter(other) == fc_key_parameter(key)) {
            return true;
        }
    }
    return false;
}

static void print_parameters(void) {
    const char *section = "";
    const fc_preset *defaults = fc_preset_of(0);
    for (const fc_preset_value *entry = defaults->values;
         entry < defaults->values + defaults->value_count; entry++) {
        const fc_parameter *parameter = fc_key_parameter(entry->key);
        if (strcmp(section, fc_key_section(entry->key)) != 0) {
            section = fc_key_section(entry->key);
            printf(
                "\n### %s\n\n%s| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n", section,
                fc_key_fabric_of(entry->key) == FC_SCALE_UP_FABRIC
                    ? "It also takes the keys of `network`, except `nics_per_node` and `sharp`.\n\n"
                    : "");
        }
        if (!repeats_network(entry->key)) {
            printf("| `%s` |", parameter->name);
            print_markdown_cell(fc_value_show(parameter, entry->value).text);
            print_markdown_cell(fc_value_allowed(parameter).text);
            print_markdown_cell(parameter->help);
            puts("");
        }
    }
}

static void print_reference(void) {
    puts("# Reference\n\n`make docs` generates this page from the parameter and column tables. "
         "Presets and fitted\n"
         "constants override many of these defaults; `--explain` shows the values in force.\n\n## "
         "Parameters");
    print_parameters();
    puts("\n## Columns\n\nA single query prints every column as CSV or JSON. Sweeps and case "
         "tables print the marked\n"
         "ones unless `--columns` chooses. Every row also has a `status`.");
    const fc_study *study = NULL;
    for (size_t i = 0; (study = fc_study_at(i)) != NULL; i++) {
        printf("\n### %s columns\n\n| Column | In sweeps | Meaning |\n|---|---|---|\n",
               study->name);
        for (const fc_column *column = study->columns;
             column < study->columns + study->column_count; column++) {
            printf("| `%s` | %s |", column->name,
                   (column->flags & FC_COLUMN_DEFAULT) != 0 ? "yes" : "");
            print_markdown_cell(column->help != NULL ? column->help : column->label);
            puts("");
        }
    }
}

static void print_roff(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    for (; *text != '\0'; text++) {
        printf(*text == '-'    ? "\\-"
               : *text == '\\' ? "\\e"
               : *text == '\'' ? "\\(aq"
                               : "%c",
               *text);
    }
    fputs(after, stdout);
}

static void print_man_page(void) {
    puts(".TH FABRICAST 1 \"\" \"Fabricast " FC_VERSION "\"\n.SH NAME\n"
         "fabricast \\- forecast what an AI cluster's interconnect will deliver\n"
         ".SH SYNOPSIS\n.B fabricast\n.I command\n.RI [ file.json ...]\n.RI [ options ]\n"
         ".SH DESCRIPTION\nScenario files are JSON layers; later ones override earlier ones, and "
         "\\- is standard\n"
         "input. Quantities carry units, as in 400 Gb/s, 3.1 us, 8 GiB or 15T. Results go to "
         "standard\n"
         "output and all else to standard error.\n.SH COMMANDS");
    cli_command command;
    for (size_t i = 0; cli_command_at(i, &command); i++) {
        printf(".SS %s", command.name);
        print_roff(" ", command.operands, "\n");
        print_roff("", command.summary, "\n.PP\n.EX\n");
        print_roff("", command.examples, "\n.EE\n");
    }
    puts(".SH OPTIONS\n.B fabricast\n.I command\n.B \\-\\-help\nlists those that a command takes.");
    for (cli_option option = 0; option < CLI_OPTION_COUNT; option++) {
        const cli_option_row *row = cli_option_at(option);
        printf(row->letter != '\0' ? ".TP\n\\fB\\-%c, " : ".TP\n\\fB", row->letter);
        print_roff("\\-\\-", row->name, "\\fR");
        print_roff(" \\fI", row->argument != NULL ? row->argument : "", "\\fR\n");
        print_roff("", row->help, "\n");
    }
    puts(".SH EXIT STATUS\n0 on success, 2 on bad input, and 1 on anything else, including no "
         "feasible plan and a\n"
         "failed check.\n.SH FILES\nUnder the installation prefix, the manual is in\n.I "
         "share/doc/fabricast\n"
         "and the examples are in\n.IR share/fabricast/examples .");
}

static void print_completion(void) {
    puts("# bash completion for fabricast; in zsh, load bashcompinit first.\n"
         "_fabricast() {\n    local line=${COMP_LINE:0:COMP_POINT} words options\n"
         "    local current=${line##* }\n    read -ra words <<< \"${line% *}\"\n    case "
         "${words[1]} in");
    cli_command command;
    for (size_t i = 0; cli_command_at(i, &command); i++) {
        printf("    %s) options='--help", command.name);
        for (cli_option option = 0; option < CLI_OPTION_COUNT; option++) {
            if ((command.options & CLI_BIT(option)) != 0) {
                printf(" --%s", cli_option_at(option)->name);
            }
        }
        puts("' ;;");
    }
    printf("    *) COMPREPLY=($(compgen -W '--help --version");
    for (size_t i = 0; cli_command_at(i, &command); i++) {
        printf(" %s", command.name);
    }
    puts("' -- \"$current\")); return ;;\n    esac\n    case ${words[-1]}:$current in\n"
         "    --format:*) COMPREPLY=($(compgen -W 'table csv json' -- \"$current\")) ;;\n"
         "    --set:*=* | --sweep:*=* | --versus:*=*)\n        local values\n        case "
         "${current%%=*} in");
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        const char *word = NULL;
        size_t count = 0;
        for (; (word = fc_value_option(fc_key_parameter(key), count)) != NULL; count++) {
            printf(count == 0 ? "        %s) values='%s" : "%.0s %s", fc_key_full_name(key).text,
                   word);
        }
        fputs(count > 0 ? "' ;;\n" : "", stdout);
    }
    puts(
        "        esac\n        COMPREPLY=($(compgen -W \"$values\" -- \"${current#*=}\")) ;;\n"
        "    --set:* | --sweep:* | --versus:* | --range:* | --solve:*)\n"
        "        local keys=$(fabricast list parameters --format csv --columns name | tail -n +2)\n"
        "        COMPREPLY=($(compgen -S = -W \"$keys\" -- \"$current\"))\n"
        "        compopt -o nospace 2>/dev/null ;;\n"
        "    *:-*) COMPREPLY=($(compgen -W \"$options\" -- \"$current\")) ;;\n    esac\n}\n"
        "complete -o default -F _fabricast fabricast");
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*print)(void);
    } pages[] = {{"reference.md", print_reference},
                 {"fabricast.1", print_man_page},
                 {"fabricast.bash", print_completion}};
    for (size_t i = 0; argc == 2 && i < FC_COUNT_OF(pages); i++) {
        if (strcmp(argv[1], pages[i].name) == 0) {
            pages[i].print();
            return fflush(stdout) != 0 || ferror(stdout);
        }
    }
    fputs("usage: write_manual reference.md|fabricast.1|fabricast.bash\n", stderr);
    return 2;
}
