/* Reads one scenario layer. docs/scenarios.md gives the format. */
#include <stdio.h>

#include "core/text.h"
#include "scenario/inputs.h"
#include "scenario/json.h"
#include "scenario/phases_file.h"

typedef struct {
    fc_inputs *inputs;
    const char *name;
    const char *job; /* whose entry is being read; NULL outside "jobs" */
    uint64_t seen[FC_MAX_GROUPS];
} layer;

static bool is_named(const cJSON *member, const char *name) {
    return fc_text_same_name(member->string, name);
}

/* A path in a file is relative to that file's folder. */
static const char *beside(layer *self, const char *path) {
    const char *slash = strrchr(self->name, '/');
    if (path == NULL || *path == '/' || slash == NULL) {
        return path;
    }
    return fc_arena_format(&self->inputs->arena, "%.*s/%s", (int)(slash - self->name), self->name,
                           path);
}

static const char *each_beside(layer *self, const char *paths) {
    fc_arena *arena = &self->inputs->arena;
    char *rest = paths != NULL ? fc_arena_copy(arena, paths) : NULL;
    const char *list = NULL;
    for (const char *path = NULL; !arena->exhausted && (path = fc_text_next_item(&rest)) != NULL;) {
        path = beside(self, path);
        list = list == NULL || path == NULL ? path : fc_arena_format(arena, "%s,%s", list, path);
    }
    return list;
}

static fc_status read_setting(layer *self, const char *full_name, const cJSON *item,
                              fc_error *error) {
    fc_setting setting = {.origin = self->name};
    FC_TRY(fc_key_find_for(full_name, self->inputs->read, &setting.key, error));
    setting.key.job = self->job;
    if (self->job != NULL) {
        FC_TRY(fc_job_key_check(setting.key, error));
    }
    const uint64_t bit = UINT64_C(1) << setting.key.row;
    if ((self->seen[setting.key.group] & bit) != 0) {
        return FC_REFUSE(error, "duplicate key \"%s\"", full_name);
    }
    self->seen[setting.key.group] |= bit;
    const fc_parameter *parameter = fc_key_parameter(setting.key);
    FC_TRY_AT(fc_json_value(item, parameter, &self->inputs->arena, &setting.value, error), error,
              "%s", full_name);
    if (parameter->is_path) {
        setting.value.text = (parameter->is_list ? each_beside : beside)(self, setting.value.text);
    }
    return fc_inputs_add_setting(self->inputs, setting, error);
}

static fc_status read_section_member(layer *self, const cJSON *section, const cJSON *member,
                                     fc_error *error) {
    char full_name[2 * sizeof(fc_key_name)];
    snprintf(full_name, sizeof full_name, "%s.%s", section->string, member->string);
    return read_setting(self, full_name, member, error);
}

static fc_status read_range(layer *self, const cJSON *member, fc_error *error) {
    if (!cJSON_IsString(member)) {
        return FC_REFUSE(error, "ranges: %.80s must be text such as \"1e-6..1e-4\"",
                         member->string);
    }
    const char *assignment =
        fc_arena_format(&self->inputs->arena, "%s=%s", member->string, member->valuestring);
    return assignment == NULL ? FC_OUT_OF_MEMORY(error)
                              : fc_inputs_assign_range(self->inputs, assignment, error);
}

static fc_status read_object(layer *self, const cJSON *object, fc_error *error) {
    if (!cJSON_IsObject(object)) {
        return FC_REFUSE(error, "%s:%d: \"%s\" must be an object of keys and values, in braces",
                         self->name, fc_json_line(object), object->string);
    }
    for (const cJSON *member = object->child; member != NULL; member = member->next) {
        if (!is_named(member, "note")) {
            FC_TRY_AT(is_named(object, "ranges") ? read_range(self, member, error)
                                                 : read_section_member(self, object, member, error),
                      error, "%s:%d", self->name, fc_json_line(member));
        }
    }
    return FC_OK;
}

