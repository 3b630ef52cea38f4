#include "calibration/validate/shipped.h"

#include "calibration/validate/validation.h"

size_t fc_shipped_points(fc_forecast_kind kind, fc_accuracy_point *points) {
    size_t count = 0;
    for (size_t i = 0; i < fc_published_point_count && count < FC_MAX_PUBLISHED_POINTS; i++) {
        if (fc_published_points[i].kind == kind) {
            points[count++] = fc_published_points[i].point;
        }
    }
    return count;
}

void fc_class_figures_describe(const fc_class_figures *figures, unsigned kinds,
                               fc_document *document) {
    FC_DOC_TABLE(document, "Kind", "Rows", "Left out: median", "90th percentile", "In 80% range",
                 "In the fit: median", "90th percentile");
    for (size_t c = 0; c < FC_ROW_CLASSES; c++) {
        const fc_accuracy *left_out = &figures[c].left_out;
        const fc_accuracy *fitted = &figures[c].fitted;
        if (fitted->rows > 0 && (kinds >> fc_row_classes[c].kind & 1) != 0) {
            FC_DOC_ROW(document, fc_text(fc_row_classes[c].label), fc_count((int64_t)fitted->rows),
                       fc_percent_cell(left_out->median), fc_percent_cell(left_out->p90),
                       fc_percent_cell(left_out->coverage), fc_percent_cell(fitted->median),
                       fc_percent_cell(fitted->p90));
        }
    }
}

void fc_shipped_accuracy_describe(fc_forecast_kind kind, fc_document *document) {
    const bool is_training = kind == FC_FORECAST_TRAINING;
    const fc_class_figures *first =
        &fc_shipped_figures[is_training ? FC_CLASS_DENSE : FC_CLASS_COLLECTIVES];
    const fc_class_figures *second =
        &fc_shipped_figures[is_training ? FC_CLASS_MOE : FC_CLASS_EXCHANGE];
    FC_DOC_SAY(document,
               "On published measurements from clusters left out of the fit, the median error in "
               "time is %.1f%% for %s and %.1f%% for %s. That is what to expect on a new cluster "
               "of similar hardware; the errors on rows in the fit are smaller.",
               100 * first->left_out.median, is_training ? "dense training steps" : "collectives",
               100 * second->left_out.median, is_training ? "MoE steps" : "MoE exchanges");
    fc_class_figures_describe(fc_shipped_figures,
                              1U << (is_training ? FC_MEASURED_TRAINING : FC_MEASURED_COLLECTIVE),
                              document);
}
