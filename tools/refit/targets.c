/* The accuracy targets, each beside its figure. */
#include "calibration/validate/validation.h"
#include "tools/refit/refit.h"

fc_cell refit_judged(fc_document *document, double figure, fc_share_target target) {
    const bool is_met = figure >= target.least && figure <= target.most;
    return fc_is_absent(figure)
               ? fc_text(NULL)
               : fc_doc_format(document, "%.1f%%%s", 100 * figure, is_met ? "" : " (missed)");
}

/* Cross-validates one kind's rows with each GPU in the place of a publisher. */
static fc_status leave_gpus_out(const refit_results *results, const fc_accuracy_target *target,
                                fc_measurements *by_gpu, fc_left_out *left_out, double *figure,
                                fc_error *error) {
    for (size_t i = 0; i < results->set->count; i++) {
        fc_measurement row = results->set->rows[i];
        row.publisher = row.group = fc_preset_of(results->fitted[i].setup.gpu)->name;
        if (row.kind == fc_row_classes[target->row_class].kind) {
            FC_TRY(fc_measurements_add(by_gpu, &row, error));
        }
    }
    *figure = FC_ABSENT;
    if (by_gpu->count == 0) {
        return FC_OK;
    }
    FC_TRY(fc_predict_left_out(by_gpu, results->ranges, left_out, error));
    return fc_target_figure_of(target, left_out->predictions, by_gpu->count, figure, error);
}

static fc_status figure_of(const refit_results *results, const fc_accuracy_target *target,
                           double *figure, fc_error *error) {
    if (target->fit != FC_GPU_LEFT_OUT) {
        return fc_target_figure_of(target,
                                   target->fit == FC_WITH_SHIPPED ? results->fitted
                                                                  : results->left_out.predictions,
                                   results->set->count, figure, error);
    }
    fc_measurements by_gpu = {0};
    fc_left_out left_out = {0};
    const fc_status status = leave_gpus_out(results, target, &by_gpu, &left_out, figure, error);
    fc_left_out_free(&left_out);
    fc_arena_free(&by_gpu.arena);
    return status;
}

fc_status refit_describe_targets(const refit_results *results, fc_document *document,
                                 fc_error *error) {
    static const char *const fits[] = {[FC_WITH_SHIPPED] = "shipped",
                                       [FC_PUBLISHER_LEFT_OUT] = "publisher left out",
                                       [FC_GPU_LEFT_OUT] = "GPU left out"};
    static const char *const figures[] = {[FC_MEDIAN_ERROR] = "median",
                                          [FC_P90_ERROR] = "90th percentile",
                                          [FC_PAIRS_OUT_OF_ORDER] = "pairs out of order"};
    FC_DOC_TABLE(document, "Kind", "Groups", "Constants", "Figure", "At most", "Is");
    const fc_accuracy_target *target = NULL;
    for (size_t t = 0; (target = fc_accuracy_target_at(t)) != NULL; t++) {
        double figure = 0;
        FC_TRY(figure_of(results, target, &figure, error));
        FC_DOC_ROW(document, fc_text(fc_row_classes[target->row_class].label),
                   fc_text(target->groups != NULL ? target->groups : "all"),
                   fc_text(fits[target->fit]), fc_text(figures[target->figure]),
                   fc_percent_cell(target->most),
                   refit_judged(document, figure, (fc_share_target){0, target->most}));
    }
    return FC_OK;
}

fc_status refit_describe_coverage(const refit_results *results, fc_document *document,
                                  fc_error *error) {
    (void)error;
    FC_DOC_TABLE(document, "Kind", "Publishers", "By row", "By publisher");
    for (size_t c = 0; c < FC_ROW_CLASSES; c++) {
        const fc_accuracy *left_out = &results->figures[c].left_out;
        if (fc_row_classes[c].sizes_a_range && left_out->rows > 0) {
            FC_DOC_ROW(document, fc_text(fc_row_classes[c].label),
                       fc_count((int64_t)left_out->publishers),
                       refit_judged(document, left_out->coverage, fc_targets.coverage),
                       refit_judged(document, left_out->publisher_coverage, fc_targets.coverage));
        }
    }
    return FC_OK;
}