static fc_status refuse_section(const char *name, fc_error *error) {
    char sections[256] = "";
    const char *last = "";
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        if (strcmp(last, fc_key_section(key)) != 0) {
            last = fc_key_section(key);
            fc_text_append(sections, sizeof sections, "%s, ", last);
        }
    }
    size_t distance = 0;
    const fc_key nearest = fc_key_nearest(name, NULL, &distance);
    return FC_REFUSE(error,
                     "unknown section \"%.80s\"%s%s; use %sjobs, phases, ranges, version or note",
                     name, distance == 0 ? ", which is a key of " : "",
                     distance == 0 ? fc_key_section(nearest) : "", sections);
}

static fc_status read_other(layer *self, const cJSON *member, fc_error *error) {
    if (is_named(member, "note") || is_named(member, "$schema") || is_named(member, "version")) {
        return FC_OK;
    }
    if (is_named(member, "jobs")) {
        return FC_REFUSE(error, "duplicate key \"%s\"", member->string);
    }
    if (is_named(member, "phases")) {
        return fc_phases_read(member, &self->inputs->arena, &self->inputs->phases, error);
    }
    if (is_named(member, "kind") || is_named(member, "constants")) {
        return FC_REFUSE(error, "this looks like a calibration; pass it with --calibration");
    }
    if (is_named(member, "architectures") || is_named(member, "model_type")) {
        return FC_REFUSE(
            error,
            "this looks like a model's config.json; pass it with --set model.hf_config=FILE");
    }
    return strchr(member->string, '.') != NULL ? read_setting(self, member->string, member, error)
                                               : refuse_section(member->string, error);
}

static fc_status read_job_member(layer *self, const cJSON *member, fc_error *error) {
    if (is_named(member, "name") || is_named(member, "note")) {
        return FC_OK;
    }
    if (fc_section_find(member->string) != NULL) {
        return read_object(self, member, error);
    }
    FC_TRY_AT(strchr(member->string, '.') != NULL
                  ? read_setting(self, member->string, member, error)
                  : FC_REFUSE(error,
                              "a job has no \"%.80s\"; it takes name, note, model, training, "
                              "serving, job, reliability and goal",
                              member->string),
              error, "%s:%d", self->name, fc_json_line(member));
    return FC_OK;
}

