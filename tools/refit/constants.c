#include <stdio.h>

#include "calibration/refit/constants_writer.h"
#include "calibration/refit/error_model.h"
#include "calibration/validate/validation.h"
#include "reports/terminal.h"
#include "scenario/constants_file.h"
#include "scenario/json.h"
#include "scenario/value.h"
#include "tools/refit/refit.h"

static const char ranges_path[] = "calibration/constants/uncertainty.json";

/* Only `value` and `log_sd` change; the keys, priors and notes are the modeller's. */
static fc_status rewrite_values(const char *path, const fc_inputs *fitted, fc_error *error) {
    cJSON *root = NULL;
    FC_TRY(fc_json_read_file(path, NULL, &root, error));
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(root, "constants");
    if ((size_t)cJSON_GetArraySize(list) != fitted->constant_count) {
        cJSON_Delete(root);
        return FC_FAIL(error, "%s has changed since this program was built", path);
    }
    bool whole = true;
    const fc_constant *constant = fitted->constants;
    for (cJSON *entry = list->child; entry != NULL; entry = entry->next, constant++) {
        whole = whole && fc_json_set_rounded(entry, "value", constant->value) &&
                fc_json_set_rounded(entry, "log_sd", constant->log_sd);
    }
    return refit_write_json(path, root, whole, error);
}

static void describe_constants(const fc_inputs *fitted, fc_document *document) {
    FC_DOC_TABLE(document, "Constant", "Scope", "Prior", "Fitted", "log_sd");
    for (size_t i = 0; i < fitted->constant_count; i++) {
        const fc_constant *constant = &fitted->constants[i];
        const fc_unit unit = fc_key_parameter(constant->key)->unit;
        FC_DOC_ROW(document, fc_doc_format(document, "%s", fc_key_full_name(constant->key).text),
                   fc_text(constant->scope != 0 ? fc_preset_of(constant->scope)->name : NULL),
                   fc_number(constant->prior, unit), fc_number(constant->value, unit),
                   fc_doc_format(document, "%.3f", constant->log_sd));
    }
}

static fc_status print_fit(const fc_measurements *set, const fc_inputs *fitted,
                           fc_document *document, fc_error *error) {
    fc_prediction *predictions = NULL;
    FC_TRY(fc_predict_all(set, fitted, FC_WITH_RANGES, &document->arena, &predictions, error));
    describe_constants(fitted, document);
    FC_TRY(fc_validation_classes(predictions, set->count, document, error));
    fc_buffer text = {0};
    fc_write_document(document, &text);
    fputs(text.exhausted ? "" : text.bytes, stdout);
    fc_buffer_free(&text);
    return FC_OK;
}

fc_status refit_constants(fc_measured_kind kind, const fc_measurements *set, fc_error *error) {
    fc_inputs fitted = {0};
    fc_document document = {0};
    fc_status status = fc_refit(kind, set, NULL, &fitted, error);
    if (status == FC_OK) {
        status = rewrite_values(fc_measured_descriptor_of(kind)->constants_path, &fitted, error);
    }
    if (status == FC_OK) {
        status = print_fit(set, &fitted, &document, error);
    }
    fc_arena_free(&document.arena);
    fc_arena_free(&fitted.arena);
    return status;
}

fc_status refit_ranges(const refit_results *results, fc_inputs *learnt, fc_error *error) {
    const fc_left_out *left_out = &results->left_out;
    const size_t first = learnt->constant_count;
    FC_TRY(fc_error_model_widths(left_out->predictions, results->set->count, &left_out->folds,
                                 learnt, error));
    for (size_t fold = 0; fold < left_out->folds.count; fold++) {
        for (size_t i = first; i < learnt->constant_count; i++) {
            FC_TRY(fc_inputs_add_constant(&left_out->fits[fold], learnt->constants[i], error));
        }
    }
    cJSON *root =
        fc_constants_new_file("Written by `make refit` from the errors on publishers left "
                              "out of the fit; see docs/calibration.md.");
    cJSON *list = cJSON_AddArrayToObject(root, "constants");
    bool whole = list != NULL;
    for (size_t i = 0; whole && i < learnt->constant_count; i++) {
        whole = fc_constants_add_entry(list, &learnt->constants[i]) != NULL;
    }
    return refit_write_json(ranges_path, root, whole, error);
}
