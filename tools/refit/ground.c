/* Records, for each kind of forecast, the values that each parameter takes in the published
 * measurements: those of a GPU or a link by its family, and those of the work by regime. */
#include <math.h>
#include <stdio.h>

#include "scenario/value.h"
#include "tools/refit/effects.h"
#include "tools/refit/refit.h"

static const char ground_path[] = "calibration/measured_ground.json";

enum { GROWTH = 64 };

typedef struct {
    fc_forecast_kind kind;
    fc_preset_id family; /* 0 for a regime */
    size_t regime;
    unsigned parts; /* a bit for each fc_key_fabric in which the family was measured */
    fc_extent extents[FC_MAX_GROUPS][FC_MAX_GROUP_ROWS];
    refit_run *runs; /* of a regime */
    size_t run_count;
} scope;

typedef struct {
    fc_arena arena;
    scope *scopes;
    size_t count;
} survey;

/* NULL if memory ran out. It holds until the next call. */
static scope *scope_of(survey *self, fc_forecast_kind kind, fc_preset_id family, size_t regime) {
    for (size_t i = 0; i < self->count; i++) {
        scope *known = &self->scopes[i];
        if (known->kind == kind && known->family == family && known->regime == regime) {
            return known;
        }
    }
    scope *grown = fc_arena_grow(&self->arena, self->scopes, self->count, sizeof *grown);
    if (grown == NULL) {
        return NULL;
    }
    self->scopes = grown;
    scope *added = &grown[self->count++];
    *added = (scope){.kind = kind, .family = family, .regime = regime};
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        added->extents[key.group][key.row] = fc_empty_extent();
    }
    return added;
}

static bool belongs(const scope *self, fc_key key) {
    return self->family == 0
               ? !fc_key_is_hardware(key)
               : fc_key_is_hardware(key) && (self->parts >> fc_key_fabric_of(key) & 1) != 0;
}

static void include(scope *self, const fc_scenario *scenario, fc_key_fabric part) {
    self->parts |= 1U << part;
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        if (belongs(self, key) && fc_key_fabric_of(key) == part) {
            fc_extent_include(&self->extents[key.group][key.row], fc_key_field(key),
                              fc_scenario_get(scenario, key));
        }
    }
}

/* What the tables leave on auto was measured at the value that it stands for. */
static fc_scenario settled(const fc_case *input) {
    fc_scenario scenario = input->scenario;
    fc_hardware_spec *hardware = &scenario.hardware;
    hardware->scale_up_domain = input->system.scale_up_domain;
    hardware->nics_per_node = input->system.nics_per_node;
    hardware->scale_up.topology.kind = input->system.scale_up.kind;
    hardware->network.topology.kind = input->system.network.kind;
    fc_model_spec *model = &scenario.model;
    if (model->ffn_hidden == FC_AUTO && model->dense_layers == 0) {
        model->ffn_hidden = model->expert_ffn_hidden; /* as a config.json of experts alone has it */
    }
    return scenario;
}

static void add_run(survey *self, scope *work, refit_run run) {
    refit_run *runs = fc_arena_grow(&self->arena, work->runs, work->run_count, sizeof *runs);
    if (runs != NULL) {
        work->runs = runs;
        runs[work->run_count++] = run;
    }
}

/* Most published runs fit under one leaf switch, and state no neighbours. So parameters are also
 * tried on each at a size that needs the upper tiers, in half of a cluster. */
static void add_larger_run(survey *self, scope *work, const fc_measurement *row,
                           const fc_case *input) {
    fc_case larger = *input;
    larger.scenario.job.gpus = GROWTH * input->system.gpus;
    larger.scenario.hardware.gpus = 2 * larger.scenario.job.gpus;
    fc_reading reading;
    if (fc_measurement_evaluate(row, &larger, &reading, NULL) == FC_OK) {
        add_run(self, work, (refit_run){row, larger.scenario, reading.time_s});
    }
}

