/* Usage: compile_ground calibration/measured_ground.json > ground_data.c
 * Turns what `make refit` recorded into the tables of analysis/evidence/ground.h. A key that the
 * file does not mention has an effect, and was measured at its default alone. */
#include <inttypes.h>
#include <stdio.h>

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
static fc_extent usual_extents[MOST_KEYS];
static fc_key selectors[FC_NETWORK_FABRIC + 1];

static size_t index_of(fc_key key) {
    return first_key[key.group] + key.row;
}

static void number_keys(void) {
    static const fc_scenario layout;
    for (fc_key_fabric part = FC_NO_FABRIC; part <= FC_NETWORK_FABRIC; part++) {
        selectors[part] = fc_scenario_key_of(&layout, fc_hardware_selector(&layout, part));
    }
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        first_key[key.group] = key_count - key.row;
        group_count = key.group + 1U;
        usual_extents[key_count] = fc_extent_of_default(key, &fc_builtin_catalog()->presets[0]);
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
    for (size_t i = 0; i < key_count; i++) {
        self->extents[i] = usual_extents[i];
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
    const char *sections =
        cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, "sections"));
    for (size_t i = 0; sections != NULL && i < key_count; i++) {
        const bool is_demand = /* when a job wants its GPUs, which no forecast reads */
            fc_key_field(keys[i]).offset - offsetof(fc_scenario, demand) < sizeof(fc_demand_spec);
        self->is_inert[i] = is_demand || strstr(sections, fc_key_section(keys[i])) == NULL;
    }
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

static void print_heeded(const bool *is_inert) {
    uint64_t masks[FC_MAX_GROUPS] = {0};
    for (size_t i = 0; i < key_count; i++) {
        masks[keys[i].group] |= (uint64_t)!is_inert[i] << keys[i].row;
    }
    for (size_t group = 0; group < group_count; group++) {
        printf("%s%#" PRIx64 "u", group == 0 ? "{" : ",", masks[group]);
    }
    printf("}");
}

/* All that the file says of one kind of forecast. */
typedef struct {
    size_t kind;
    scope regimes[FC_MAX_REGIMES];
    bool has_regime[FC_MAX_REGIMES];
    scope *presets;
    bool *is_measured; /* for each preset */
} kind_ground;

/* Whether the key has an effect in some regime. */
static bool is_heeded(const kind_ground *self, size_t index) {
    for (size_t regime = 0; regime < FC_MAX_REGIMES; regime++) {
        if (self->has_regime[regime] && !self->regimes[regime].is_inert[index]) {
            return true;
        }
    }
    return false;
}

static void read_kind(const cJSON *list, kind_ground *self) {
    const fc_catalog *catalog = fc_builtin_catalog();
    for (size_t regime = 0; regime < FC_MAX_REGIMES; regime++) {
        char name[32];
        snprintf(name, sizeof name, "regime %zu", regime);
        self->has_regime[regime] = read_scope(list, self->kind, name, &self->regimes[regime]);
    }
    for (size_t i = 0; i < key_count; i++) {
        /* Whoever switches a feature on expects it to act, so no regime calls it validated. */
        const bool is_switch =
            fc_key_field(keys[i]).type == FC_TYPE_FLAG &&
            strcmp(fc_key_section(keys[i]), fc_forecast_kind_names[self->kind]) == 0;
        for (size_t regime = 0; is_switch && regime < FC_MAX_REGIMES; regime++) {
            self->regimes[regime].is_inert[i] &= !is_heeded(self, i);
        }
    }
    for (size_t id = 1; id < catalog->preset_count; id++) {
        self->is_measured[id] =
            read_scope(list, self->kind, catalog->presets[id].name, &self->presets[id]);
    }
}

static void print_regimes(const kind_ground *self) {
    printf("#define REGIMES_%zu {", self->kind);
    for (size_t regime = 0; regime < FC_MAX_REGIMES; regime++) {
        const scope *work = &self->regimes[regime];
        if (!self->has_regime[regime]) {
            printf("{0},");
            continue;
        }
        printf("{(const fc_extent[%zu]){", key_count);
        print_extents(work, false);
        printf("}, (const fc_slack[]){");
        for (size_t i = 0; i < key_count; i++) {
            printf("{%a,%a},", (double)work->slacks[i].below, (double)work->slacks[i].above);
        }
        printf("}, ");
        print_heeded(work->is_inert);
        printf("},");
    }
    printf("}\n");
}

