/* Usage: compile_ground calibration/measured_ground.json > ground_data.c
 * Turns what `make refit` recorded into the tables of analysis/evidence/ground.h. A key that the
 * file does not mention has an effect, and was measured at its default alone. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/evidence/ground.h"
#include "scenario/json.h"
#include "scenario/value.h"

/* Variants of one product, and the roundings of its data sheets, differ by this factor. */
#define LEAST_SLACK 1.1F

enum { MOST_KEYS = FC_MAX_GROUPS * FC_MAX_GROUP_ROWS };

typedef struct {
    fc_extent extents[MOST_KEYS];
    fc_slack slacks[MOST_KEYS];
    bool is_inert[MOST_KEYS];
} scope;

static size_t first_key[FC_MAX_GROUPS];
static size_t key_count, group_count;
static fc_key keys[MOST_KEYS];
static const fc_scenario layout;

static size_t index_of(fc_key key) {
    return first_key[key.group] + key.row;
}

static void number_keys(void) {
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        first_key[key.group] = key_count - key.row;
        group_count = key.group + 1U;
        keys[key_count++] = key;
    }
}

static uint32_t auto_words(const fc_parameter *parameter) {
    if (fc_parameter_is_numeric(parameter)) {
        const bool has_auto =
            parameter->zero_word != NULL && strcmp(parameter->zero_word, "auto") == 0;
        return has_auto ? fc_number_word(parameter->zero_is_a_value ? FC_UNSET : 0) : 0;
    }
    for (unsigned i = 0; parameter->choices != NULL && parameter->choices[i] != NULL; i++) {
        if (strcmp(parameter->choices[i], "auto") == 0) {
            return fc_value_word_bit(parameter->field, (fc_value){.number = i});
        }
    }
    return 0;
}

static void start_scope(scope *self) {
    const fc_preset *defaults = &fc_builtin_catalog()->presets[0];
    for (size_t i = 0; i < key_count; i++) {
        self->extents[i] = fc_extent_of_default(keys[i], defaults);
        self->slacks[i] = (fc_slack){LEAST_SLACK, LEAST_SLACK};
        self->is_inert[i] = false;
    }
}

/* A word that the parameter no longer has is passed over, so that `make refit` can still build. */
static fc_extent extent_of(const cJSON *values, const fc_parameter *parameter) {
    fc_extent extent = fc_empty_extent();
    for (const cJSON *item = values->child; item != NULL; item = item->next) {
        fc_value value = {.number = item->valuedouble};
        if (cJSON_IsNumber(item) ||
            fc_value_parse(parameter, item->valuestring, NULL, &value, NULL) == FC_OK) {
            fc_extent_include(&extent, parameter->field, value);
        }
    }
    return extent;
}

static bool has_text(const cJSON *entry, const char *name, const char *text) {
    const char *held = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, name));
    return held != NULL && strcmp(held, text) == 0;
}

static void take_entry(const cJSON *entry, scope *self) {
    const cJSON *name = NULL;
    const cJSON *slack = cJSON_GetObjectItemCaseSensitive(entry, "slack");
    const cJSON *values = cJSON_GetObjectItemCaseSensitive(entry, "values");
    cJSON_ArrayForEach (name, cJSON_GetObjectItemCaseSensitive(entry, "keys")) {
        fc_key key;
        if (!cJSON_IsString(name) || fc_key_find(name->valuestring, &key, NULL) != FC_OK) {
            continue;
        }
        const size_t index = index_of(key);
        if (values != NULL) {
            self->extents[index] = extent_of(values, fc_key_parameter(key));
        } else if (cJSON_GetArraySize(slack) == 2) {
            self->slacks[index] = (fc_slack){LEAST_SLACK * (float)slack->child->valuedouble,
                                             LEAST_SLACK * (float)slack->child->next->valuedouble};
        } else {
            self->is_inert[index] = true;
        }
    }
}

/* Whether the file has this scope. */
static bool read_scope(const cJSON *list, size_t kind, const char *name, scope *self) {
    start_scope(self);
    bool found = false;
    for (const cJSON *entry = list->child; entry != NULL; entry = entry->next) {
        if (has_text(entry, "work", fc_forecast_kind_names[kind]) &&
            has_text(entry, "scope", name)) {
            take_entry(entry, self);
            found = true;
        }
    }
    return found;
}

static void print_extents(const scope *self, bool of_hardware) {
    for (size_t i = 0; i < key_count; i++) {
        const fc_extent *extent = &self->extents[i];
        if (fc_key_is_hardware(keys[i]) == of_hardware) {
            printf("[%zu]={%a,%a,%" PRIu32 "},", i, (double)extent->low, (double)extent->high,
                   extent->words);
        }
    }
}

static void print_mask(const bool *flags, bool wanted) {
    uint64_t masks[FC_MAX_GROUPS] = {0};
    for (size_t i = 0; i < key_count; i++) {
        masks[keys[i].group] |= (uint64_t)(flags[i] == wanted) << keys[i].row;
    }
    for (size_t group = 0; group < group_count; group++) {
        printf("%s%#" PRIx64 "u", group == 0 ? "{" : ",", masks[group]);
    }
    printf("}");
}

