#include "scenario/jobs_resolve.h"

#include <stdlib.h>

/* The shared values are taken from the scenario, which also holds those of a sweep's row and of a
 * plan's design. The job's own come last, and so win. */
static size_t gather(const fc_scenario *whole, const char *job, fc_setting *settings) {
    const fc_job_layers *layers = &whole->load;
    size_t count = 0;
    for (size_t group = 0; group < FC_MAX_GROUPS; group++) {
        for (uint64_t rows = whole->user_set[group]; rows != 0; rows &= rows - 1) {
            const fc_key key = {.group = (uint8_t)group, .row = (uint8_t)__builtin_ctzll(rows)};
            settings[count++] = (fc_setting){.key = key, .value = fc_scenario_get(whole, key)};
        }
    }
    for (size_t i = 0; i < layers->setting_count + layers->change_count; i++) {
        const fc_key key = i < layers->setting_count
                               ? layers->settings[i].key
                               : layers->changes[i - layers->setting_count].key;
        if (key.job != NULL && fc_text_same_name(key.job, job)) {
            settings[count++] =
                (fc_setting){.key = fc_key_shared(key), .value = *fc_job_value(layers, key)};
        }
    }
    return count;
}

fc_status fc_job_resolve(const fc_inputs *inputs, const fc_scenario *whole, size_t index,
                         fc_scenario *own, fc_error *error) {
    const fc_job_layers *layers = &whole->load;
    FC_TRY(fc_job_changes_check(layers, error));
    size_t most = layers->setting_count + layers->change_count;
    for (size_t group = 0; group < FC_MAX_GROUPS; group++) {
        most += (size_t)__builtin_popcountll(whole->user_set[group]);
    }
    fc_setting *settings = malloc(sizeof *settings * (most + 1));
    if (settings == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    const char *name = layers->jobs.names[index];
    fc_inputs constants_only = *inputs;
    constants_only.setting_count = constants_only.jobs.count = 0;
    const fc_status status =
        fc_resolve(&constants_only, settings, gather(whole, name, settings), own, error);
    free(settings);
    own->hardware.gpus = whole->hardware.gpus;
    own->demand.name = name;
    FC_TRY_AT(status, error, "job \"%s\"", name);
    return FC_OK;
}

fc_status fc_job_pick(const fc_inputs *inputs, fc_scenario *scenario, fc_error *error) {
    if (scenario->demand.name == NULL || scenario->load.jobs.count == 0) {
        return FC_OK;
    }
    size_t index = 0;
    FC_TRY_AT(fc_job_find(&scenario->load.jobs, scenario->demand.name, &index, error), error,
              "job.name");
    const fc_scenario whole = *scenario;
    return fc_job_resolve(inputs, &whole, index, scenario, error);
}

fc_status fc_jobs_admit(const fc_inputs *inputs, const char *study, fc_scenario *scenario,
                        fc_error *error) {
    FC_TRY(fc_job_changes_check(&scenario->load, error));
    FC_TRY(fc_job_pick(inputs, scenario, error));
    if (study == NULL || scenario->load.jobs.count == 0) {
        return FC_OK;
    }
    char names[FC_MESSAGE_BYTES / 2] = "";
    fc_job_names_append(&scenario->load.jobs, names, sizeof names);
    return FC_REFUSE(error,
                     "`%s` takes one job, and this scenario has \"jobs\". Pick one with --set "
                     "job.name=NAME (%s), or run `plan` for them all",
                     study, names);
}
