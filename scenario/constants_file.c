#include "scenario/constants_file.h"

#include <math.h>

#include "core/text.h"
#include "scenario/json.h"
#include "scenario/trial_file.h"
#include "scenario/value.h"

/* A constant this uncertain would make every range meaningless. */
#define MOST_LOG_SD 10.0

/* A missing member leaves `*number` as it is. */
static fc_status read_number(const cJSON *entry, const char *name, double *number,
                             fc_error *error) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(entry, name);
    if (item != NULL &&
        (!cJSON_IsNumber(item) || !isfinite(item->valuedouble) || item->valuedouble < 0)) {
        return FC_REFUSE(error, "\"%s\" must be a number that is not negative", name);
    }
    *number = item != NULL ? item->valuedouble : *number;
    return FC_OK;
}

/* A misspelt "scope" would otherwise apply a constant to all hardware. */
static fc_status check_members(const cJSON *entry, fc_error *error) {
    static const char *const names[] = {"key",  "scope", "value",        "log_sd", "low",
                                        "high", "prior", "prior_log_sd", "note"};
    for (const cJSON *member = entry->child; member != NULL; member = member->next) {
        size_t i = 0;
        while (i < FC_COUNT_OF(names) && strcmp(names[i], member->string) != 0) {
            i++;
        }
        if (i == FC_COUNT_OF(names)) {
            return FC_REFUSE(error,
                             "unknown key \"%.80s\"; allowed: key, scope, value, log_sd, low, "
                             "high, prior, prior_log_sd, note",
                             member->string);
        }
    }
    const cJSON *scope = cJSON_GetObjectItemCaseSensitive(entry, "scope");
    return scope == NULL || cJSON_IsString(scope)
               ? FC_OK
               : FC_REFUSE(error, "\"scope\" must be text such as \"cluster.gpu=h100\"");
}

static fc_status read_scope(const char *scope, fc_arena *arena, fc_constant *constant,
                            fc_error *error) {
    char *name = NULL;
    FC_TRY(fc_assignment_split(scope, NULL, arena, &constant->selector, &name, error));
    const fc_parameter *selector = fc_key_parameter(constant->selector);
    if (selector->field.type == FC_TYPE_PRESET) {
        constant->scope = fc_preset_find(selector->preset_kind, name);
    }
    return constant->scope != 0
               ? FC_OK
               : FC_REFUSE(error, "scope \"%.80s\" names no preset or family", scope);
}

static fc_status read_constant(const cJSON *entry, const char *path, fc_arena *arena,
                               fc_constant *read, fc_error *error) {
    const char *key = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, "key"));
    const char *scope = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, "scope"));
    if (key == NULL || cJSON_GetObjectItemCaseSensitive(entry, "value") == NULL) {
        return FC_REFUSE(error, "a constant needs \"key\" and \"value\"");
    }
    FC_TRY(check_members(entry, error));
    fc_constant constant = {.source = path};
    FC_TRY(fc_key_find(key, &constant.key, error));
    if (!fc_parameter_is_numeric(fc_key_parameter(constant.key))) {
        return FC_REFUSE(error, "%s is not a number, so it cannot be a constant", key);
    }
    if (scope != NULL) {
        FC_TRY(read_scope(scope, arena, &constant, error));
    }
    FC_TRY(read_number(entry, "value", &constant.value, error));
    FC_TRY_AT(fc_value_check(fc_key_parameter(constant.key), constant.value, error), error, "%s",
              key);
    constant.prior = constant.value;
    FC_TRY(read_number(entry, "log_sd", &constant.log_sd, error));
    FC_TRY(read_number(entry, "prior", &constant.prior, error));
    FC_TRY(read_number(entry, "prior_log_sd", &constant.prior_log_sd, error));
    if (constant.log_sd > MOST_LOG_SD) {
        return FC_REFUSE(error, "%s: log_sd is %g; allowed: 0 to %g", key, constant.log_sd,
                         MOST_LOG_SD);
    }
    *read = constant;
    return FC_OK;
}

typedef struct {
    fc_constant *items;
    size_t count;
} constant_list;

/* A missing list is empty. */
static fc_status read_list(const cJSON *list, const char *path, fc_arena *arena,
                           constant_list *read, fc_error *error) {
    if (list != NULL && !cJSON_IsArray(list)) {
        return FC_REFUSE(error, "%s:%d: %.80s must be a list", path, fc_json_line(list),
                         list->string);
    }
    *read = (constant_list){
        .items = fc_arena_alloc(arena, (size_t)cJSON_GetArraySize(list) + 1, sizeof *read->items)};
    if (read->items == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    for (const cJSON *entry = list != NULL ? list->child : NULL; entry != NULL;
         entry = entry->next) {
        FC_TRY_AT(read_constant(entry, path, arena, &read->items[read->count++], error), error,
                  "%s:%d", path, fc_json_line(entry->child != NULL ? entry->child : entry));
    }
    return FC_OK;
}

static fc_status read_root(fc_inputs *inputs, const cJSON *root, const char *path,
                           fc_error *error) {
    const cJSON *constants = cJSON_GetObjectItemCaseSensitive(root, "constants");
    if (!cJSON_IsArray(constants)) {
        return FC_REFUSE(error, "%s: not a calibration: it has no \"constants\" list", path);
    }
    if (cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(root, "version")) !=
        FC_CALIBRATION_VERSION) {
        return FC_REFUSE(error, "%s: version: this release reads version %d only", path,
                         FC_CALIBRATION_VERSION);
    }
    const char *kept_path = fc_arena_copy(&inputs->arena, path);
    if (kept_path == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    constant_list fitted;
    constant_list rival;
    FC_TRY(read_list(constants, kept_path, &inputs->arena, &fitted, error));
    FC_TRY(read_list(cJSON_GetObjectItemCaseSensitive(root, "rival"), kept_path, &inputs->arena,
                     &rival, error));
    for (size_t i = 0; i < fitted.count; i++) {
        FC_TRY(fc_inputs_add_constant(inputs, fitted.items[i], error));
    }
    const cJSON *trials = cJSON_GetObjectItemCaseSensitive(root, "fitted_on");
    const fc_trial first = {.rival = rival.items, .rival_count = rival.count, .file = kept_path};
    return trials != NULL ? fc_trials_read(trials, first, inputs, error) : (fc_status)FC_OK;
}

fc_status fc_inputs_read_constants(fc_inputs *inputs, const char *path, fc_error *error) {
    cJSON *root = NULL;
    FC_TRY(fc_json_read_file(path, inputs->encoding, &root, error));
    const fc_status status = read_root(inputs, root, path, error);
    cJSON_Delete(root);
    return status;
}

fc_status fc_inputs_read_constants_json(fc_inputs *inputs, const char *json, const char *name,
                                        fc_error *error) {
    cJSON *root = NULL;
    FC_TRY(fc_json_parse(json, name, &root, error));
    const fc_status status = read_root(inputs, root, name, error);
    cJSON_Delete(root);
    return status;
}

fc_key_name fc_constant_scope(const fc_constant *constant) {
    fc_key_name scope = fc_key_full_name(constant->selector);
    fc_text_append(scope.text, sizeof scope.text, "=%s", fc_preset_of(constant->scope)->name);
    return scope;
}
