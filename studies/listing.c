#include "studies/listing.h"

#include "core/text.h"
#include "scenario/value.h"
#include "studies/registry.h"

static bool is_asked_for(const fc_asked_names *names, const char *name, const char *other_name) {
    bool asked = names->count == 0;
    for (size_t i = 0; i < names->count; i++) {
        asked |= fc_text_same_name(names->items[i], name) ||
                 fc_text_same_name(names->items[i], other_name);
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
static void list_presets(const fc_asked_names *names, fc_document *table) {
    bool in_detail = false;
    for (size_t i = 0; i < names->count; i++) {
        for (fc_preset_kind kind = 0; kind < FC_PRESET_KINDS; kind++) {
            in_detail |= fc_preset_find(kind, names->items[i]) != 0;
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
                !is_asked_for(names, preset->name, fc_preset_kind_name(kind))) {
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

static void list_parameters(const fc_asked_names *names, fc_document *table) {
    FC_DOC_TABLE(table, "name", "default", "allowed", "help");
    const fc_preset *defaults = fc_preset_of(0);
    for (const fc_preset_value *entry = defaults->values;
         entry < defaults->values + defaults->value_count; entry++) {
        const fc_parameter *parameter = fc_key_parameter(entry->key);
        const fc_key_name name = fc_key_full_name(entry->key);
        if (is_asked_for(names, name.text, fc_key_section(entry->key))) {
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

static void list_columns(const fc_asked_names *names, fc_document *table) {
    FC_DOC_TABLE(table, "study", "name", "in_sweeps", "help");
    const fc_study *study = NULL;
    for (size_t i = 0; (study = fc_study_at(i)) != NULL; i++) {
        for (size_t at = 0;
             is_asked_for(names, study->name, study->name) && at < study->column_count; at++) {
            const fc_column *column = &study->columns[at];
            FC_DOC_ROW(table, fc_text(study->name), fc_text(column->name),
                       fc_text((column->flags & FC_COLUMN_DEFAULT) != 0 ? "yes" : "no"),
                       fc_text(column->help != NULL ? column->help : column->label));
        }
    }
}

fc_status fc_listing_of(const char *topic, const fc_asked_names *names, fc_document *document,
                        fc_error *error) {
    static const struct {
        const char *name;
        void (*fill)(const fc_asked_names *names, fc_document *table);
    } topics[] = {
        {"presets", list_presets}, {"parameters", list_parameters}, {"columns", list_columns}};
    size_t at = 0;
    while (!fc_text_same_name(topic, topics[at].name)) {
        if (++at == FC_COUNT_OF(topics)) {
            return FC_REFUSE(
                error, "list: \"%.80s\" is not allowed; use presets, parameters or columns", topic);
        }
    }
    topics[at].fill(names, document);
    if (document->arena.exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    const fc_block *table = &document->blocks[document->block_count - 1];
    return table->cell_count > table->column_count
               ? FC_OK
               : FC_REFUSE(error,
                           "list: nothing is named \"%.80s\"; leave the name out to see them all",
                           names->items[names->count - 1]);
}
