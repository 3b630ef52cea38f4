#include "scenario/inputs.h"

#include <math.h>

#include "core/text.h"
#include "scenario/value.h"

const fc_setting *fc_inputs_find(const fc_inputs *inputs, fc_key key) {
    for (size_t i = 0; i < inputs->setting_count; i++) {
        if (fc_key_equal(inputs->settings[i].key, key)) {
            return &inputs->settings[i];
        }
    }
    return NULL;
}

static fc_status store(fc_inputs *inputs, fc_setting setting, fc_error *error) {
    const fc_setting *earlier = fc_inputs_find(inputs, setting.key);
    if (earlier != NULL) {
        inputs->settings[earlier - inputs->settings] = setting;
        return FC_OK;
    }
    fc_setting *settings =
        fc_arena_grow(&inputs->arena, inputs->settings, inputs->setting_count, sizeof setting);
    if (settings == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    inputs->settings = settings;
    settings[inputs->setting_count++] = setting;
    return FC_OK;
}

static fc_status check_job(const fc_inputs *inputs, fc_key key, fc_error *error) {
    size_t index = 0;
    if (key.job != NULL) {
        FC_TRY_AT(fc_job_find(&inputs->jobs, key.job, &index, error), error, "%s",
                  fc_key_full_name(key).text);
    }
    return FC_OK;
}

fc_status fc_inputs_add_setting(fc_inputs *inputs, fc_setting setting, fc_error *error) {
    FC_TRY(check_job(inputs, setting.key, error));
    for (size_t i = 0; inputs->jobs.count > 0 && i < inputs->setting_count; i++) {
        fc_setting *own = &inputs->settings[i];
        if (own->origin != setting.origin && fc_key_equal(fc_key_shared(own->key), setting.key)) {
            *own = (fc_setting){own->key, setting.value, setting.origin};
        }
    }
    return store(inputs, setting, error);
}

fc_status fc_inputs_add_constant(fc_inputs *inputs, fc_constant constant, fc_error *error) {
    fc_constant *constants =
        fc_arena_grow(&inputs->arena, inputs->constants, inputs->constant_count, sizeof constant);
    if (constants == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    inputs->constants = constants;
    constants[inputs->constant_count++] = constant;
    return FC_OK;
}

fc_status fc_inputs_add_range(fc_inputs *inputs, fc_input_range range, fc_error *error) {
    FC_TRY(check_job(inputs, range.key, error));
    size_t at = 0;
    while (at < inputs->range_count && !fc_key_equal(inputs->ranges[at].key, range.key)) {
        at++;
    }
    if (at == FC_MAX_RANGES) {
        return FC_REFUSE(error, "at most %d inputs may have a range", FC_MAX_RANGES);
    }
    inputs->ranges[at] = range;
    inputs->range_count += at == inputs->range_count;
    return FC_OK;
}

fc_status fc_assignment_split(const char *assignment, const fc_key_filter *read, fc_arena *arena,
                              fc_key *key, char **text, fc_error *error) {
    char *name = fc_arena_copy(arena, assignment);
    if (name == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    char *equals = strchr(name, '=');
    if (equals == NULL || name[fc_text_valid_length(name, strlen(name))] != '\0') {
        return FC_REFUSE(error, "\"%.80s\" is not KEY=VALUE in UTF-8", assignment);
    }
    *equals = '\0';
    *text = fc_text_trim(equals + 1);
    return fc_job_key_find(fc_text_trim(name), read, arena, key, error);
}

fc_status fc_inputs_assign(fc_inputs *inputs, const char *assignment, const char *origin,
                           fc_error *error) {
    fc_setting setting = {.origin = origin};
    char *text = NULL;
    FC_TRY_AT(
        fc_assignment_split(assignment, inputs->read, &inputs->arena, &setting.key, &text, error),
        error, "%s", origin);
    FC_TRY_AT(fc_value_parse(fc_key_parameter(setting.key), text, NULL, &setting.value, error),
              error, "%s: %s", origin, fc_key_full_name(setting.key).text);
    return fc_inputs_add_setting(inputs, setting, error);
}

static fc_status parse_end(const fc_parameter *parameter, char *text, double *number,
                           fc_error *error) {
    FC_TRY(fc_quantity_parse(fc_text_trim(text), parameter->unit, NULL, number, error));
    return fc_value_check(parameter, *number, error);
}

fc_status fc_range_parse(fc_key key, char *text, fc_input_range *range, fc_error *error) {
    const fc_parameter *parameter = fc_key_parameter(key);
    char *dots = strstr(text, "..");
    if (!fc_parameter_is_numeric(parameter)) {
        return FC_REFUSE(error, "only numbers have ranges; this takes %s",
                         fc_value_allowed(parameter).text);
    }
    if (dots == NULL) {
        return FC_REFUSE(error, "\"%.80s\" is not LOW..HIGH", text);
    }
    *dots = '\0';
    range->key = key;
    FC_TRY(parse_end(parameter, text, &range->low, error));
    FC_TRY(parse_end(parameter, dots + 2, &range->high, error));
    return range->low <= range->high
               ? FC_OK
               : FC_REFUSE(error, "\"%.40s..%.40s\" runs backwards; write LOW..HIGH", text,
                           dots + 2);
}

fc_status fc_inputs_assign_range(fc_inputs *inputs, const char *assignment, fc_error *error) {
    fc_input_range range;
    fc_key key;
    char *text = NULL;
    FC_TRY(fc_assignment_split(assignment, inputs->read, &inputs->arena, &key, &text, error));
    FC_TRY_AT(fc_range_parse(key, text, &range, error), error, "%s", fc_key_full_name(key).text);
    return fc_inputs_add_range(inputs, range, error);
}

fc_shelf *fc_inputs_shelf(const fc_inputs *inputs) {
    fc_inputs *owner = (fc_inputs *)inputs;
    if (owner->shelf == NULL &&
        (owner->shelf = fc_arena_alloc(&owner->arena, 1, sizeof *owner->shelf)) != NULL) {
        owner->shelf->arena = &owner->arena;
    }
    return owner->shelf;
}

fc_status fc_inputs_branch(const fc_inputs *base, fc_inputs *copy, fc_error *error) {
    *copy = (fc_inputs){.phases = base->phases,
                        .jobs = base->jobs,
                        .trials = base->trials,
                        .quotes = base->quotes,
                        .quote_count = base->quote_count,
                        .encoding = base->encoding,
                        .range_count = base->range_count};
    memcpy(copy->ranges, base->ranges, sizeof copy->ranges);
    for (size_t i = 0; i < base->setting_count; i++) {
        FC_TRY(store(copy, base->settings[i], error));
        if (fc_key_parameter(base->settings[i].key)->is_path) {
#pragma omp critical(fc_shelf)
            copy->shelf = fc_inputs_shelf(base);
        }
    }
    for (size_t i = 0; i < base->constant_count; i++) {
        FC_TRY(fc_inputs_add_constant(copy, base->constants[i], error));
    }
    return FC_OK;
}

double fc_input_range_at(const fc_input_range *range, double deviate) {
    const fc_parameter *parameter = fc_key_parameter(range->key);
    const double along = 0.5 + 0.5 * deviate / FC_NORMAL_P90;
    const double value = range->low > 0 ? range->low * pow(range->high / range->low, along)
                                        : range->low + (range->high - range->low) * along;
    const double allowed = fc_clamp(value, parameter->min, parameter->max);
    return parameter->field.type == FC_TYPE_COUNT ? round(allowed) : allowed;
}
