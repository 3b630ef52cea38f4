#include "scenario/jobs.h"

#include <strings.h>

#include "core/text.h"
#include "scenario/hints.h"

static const char prefix[] = "jobs.";

bool fc_names_job_key(const char *full_name) {
    return strncasecmp(full_name, prefix, sizeof prefix - 1) == 0;
}

fc_status fc_job_key_check(fc_key key, fc_error *error) {
    static const fc_key_filter of_a_job = {"job model training serving reliability",
                                           "job.name job.nodes"};
    const fc_key_name name = fc_key_full_name(fc_key_shared(key));
    if (fc_key_passes(&of_a_job, fc_key_shared(key)) ||
        fc_text_has_word("goal.deadline goal.wait goal.min_batch goal.max_batch", name.text)) {
        return FC_OK;
    }
    return FC_REFUSE(error,
                     "%s cannot differ between jobs; set it beside \"jobs\". A job takes name, "
                     "model, training, serving, job, reliability, goal.deadline, goal.wait, "
                     "goal.min_batch and goal.max_batch",
                     name.text);
}

/* A job's name may hold dots, so the key is taken from the end. */
fc_status fc_job_key_find(const char *full_name, const fc_key_filter *read, fc_arena *arena,
                          fc_key *key, fc_error *error) {
    if (!fc_names_job_key(full_name)) {
        return fc_key_find_for(full_name, read, key, error);
    }
    char *name = fc_arena_copy(arena, full_name + sizeof prefix - 1);
    if (name == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    size_t length = strlen(name);
    for (int dots = 0; dots < 2 && length > 0;) {
        dots += name[--length] == '.';
    }
    if (length == 0 || length > FC_MAX_JOB_NAME_BYTES) {
        return FC_REFUSE(error, "\"%.80s\" is not jobs.NAME.SECTION.KEY, as in %s", full_name,
                         "jobs.chat.serving.request_rate");
    }
    name[length] = '\0';
    FC_TRY(fc_key_find_for(name + length + 1, read, key, error));
    key->job = name;
    return fc_job_key_check(*key, error);
}

void fc_job_names_append(const fc_job_names *jobs, char *text, size_t capacity) {
    for (size_t i = 0; i < jobs->count; i++) {
        fc_text_append(text, capacity, "%s%s", i > 0 ? ", " : "", jobs->names[i]);
    }
}

fc_status fc_job_find(const fc_job_names *jobs, const char *name, size_t *index, fc_error *error) {
    for (*index = 0; *index < jobs->count; ++*index) {
        if (fc_text_same_name(jobs->names[*index], name)) {
            return FC_OK;
        }
    }
    char names[FC_MESSAGE_BYTES / 2] = "";
    fc_job_names_append(jobs, names, sizeof names);
    return FC_REFUSE(error, "no job is named \"%.60s\"; the scenario has %s", name,
                     jobs->count > 0 ? names : "no \"jobs\"");
}

static size_t kept_changes(const fc_job_layers *layers) {
    return layers->change_count < FC_MAX_JOB_CHANGES ? layers->change_count : FC_MAX_JOB_CHANGES;
}

static size_t change_of(const fc_job_layers *layers, fc_key key) {
    size_t at = 0;
    while (at < kept_changes(layers) && !fc_key_equal(layers->changes[at].key, key)) {
        at++;
    }
    return at;
}

const fc_value *fc_job_value(const fc_job_layers *layers, fc_key key) {
    const size_t own = change_of(layers, key);
    if (own < kept_changes(layers)) {
        return &layers->changes[own].value;
    }
    for (size_t i = 0; i < layers->setting_count; i++) {
        if (fc_key_equal(layers->settings[i].key, key)) {
            const size_t shared = change_of(layers, fc_key_shared(key));
            return shared < kept_changes(layers) ? &layers->changes[shared].value
                                                 : &layers->settings[i].value;
        }
    }
    return NULL;
}

static bool matters(const fc_job_layers *layers, fc_key key, fc_value value) {
    if (key.job != NULL) {
        const fc_value *present = fc_job_value(layers, key);
        return present == NULL || !fc_same_bytes(present, &value, sizeof value);
    }
    for (size_t i = 0; i < layers->setting_count; i++) {
        const fc_key own = layers->settings[i].key;
        if (own.job != NULL && fc_key_equal(fc_key_shared(own), key)) {
            return true;
        }
    }
    return false;
}

void fc_job_change(fc_job_layers *layers, fc_key key, fc_value value) {
    if (!matters(layers, key, value)) {
        return;
    }
    const size_t at = change_of(layers, key);
    if (at < FC_MAX_JOB_CHANGES) {
        layers->changes[at].key = key;
        layers->changes[at].value = value;
    }
    layers->change_count += at == layers->change_count;
}

fc_status fc_job_changes_check(const fc_job_layers *layers, fc_error *error) {
    if (layers->change_count > FC_MAX_JOB_CHANGES) {
        return FC_REFUSE(error, "at most %d keys of jobs can be varied at once",
                         FC_MAX_JOB_CHANGES);
    }
    for (size_t i = 0; i < layers->change_count; i++) {
        const fc_key key = layers->changes[i].key;
        size_t index = 0;
        if (key.job != NULL) {
            FC_TRY_AT(fc_job_find(&layers->jobs, key.job, &index, error), error, "%s",
                      fc_key_full_name(key).text);
        }
    }
    return FC_OK;
}
