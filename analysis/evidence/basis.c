#include "analysis/evidence/basis.h"

#include "analysis/evidence/outside.h"
#include "analysis/evidence/trials.h"
#include "core/text.h"
#include "scenario/value.h"

enum { MOST_NAMED = 4 };

const char *fc_basis_of(const fc_case *input, const fc_forecast *forecast) {
    fc_outliers outliers;
    fc_find_outliers(input, forecast, &outliers);
    const fc_trial *trial = fc_covering_trial(input, forecast->kind);
    fc_trial_excuse(trial, &outliers);
    if (outliers.count > 0) {
        return outliers.at[0].parameter->basis;
    }
    if (trial != NULL) {
        return (double)input->allocation.gpus > trial->gpus ? "calibrated at a smaller scale"
                                                            : "calibrated";
    }
    if (input->allocation.gpus <= fc_measured_gpus(input, forecast->kind)) {
        return "validated";
    }
    return input->scenario.job.gpus != FC_AUTO ? "beyond the measured scale (job.gpus)"
                                               : "beyond the measured scale (cluster.gpus)";
}

static void word_outlier(const fc_outlier *outlier, char *text, size_t capacity) {
    const fc_key key = outlier->parameter->key;
    const fc_unit unit = fc_key_parameter(key)->unit;
    const fc_extent *extent = outlier->extent;
    fc_text_append(text, capacity, "%s", fc_key_full_name(key).text);
    if (extent == NULL || extent->low > extent->high) {
        return;
    }
    fc_text_append(text, capacity, " (measured: %s", fc_show(extent->low, unit).text);
    if (extent->high > extent->low) {
        fc_text_append(text, capacity, " to %s", fc_show(extent->high, unit).text);
    }
    fc_text_append(text, capacity, ")");
}

void fc_basis_describe(const fc_case *input, const fc_forecast *forecast, fc_document *document) {
    fc_outliers outliers;
    fc_find_outliers(input, forecast, &outliers);
    fc_trial_excuse(fc_covering_trial(input, forecast->kind), &outliers);
    char text[FC_MESSAGE_BYTES] = "";
    for (size_t i = 0; i < outliers.count && i < MOST_NAMED; i++) {
        fc_text_append(text, sizeof text, "%s", i > 0 ? ", " : "");
        word_outlier(&outliers.at[i], text, sizeof text);
    }
    if (outliers.count > 0) {
        FC_DOC_NOTE(document, "No published run covers this %s%s.", text,
                    outliers.count > MOST_NAMED ? ", among others" : "");
    }
}