static void print_regime(const cJSON *list, size_t kind, size_t regime, scope *self) {
    char name[32];
    snprintf(name, sizeof name, "regime %zu", regime);
    const bool found = read_scope(list, kind, name, self);
    if (!found) {
        printf("{0},\n");
        return;
    }
    printf("{(const fc_extent[%zu]){", key_count);
    print_extents(self, false);
    printf("},\n(const fc_slack[]){");
    for (size_t i = 0; i < key_count; i++) {
        printf("{%a,%a},", (double)self->slacks[i].below, (double)self->slacks[i].above);
    }
    printf("},\n");
    print_mask(self->is_inert, false);
    printf("},\n");
}

/* A family's selector has a word only in the parts in which the family was measured. */
static void print_families(const cJSON *list, size_t kind, scope *self) {
    const fc_catalog *catalog = fc_builtin_catalog();
    bool *is_measured = calloc(catalog->preset_count, sizeof *is_measured);
    if (is_measured == NULL) {
        exit(1);
    }
    for (size_t id = 1; id < catalog->preset_count; id++) {
        is_measured[id] = read_scope(list, kind, catalog->presets[id].name, self);
        if (is_measured[id] && fc_preset_family((fc_preset_id)id) == id) {
            printf("static const fc_extent extents_%zu_%zu[%zu] = {", kind, id, key_count);
            print_extents(self, true);
            printf("};\n");
        }
    }
    printf("static const fc_extent *const hardware_%zu[] = {NULL", kind);
    for (size_t id = 1; id < catalog->preset_count; id++) {
        const fc_preset_id family = fc_preset_family((fc_preset_id)id);
        if (is_measured[family]) {
            printf(",extents_%zu_%d", kind, family);
        } else {
            printf(",NULL");
        }
    }
    printf("};\nstatic const bool has_runs_%zu[] = {", kind);
    for (size_t id = 0; id < catalog->preset_count; id++) {
        printf("%d,", is_measured[id]);
    }
    printf("};\n");
    free(is_measured);
}

/* A config.json may set any key of the model, and a search any count or choice on auto. A fitted
 * constant is what the measurements make it, so only the user can move it outside. */
static void print_supplied(void) {
    const fc_catalog *catalog = fc_builtin_catalog();
    bool is_supplied[MOST_KEYS] = {false};
    for (size_t i = 0; i < key_count; i++) {
        is_supplied[i] =
            strcmp(fc_key_section(keys[i]), "model") == 0 ||
            (!fc_key_is_hardware(keys[i]) && auto_words(fc_key_parameter(keys[i])) != 0);
    }
    for (size_t id = 1; id < catalog->preset_count; id++) {
        for (size_t v = 0; v < catalog->presets[id].value_count; v++) {
            is_supplied[index_of(catalog->presets[id].values[v].key)] = true;
        }
    }
    for (size_t i = 0; i < catalog->constant_count; i++) {
        is_supplied[index_of(catalog->constants[i].key)] = false;
    }
    print_mask(is_supplied, true);
}

static void print_keys(void) {
    printf("static const fc_ground_key keys[] = {\n");
    for (size_t i = 0; i < key_count; i++) {
        const fc_field field = fc_key_field(keys[i]);
        printf("{{%d,%zu},{%d,%d},%d,%d,%" PRIu32 ",\"unmeasured %s\"},\n", (int)field.type,
               field.offset, keys[i].group, keys[i].row, (int)fc_key_fabric_of(keys[i]),
               fc_key_is_hardware(keys[i]), auto_words(fc_key_parameter(keys[i])),
               fc_key_full_name(keys[i]).text);
    }
    printf("};\n");
}

static void print_ground(const cJSON *list, scope *work) {
    printf("#include \"analysis/evidence/ground.h\"\n");
    print_keys();
    for (size_t kind = 0; kind < FC_FORECAST_KINDS; kind++) {
        print_families(list, kind, work);
    }
    printf("static const fc_ground ground = {keys, {");
    for (size_t group = 0; group < group_count; group++) {
        printf("%zu,", first_key[group]);
    }
    printf("}, %zu, ", group_count);
    print_supplied();
    printf(", {");
    for (fc_key_fabric part = FC_NO_FABRIC; part <= FC_NETWORK_FABRIC; part++) {
        const fc_key selector = fc_scenario_key_of(&layout, fc_hardware_selector(&layout, part));
        printf("{%d,%d},", selector.group, selector.row);
    }
    printf("}, {\n");
    for (size_t kind = 0; kind < FC_FORECAST_KINDS; kind++) {
        printf("{{");
        for (size_t regime = 0; regime < FC_MAX_REGIMES; regime++) {
            print_regime(list, kind, regime, work);
        }
        printf("}, hardware_%zu, has_runs_%zu},\n", kind, kind);
    }
    printf("}};\nconst fc_ground *fc_measured_ground(void) { return &ground; }\n");
}

int main(int argc, char **argv) {
    static scope work;
    fc_error error = {"usage: compile_ground FILE.json"};
    cJSON *root = NULL;
    if (argc != 2 || fc_json_read_file(argv[1], NULL, &root, &error) != FC_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(root, "ground");
    number_keys();
    if (list != NULL) {
        print_ground(list, &work);
    }
    const bool failed = list == NULL || fflush(stdout) != 0 || ferror(stdout);
    cJSON_Delete(root);
    return failed;
}
