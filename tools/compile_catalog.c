/* Checks the preset and constant files named as arguments, and prints them as the C tables behind
 * fc_builtin_catalog(). The program then starts without parsing anything. */
#include <stdio.h>

#include "scenario/constants_file.h"
#include "scenario/json.h"
#include "scenario/value.h"

enum { MOST_PRESETS = 1024, MOST_FILES = 256 };

static fc_inputs shipped; /* the constants, and all memory */
static fc_preset presets[MOST_PRESETS] = {{.name = "default", .title = "", .is_family = true}};
static fc_preset_value *values_of[MOST_PRESETS];
static fc_catalog catalog = {.presets = presets, .preset_count = 1};
static cJSON *roots[MOST_FILES];

/* Stands in for the tables being built, so that a value may name a preset. */
const fc_catalog *fc_builtin_catalog(void) {
    return &catalog;
}

static const cJSON *member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static const char *text_of(const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(member(object, name));
    return text != NULL ? text : "";
}

static fc_status add_value(fc_preset_id id, fc_preset_value value, fc_error *error) {
    for (size_t i = 0; i < presets[id].value_count; i++) {
        if (fc_key_equal(values_of[id][i].key, value.key)) {
            return FC_REFUSE(error, "%s is given twice", fc_key_full_name(value.key).text);
        }
    }
    values_of[id] =
        fc_arena_grow(&shipped.arena, values_of[id], presets[id].value_count, sizeof value);
    if (values_of[id] == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    values_of[id][presets[id].value_count++] = value;
    return FC_OK;
}

static fc_status add_defaults(fc_error *error) {
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        const fc_parameter *parameter = fc_key_parameter(key);
        const fc_key_name name = fc_key_full_name(key);
        fc_key found;
        if (fc_key_find(name.text, &found, error) != FC_OK || !fc_key_equal(found, key)) {
            return FC_REFUSE(error, "two parameters are named %s", name.text);
        }
        fc_preset_value value = {key, .standing = parameter->standing, .source = parameter->source};
        FC_TRY_AT(fc_value_parse(parameter, parameter->initial != NULL ? parameter->initial : "",
                                 NULL, &value.value, error),
                  error, "the default of %s", name.text);
        FC_TRY(add_value(0, value, error));
    }
    return FC_OK;
}

/* A key without a dot is in the preset's own section; a link has two. */
static fc_status add_setting(fc_preset_id id, const cJSON *item, fc_preset_value value,
                             fc_error *error) {
    static const char *const sections[FC_PRESET_KINDS][2] = {
        [FC_PRESET_GPU] = {"cluster."},     [FC_PRESET_LINK] = {"scale_up.", "network."},
        [FC_PRESET_OPTICAL] = {"optical."}, [FC_PRESET_MODEL] = {"model."},
        [FC_PRESET_STACK] = {"training."},  [FC_PRESET_ENGINE] = {"serving."}};
    static const char *const in_full[2] = {""};
    const char *const *prefixes =
        strchr(item->string, '.') != NULL ? in_full : sections[presets[id].kind];
    fc_status status = FC_BAD_INPUT;
    for (size_t i = 0; i < 2 && prefixes[i] != NULL; i++) {
        fc_key_name name;
        snprintf(name.text, sizeof name.text, "%s%s", prefixes[i], item->string);
        if (fc_key_find(name.text, &value.key, error) == FC_OK) {
            FC_TRY(fc_json_value(item, fc_key_parameter(value.key), &shipped.arena, &value.value,
                                 error));
            FC_TRY(add_value(id, value, error));
            status = FC_OK;
        }
    }
    return status;
}

static fc_status add_sourced_values(fc_preset_id id, const cJSON *group, fc_error *error) {
    fc_preset_value value = {.source = text_of(group, "source")};
    while (value.standing < FC_ASSUMED &&
           strcmp(fc_standing_name(value.standing), text_of(group, "standing")) != 0) {
        value.standing++;
    }
    if (strcmp(fc_standing_name(value.standing), text_of(group, "standing")) != 0 ||
        *value.source == '\0') {
        return FC_REFUSE(error,
                         "values need a source and a standing: published, derived or assumed");
    }
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, member(group, "set")) {
        FC_TRY_AT(add_setting(id, item, value, error), error, "line %d: %s", fc_json_line(item),
                  item->string);
    }
    return FC_OK;
}

/* Entries of one name are merged; the one with a title defines the preset. */
static fc_status declare_preset(fc_preset_kind kind, const cJSON *entry, fc_error *error) {
    const char *name = text_of(entry, "name");
    if (member(entry, "title") == NULL || fc_preset_find(kind, name) != 0) {
        return FC_OK;
    }
    if (catalog.preset_count == MOST_PRESETS) {
        return FC_REFUSE(error, "more than %d presets", MOST_PRESETS);
    }
    presets[catalog.preset_count++] = (fc_preset){
        name, text_of(entry, "title"), kind, .is_family = cJSON_IsTrue(member(entry, "family"))};
    return FC_OK;
}

