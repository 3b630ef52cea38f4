#include "analysis/evidence/carry_over.h"

#include "analysis/evidence/trials.h"
#include "core/text.h"

#define APPEND(words, ...) fc_text_append((words)->text, sizeof(words)->text, __VA_ARGS__)

enum { MOST_NAMED = 4 };

static bool is_from(const fc_trial *trial, const char *file) {
    return file == NULL || trial->file == file;
}

static const char *work_of(const fc_trial *trial) {
    return fc_forecast_descriptor_of(trial->kind)->work_name(trial);
}

/* Whether an earlier trial of the file is on this one's hardware and, if asked, has its work. */
static bool is_repeat(const fc_trial *trials, const char *file, const fc_trial *trial,
                      bool same_work) {
    for (; trials != trial; trials = trials->next) {
        if (is_from(trials, file) && fc_trial_same_hardware(trials, trial) &&
            (!same_work || work_of(trials) == work_of(trial))) {
            return true;
        }
    }
    return false;
}

static void word_hardware(const fc_trial *first, const char *file, fc_calibration_words *words) {
    fc_trial widest = *first;
    fc_calibration_words work = {""};
    for (const fc_trial *trial = first; trial != NULL; trial = trial->next) {
        if (is_from(trial, file) && fc_trial_same_hardware(first, trial)) {
            widest = trial->gpus > widest.gpus ? *trial : widest;
            if (!is_repeat(first, file, trial, true)) {
                APPEND(&work, "%s%s", trial == first ? "" : ", ", work_of(trial));
            }
        }
    }
    APPEND(words, "%s with %s", fc_preset_of(widest.gpu)->name,
           fc_preset_of(widest.scale_up_link)->name);
    if (widest.network_link != 0) {
        APPEND(words, " and %s", fc_preset_of(widest.network_link)->name);
    }
    APPEND(words, ", up to %s GPUs (%s)", fc_show(widest.gpus, FC_UNIT_COUNT).text, work.text);
}

fc_calibration_words fc_trials_summary(const fc_trial *trials, const char *file) {
    fc_calibration_words words = {""};
    for (const fc_trial *trial = trials; trial != NULL; trial = trial->next) {
        if (is_from(trial, file) && !is_repeat(trials, file, trial, false)) {
            APPEND(&words, "%s", words.text[0] != '\0' ? "; " : "");
            word_hardware(trial, file, &words);
        }
    }
    return words;
}

/* The index-th file with fitted constants; a price list has none. */
static const char *calibration_file(const fc_inputs *inputs, size_t index) {
    const char *file = NULL;
    for (size_t i = 0; i < inputs->constant_count; i++) {
        if (inputs->constants[i].log_sd > 0 && inputs->constants[i].source != file) {
            file = inputs->constants[i].source;
            if (index-- == 0) {
                return file;
            }
        }
    }
    return NULL;
}

static bool ran_on(const fc_trial *trials, const char *file, const fc_scenario *scenario) {
    const fc_hardware_spec *hardware = &scenario->hardware;
    const fc_trial here = {.gpu = hardware->gpu.preset,
                           .scale_up_link = hardware->scale_up.link.preset,
                           .network_link = hardware->network.link.preset};
    bool has_trials = false;
    for (; trials != NULL; trials = trials->next) {
        has_trials = has_trials || is_from(trials, file);
        if (is_from(trials, file) && fc_trial_same_hardware(trials, &here)) {
            return true;
        }
    }
    return !has_trials;
}

typedef struct {
    size_t count;
    fc_calibration_words names;
} key_list;

static void list_key(key_list *list, const fc_constant *constant, bool with_scope) {
    if (list->count++ < MOST_NAMED) {
        APPEND(&list->names, "%s%s", list->count > 1 ? ", " : "",
               fc_key_full_name(constant->key).text);
        if (with_scope && constant->scope != 0) {
            APPEND(&list->names, " of %s", fc_preset_of(constant->scope)->name);
        }
    }
}

static void word_list(fc_calibration_words *words, const char *lead, const key_list *list) {
    if (list->count > 0) {
        APPEND(words, " %s: %s", lead, list->names.text);
        if (list->count > MOST_NAMED) {
            APPEND(words, " and %zu more", list->count - MOST_NAMED);
        }
        APPEND(words, ".");
    }
}

bool fc_carry_over(const fc_inputs *inputs, const fc_scenario *scenario, size_t index,
                   fc_calibration_words *words, bool *whole) {
    const char *file = calibration_file(inputs, index);
    if (file == NULL) {
        return false;
    }
    key_list applied = {0};
    key_list foreign = {0};
    key_list overridden = {0};
    for (size_t i = 0; i < inputs->constant_count; i++) {
        const fc_constant *constant = &inputs->constants[i];
        if (constant->source != file) {
            continue;
        }
        if (!fc_constant_applies(constant, scenario)) {
            list_key(&foreign, constant, true);
        } else {
            list_key(fc_scenario_is_set(scenario, constant->key) ? &overridden : &applied, constant,
                     false);
        }
    }
    const bool same_hardware = ran_on(inputs->trials, file, scenario);
    const fc_calibration_words summary = fc_trials_summary(inputs->trials, file);
    *whole = same_hardware && foreign.count == 0 && overridden.count == 0;
    *words = (fc_calibration_words){""};
    APPEND(words, "The calibration %.200s", file);
    if (summary.text[0] != '\0') {
        APPEND(words, " was fitted on %.300s%s", summary.text,
               same_hardware ? "" : ", which is other hardware");
    }
    APPEND(words, ": %s of it applies.", *whole ? "all" : applied.count > 0 ? "part" : "none");
    for (const fc_trial *trial = inputs->trials; trial != NULL; trial = trial->next) {
        if (is_from(trial, file) && trial->rival_count > 0 && applied.count > 0) {
            APPEND(words, " Its runs could not tell a slow network from slow nodes: the forecast "
                          "blames the network, and the range holds both.");
        }
    }
    if (!*whole) {
        word_list(words, "Carried over", &applied);
        word_list(words, "Not carried over", &foreign);
        word_list(words, "Overridden by the scenario", &overridden);
    }
    return true;
}
