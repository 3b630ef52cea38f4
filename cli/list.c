/* `list`: presets, parameters and columns. */
#include "cli/output.h"
#include "core/text.h"
#include "reports/terminal.h"
#include "studies/listing.h"

/* For people, a parameter's help reads better below it than in a very wide table. */
static fc_status write_parameter_pages(const cli_request *request, const fc_block *table,
                                       fc_error *error) {
    fc_buffer text = {0};
    for (const fc_cell *row = table->cells + table->column_count;
         row < table->cells + table->cell_count; row += table->column_count) {
        fc_buffer_format(&text, "%s = %s\n", row[0].text, row[1].text);
        fc_write_wrapped("    ", row[3].text, &text);
        fc_write_wrapped("    Allowed: ", row[2].text, &text);
    }
    return cli_write_and_free(cli_option_value(request, CLI_OUTPUT), &text, error);
}

static fc_status write_table(const cli_request *request, const fc_document *document, bool as_pages,
                             fc_error *error) {
    enum { MOST_COLUMNS = 8 };
    const fc_block *table = &document->blocks[0];
    const size_t row_count = table->cell_count / table->column_count - 1;
    if (as_pages && request->format == FC_FORMAT_TABLE &&
        cli_option_value(request, CLI_COLUMNS) == NULL) {
        return write_parameter_pages(request, table, error);
    }
    const char *names[MOST_COLUMNS];
    for (size_t i = 0; i < table->column_count; i++) {
        names[i] = table->cells[i].text;
    }
    return cli_write_rows(request, names, table->column_count, table->cells + table->column_count,
                          row_count, error);
}

static fc_status run(const cli_request *request, fc_error *error) {
    const cli_list *operands = &request->data_files;
    const char *topic = operands->count > 0 ? operands->items[0] : "presets";
    const fc_asked_names names = operands->count > 0
                                     ? (fc_asked_names){operands->items + 1, operands->count - 1}
                                     : (fc_asked_names){0};
    fc_document document = {0};
    fc_status status = fc_listing_of(topic, &names, &document, error);
    if (status == FC_OK) {
        status = write_table(request, &document, fc_text_same_name(topic, "parameters"), error);
    }
    fc_arena_free(&document.arena);
    return status;
}

const cli_command cli_list_command = {
    .name = "list",
    .operands = "[presets [KIND|NAME...] | parameters [SECTION|KEY...] | columns [STUDY...]]",
    .summary = "Presets with their sources, parameters, and result columns.",
    .examples = "fabricast list presets gpu\nfabricast list presets h100\nfabricast list "
                "parameters network\nfabricast list columns train\n",
    .options = CLI_OUTPUT_OPTIONS | CLI_BIT(CLI_COLUMNS),
    .takes_data = true,
    .run = run,
};