static fc_status fill_preset(fc_preset_kind kind, const cJSON *entry, fc_error *error) {
    const fc_preset_id id = fc_preset_find(kind, text_of(entry, "name"));
    if (id == 0) {
        return FC_REFUSE(error, "no file gives this preset a title");
    }
    if (member(entry, "base") != NULL) {
        const fc_preset_id base = fc_preset_find(kind, text_of(entry, "base"));
        if (base == 0 || fc_preset_descends(base, id)) {
            return FC_REFUSE(error, "its base is unknown, or is based on it");
        }
        presets[id].base = base;
    }
    const cJSON *group = NULL;
    cJSON_ArrayForEach (group, member(entry, "values")) {
        FC_TRY(add_sourced_values(id, group, error));
    }
    return FC_OK;
}

static fc_status each_preset(const cJSON *root,
                             fc_status (*visit)(fc_preset_kind, const cJSON *, fc_error *),
                             fc_error *error) {
    fc_preset_kind kind = 0;
    while (kind < FC_PRESET_KINDS &&
           strcmp(fc_preset_kind_name(kind), text_of(root, "kind")) != 0) {
        kind++;
    }
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, member(root, "presets")) {
        FC_TRY_AT(kind < FC_PRESET_KINDS ? visit(kind, entry, error)
                                         : FC_REFUSE(error, "unknown kind"),
                  error, "%s", text_of(entry, "name"));
    }
    return FC_OK;
}

static fc_status read_files(char *const *paths, size_t count, fc_error *error) {
    if (count > MOST_FILES) {
        return FC_REFUSE(error, "more than %d files", MOST_FILES);
    }
    for (size_t i = 0; i < count; i++) {
        FC_TRY(fc_json_read_file(paths[i], NULL, &roots[i], error));
        FC_TRY_AT(each_preset(roots[i], declare_preset, error), error, "%s", paths[i]);
    }
    for (size_t i = 0; i < count; i++) {
        FC_TRY_AT(each_preset(roots[i], fill_preset, error), error, "%s", paths[i]);
        if (member(roots[i], "presets") == NULL) {
            FC_TRY(fc_inputs_read_constants(&shipped, paths[i], error));
        }
    }
    return add_defaults(error);
}

static void print_string(const char *text) {
    if (text == NULL) {
        printf("NULL");
        return;
    }
    putchar('"');
    for (const unsigned char *byte = (const unsigned char *)text; *byte != '\0'; byte++) {
        printf(*byte < ' ' || *byte > '~' || strchr("\"\\?", *byte) != NULL ? "\\%03o" : "%c",
               *byte);
    }
    putchar('"');
}

static void print_value(const fc_preset_value *entry) {
    const fc_type type = fc_key_parameter(entry->key)->field.type;
    printf("    {{%d, %d, 0}, {", entry->key.group, entry->key.row);
    if (type == FC_TYPE_TEXT) {
        printf(".text = ");
        print_string(entry->value.text);
    } else if (type == FC_TYPE_DIMS) {
        for (size_t i = 0; i < FC_MAX_DIMENSIONS; i++) {
            printf(".dims.extent[%zu] = %d, ", i, entry->value.dims.extent[i]);
        }
    } else {
        printf("%a", entry->value.number);
    }
    printf("}, %u, ", entry->standing);
    print_string(entry->source);
    puts("},");
}

/* The constants end in a spare row, because C has no empty arrays. */
static void print_catalog(void) {
    puts("#include \"scenario/catalog.h\"\n\nstatic const fc_preset_value values[] = {");
    for (size_t id = 0; id < catalog.preset_count; id++) {
        for (size_t i = 0; i < presets[id].value_count; i++) {
            print_value(&values_of[id][i]);
        }
    }
    puts("};\n\nstatic const fc_preset presets[] = {");
    for (size_t id = 0, first = 0; id < catalog.preset_count; first += presets[id++].value_count) {
        printf("    {\"%s\", ", presets[id].name);
        print_string(presets[id].title);
        printf(", %u, %d, %d, values + %zu, %zu},\n", presets[id].kind, presets[id].base,
               presets[id].is_family, first, presets[id].value_count);
    }
    puts("};\n\nstatic const fc_constant constants[] = {");
    for (size_t i = 0; i < shipped.constant_count; i++) {
        const fc_constant *constant = &shipped.constants[i];
        printf("    {{%d, %d, 0}, {%d, %d, 0}, %d, %a, %a, %a, %a, \"%s\", 0},\n",
               constant->key.group, constant->key.row, constant->selector.group,
               constant->selector.row, constant->scope, constant->value, constant->log_sd,
               constant->prior, constant->prior_log_sd, constant->source);
    }
    printf("    {.scope = 0}};\n\nconst fc_catalog *fc_builtin_catalog(void) {\n"
           "    static const fc_catalog catalog = {presets, %zu, constants, %zu};\n"
           "    return &catalog;\n}\n",
           catalog.preset_count, shipped.constant_count);
}

int main(int argc, char **argv) {
    fc_error error;
    if (read_files(argv + 1, (size_t)argc - 1, &error) != FC_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    print_catalog();
    return fflush(stdout) != 0 || ferror(stdout);
}
