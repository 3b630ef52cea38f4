#include "analysis/unread.h"

#include "core/text.h"
#include "scenario/hints.h"

void fc_given_add(fc_given_keys *self, fc_key key) {
    self->given[key.group] |= UINT64_C(1) << key.row;
}

void fc_given_add_varied(fc_given_keys *self, fc_key key) {
    fc_given_add(self, key);
    self->choices_vary |= !fc_parameter_is_numeric(fc_key_parameter(key));
}

void fc_given_add_inputs(fc_given_keys *self, const fc_inputs *inputs) {
    for (size_t i = 0; i < inputs->setting_count; i++) {
        fc_given_add(self, inputs->settings[i].key);
    }
    for (size_t i = 0; i < inputs->range_count; i++) {
        fc_given_add(self, inputs->ranges[i].key);
    }
}

static bool is_given(const fc_given_keys *self, fc_key key) {
    return (self->given[key.group] >> key.row & 1) != 0;
}

void fc_unread_describe(const fc_study *study, const fc_inputs *inputs, const fc_given_keys *given,
                        fc_document *document) {
    char unread[FC_MESSAGE_BYTES] = "";
    fc_key_filter read = study->reads;
    fc_scenario scenario;
    if (study->unread_in != NULL && !given->choices_vary &&
        fc_resolve(inputs, NULL, 0, &scenario, NULL) == FC_OK) {
        fc_text_append(unread, sizeof unread, "%s %s", read.except != NULL ? read.except : "",
                       study->unread_in(&scenario));
        read.except = unread;
    }
    char others[FC_MESSAGE_BYTES] = "";
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        if (!is_given(given, key) || fc_key_passes(&read, key) || fc_key_parameter(key)->is_label) {
            continue;
        }
        const char *where = fc_study_reads(study, key) ? " in this scenario" : "";
        fc_key meant;
        if (fc_key_in_place_of(key, &read, &meant) && !is_given(given, meant)) {
            FC_DOC_NOTE(document, "%s has no effect on %s%s; did you mean %s?",
                        fc_key_full_name(key).text, study->name, where,
                        fc_key_full_name(meant).text);
        } else {
            fc_text_append(others, sizeof others, "%s%s", *others != '\0' ? ", " : "",
                           fc_key_full_name(key).text);
        }
    }
    if (*others != '\0') {
        FC_DOC_NOTE(document, "no effect on %s here: %s", study->name, others);
    }
}
