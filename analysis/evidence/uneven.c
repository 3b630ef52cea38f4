#include "analysis/evidence/uneven.h"

#include "analysis/evidence/ground.h"
#include "core/text.h"
#include "scenario/value.h"

enum { MOST_CANDIDATES = 64 };

typedef struct {
    const char *name;
    size_t constants; /* of the user's fitted ones, that apply to it */
} candidate;

static size_t count_fitted(const fc_inputs *inputs, const fc_scenario *scenario) {
    size_t count = 0;
    for (size_t i = 0; i < inputs->constant_count; i++) {
        count +=
            inputs->constants[i].log_sd > 0 && fc_constant_applies(&inputs->constants[i], scenario);
    }
    return count;
}

static size_t read_candidates(const fc_case *input, fc_key key, char *list, candidate *found) {
    size_t count = 0;
    for (char *item = NULL; count < MOST_CANDIDATES && (item = fc_text_next_item(&list)) != NULL;) {
        fc_setting chosen = {.key = key};
        fc_scenario scenario;
        if (fc_value_parse(fc_key_parameter(key), item, NULL, &chosen.value, NULL) == FC_OK &&
            fc_resolve(input->inputs, &chosen, 1, &scenario, NULL) == FC_OK) {
            found[count++] = (candidate){item, count_fitted(input->inputs, &scenario)};
        }
    }
    return count;
}

static void note_list(const fc_case *input, const char *list, fc_key_fabric part,
                      fc_document *document) {
    const fc_scenario *scenario = &input->scenario;
    const fc_key key = fc_scenario_key_of(scenario, fc_hardware_selector(scenario, part));
    candidate found[MOST_CANDIDATES];
    const size_t count = read_candidates(input, key, fc_arena_copy(&document->arena, list), found);
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        most = found[i].constants > most ? found[i].constants : most;
    }
    char names[2][FC_MESSAGE_BYTES] = {"", ""};
    for (size_t i = 0; i < count; i++) {
        char *side = names[found[i].constants < most];
        fc_text_append(side, sizeof names[0], "%s%s", side[0] != '\0' ? ", " : "", found[i].name);
    }
    if (names[1][0] != '\0') {
        FC_DOC_NOTE(document,
                    "The comparison is uneven: the calibration reaches %s, but %s only in part or "
                    "not at all. An uncalibrated design is forecast as a well-tuned cluster, so it "
                    "may win for that alone. Plan once more without --calibration, or measure it "
                    "too.",
                    names[0], names[1]);
    }
}

void fc_note_uneven_calibration(const fc_case *input, fc_document *document) {
    static const struct {
        fc_plan_choice choice;
        fc_key_fabric part;
    } lists[] = {{FC_CHOICE_GPU, FC_NO_FABRIC},
                 {FC_CHOICE_SCALE_UP, FC_SCALE_UP_FABRIC},
                 {FC_CHOICE_LINK, FC_NETWORK_FABRIC}};
    for (size_t i = 0; input->inputs->constant_count > 0 && i < FC_COUNT_OF(lists); i++) {
        const char *list = input->scenario.goal.candidates[lists[i].choice];
        if (list != NULL) {
            note_list(input, list, lists[i].part, document);
        }
    }
}
