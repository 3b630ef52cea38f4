#include "calibration/validate/shipped.h"

#include "calibration/validate/validation.h"
#include "core/text.h"

void fc_class_figures_describe(const fc_class_figures *figures, unsigned kinds,
                               fc_document *document) {
    FC_DOC_TABLE(document, "Kind", "Rows", "Left out: median", "90th percentile", "In 80% range",
                 "In the fit: median", "90th percentile");
    for (size_t c = 0; c < FC_ROW_CLASSES; c++) {
        const fc_accuracy *left_out = &figures[c].left_out;
        const fc_accuracy *fitted = &figures[c].fitted;
        if (left_out->rows > 0 && (kinds >> fc_row_classes[c].kind & 1) != 0) {
            FC_DOC_ROW(document, fc_text(fc_row_classes[c].label),
                       fc_count((int64_t)left_out->rows), fc_percent_cell(left_out->median),
                       fc_percent_cell(left_out->p90), fc_percent_cell(left_out->coverage),
                       fc_percent_cell(fitted->median), fc_percent_cell(fitted->p90));
        }
    }
}

void fc_shipped_accuracy_describe(fc_forecast_kind kind, fc_document *document) {
    unsigned kinds = 0;
    char errors[FC_MESSAGE_BYTES] = "";
    for (size_t c = 0; c < FC_ROW_CLASSES; c++) {
        const fc_row_class *row_class = &fc_row_classes[c];
        if (fc_measured_descriptor_of(row_class->kind)->forecast != kind) {
            continue;
        }
        kinds |= 1U << row_class->kind;
        if (row_class->headline != NULL && fc_shipped_figures[c].left_out.rows > 0) {
            fc_text_append(errors, sizeof errors, "%s%.1f%% for %s", errors[0] != '\0' ? ", " : "",
                           100 * fc_shipped_figures[c].left_out.median, row_class->headline);
        }
    }
    FC_DOC_SAY(document,
               "On published measurements whose publisher was left out of the fit, the median "
               "error is %s. The models were designed with those measurements in view, so a new "
               "cluster of similar hardware may fare somewhat worse.",
               errors);
    fc_class_figures_describe(fc_shipped_figures, kinds, document);
}