static void include_run(survey *self, const fc_measurement *row, const fc_case *input,
                        const fc_reading *reading) {
    const fc_forecast_kind kind = fc_measured_descriptor_of(row->kind)->forecast;
    const fc_forecast forecast = {.kind = kind, .choices = reading->choices};
    const fc_scenario scenario = settled(input);
    for (fc_key_fabric part = FC_NO_FABRIC; part <= FC_NETWORK_FABRIC; part++) {
        const fc_preset_id family = fc_preset_family(*fc_hardware_selector(&scenario, part));
        scope *hardware =
            fc_forecast_uses(input, &forecast, part) ? scope_of(self, kind, family, 0) : NULL;
        if (hardware != NULL) {
            include(hardware, &scenario, part);
        }
    }
    /* A scope without parts only records that this very GPU was measured. */
    scope_of(self, kind, scenario.hardware.gpu.preset, 0);
    scope *work = scope_of(self, kind, 0, fc_regime_of(input, kind));
    if (work != NULL) {
        include(work, &scenario, FC_NO_FABRIC);
        add_run(self, work, (refit_run){row, input->scenario, reading->time_s});
        add_larger_run(self, work, row, input);
    }
}

static cJSON *add_entry(cJSON *list, const scope *where) {
    char regime[32];
    snprintf(regime, sizeof regime, "regime %zu", where->regime);
    cJSON *entry = fc_json_add_entry(list);
    cJSON_AddStringToObject(entry, "work", fc_forecast_kind_names[where->kind]);
    cJSON_AddStringToObject(entry, "scope",
                            where->family != 0 ? fc_preset_of(where->family)->name : regime);
    return entry;
}

/* Adds the key to the scope's entry that has this member, which may be NULL, and takes it over. */
static bool add_key(cJSON *list, int first, const scope *where, fc_key key, const char *name,
                    cJSON *member) {
    cJSON *entry = cJSON_GetArrayItem(list, first);
    for (; entry != NULL; entry = entry->next) {
        const cJSON *last = entry->child->prev;
        if (strcmp(last->string, name) == 0 &&
            (member == NULL || cJSON_Compare(last, member, true))) {
            break;
        }
    }
    if (entry != NULL) {
        cJSON_Delete(member);
    } else {
        entry = add_entry(list, where);
        cJSON_AddArrayToObject(entry, "keys");
        cJSON_AddItemToObject(entry, name, member != NULL ? member : cJSON_CreateTrue());
    }
    return cJSON_AddItemToArray(cJSON_GetObjectItemCaseSensitive(entry, "keys"),
                                cJSON_CreateString(fc_key_full_name(key).text));
}

static void add_number(cJSON *values, double number) {
    char text[32];
    snprintf(text, sizeof text, "%.6g", number);
    cJSON_AddItemToArray(values, cJSON_CreateRaw(text));
}

/* Measurements give no text and no dims, and a preset stands for itself. */
static cJSON *values_of(const fc_parameter *parameter, const fc_extent *extent) {
    cJSON *values = cJSON_CreateArray();
    const fc_type type = parameter->field.type;
    if (fc_parameter_is_numeric(parameter)) {
        for (int number = FC_UNSET; number <= 0; number++) {
            if ((extent->words & fc_number_word(number)) != 0) {
                add_number(values, number);
            }
        }
        if (extent->low <= extent->high) {
            add_number(values, extent->low);
        }
        if (extent->low < extent->high) {
            add_number(values, extent->high);
        }
    } else if (type == FC_TYPE_PRESET) {
        add_number(values, 1);
    }
    for (unsigned i = 0; (type == FC_TYPE_CHOICE || type == FC_TYPE_FLAG) && i < 32; i++) {
        if ((extent->words >> i & 1) != 0) {
            cJSON_AddItemToArray(
                values, cJSON_CreateString(fc_value_word(parameter, (fc_value){.number = i})));
        }
    }
    return values;
}

typedef struct {
    bool of[FC_FORECAST_KINDS][FC_MAX_GROUPS][FC_MAX_GROUP_ROWS];
} heeded_keys;