/* A family's selector has a word only in the parts in which the family was measured. */
static void print_families(const kind_ground *self) {
    const size_t preset_count = fc_builtin_catalog()->preset_count;
    for (size_t id = 1; id < preset_count; id++) {
        if (self->is_measured[id] && fc_preset_family((fc_preset_id)id) == id) {
            printf("static const fc_extent extents_%zu_%zu[%zu] = {", self->kind, id, key_count);
            print_extents(&self->presets[id], true);
            printf("};\n");
        }
    }
    printf("static const fc_extent *const hardware_%zu[] = {NULL", self->kind);
    for (size_t id = 1; id < preset_count; id++) {
        const fc_preset_id family = fc_preset_family((fc_preset_id)id);
        if (self->is_measured[family]) {
            printf(",extents_%zu_%d", self->kind, family);
        } else {
            printf(",NULL");
        }
    }
    printf("};\nstatic const bool has_runs_%zu[] = {", self->kind);
    for (size_t id = 0; id < preset_count; id++) {
        printf("%d,", self->is_measured[id]);
    }
    printf("};\n");
}

/* A fitted constant is what the measurements make it, so only the user can move it outside. */
static bool is_fitted(fc_key key) {
    const fc_catalog *catalog = fc_builtin_catalog();
    for (size_t i = 0; i < catalog->constant_count; i++) {
        if (fc_key_equal(catalog->constants[i].key, key)) {
            return true;
        }
    }
    return false;
}

/* What a GPU says of a fabric is judged by the family of a link that is not known yet. */
static bool may_be_outside(const kind_ground *self, fc_preset_id preset,
                           const fc_preset_value *given) {
    const size_t index = index_of(given->key);
    const bool is_foreign = fc_preset_of(preset)->kind != FC_PRESET_LINK &&
                            fc_key_fabric_of(given->key) != FC_NO_FABRIC;
    const scope *family = &self->presets[fc_preset_family(preset)];
    const fc_key selector = selectors[fc_key_fabric_of(given->key)];
    if (fc_key_is_hardware(given->key) && !is_foreign &&
        family->extents[index_of(selector)].words == 0) {
        return false; /* the preset itself is outside */
    }
    for (size_t regime = 0; regime < FC_MAX_REGIMES; regime++) {
        const scope *work = &self->regimes[regime];
        const scope *measured = fc_key_is_hardware(given->key) ? family : work;
        if (self->has_regime[regime] && !work->is_inert[index] &&
            (is_foreign || !fc_extent_holds(&measured->extents[index], work->slacks[index],
                                            auto_words(fc_key_parameter(given->key)),
                                            fc_key_field(given->key), given->value))) {
            return !is_fitted(given->key);
        }
    }
    return false;
}

/* The flagged keys that have an effect in some regime. */
static void print_list(const kind_ground *self, const bool *flags) {
    printf("(const uint16_t[]){");
    for (size_t i = 0; i < key_count; i++) {
        if (flags[i] && is_heeded(self, i)) {
            printf("%zu,", i);
        }
    }
    printf("FC_END_OF_KEYS},");
}

static void print_suspects(const kind_ground *self) {
    printf("static const uint16_t *const suspects_%zu[] = {", self->kind);
    for (size_t id = 0; id < fc_builtin_catalog()->preset_count; id++) {
        bool is_suspect[MOST_KEYS] = {false};
        for (fc_preset_id from = (fc_preset_id)id; from != 0; from = fc_preset_of(from)->base) {
            const fc_preset *giver = fc_preset_of(from);
            for (size_t v = 0; v < giver->value_count; v++) {
                is_suspect[index_of(giver->values[v].key)] |=
                    may_be_outside(self, (fc_preset_id)id, &giver->values[v]);
            }
        }
        print_list(self, is_suspect);
        printf("\n");
    }
    printf("};\n");
}

