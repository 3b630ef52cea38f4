#include "scenario/resolve.h"

#include "scenario/fabric/layer.h"
#include "scenario/hf_config.h"
#include "scenario/megatron/layer.h"
#include "scenario/trace.h"

/* One pass over the layers below the user's. It either writes values or records their origins. */
typedef struct {
    const fc_scenario *scenario;
    fc_scenario *target; /* the same scenario, or NULL */
    fc_origins *origins; /* or NULL */
} walk;

/* Bit f is set if values for fc_key_fabric f are taken. */
typedef unsigned fabric_mask;
enum { EVERY_FABRIC = 1U << FC_NO_FABRIC | 1U << FC_SCALE_UP_FABRIC | 1U << FC_NETWORK_FABRIC };

static void take(const walk *self, fc_key key, fc_value value, fc_origin origin) {
    if (fc_scenario_is_set(self->scenario, key)) {
        return;
    }
    if (self->target != NULL) {
        fc_field_store(fc_key_field(key), self->target, value);
    } else {
        self->origins->of[key.group][key.row] = origin;
    }
}

static void take_values(const walk *self, const fc_preset *preset, fabric_mask fabrics) {
    for (size_t i = 0; i < preset->value_count; i++) {
        const fc_preset_value *value = &preset->values[i];
        if ((fabrics >> fc_key_fabric_of(value->key) & 1) != 0) {
            take(self, value->key, value->value,
                 (fc_origin){
                     .standing = value->standing, .layer = preset->name, .source = value->source});
        }
    }
}

static void take_preset(const walk *self, fc_preset_id id, fabric_mask fabrics) {
    if (id != 0) {
        take_preset(self, fc_preset_of(id)->base, fabrics);
        take_values(self, fc_preset_of(id), fabrics);
    }
}

static void take_constants(const walk *self, const fc_constant *constants, size_t count,
                           bool from_user) {
    for (size_t i = 0; i < count; i++) {
        const fc_constant *constant = &constants[i];
        if (fc_constant_applies(constant, self->scenario)) {
            const bool is_fit = !from_user || constant->log_sd > 0;
            take(self, constant->key, (fc_value){.number = constant->value},
                 (fc_origin){.from_user = from_user,
                             .standing = is_fit ? FC_FITTED : FC_SETTING,
                             .layer = from_user              ? constant->source
                                      : constant->scope != 0 ? fc_preset_of(constant->scope)->name
                                                             : "default",
                             .source = from_user ? NULL : "fit to published measurements",
                             .constant = constant});
        }
    }
}

/* The link that a GPU preset names for a fabric; 0 if it names none. */
static fc_preset_id usual_link(fc_preset_id gpu, fc_key_fabric fabric) {
    for (; gpu != 0; gpu = fc_preset_of(gpu)->base) {
        const fc_preset *preset = fc_preset_of(gpu);
        for (size_t i = 0; i < preset->value_count; i++) {
            const fc_key key = preset->values[i].key;
            if (fc_key_fabric_of(key) == fabric && fc_key_selects(key)) {
                return (fc_preset_id)preset->values[i].value.number;
            }
        }
    }
    return 0;
}

/* Takes a fabric's link preset, and tells whether it is the GPU's usual one. */
static fabric_mask take_link(const walk *self, const fc_preset_id *link, fc_key_fabric fabric) {
    const fc_preset_id usual = usual_link(self->scenario->hardware.gpu.preset, fabric);
    const fc_preset_id cabled = fabric == FC_NETWORK_FABRIC ? fc_fabric_link(self->scenario) : 0;
    const fc_preset_id implied = cabled != 0 ? cabled : usual;
    const fc_preset_id chosen =
        implied == 0 || fc_scenario_member_is_set(self->scenario, link) ? *link : implied;
    take_preset(self, chosen, 1U << fabric);
    return chosen == usual ? 1U << fabric : 0;
}

/* What network.file says. It needs the user's other values, so it is taken after them. */
static void take_fabric(const walk *self) {
    fc_setting settings[FC_MAX_FABRIC_SETTINGS];
    const size_t count = fc_fabric_settings(self->scenario, settings);
    for (size_t i = 0; i < count; i++) {
        take(self, settings[i].key, settings[i].value,
             (fc_origin){.from_user = true, .layer = settings[i].origin});
    }
}

