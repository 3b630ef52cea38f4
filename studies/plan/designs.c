#include "studies/plan/designs.h"

#include <stdlib.h>

#include "core/text.h"
#include "scenario/value.h"

static fc_status add_candidate(fc_candidates *candidates, const char *item, fc_error *error) {
    fc_value value;
    FC_TRY(fc_value_parse(fc_key_parameter(candidates->key), item, NULL, &value, error));
    for (size_t i = 0; i < candidates->count; i++) {
        if (candidates->values[i] == value.number) {
            return FC_REFUSE(error, "%.40s is listed twice", item);
        }
    }
    if (candidates->count == FC_MAX_CANDIDATES) {
        return FC_REFUSE(error, "at most %d values are allowed", FC_MAX_CANDIDATES);
    }
    candidates->values[candidates->count++] = value.number;
    return FC_OK;
}

static fc_status read_list(const char *list, fc_candidates *candidates, fc_error *error) {
    char *copy = strdup(list);
    fc_status status = copy != NULL ? (fc_status)FC_OK : FC_OUT_OF_MEMORY(error);
    char *rest = copy;
    for (const char *item = NULL; status == FC_OK && (item = fc_text_next_item(&rest)) != NULL;) {
        status = add_candidate(candidates, item, error);
    }
    free(copy);
    return status;
}

fc_status fc_designs_read(const fc_scenario *scenario, fc_designs *designs, fc_error *error) {
    const fc_hardware_spec *hardware = &scenario->hardware;
    const void *const members[FC_PLAN_CHOICES] = {
        [FC_CHOICE_GPU] = &hardware->gpu.preset,
        [FC_CHOICE_SCALE_UP] = &hardware->scale_up.link.preset,
        [FC_CHOICE_LINK] = &hardware->network.link.preset,
        [FC_CHOICE_TOPOLOGY] = &hardware->network.topology.kind,
        [FC_CHOICE_OVERSUBSCRIPTION] = &hardware->network.topology.oversubscription,
        [FC_CHOICE_SHARP] = &hardware->network.reduction.use,
    };
    *designs = (fc_designs){.count = 1};
    for (size_t choice = 0; choice < FC_PLAN_CHOICES; choice++) {
        const char *const *list = &scenario->goal.candidates[choice];
        fc_candidates *candidates = &designs->of[choice];
        if (*list == NULL) {
            continue;
        }
        candidates->key = fc_scenario_key_of(scenario, members[choice]);
        candidates->list_key = fc_scenario_key_of(scenario, (const void *)list);
        FC_TRY_AT(read_list(*list, candidates, error), error, "%s",
                  fc_key_full_name(candidates->list_key).text);
        candidates->is_overridden =
            fc_scenario_is_set(scenario, candidates->key) ||
            (choice == FC_CHOICE_TOPOLOGY && hardware->network.topology.survey != NULL);
        candidates->count = candidates->is_overridden ? 0 : candidates->count;
        designs->count *= candidates->count > 0 ? candidates->count : 1;
    }
    if (designs->count > FC_MAX_DESIGNS) {
        return FC_REFUSE(error, "the goal's candidates make %zu designs; at most %d are allowed",
                         designs->count, FC_MAX_DESIGNS);
    }
    if (designs->of[FC_CHOICE_GPU].count > 1 &&
        fc_scenario_member_is_set(scenario, &scenario->costs.server_usd)) {
        return FC_REFUSE(error, "costs.server_price would price every one of goal.candidate_gpus "
                                "alike; give each its own price with --prices");
    }
    return FC_OK;
}

size_t fc_design_settings(const fc_designs *designs, size_t index, fc_setting *settings) {
    size_t count = 0;
    for (size_t choice = FC_PLAN_CHOICES; choice-- > 0;) {
        const fc_candidates *candidates = &designs->of[choice];
        if (candidates->count > 0) {
            settings[count++] =
                (fc_setting){.key = candidates->key,
                             .value = {.number = candidates->values[index % candidates->count]},
                             .origin = "the plan"};
            index /= candidates->count;
        }
    }
    return count;
}

/* The user's values are taken from the scenario, which also holds those of a sweep's row. The model
 * does not depend on the hardware, so its file is not read again. */
fc_status fc_design_load(const fc_case *input, const fc_designs *designs, size_t index,
                         fc_case *loaded, fc_error *error) {
    const fc_scenario *given = &input->scenario;
    fc_setting *settings = malloc(sizeof *settings * FC_MAX_GROUPS * FC_MAX_GROUP_ROWS);
    if (settings == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    const fc_key size = fc_scenario_key_of(given, &given->hardware.gpus);
    size_t count = fc_design_settings(designs, index, settings);
    const fc_key model_file = fc_scenario_key_of(given, &given->model.hf_config);
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        const bool is_free_size = given->hardware.gpus == FC_AUTO && fc_key_equal(key, size);
        if (fc_scenario_is_set(given, key) && !fc_key_equal(key, model_file) && !is_free_size) {
            settings[count++] = (fc_setting){.key = key, .value = fc_scenario_get(given, key)};
        }
    }
    fc_inputs constants_only = *input->inputs;
    constants_only.setting_count = 0;
    *loaded = (fc_case){.inputs = input->inputs};
    const fc_status status = fc_resolve(&constants_only, settings, count, &loaded->scenario, error);
    loaded->scenario.model = given->model;
    loaded->scenario.load = given->load;
    free(settings);
    return status;
}

fc_design fc_design_of(const fc_case *loaded) {
    const fc_hardware_spec *hardware = &loaded->scenario.hardware;
    const fc_topology_kind asked = hardware->network.topology.kind;
    return (fc_design){.gpu = hardware->gpu.preset,
                       .gpu_name = fc_gpu_name(&hardware->gpu),
                       .gpu_title = fc_gpu_title(&hardware->gpu),
                       .scale_up_link = hardware->scale_up.link.preset,
                       .link = hardware->network.link.preset,
                       .topology = loaded->system.prepared ? loaded->system.network.kind : asked,
                       .oversubscription = hardware->network.topology.oversubscription,
                       .sharp = fc_reduction_is_enabled(&hardware->network.reduction) ||
                                hardware->network.reduction.use == FC_REDUCTION_ON,
                       .has_own_scale_up = hardware->scale_up.link.preset !=
                                           loaded->scenario.costs.included_scale_up};
}

fc_design_name fc_design_name_of(const fc_design *design) {
    fc_design_name name = {""};
    fc_text_append(name.text, sizeof name.text, "%s", design->gpu_name.text);
    if (design->has_own_scale_up) {
        fc_text_append(name.text, sizeof name.text, " on %s",
                       fc_preset_of(design->scale_up_link)->name);
    }
    fc_text_append(name.text, sizeof name.text, ", %s", fc_preset_of(design->link)->name);
    if (design->topology != FC_TOPOLOGY_AUTO) {
        fc_text_append(name.text, sizeof name.text, ", %s", fc_topology_names[design->topology]);
    }
    if (design->oversubscription > 1) {
        fc_text_append(name.text, sizeof name.text, " %g:1", design->oversubscription);
    }
    if (design->sharp) {
        fc_text_append(name.text, sizeof name.text, ", SHARP");
    }
    return name;
}
