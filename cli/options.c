#include "cli/options.h"

#include <getopt.h>
#include <sys/stat.h>

#include "calibration/logs/log.h"
#include "core/text.h"
#include "scenario/constants_file.h"
#include "scenario/price_list.h"
#include "scenario/quote/read.h"
#include "scenario/value.h"

static const cli_option_row rows[CLI_OPTION_COUNT] = {
    [CLI_SET] = {"set", "KEY=VALUE", .help = "Override one parameter.", .repeats = true},
    [CLI_SWEEP] =
        {"sweep", "KEY=VALUES",
         .help = "Try a,b,c or 1..64 or 8..1024:+8 or 1KiB..8GiB:x2. Several sweeps multiply.",
         .repeats = true},
    [CLI_CASES] = {"cases", "FILE.csv",
                   .help = "One case for each row of a spreadsheet whose columns are parameters."},
    [CLI_VERSUS] =
        {"versus", "FILE.json|KEY=VALUE",
         .help = "An alternative, shown beside the base. Join several assignments with commas.",
         .repeats = true},
    [CLI_CALIBRATION] = {"calibration", "FILE.json", .help = "Apply constants fitted by calibrate.",
                         .repeats = true},
    [CLI_PRICES] = {"prices", "FILE.csv", .help = "Your own price list, over the default prices.",
                    .repeats = true},
    [CLI_RANGE] = {"range", "KEY=LOW..HIGH",
                   .help = "An uncertain input, by its 10th and 90th percentiles.",
                   .repeats = true},
    [CLI_SENSITIVITY] = {"sensitivity", NULL,
                         .help = "Print only the ranked effect of each range, as rows."},
    [CLI_SOLVE] = {"solve", "KEY[=LOW..HIGH]",
                   .help =
                       "Find the value at which --target is met, or the base ties with --versus."},
    [CLI_TARGET] = {"target", "COLUMN[=VALUE|max|min]",
                    .help = "The result that --solve, --range and --plot follow."},
    [CLI_FIT] = {"fit", "KEY,...",
                 .help = "The parameters to fit; by default, those that the data can identify.",
                 .repeats = true},
    [CLI_LEFT_OUT] = {"left-out", NULL,
                      .help = "Predict each group from a fit that leaves it out."},
    [CLI_TOLERANCE] = {"tolerance", "SHARE",
                       .help = "The shortfall that still passes, such as 20%."},
    [CLI_SUGGEST] = {"suggest", NULL,
                     .help = "Print the benchmarks that test this scenario whole, and the figure "
                             "to require of each."},
    [CLI_STUDY] = {"study", "NAME",
                   .help = "The study to report; by default, the one that the scenario asks for."},
    [CLI_FORMAT] = {"format", "table|csv|json",
                    .help = "By default a table, or what the name after -o ends in."},
    [CLI_COLUMNS] = {"columns", "NAME,...|all",
                     .help = "Print just these columns, which may include parameters."},
    [CLI_OUTPUT] = {"output", "FILE",
                    .help = "Write to a file, which is replaced only once it is whole.",
                    .letter = 'o'},
    [CLI_SAVE] = {"save", "FILE.json",
                  .help = "Save the scenario, with every choice that was made for you fixed."},
    [CLI_CABLING] = {"cabling", "FILE.csv",
                     .help =
                         "Write the network's cables, port by port; network.file reads them back."},
    [CLI_RFQ] = {"rfq", "FILE.csv",
                 .help = "Write the parts list as a request for quotation; filled in, it is a "
                         "quote and a price list."},
    [CLI_EXPLAIN] =
        {"explain", NULL,
         .help = "Show the details, each term with its formula, and each input with its source."},
    [CLI_PLOT] = {"plot", "FILE.svg|png|pdf", .help = "Draw the study's picture, or the sweep's."},
    [CLI_FIGURE] = {"figure", "NAME", .help = "Which of the study's pictures to draw."},
    [CLI_KEEP_SCRIPT] = {"keep-script", NULL,
                         .help = "Keep the gnuplot script and its data beside the picture."},
    [CLI_ENCODING] = {"encoding", "NAME",
                      .help = "The encoding of your scenarios, tables and logs, if not UTF-8."},
    [CLI_DECIMAL_COMMA] = {"decimal-comma", NULL,
                           .help = "Write CSV with decimal commas and semicolons."},
    [CLI_SHARD] = {"shard", "I/N",
                   .help = "Run part I, from 1, of N. The parts concatenate to the whole sweep."},
    [CLI_THREADS] = {"threads", "N", .help = "Threads to use; by default, one for each core."},
    [CLI_HELP] = {"help", NULL, .help = "Show this help.", .letter = 'h'},
};

