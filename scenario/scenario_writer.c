#include "scenario/scenario_writer.h"

#include <stdlib.h>

#include "core/decimal.h"
#include "core/text.h"
#include "scenario/jobs_resolve.h"
#include "scenario/json.h"
#include "scenario/value.h"

static cJSON *section_of(cJSON *root, const char *name) {
    cJSON *section = cJSON_GetObjectItemCaseSensitive(root, name);
    return section != NULL ? section : cJSON_AddObjectToObject(root, name);
}

/* For the caller to free. */
static char *absolute_paths(const char *paths) {
    char *whole = realpath(paths, NULL);
    char *copy = whole == NULL ? strdup(paths) : NULL;
    fc_buffer list = {0};
    for (char *rest = copy, *path = NULL; (path = fc_text_next_item(&rest)) != NULL;) {
        char *absolute = realpath(path, NULL);
        fc_buffer_format(&list, "%s%s", list.length > 0 ? "," : "",
                         absolute != NULL ? absolute : path);
        free(absolute);
    }
    free(copy);
    return whole != NULL ? whole : list.bytes;
}

/* A path is made absolute, since the file may be saved anywhere. */
static bool add_value(cJSON *root, fc_key key, fc_value value) {
    const fc_parameter *parameter = fc_key_parameter(key);
    cJSON *section = section_of(root, fc_key_section(key));
    const char *word = fc_value_word(parameter, value);
    if (word == NULL && fc_parameter_is_numeric(parameter) &&
        *fc_unit_symbol(parameter->unit) == '\0') {
        return cJSON_AddRawToObject(section, parameter->name,
                                    fc_decimal_exact(value.number).text) != NULL;
    }
    char *absolute = parameter->is_path && value.text != NULL ? absolute_paths(value.text) : NULL;
    const fc_value_text spelled = fc_value_spell(parameter, value);
    const bool added = cJSON_AddStringToObject(section, parameter->name,
                                               absolute != NULL ? absolute
                                               : word != NULL   ? word
                                                                : spelled.text) != NULL;
    free(absolute);
    return added;
}

static bool add_range(cJSON *root, const fc_input_range *range) {
    const fc_parameter *parameter = fc_key_parameter(range->key);
    const char *symbol = fc_unit_symbol(parameter->unit);
    fc_buffer text = {0};
    fc_buffer_format(&text, "%s%s..%s%s", fc_decimal_exact(range->low).text, symbol,
                     fc_decimal_exact(range->high).text, symbol);
    const bool added = !text.exhausted && cJSON_AddStringToObject(section_of(root, "ranges"),
                                                                  fc_key_full_name(range->key).text,
                                                                  text.bytes) != NULL;
    fc_buffer_free(&text);
    return added;
}

static bool add_jobs(cJSON *root, const fc_job_layers *layers) {
    cJSON *list = layers->jobs.count > 0 ? cJSON_AddArrayToObject(root, "jobs") : NULL;
    bool whole = true;
    for (size_t job = 0; job < layers->jobs.count; job++) {
        const char *name = layers->jobs.names[job];
        cJSON *entry = cJSON_CreateObject();
        if (!cJSON_AddItemToArray(list, entry)) {
            cJSON_Delete(entry);
            return false;
        }
        whole &= cJSON_AddStringToObject(entry, "name", name) != NULL;
        for (size_t i = 0; i < layers->setting_count; i++) {
            const fc_setting *setting = &layers->settings[i];
            if (setting->key.job != NULL && fc_text_same_name(setting->key.job, name)) {
                whole &= add_value(entry, setting->key, setting->value);
            }
        }
    }
    return whole;
}

fc_status fc_scenario_write(const fc_inputs *inputs, fc_buffer *out, fc_error *error) {
    if (inputs->phases != NULL) {
        return FC_REFUSE(
            error,
            "a scenario with phases cannot be saved; keep the phases in a file of their own");
    }
    fc_scenario scenario;
    fc_origins origins;
    FC_TRY(fc_resolve(inputs, NULL, 0, &scenario, error));
    FC_TRY(fc_job_pick(inputs, &scenario, error));
    fc_origins_of(inputs, &scenario, &origins);
    cJSON *root = cJSON_CreateObject();
    bool whole = cJSON_AddNumberToObject(root, "version", FC_SCENARIO_VERSION) != NULL;
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        const fc_origin *origin = &origins.of[key.group][key.row];
        if (fc_scenario_is_set(&scenario, key) || (origin->from_user && origin->constant != NULL)) {
            whole &= add_value(root, key, fc_scenario_get(&scenario, key));
        }
    }
    whole &= add_jobs(root, &scenario.load);
    for (size_t i = 0; i < inputs->range_count; i++) {
        const bool has_its_job = inputs->ranges[i].key.job == NULL || scenario.load.jobs.count > 0;
        whole &= !has_its_job || add_range(root, &inputs->ranges[i]);
    }
    if (!whole) {
        cJSON_Delete(root);
        return FC_OUT_OF_MEMORY(error);
    }
    return fc_json_write_and_delete(root, out, error);
}