static bool add_effects(cJSON *list, scope *work, heeded_keys *heeded) {
    const char *sections = fc_forecast_descriptor_of(work->kind)->sections;
    bool whole = cJSON_AddStringToObject(add_entry(list, work), "sections", sections) != NULL;
    const int first = cJSON_GetArraySize(list);
    for (fc_key key = {0}; whole && fc_key_exists(key); key = fc_key_next(key)) {
        if (strstr(sections, fc_key_section(key)) == NULL) {
            continue;
        }
        const refit_effect effect = refit_effect_of(key, work->runs, work->run_count);
        heeded->of[work->kind][key.group][key.row] |= !effect.is_inert;
        work->extents[key.group][key.row].words |= effect.usual_words;
        if (effect.is_inert) {
            whole = add_key(list, first, work, key, "inert", NULL);
        } else if (effect.slack.below > 1 || effect.slack.above > 1) {
            const float slack[] = {effect.slack.below, effect.slack.above};
            whole = add_key(list, first, work, key, "slack", cJSON_CreateFloatArray(slack, 2));
        }
    }
    return whole;
}

static bool add_extents(cJSON *list, const scope *where, const heeded_keys *heeded) {
    const int first = cJSON_GetArraySize(list);
    const fc_preset *defaults = &fc_builtin_catalog()->presets[0];
    bool whole = where->parts != 0 || add_entry(list, where) != NULL;
    for (fc_key key = {0}; whole && fc_key_exists(key); key = fc_key_next(key)) {
        const fc_parameter *parameter = fc_key_parameter(key);
        const fc_extent *extent = &where->extents[key.group][key.row];
        const fc_extent usual = fc_extent_of_default(key, defaults);
        const bool names_family = where->family != 0 && parameter->field.type == FC_TYPE_PRESET;
        const bool is_news = heeded->of[where->kind][key.group][key.row] &&
                             !fc_same_bytes(extent, &usual, sizeof usual);
        if (belongs(where, key) && (names_family || is_news)) {
            whole = add_key(list, first, where, key, "values", values_of(parameter, extent));
        }
    }
    return whole;
}

static void share_extents(scope *into, const scope *from) {
    if (into->family != 0 || from->family != 0 || into->kind != from->kind ||
        !fc_forecast_descriptor_of(into->kind)->shares_extents) {
        return;
    }
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        fc_extent *own = &into->extents[key.group][key.row];
        const fc_extent *other = &from->extents[key.group][key.row];
        *own = (fc_extent){fminf(own->low, other->low), fmaxf(own->high, other->high),
                           own->words | other->words};
    }
}

static fc_status write_survey(survey *self, fc_error *error) {
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "note", "Written by `make refit`; see docs/calibration.md.");
    cJSON *list = cJSON_AddArrayToObject(root, "ground");
    heeded_keys heeded = {0};
    bool whole = list != NULL && !self->arena.exhausted;
    for (size_t i = 0; whole && i < self->count; i++) {
        whole = self->scopes[i].family != 0 || add_effects(list, &self->scopes[i], &heeded);
    }
    for (size_t i = 0; whole && i < self->count; i++) {
        for (size_t other = 0; other < self->count; other++) {
            share_extents(&self->scopes[i], &self->scopes[other]);
        }
        whole = add_extents(list, &self->scopes[i], &heeded);
    }
    return refit_write_json(ground_path, root, whole, error);
}

fc_status refit_ground(const fc_measurements *set, fc_error *error) {
    const fc_inputs shipped = {0};
    survey self = {0};
    fc_case input = {.inputs = &shipped};
    for (size_t i = 0; i < set->count; i++) {
        const fc_measurement *row = &set->rows[i];
        fc_reading reading;
        if (fc_measured_descriptor_of(row->kind)->has_range &&
            fc_measurement_predict(row, &input, &reading, NULL) == FC_OK) {
            fc_hold_choices(row->kind, reading.choices, &input.scenario);
            include_run(&self, row, &input, &reading);
        }
    }
    const fc_status status = write_survey(&self, error);
    fc_arena_free(&self.arena);
    return status;
}