static void take_layers(const walk *self, const fc_inputs *inputs) {
    const fc_catalog *catalog = fc_builtin_catalog();
    const fc_scenario *scenario = self->scenario;
    const fc_hardware_spec *hardware = &scenario->hardware;
    take_values(self, &catalog->presets[0], EVERY_FABRIC);
    const fabric_mask usual_fabrics =
        take_link(self, &hardware->scale_up.link.preset, FC_SCALE_UP_FABRIC) |
        take_link(self, &hardware->network.link.preset, FC_NETWORK_FABRIC);
    take_preset(self, hardware->gpu.preset, 1U << FC_NO_FABRIC | usual_fabrics);
    take_preset(self, hardware->optical.preset, EVERY_FABRIC);
    take_preset(self, scenario->model.preset, EVERY_FABRIC);
    take_preset(self, scenario->training.stack, EVERY_FABRIC);
    take_preset(self, scenario->serving.engine, EVERY_FABRIC);
    if (fc_fabric_link(scenario) != 0) {
        take(self, fc_scenario_key_of(scenario, &hardware->network.link.preset),
             (fc_value){.number = fc_fabric_link(scenario)},
             (fc_origin){.from_user = true, .layer = hardware->network_file});
    }
    take_constants(self, catalog->constants, catalog->constant_count, false);
    take_constants(self, inputs->constants, inputs->constant_count, true);
}

void fc_scenario_put_all(fc_scenario *scenario, const fc_setting *settings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fc_scenario_put(scenario, settings[i].key, settings[i].value);
    }
}

static void put_selectors(fc_scenario *scenario, const fc_setting *settings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (settings[i].key.job == NULL && fc_key_selects(settings[i].key)) {
            fc_scenario_put(scenario, settings[i].key, settings[i].value);
        }
    }
}

/* The jobs come last, so that only what is put after them changes them. */
static void put_inputs(const fc_inputs *inputs, fc_scenario *scenario) {
    for (size_t i = 0; i < inputs->setting_count; i++) {
        if (inputs->settings[i].key.job == NULL) {
            fc_scenario_put(scenario, inputs->settings[i].key, inputs->settings[i].value);
        }
    }
    scenario->load.jobs = inputs->jobs;
    scenario->load.settings = inputs->settings;
    scenario->load.setting_count = inputs->setting_count;
}

fc_status fc_resolve(const fc_inputs *inputs, const fc_setting *row, size_t row_count,
                     fc_scenario *scenario, fc_error *error) {
    memset(scenario, 0, sizeof *scenario);
    scenario->phases = inputs->phases;
    put_selectors(scenario, inputs->settings, inputs->setting_count);
    put_selectors(scenario, row, row_count);
    FC_TRY(fc_fabric_attach(inputs, scenario, error));
    take_layers(&(walk){.scenario = scenario, .target = scenario}, inputs);
    scenario->nominal = fc_nominal_of(&scenario->hardware);
    if (scenario->model.hf_config != NULL) {
        FC_TRY_AT(fc_hf_config_read(scenario->model.hf_config, &scenario->model, error), error,
                  "model.hf_config");
    }
    if (scenario->serving.trace != NULL) {
        FC_TRY_AT(
            fc_trace_read(scenario->serving.trace, inputs->encoding, &scenario->serving.mix, error),
            error, "serving.trace");
    }
    if (scenario->training.log != NULL) {
        FC_TRY_AT(fc_training_log_apply(scenario->training.log, inputs->encoding, scenario, error),
                  error, "training.log");
    }
    put_inputs(inputs, scenario);
    fc_scenario_put_all(scenario, row, row_count);
    take_fabric(&(walk){.scenario = scenario, .target = scenario});
    return FC_OK;
}

bool fc_key_selects(fc_key key) {
    const fc_parameter *parameter = fc_key_parameter(key);
    return parameter->field.type == FC_TYPE_PRESET || parameter->is_path || parameter->selects;
}

bool fc_constant_applies(const fc_constant *constant, const fc_scenario *scenario) {
    return constant->scope == 0 ||
           fc_preset_descends((fc_preset_id)fc_scenario_get(scenario, constant->selector).number,
                              constant->scope);
}

void fc_origins_of(const fc_inputs *inputs, const fc_scenario *scenario, fc_origins *origins) {
    take_layers(&(walk){.scenario = scenario, .origins = origins}, inputs);
    take_fabric(&(walk){.scenario = scenario, .origins = origins});
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        fc_origin *origin = &origins->of[key.group][key.row];
        if (fc_scenario_is_set(scenario, key)) {
            const fc_setting *setting = fc_inputs_find(inputs, key);
            *origin = (fc_origin){.from_user = true,
                                  .layer = setting != NULL                  ? setting->origin
                                           : scenario->training.log != NULL ? scenario->training.log
                                                                            : "this case"};
        } else if (scenario->model.hf_config != NULL && strcmp(fc_key_section(key), "model") == 0) {
            *origin = (fc_origin){.from_user = true, .layer = scenario->model.hf_config};
        } else if (scenario->serving.trace != NULL &&
                   fc_key_field(key).offset - offsetof(fc_scenario, serving.mix) <
                       sizeof scenario->serving.mix) {
            *origin = (fc_origin){.from_user = true, .layer = scenario->serving.trace};
        }
    }
}

fc_origin fc_origin_of(const fc_inputs *inputs, const fc_scenario *scenario, fc_key key) {
    fc_origins origins;
    fc_origins_of(inputs, scenario, &origins);
    return origins.of[key.group][key.row];
}