/* Options must be able to name the job, so the characters that split them are refused. */
static fc_status read_job_name(const cJSON *entry, size_t number, fc_arena *arena,
                               const char **name, fc_error *error) {
    if (!cJSON_IsObject(entry)) {
        return FC_REFUSE(error, "each job is an object, in braces");
    }
    const cJSON *given = cJSON_GetObjectItem(entry, "name");
    char *text = given == NULL           ? fc_arena_format(arena, "job%zu", number)
                 : cJSON_IsString(given) ? fc_arena_copy(arena, given->valuestring)
                                         : fc_arena_copy(arena, "");
    if (text == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    *name = fc_text_trim(text);
    const char *end = *name;
    while ((unsigned char)*end >= ' ' && *end != '=' && *end != ',') {
        end++;
    }
    return *end == '\0' && end > *name && end - *name <= FC_MAX_JOB_NAME_BYTES
               ? FC_OK
               : FC_REFUSE(error, "its name must be one line of 1 to %d bytes, without , or =",
                           FC_MAX_JOB_NAME_BYTES);
}

/* An entry with the name of an earlier file's job is a further layer on that job. */
static fc_status add_job(fc_job_names *jobs, const char **names, const char *name,
                         fc_job_set *in_this_file, fc_error *error) {
    size_t index = 0;
    if (fc_job_find(jobs, name, &index, NULL) != FC_OK) {
        if (index == FC_MAX_JOBS) {
            return FC_REFUSE(error,
                             "a load has at most %d jobs; give alike ones as one stream, with "
                             "job.arrivals_per_day",
                             FC_MAX_JOBS);
        }
        names[jobs->count++] = name;
    }
    if (fc_job_set_has(*in_this_file, index)) {
        return FC_REFUSE(error, "two jobs are named \"%s\"", name);
    }
    *in_this_file |= 1U << index;
    return FC_OK;
}

static fc_status read_jobs(const layer *file, const cJSON *list, fc_error *error) {
    fc_inputs *inputs = file->inputs;
    if (!cJSON_IsArray(list) || list->child == NULL) {
        return FC_REFUSE(error, "%s:%d: \"jobs\" must be a list of at least one job, in brackets",
                         file->name, fc_json_line(list));
    }
    const char **names = (const char **)fc_arena_alloc(&inputs->arena, FC_MAX_JOBS, sizeof *names);
    if (names == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < inputs->jobs.count; i++) {
        names[i] = inputs->jobs.names[i];
    }
    inputs->jobs.names = names;
    fc_job_set in_this_file = 0;
    size_t number = 1;
    for (const cJSON *entry = list->child; entry != NULL; entry = entry->next, number++) {
        layer own = {.inputs = inputs, .name = file->name};
        fc_status status =
            read_job_name(entry, inputs->jobs.count + 1, &inputs->arena, &own.job, error);
        status =
            status == FC_OK ? add_job(&inputs->jobs, names, own.job, &in_this_file, error) : status;
        FC_TRY_AT(status, error, "%s:%d: job %zu", file->name,
                  fc_json_line(cJSON_IsObject(entry) && entry->child != NULL ? entry->child : list),
                  number);
        for (const cJSON *member = entry->child; member != NULL; member = member->next) {
            FC_TRY(read_job_member(&own, member, error));
        }
    }
    return FC_OK;
}

static fc_status read_root(fc_inputs *inputs, const cJSON *root, const char *name,
                           fc_error *error) {
    layer self = {.inputs = inputs, .name = fc_arena_copy(&inputs->arena, name)};
    if (self.name == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    if (!cJSON_IsObject(root)) {
        return FC_REFUSE(error, "%s:1: a scenario is one JSON object, in braces", name);
    }
    const cJSON *version = cJSON_GetObjectItem(root, "version");
    const fc_parameter readable = {
        .field.type = FC_TYPE_COUNT, .min = 1, .max = FC_SCENARIO_VERSION};
    fc_value number;
    if (version != NULL &&
        fc_json_value(version, &readable, &inputs->arena, &number, NULL) != FC_OK) {
        return FC_REFUSE(error, "%s:%d: version: this release reads version %d only", name,
                         fc_json_line(version), FC_SCENARIO_VERSION);
    }
    const cJSON *jobs = cJSON_GetObjectItem(root, "jobs");
    if (jobs != NULL) {
        FC_TRY(read_jobs(&self, jobs, error));
    }
    for (const cJSON *member = root->child; member != NULL; member = member->next) {
        if (member == jobs) {
            continue;
        }
        if (is_named(member, "ranges") || fc_section_find(member->string) != NULL) {
            FC_TRY(read_object(&self, member, error));
        } else {
            FC_TRY_AT(read_other(&self, member, error), error, "%s:%d", name, fc_json_line(member));
        }
    }
    return inputs->arena.exhausted ? FC_OUT_OF_MEMORY(error) : FC_OK;
}

static fc_status read_and_free(fc_inputs *inputs, cJSON *root, const char *name, fc_error *error) {
    const fc_status status = read_root(inputs, root, name, error);
    cJSON_Delete(root);
    return status;
}

fc_status fc_inputs_read_file(fc_inputs *inputs, const char *path, fc_error *error) {
    cJSON *root = NULL;
    FC_TRY(fc_json_read_file(path, inputs->encoding, &root, error));
    return read_and_free(inputs, root, path, error);
}

fc_status fc_inputs_read_json(fc_inputs *inputs, const char *json, const char *name,
                              fc_error *error) {
    cJSON *root = NULL;
    FC_TRY(fc_json_parse(json, name, &root, error));
    return read_and_free(inputs, root, name, error);
}
