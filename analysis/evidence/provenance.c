#include "analysis/evidence/provenance.h"

#include <math.h>

#include "analysis/evidence/carry_over.h"
#include "analysis/evidence/uneven.h"
#include "core/text.h"
#include "scenario/value.h"

void fc_provenance_describe(const fc_study *study, const fc_case *input, fc_document *document) {
    fc_origins origins;
    fc_origins_of(input->inputs, &input->scenario, &origins);
    FC_DOC_TABLE(document, "Input", "Value", "Standing", "From", "Source");
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        const fc_origin *origin = &origins.of[key.group][key.row];
        if (fc_study_reads(study, key)) {
            const bool is_users = origin->from_user && origin->standing == FC_SETTING;
            FC_DOC_ROW(
                document, fc_text(fc_key_full_name(key).text),
                fc_text(fc_value_show(fc_key_parameter(key), fc_scenario_get(&input->scenario, key))
                            .text),
                fc_text(is_users ? "yours" : fc_standing_name(origin->standing)),
                fc_text(origin->layer), fc_text(origin->source != NULL ? origin->source : ""));
        }
    }
}

/* Each assumed input is moved by NUDGE, and named if the answer moves by NOTICEABLE. */
static const double NUDGE = 0.2;
static const double NOTICEABLE = 0.002;
enum { MOST_NAMED = 4 };

typedef struct {
    fc_key key;
    double effect;
} influence;

static void rank(influence *strongest, influence candidate) {
    for (size_t i = 0; i < MOST_NAMED; i++) {
        if (candidate.effect > strongest[i].effect) {
            const influence displaced = strongest[i];
            strongest[i] = candidate;
            candidate = displaced;
        }
    }
}

static void find_strongest(const fc_study *study, fc_case *probe, const fc_origins *origins,
                           void *scratch, influence *strongest) {
    const fc_column *headline = fc_study_headline(study);
    const double base = fc_study_number(study, headline, probe, scratch);
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        const fc_parameter *parameter = fc_key_parameter(key);
        const fc_value value = fc_scenario_get(&probe->scenario, key);
        if (origins->of[key.group][key.row].standing != FC_ASSUMED ||
            parameter->field.type != FC_TYPE_REAL || value.number == 0 ||
            !fc_study_reads(study, key)) {
            continue;
        }
        const double raised = value.number * (1 + NUDGE);
        const double moved =
            raised <= parameter->max ? raised : fc_max(value.number * (1 - NUDGE), parameter->min);
        fc_field_store(fc_key_field(key), &probe->scenario, (fc_value){.number = moved});
        rank(strongest,
             (influence){key, fabs(fc_study_number(study, headline, probe, scratch) / base - 1)});
        fc_field_store(fc_key_field(key), &probe->scenario, value);
    }
}

void fc_provenance_note(const fc_study *study, const fc_case *input, const void *result,
                        fc_document *document) {
    if (study->is_slow) {
        FC_DOC_NOTE(document, "Some inputs are assumed values rather than published ones.");
        return;
    }
    fc_origins origins;
    fc_origins_of(input->inputs, &input->scenario, &origins);
    fc_case probe = *input;
    fc_case_want(&probe, fc_study_headline(study)->flags);
    fc_inputs pinned = {0};
    void *scratch = fc_arena_alloc(&pinned.arena, 1, study->result_bytes);
    influence strongest[MOST_NAMED] = {0};
    if (scratch != NULL &&
        (study->pin == NULL || study->pin(input, result, &pinned, NULL) == FC_OK)) {
        fc_scenario_put_all(&probe.scenario, pinned.settings, pinned.setting_count);
        find_strongest(study, &probe, &origins, scratch, strongest);
    }
    fc_arena_free(&pinned.arena);

    char named[512] = "";
    for (size_t i = 0; i < MOST_NAMED && strongest[i].effect >= NOTICEABLE; i++) {
        const fc_key key = strongest[i].key;
        fc_text_append(
            named, sizeof named, "%s%s (%s)", i > 0 ? ", " : "", fc_key_full_name(key).text,
            fc_value_show(fc_key_parameter(key), fc_scenario_get(&input->scenario, key)).text);
    }
    if (*named != '\0') {
        FC_DOC_NOTE(document, "The answer rests on assumed values, most of all %s.", named);
    }
}

void fc_provenance_constants(const fc_case *input, bool even_if_whole, fc_document *document) {
    const fc_inputs *inputs = input->inputs;
    fc_calibration_words words;
    bool whole = false;
    for (size_t i = 0; fc_carry_over(inputs, &input->scenario, i, &words, &whole); i++) {
        if (even_if_whole || !whole) {
            FC_DOC_NOTE(document, "%s", words.text);
        }
    }
    fc_note_uneven_calibration(input, document);
    for (size_t i = 0; i < inputs->constant_count; i++) {
        const fc_constant *constant = &inputs->constants[i];
        const fc_setting *setting = fc_inputs_find(inputs, constant->key);
        if (setting != NULL && fc_constant_applies(constant, &input->scenario)) {
            FC_DOC_NOTE(document, "%s comes from %s, which overrides the value in %s.",
                        fc_key_full_name(constant->key).text, setting->origin, constant->source);
        }
    }
}
