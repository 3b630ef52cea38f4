/* `list`: presets, parameters and columns. */
#include "cli/output.h"
#include "core/text.h"
#include "reports/terminal.h"
#include "scenario/value.h"

/* Whether `name` is among the operands after the first, or there are none. */
static bool is_asked_for(const cli_list *operands, const char *name, const char *other_name) {
    bool asked = operands->count <= 1;
    for (size_t i = 1; i < operands->count; i++) {
        asked |= fc_text_same_name(operands->items[i], name) ||
                 fc_text_same_name(operands->items[i], other_name);
    }
    return asked;
}

static void add_preset_values(fc_preset_id id, fc_document *table) {
    uint64_t shown[FC_MAX_GROUPS] = {0};
    const char *name = fc_preset_of(id)->name;
    for (; id != 0; id = fc_preset_of(id)->base) {
        const fc_preset *preset = fc_preset_of(id);
        for (const fc_preset_value *entry = preset->values;
             entry < preset->values + preset->value_count; entry++) {
            const uint64_t bit = UINT64_C(1) << entry->key.row;
            if ((shown[entry->key.group] & bit) == 0) {
                FC_DOC_ROW(table, fc_text(name), fc_text(fc_key_full_name(entry->key).text),
                           fc_text(fc_value_show(fc_key_parameter(entry->key), entry->value).text),
                           fc_text(fc_standing_name(entry->standing)), fc_text(entry->source));
            }
            shown[entry->key.group] |= bit;
        }
    }
}

/* A kind lists its presets; a preset's name lists its values. */
static void list_presets(const cli_list *operands, fc_document *table) {
    bool in_detail = false;
    for (size_t i = 1; i < operands->count; i++) {
        for (fc_preset_kind kind = 0; kind < FC_PRESET_KINDS; kind++) {
            in_detail |= fc_preset_find(kind, operands->items[i]) != 0;
        }
    }
    if (in_detail) {
        FC_DOC_TABLE(table, "preset", "key", "value", "standing", "source");
    } else {
        FC_DOC_TABLE(table, "kind", "name", "title");
    }
    for (fc_preset_kind kind = 0; kind < FC_PRESET_KINDS; kind++) {
        for (size_t id = 1; id < fc_builtin_catalog()->preset_count; id++) {
            const fc_preset *preset = fc_preset_of((fc_preset_id)id);
            if (preset->kind != kind ||
                !is_asked_for(operands, preset->name, fc_preset_kind_name(kind))) {
                continue;
            }
            if (in_detail) {
                add_preset_values((fc_preset_id)id, table);
            } else if (!preset->is_family) {
                FC_DOC_ROW(table, fc_text(fc_preset_kind_name(kind)), fc_text(preset->name),
                           fc_text(preset->title));
            }
        }
    }
}

static void list_parameters(const cli_list *operands, fc_document *table) {
    FC_DOC_TABLE(table, "name", "default", "allowed", "help");
    const fc_preset *defaults = fc_preset_of(0);
    for (const fc_preset_value *entry = defaults->values;
         entry < defaults->values + defaults->value_count; entry++) {
        const fc_parameter *parameter = fc_key_parameter(entry->key);
        const fc_key_name name = fc_key_full_name(entry->key);
        if (is_asked_for(operands, name.text, fc_key_section(entry->key))) {
            FC_DOC_ROW(table, fc_text(name.text),
                       fc_text(fc_value_show(parameter, entry->value).text),
                       parameter->field.type == FC_TYPE_PRESET
                           ? fc_doc_format(table, "see `list presets %s`",
                                           fc_preset_kind_name(parameter->preset_kind))
                           : fc_text(fc_value_allowed(parameter).text),
                       fc_text(parameter->help));
        }
    }
}

static void list_columns(const cli_list *operands, fc_document *table) {
    FC_DOC_TABLE(table, "study", "name", "in_sweeps", "help");
    const fc_study *study = NULL;
    for (size_t i = 0; (study = fc_study_at(i)) != NULL; i++) {
        for (size_t at = 0;
             is_asked_for(operands, study->name, study->name) && at < study->column_count; at++) {
            const fc_column *column = &study->columns[at];
            FC_DOC_ROW(table, fc_text(study->name), fc_text(column->name),
                       fc_text((column->flags & FC_COLUMN_DEFAULT) != 0 ? "yes" : "no"),
                       fc_text(column->help != NULL ? column->help : column->label));
        }
    }
}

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
    if (document->arena.exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    const fc_block *table = &document->blocks[0];
    const size_t row_count = table->cell_count / table->column_count - 1;
    if (row_count == 0) {
        return FC_REFUSE(error,
                         "list: nothing is named \"%.80s\"; leave the name out to see them all",
                         request->data_files.items[request->data_files.count - 1]);
    }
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
    static const struct {
        const char *name;
        void (*fill)(const cli_list *operands, fc_document *table);
    } topics[] = {
        {"presets", list_presets}, {"parameters", list_parameters}, {"columns", list_columns}};
    const char *topic = request->data_files.count > 0 ? request->data_files.items[0] : "presets";
    for (size_t i = 0; i < FC_COUNT_OF(topics); i++) {
        if (fc_text_same_name(topic, topics[i].name)) {
            fc_document document = {0};
            topics[i].fill(&request->data_files, &document);
            const fc_status status =
                write_table(request, &document, topics[i].fill == list_parameters, error);
            fc_arena_free(&document.arena);
            return status;
        }
    }
    return FC_REFUSE(error, "list: \"%.80s\" is not allowed; use presets, parameters or columns",
                     topic);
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
