#include "calibration/calibrate/calibrate.h"
#include "calibration/refit/constants_writer.h"
#include "scenario/trial_file.h"
#include "scenario/value.h"

static bool add_trial(cJSON *list, const fc_trial *trial) {
    cJSON *entry = fc_json_add_entry(list);
    bool whole = entry != NULL;
    for (size_t i = 0; whole && i < fc_trial_fields.count; i++) {
        const fc_parameter *field = &fc_trial_fields.rows[i];
        const fc_value value = fc_field_load(field->field, trial);
        if (field->field.type == FC_TYPE_REAL) {
            whole = value.number == 0 || fc_json_set_rounded(entry, field->name, value.number);
        } else if (field->field.type == FC_TYPE_TEXT) {
            whole = value.text == NULL ||
                    cJSON_AddStringToObject(entry, field->name, value.text) != NULL;
        } else if (value.number != 0 ||
                   (field->choices != NULL && trial->kind == FC_FORECAST_COLLECTIVE)) {
            whole =
                cJSON_AddStringToObject(entry, field->name, fc_value_word(field, value)) != NULL;
        }
    }
    return whole;
}

static bool add_estimate(cJSON *list, const fc_estimate *estimate) {
    cJSON *entry = fc_constants_add_entry(list, &estimate->constant);
    return entry != NULL && fc_json_set_rounded(entry, "low", estimate->low) &&
           fc_json_set_rounded(entry, "high", estimate->high) &&
           fc_json_set_rounded(entry, "prior", estimate->constant.prior);
}

static bool add_rivals(cJSON *root, const fc_trial *trials) {
    cJSON *list = NULL;
    bool whole = true;
    for (const fc_trial *trial = trials; trial != NULL; trial = trial->next) {
        for (size_t i = 0; whole && i < trial->rival_count; i++) {
            list = list != NULL ? list : cJSON_AddArrayToObject(root, "rival");
            whole = fc_constants_add_entry(list, &trial->rival[i]) != NULL;
        }
    }
    return whole;
}

static bool fill_file(const fc_calibration *self, cJSON *root) {
    bool whole = fc_json_set_rounded(root, "measurements", (double)self->row_count);
    cJSON *trials = cJSON_AddArrayToObject(root, "fitted_on");
    for (const fc_trial *trial = self->inputs.trials; whole && trial != NULL; trial = trial->next) {
        whole = add_trial(trials, trial);
    }
    size_t fitted = 0;
    while (fitted < self->estimate_count &&
           self->estimates[fitted].identification != FC_UNIDENTIFIED) {
        fitted++;
    }
    cJSON *constants = cJSON_AddArrayToObject(root, "constants");
    for (size_t i = 0; whole && i + fitted < self->inputs.constant_count; i++) {
        whole = fc_constants_add_entry(constants, &self->inputs.constants[i]) != NULL;
    }
    for (size_t j = 0; whole && j < fitted; j++) {
        whole = add_estimate(constants, &self->estimates[j]);
    }
    return whole && add_rivals(root, self->inputs.trials);
}

fc_status fc_calibration_print(const fc_calibration *calibration, fc_buffer *out, fc_error *error) {
    cJSON *root = fc_constants_new_file("Written by fabricast " FC_VERSION
                                        " calibrate. Pass it to any study with --calibration.");
    const bool whole = root != NULL && fill_file(calibration, root);
    if (whole) {
        fc_constants_print(root, out);
    }
    cJSON_Delete(root);
    return whole && !out->exhausted ? FC_OK : FC_OUT_OF_MEMORY(error);
}
