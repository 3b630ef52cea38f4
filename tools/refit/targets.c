/* The project's accuracy targets, each beside its figure. */
#include "calibration/calibrate/calibrate.h"
#include "calibration/validate/validation.h"
#include "tools/refit/refit.h"

typedef struct {
    fc_class_id row_class;
    const char *group; /* NULL for all */
    double median;
    double p90; /* 0 if there is no target */
} target;

static const target targets[] = {{FC_CLASS_COLLECTIVES, NULL, 0.10, 0},
                                 {FC_CLASS_LARGE, NULL, 0.045, 0.20},
                                 {FC_CLASS_SHARP, NULL, 0.08, 0},
                                 {FC_CLASS_EXCHANGE, NULL, 0.12, 0},
                                 {FC_CLASS_DENSE, NULL, 0.08, 0.22},
                                 {FC_CLASS_MOE, NULL, 0.15, 0},
                                 {FC_CLASS_DENSE, "korthikanti22", 0.035, 0},
                                 {FC_CLASS_DENSE, "megatron-h100", 0.15, 0},
                                 {FC_CLASS_DENSE, "llama3-paper", 0.15, 0},
                                 {FC_CLASS_MEMORY, NULL, 0.05, 0}};

/* A calibration on a group's runs of up to `gpus`, judged on its larger ones. */
typedef struct {
    const char *group;
    double gpus;
    fc_class_id row_class;
    double median;
} trial_target;

static const trial_target trials[] = {{"alps-gh200", 32, FC_CLASS_COLLECTIVES, 0.15},
                                      {"alps-gh200", 32, FC_CLASS_LARGE, 0.07},
                                      {"abci-v100", 16, FC_CLASS_COLLECTIVES, 0.15},
                                      {"together-b200-slinky", 32, FC_CLASS_LARGE, 0.07},
                                      {"dgxc", 256, FC_CLASS_DENSE, 0.05}};

static fc_cell judged(fc_document *document, double figure, double most) {
    return fc_is_absent(figure)
               ? fc_text(NULL)
               : fc_doc_format(document, "%.1f%%%s", 100 * figure, figure <= most ? "" : " (over)");
}

fc_status refit_describe_targets(const refit_results *results, fc_document *document,
                                 fc_error *error) {
    FC_DOC_TABLE(document, "Kind", "Group", "Figure", "Target", "Shipped constants", "Left out");
    for (const target *aim = targets; aim < targets + FC_COUNT_OF(targets); aim++) {
        const fc_row_filter filter = {&fc_row_classes[aim->row_class], aim->group};
        const fc_cell kind = fc_text(filter.row_class->label);
        const fc_cell group = fc_text(aim->group != NULL ? aim->group : "all");
        fc_accuracy fitted;
        fc_accuracy left_out;
        FC_TRY(fc_accuracy_of(results->fitted, results->set->count, filter, &fitted, error));
        FC_TRY(fc_accuracy_of(results->left_out, results->set->count, filter, &left_out, error));
        FC_DOC_ROW(document, kind, group, fc_text("median"), fc_percent_cell(aim->median),
                   judged(document, fitted.median, aim->median),
                   judged(document, left_out.median, aim->median));
        if (aim->p90 > 0) {
            FC_DOC_ROW(document, kind, group, fc_text("90th percentile"), fc_percent_cell(aim->p90),
                       judged(document, fitted.p90, aim->p90),
                       judged(document, left_out.p90, aim->p90));
        }
    }
    return FC_OK;
}

typedef struct {
    fc_measurements small, large;
    fc_inputs without; /* the constants fitted without the group */
} trial_data;

static fc_status split_group(const refit_results *results, const trial_target *aim,
                             trial_data *data, fc_error *error) {
    for (size_t i = 0; i < results->set->count; i++) {
        const fc_prediction *run = &results->fitted[i];
        if (strcmp(run->row->group, aim->group) == 0) {
            FC_TRY(fc_measurements_add(run->setup.gpus <= aim->gpus ? &data->small : &data->large,
                                       run->row, error));
        }
    }
    return FC_OK;
}

static fc_status accuracy_under(const fc_inputs *inputs, const trial_target *aim, trial_data *data,
                                fc_accuracy *accuracy, fc_error *error) {
    fc_prediction *predictions = NULL;
    FC_TRY(fc_predict_all(&data->large, inputs, FC_WITH_RANGES, &data->large.arena, &predictions,
                          error));
    return fc_accuracy_of(predictions, data->large.count,
                          (fc_row_filter){&fc_row_classes[aim->row_class], NULL}, accuracy, error);
}

static fc_status accuracy_after(const fc_inputs *priors, const trial_target *aim, trial_data *data,
                                fc_accuracy *accuracy, fc_error *error) {
    fc_calibration calibration = {0};
    fc_status status = fc_calibrate(&data->small, priors, NULL, 0, &calibration, error);
    if (status == FC_OK) {
        status = accuracy_under(&calibration.inputs, aim, data, accuracy, error);
    }
    fc_calibration_free(&calibration);
    return status;
}

static fc_status describe_trial(const refit_results *results, const trial_target *aim,
                                trial_data *data, fc_document *document, fc_error *error) {
    const fc_inputs *shipped = results->ranges;
    FC_TRY(split_group(results, aim, data, error));
    if (data->small.count == 0 || data->large.count == 0) {
        return FC_OK;
    }
    FC_TRY(fc_refit_without(results->set, data->small.rows[0].publisher, shipped, &data->without,
                            error));
    fc_accuracy unseen;
    fc_accuracy calibrated;
    fc_accuracy from_shipped;
    FC_TRY(accuracy_under(&data->without, aim, data, &unseen, error));
    FC_TRY(accuracy_after(&data->without, aim, data, &calibrated, error));
    FC_TRY(accuracy_after(shipped, aim, data, &from_shipped, error));
    FC_DOC_ROW(document, fc_text(aim->group), fc_number(aim->gpus, FC_UNIT_COUNT),
               fc_text(fc_row_classes[aim->row_class].label), fc_percent_cell(aim->median),
               fc_percent_cell(unseen.median), judged(document, calibrated.median, aim->median),
               fc_percent_cell(calibrated.coverage),
               judged(document, from_shipped.median, aim->median));
    return FC_OK;
}

fc_status refit_describe_trials(const refit_results *results, fc_document *document,
                                fc_error *error) {
    FC_DOC_TABLE(document, "Group", "Fitted up to GPUs", "Larger runs", "Target",
                 "Left out, uncalibrated", "Left out, calibrated", "In 80% range",
                 "Shipped, calibrated");
    fc_status status = FC_OK;
    for (size_t t = 0; status == FC_OK && t < FC_COUNT_OF(trials); t++) {
        trial_data data = {0};
        status = describe_trial(results, &trials[t], &data, document, error);
        fc_arena_free(&data.small.arena);
        fc_arena_free(&data.large.arena);
        fc_arena_free(&data.without.arena);
    }
    return status;
}