/* A file may give any setting of the work, and a search may choose any that has an auto. */
static void print_supplied(const kind_ground *self) {
    bool is_chosen[MOST_KEYS] = {false};
    bool is_given[MOST_KEYS] = {false};
    for (size_t i = 0; i < key_count; i++) {
        is_given[i] = !fc_key_is_hardware(keys[i]) && !is_fitted(keys[i]);
        is_chosen[i] = is_given[i] && auto_words(fc_key_parameter(keys[i])) != 0 &&
                       strcmp(fc_key_section(keys[i]), fc_forecast_kind_names[self->kind]) == 0;
    }
    printf("#define SUPPLIED_%zu ", self->kind);
    print_list(self, is_chosen);
    print_list(self, is_given);
    printf("\n");
}

static void print_suppliers(void) {
    printf(".suppliers = (const fc_field[]){");
    size_t count = 0;
    for (size_t i = 0; i < key_count; i++) {
        const fc_field field = fc_key_field(keys[i]);
        if (field.type == FC_TYPE_PRESET ||
            (fc_key_parameter(keys[i])->is_path && !fc_key_is_hardware(keys[i]))) {
            printf("{%d,%zu},", (int)field.type, field.offset);
            count++;
        }
    }
    printf("}, .supplier_count = %zu,\n", count);
}

static void print_keys(void) {
    printf("static const fc_ground_key keys[] = {\n");
    for (size_t i = 0; i < key_count; i++) {
        const fc_field field = fc_key_field(keys[i]);
        printf("{{%d,%zu},{%d,%d,0},%d,%d,%" PRIu32 ",\"unmeasured %s\"},\n", (int)field.type,
               field.offset, keys[i].group, keys[i].row,
               fc_key_places_job(keys[i]) ? FC_NETWORK_FABRIC : (int)fc_key_fabric_of(keys[i]),
               fc_key_is_hardware(keys[i]), auto_words(fc_key_parameter(keys[i])),
               fc_key_full_name(keys[i]).text);
    }
    printf("};\n");
}

static void print_ground(const cJSON *list, kind_ground *work) {
    printf("#include \"analysis/evidence/ground.h\"\n");
    print_keys();
    for (work->kind = 0; work->kind < FC_FORECAST_KINDS; work->kind++) {
        read_kind(list, work);
        print_regimes(work);
        print_families(work);
        print_suspects(work);
        print_supplied(work);
    }
    printf("static const fc_ground ground = {.keys = keys, .first_key = {");
    for (size_t group = 0; group < group_count; group++) {
        printf("%zu,", first_key[group]);
    }
    printf("},\n");
    print_suppliers();
    printf(".selectors = {");
    for (fc_key_fabric part = FC_NO_FABRIC; part <= FC_NETWORK_FABRIC; part++) {
        printf("{%d,%d,0},", selectors[part].group, selectors[part].row);
    }
    printf("}, .kinds = {\n");
    for (size_t k = 0; k < FC_FORECAST_KINDS; k++) {
        printf("{REGIMES_%zu, hardware_%zu, has_runs_%zu, suspects_%zu, SUPPLIED_%zu},\n", k, k, k,
               k, k);
    }
    printf("}};\nconst fc_ground *fc_measured_ground(void) { return &ground; }\n");
}

int main(int argc, char **argv) {
    static kind_ground work;
    fc_error error = {"usage: compile_ground FILE.json"};
    cJSON *root = NULL;
    if (argc != 2 || fc_json_read_file(argv[1], NULL, &root, &error) != FC_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    fc_arena arena = {0};
    const size_t preset_count = fc_builtin_catalog()->preset_count;
    work.presets = fc_arena_alloc(&arena, preset_count, sizeof *work.presets);
    work.is_measured = fc_arena_alloc(&arena, preset_count, sizeof *work.is_measured);
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(root, "ground");
    const bool is_ready = list != NULL && !arena.exhausted;
    if (is_ready) {
        number_keys();
        print_ground(list, &work);
    }
    cJSON_Delete(root);
    fc_arena_free(&arena);
    return !is_ready || fflush(stdout) != 0 || ferror(stdout);
}
