#include "analysis/alternative.h"

#include "core/text.h"
#include "scenario/key_words.h"

const char *fc_settings_in_words(const fc_setting *settings, size_t count, fc_arena *arena) {
    const char *text = "";
    for (size_t i = 0; i < count && text != NULL; i++) {
        fc_words words = fc_setting_in_words(settings[i].key, settings[i].value);
        const bool is_name = fc_key_parameter(settings[i].key)->field.type == FC_TYPE_PRESET;
        if (i > 0 && !is_name) {
            fc_text_lower_first(words.text);
        }
        text = fc_arena_format(arena, "%s%s%s", text, i > 0 ? ", " : "", words.text);
    }
    return text;
}

/* A comma ends an assignment only if another follows, since a value may be a list. */
static fc_status assign_all(fc_inputs *inputs, const char *versus, fc_error *error) {
    char *assignment = fc_arena_copy(&inputs->arena, versus);
    if (assignment == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    for (char *comma = strchr(assignment, ','); comma != NULL; comma = strchr(comma + 1, ',')) {
        if (comma[1 + strcspn(comma + 1, ",=")] == '=') {
            *comma = '\0';
            FC_TRY(fc_inputs_assign(inputs, assignment, "--versus", error));
            assignment = comma + 1;
        }
    }
    return fc_inputs_assign(inputs, assignment, "--versus", error);
}

static bool is_assignment(const char *versus) {
    return versus[strcspn(versus, "=/")] == '=';
}

fc_status fc_alternative_make(const fc_inputs *base, const char *versus,
                              fc_alternative *alternative, fc_error *error) {
    *alternative = (fc_alternative){.name = versus != NULL ? versus : "base",
                                    .words = versus != NULL ? versus : "As given"};
    fc_inputs *inputs = &alternative->inputs;
    FC_TRY(fc_inputs_branch(base, inputs, error));
    if (versus == NULL) {
        return FC_OK;
    }
    FC_TRY(is_assignment(versus) ? assign_all(inputs, versus, error)
                                 : fc_inputs_read_file(inputs, versus, error));
    fc_setting *own = fc_arena_alloc(&inputs->arena, inputs->setting_count, sizeof *own);
    if (own == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < inputs->setting_count; i++) {
        if (i >= base->setting_count || inputs->settings[i].origin != base->settings[i].origin) {
            own[alternative->own_count++] = inputs->settings[i];
        }
    }
    alternative->own = own;
    if (is_assignment(versus)) {
        alternative->words = fc_settings_in_words(own, alternative->own_count, &inputs->arena);
    }
    return alternative->words != NULL ? FC_OK : FC_OUT_OF_MEMORY(error);
}