const cli_option_row *cli_option_at(cli_option option) {
    return &rows[option];
}

const char *cli_option_value(const cli_request *request, cli_option option) {
    const cli_list *given = &request->options[option];
    return given->count > 0 ? given->items[given->count - 1] : NULL;
}

fc_status cli_option_count(cli_option option, const char *text, int64_t least, int64_t most,
                           int64_t *count, fc_error *error) {
    const fc_parameter whole = {.field.type = FC_TYPE_COUNT,
                                .unit = FC_UNIT_COUNT,
                                .min = (double)least,
                                .max = (double)most};
    fc_value value;
    FC_TRY_AT(fc_value_parse(&whole, text, NULL, &value, error), error, "--%s", rows[option].name);
    *count = (int64_t)value.number;
    return FC_OK;
}

static fc_status append(cli_list *list, const char *item, fc_arena *arena, fc_error *error) {
    list->items = fc_arena_grow(arena, list->items, list->count, sizeof item);
    if (list->items == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    list->items[list->count++] = item;
    return FC_OK;
}

static fc_status refuse_unknown(const cli_command *command, const char *given, fc_error *error) {
    const char *nearest = "help";
    const char *name = given + strspn(given, "-");
    for (size_t i = 0; i < CLI_OPTION_COUNT; i++) {
        if ((command->options & CLI_BIT(i)) != 0 &&
            fc_text_distance(name, rows[i].name) < fc_text_distance(name, nearest)) {
            nearest = rows[i].name;
        }
    }
    return FC_REFUSE(error, "%s has no option %.80s; the nearest is --%s", command->name, given,
                     nearest);
}

static fc_status take_option(const cli_command *command, cli_option option, cli_request *request,
                             fc_error *error) {
    if (option != CLI_HELP && (command->options & CLI_BIT(option)) == 0) {
        return FC_REFUSE(error, "%s does not take --%s; see `fabricast %s --help`", command->name,
                         rows[option].name, command->name);
    }
    if (request->options[option].count > 0 && !rows[option].repeats) {
        return FC_REFUSE(error, "--%s is given twice", rows[option].name);
    }
    return append(&request->options[option], rows[option].argument != NULL ? optarg : "",
                  &request->inputs.arena, error);
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot != NULL && fc_text_same_name(dot + 1, extension);
}

static fc_status take_operand(const cli_command *command, const char *operand, cli_request *request,
                              fc_error *error) {
    const bool is_data =
        command->takes_data && (!has_extension(operand, "json") || fc_log_claims_json(operand));
    if (!is_data && has_extension(operand, "csv")) {
        return FC_REFUSE(error, "%s: a scenario is JSON; pass a table of cases with --cases",
                         operand);
    }
    if (!is_data && !has_extension(operand, "json") && operand[strcspn(operand, "=/")] == '=') {
        return FC_REFUSE(error, "\"%.80s\" needs --set before it", operand);
    }
    return append(is_data ? &request->data_files : &request->scenario_files, operand,
                  &request->inputs.arena, error);
}

static fc_status read_arguments(const cli_command *command, cli_request *request, fc_error *error) {
    enum { OPERAND = 1, FIRST_CODE = 256 };
    struct option known[CLI_OPTION_COUNT + 1] = {0};
    for (int i = 0; i < CLI_OPTION_COUNT; i++) {
        known[i] = (struct option){rows[i].name,
                                   rows[i].argument != NULL ? required_argument : no_argument, NULL,
                                   FIRST_CODE + i};
    }
    const int count = request->argument_count - 1;
    char *const *arguments = request->arguments + 1;
    for (int code = 0; (code = getopt_long(count, arguments, "-:o:h", known, NULL)) != -1;) {
        if (code == '?') {
            const char letter[] = {'-', (char)optopt, '\0'};
            return refuse_unknown(
                command, optopt > 0 && optopt < FIRST_CODE ? letter : arguments[optind - 1], error);
        }
        if (code == ':') {
            return FC_REFUSE(error, "%s needs a value", arguments[optind - 1]);
        }
        const int option = code == 'o' ? CLI_OUTPUT : code == 'h' ? CLI_HELP : code - FIRST_CODE;
        FC_TRY(code == OPERAND ? take_operand(command, optarg, request, error)
                               : take_option(command, (cli_option)option, request, error));
    }
    for (; optind < count; optind++) {
        FC_TRY(take_operand(command, arguments[optind], request, error));
    }
    return FC_OK;
}

/* Text under one of these names would not open in the program that the name promises. */
static fc_status check_output_name(const cli_command *command, const char *path, fc_error *error) {
    const char *dot = path != NULL ? strrchr(path, '.') : NULL;
    const char *extension = dot != NULL ? dot + 1 : "";
    const char *sole = command->sole_format;
    const bool is_foreign =
        fc_text_has_word("xlsx xlsm xlsb xls ods numbers parquet doc docx odt ppt "
                         "pptx pdf png svg jpg jpeg gif gz zip xml yaml yml",
                         extension);
    const bool is_other = sole != NULL ? fc_text_has_word("csv json html", extension) &&
                                             !fc_text_same_name(extension, sole)
                                       : fc_text_has_word("html htm", extension);
    if (is_foreign || is_other) {
        return FC_REFUSE(error, "-o %s: %s cannot write .%s files; it writes %s", path,
                         command->name, extension,
                         sole != NULL ? sole
                                      : "a text table (.txt), CSV (.csv, which spreadsheets open) "
                                        "or JSON (.json); pictures go to --plot");
    }
    return FC_OK;
}

static fc_status choose_format(cli_request *request, fc_error *error) {
    static const char *const names[] = {
        [FC_FORMAT_TABLE] = "table", [FC_FORMAT_CSV] = "csv", [FC_FORMAT_JSON] = "json"};
    const char *asked = cli_option_value(request, CLI_FORMAT);
    const char *path = cli_option_value(request, CLI_OUTPUT);
    const bool decimal_comma = cli_option_value(request, CLI_DECIMAL_COMMA) != NULL;
    request->format = decimal_comma ? FC_FORMAT_CSV : FC_FORMAT_TABLE;
    for (size_t i = 0; i < FC_COUNT_OF(names); i++) {
        if (asked != NULL ? fc_text_same_name(asked, names[i])
                          : path != NULL && has_extension(path, names[i])) {
            request->format = (fc_format)i;
            return decimal_comma && i != FC_FORMAT_CSV
                       ? FC_REFUSE(error, "--decimal-comma is for CSV only")
                       : FC_OK;
        }
    }
    return asked == NULL
               ? FC_OK
               : FC_REFUSE(error, "--format: \"%.80s\" is not allowed; use table, csv or json",
                           asked);
}

static fc_status protect_inputs(const cli_request *request, fc_error *error) {
    const cli_list *const inputs[] = {&request->scenario_files, &request->data_files,
                                      &request->options[CLI_CASES], &request->options[CLI_PRICES]};
    const char *path = cli_option_value(request, CLI_OUTPUT);
    struct stat output;
    if (path == NULL || stat(path, &output) != 0 || !S_ISREG(output.st_mode)) {
        return FC_OK;
    }
    for (size_t list = 0; list < FC_COUNT_OF(inputs); list++) {
        for (size_t i = 0; i < inputs[list]->count; i++) {
            struct stat input;
            if (stat(inputs[list]->items[i], &input) == 0 && input.st_dev == output.st_dev &&
                input.st_ino == output.st_ino) {
                return FC_REFUSE(error, "-o %s would overwrite an input; choose another name",
                                 path);
            }
        }
    }
    return FC_OK;
}

static fc_status assign_setting(fc_inputs *inputs, const char *assignment, fc_error *error) {
    return fc_inputs_assign(inputs, assignment, "--set", error);
}

static fc_status assign_range(fc_inputs *inputs, const char *assignment, fc_error *error) {
    FC_TRY_AT(fc_inputs_assign_range(inputs, assignment, error), error, "--range");
    return FC_OK;
}

static fc_status read_inputs(cli_request *request, fc_error *error) {
    const struct {
        const cli_list *given;
        fc_status (*read)(fc_inputs *inputs, const char *text, fc_error *error);
    } layers[] = {
        {&request->scenario_files, fc_inputs_read_file},
        {&request->options[CLI_CALIBRATION], fc_inputs_read_constants},
        {&request->options[CLI_SET], assign_setting},
        {&request->options[CLI_PRICES], fc_inputs_read_prices}, /* under the settings of `quote` */
        {&request->options[CLI_RANGE], assign_range},
    };
    request->inputs.read = request->study != NULL ? &request->study->reads : NULL;
    request->inputs.encoding = cli_option_value(request, CLI_ENCODING);
    for (size_t layer = 0; layer < FC_COUNT_OF(layers); layer++) {
        for (size_t i = 0; i < layers[layer].given->count; i++) {
            FC_TRY(layers[layer].read(&request->inputs, layers[layer].given->items[i], error));
        }
    }
    return FC_OK;
}

fc_status cli_parse(const cli_command *command, int count, char *const *arguments,
                    cli_request *request, fc_error *error) {
    *request =
        (cli_request){.argument_count = count, .arguments = arguments, .study = command->study};
    FC_TRY(read_arguments(command, request, error));
    if (cli_option_value(request, CLI_HELP) != NULL) {
        return FC_OK;
    }
    if (request->options[CLI_VERSUS].count >= FC_MAX_ALTERNATIVES) {
        return FC_REFUSE(error, "--versus may be given at most %d times; use --cases for more",
                         FC_MAX_ALTERNATIVES - 1);
    }
    FC_TRY(check_output_name(command, cli_option_value(request, CLI_OUTPUT), error));
    FC_TRY(choose_format(request, error));
    FC_TRY(protect_inputs(request, error));
    FC_TRY(read_inputs(request, error));
    const cli_list *quotes = &request->data_files;
    return command->takes_quotes
               ? fc_inputs_read_quotes(&request->inputs, quotes->items, quotes->count, error)
               : FC_OK;
}

fc_status cli_alternatives_make(const cli_request *request, cli_alternatives *alternatives,
                                fc_error *error) {
    const cli_list *versus = &request->options[CLI_VERSUS];
    for (alternatives->count = 0; alternatives->count <= versus->count;) {
        const size_t at = alternatives->count++;
        FC_TRY(fc_alternative_make(&request->inputs, at > 0 ? versus->items[at - 1] : NULL,
                                   &alternatives->items[at], error));
    }
    return FC_OK;
}

void cli_alternatives_free(cli_alternatives *alternatives) {
    for (size_t i = 0; i < alternatives->count; i++) {
        fc_arena_free(&alternatives->items[i].inputs.arena);
    }
}

fc_status cli_read_sweep(const cli_request *request, fc_arena *arena, fc_sweep *sweep,
                         fc_error *error) {
    const cli_list *given = &request->options[CLI_SWEEP];
    for (size_t i = 0; i < given->count; i++) {
        FC_TRY_AT(fc_sweep_add(sweep, given->items[i], arena, error), error, "--sweep");
    }
    return FC_OK;
}

size_t cli_varied_keys(const fc_case_table *cases, const fc_sweep *sweep, fc_key *varied) {
    size_t count = 0;
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        varied[count++] = sweep->axes[axis].key;
    }
    for (size_t column = 0; cases != NULL && column < cases->column_count; column++) {
        if (cases->is_parameter[column]) {
            varied[count++] = cases->keys[column];
        }
    }
    return count;
}
