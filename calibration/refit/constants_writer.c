#include "calibration/refit/constants_writer.h"

#include <math.h>
#include <stdio.h>

#include "core/decimal.h"
#include "reports/writer.h"
#include "scenario/constants_file.h"

bool fc_json_set_rounded(cJSON *object, const char *name, double value) {
    char text[FC_DECIMAL_BYTES];
    snprintf(text, sizeof text, value == floor(value) && value < 1e15 ? "%.0f" : "%.5g", value);
    if (cJSON_GetObjectItemCaseSensitive(object, name) == NULL) {
        return cJSON_AddRawToObject(object, name, text) != NULL;
    }
    return cJSON_ReplaceItemInObjectCaseSensitive(object, name, cJSON_CreateRaw(text));
}

cJSON *fc_json_add_entry(cJSON *list) {
    cJSON *entry = cJSON_CreateObject();
    if (!cJSON_AddItemToArray(list, entry)) {
        cJSON_Delete(entry);
        return NULL;
    }
    return entry;
}

cJSON *fc_constants_add_entry(cJSON *list, const fc_constant *constant) {
    cJSON *entry = fc_json_add_entry(list);
    const bool whole =
        entry != NULL &&
        cJSON_AddStringToObject(entry, "key", fc_key_full_name(constant->key).text) != NULL &&
        (constant->scope == 0 ||
         cJSON_AddStringToObject(entry, "scope", fc_constant_scope(constant).text) != NULL) &&
        fc_json_set_rounded(entry, "value", constant->value) &&
        (constant->log_sd == 0 || fc_json_set_rounded(entry, "log_sd", constant->log_sd));
    return whole ? entry : NULL;
}

cJSON *fc_constants_new_file(const char *note) {
    cJSON *root = cJSON_CreateObject();
    if (cJSON_AddNumberToObject(root, "version", FC_CALIBRATION_VERSION) == NULL ||
        cJSON_AddStringToObject(root, "kind", "calibration") == NULL ||
        cJSON_AddStringToObject(root, "note", note) == NULL) {
        cJSON_Delete(root);
        return NULL;
    }
    return root;
}

static void print_compact(const cJSON *item, fc_buffer *out) {
    char *text = cJSON_PrintUnformatted(item);
    fc_buffer_add_text(out, text != NULL ? text : "");
    out->exhausted = out->exhausted || text == NULL;
    cJSON_free(text);
}

static void print_name(const cJSON *member, fc_buffer *out) {
    fc_write_json_string(member->string, out);
    fc_buffer_add_text(out, ": ");
}

static void print_list(const cJSON *list, fc_buffer *out) {
    fc_buffer_add_text(out, "[\n");
    for (const cJSON *entry = list->child; entry != NULL; entry = entry->next) {
        fc_buffer_add_text(out, "    {");
        for (const cJSON *member = entry->child; member != NULL; member = member->next) {
            print_name(member, out);
            print_compact(member, out);
            fc_buffer_add_text(out, member->next != NULL ? ", " : "");
        }
        fc_buffer_add_text(out, entry->next != NULL ? "},\n" : "}\n");
    }
    fc_buffer_add_text(out, "  ]");
}

void fc_constants_print(const cJSON *root, fc_buffer *out) {
    fc_buffer_add_text(out, "{\n");
    for (const cJSON *member = root->child; member != NULL; member = member->next) {
        fc_buffer_add_text(out, "  ");
        print_name(member, out);
        if (cJSON_IsArray(member) && cJSON_IsObject(member->child)) {
            print_list(member, out);
        } else {
            print_compact(member, out);
        }
        fc_buffer_add_text(out, member->next != NULL ? ",\n" : "\n");
    }
    fc_buffer_add_text(out, "}\n");
}
