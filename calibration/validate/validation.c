#include "calibration/validate/validation.h"

#include <math.h>

enum { MOST_FAILURES_SHOWN = 5 };

fc_cell fc_percent_cell(double share) {
    const double tenths = round(1000 * share);
    return fc_number(fc_is_absent(share) ? FC_ABSENT
                     : tenths != 0       ? tenths / 10
                                         : 0,
                     FC_UNIT_PERCENT);
}

static void start_table(fc_document *document, const char *first_header) {
    FC_DOC_TABLE(document, first_header, "Rows", "Median error", "90th percentile", "Bias",
                 "In range");
}

static void add_figures(fc_document *document, const char *label, const fc_accuracy *accuracy) {
    const size_t predicted = accuracy->rows - accuracy->failed;
    FC_DOC_ROW(document, fc_text(label),
               accuracy->failed == 0
                   ? fc_count((int64_t)predicted)
                   : fc_doc_format(document, "%zu of %zu", predicted, accuracy->rows),
               fc_percent_cell(accuracy->median), fc_percent_cell(accuracy->p90),
               fc_percent_cell(accuracy->bias), fc_percent_cell(accuracy->coverage));
}

fc_status fc_validation_classes(const fc_prediction *predictions, size_t count,
                                fc_document *document, fc_error *error) {
    start_table(document, "Kind");
    for (size_t c = 0; c < FC_ROW_CLASSES; c++) {
        fc_accuracy accuracy;
        FC_TRY(fc_accuracy_of(predictions, count, (fc_row_filter){&fc_row_classes[c], NULL},
                              &accuracy, error));
        if (accuracy.rows > 0) {
            add_figures(document, fc_row_classes[c].label, &accuracy);
        }
    }
    return FC_OK;
}

fc_status fc_validation_groups(const fc_prediction *predictions, const fc_measurements *set,
                               fc_document *document, fc_error *error) {
    fc_groups groups;
    FC_TRY(fc_groups_find(set, &document->arena, &groups, error));
    start_table(document, "Group");
    for (size_t g = 0; g < groups.count; g++) {
        fc_accuracy accuracy;
        FC_TRY(fc_accuracy_of(predictions, set->count, (fc_row_filter){NULL, groups.names[g]},
                              &accuracy, error));
        add_figures(document, groups.names[g], &accuracy);
    }
    return FC_OK;
}

fc_status fc_validation_ordering(const fc_prediction *predictions, const fc_measurements *set,
                                 fc_document *document, fc_error *error) {
    fc_groups groups;
    FC_TRY(fc_groups_find(set, &document->arena, &groups, error));
    bool started = false;
    for (size_t g = 0; g < groups.count; g++) {
        fc_ordering order;
        FC_TRY(fc_ordering_of(predictions, set->count, (fc_row_filter){NULL, groups.names[g]},
                              &order, error));
        if (fc_is_absent(order.rank_correlation)) {
            continue;
        }
        if (!started) {
            FC_DOC_SAY(document,
                       "Order of the training runs: the rank correlation of predicted and measured "
                       "throughput per GPU, and the pairs of runs with one model on the same GPUs, "
                       "over 5%% apart, whose winner was predicted.");
            FC_DOC_TABLE(document, "Group", "Runs", "Rank correlation", "Pairs in order");
            started = true;
        }
        FC_DOC_ROW(document, fc_text(groups.names[g]), fc_count((int64_t)order.runs),
                   fc_doc_format(document, "%.2f", order.rank_correlation),
                   order.pairs > 0
                       ? fc_doc_format(document, "%zu of %zu", order.pairs_in_order, order.pairs)
                       : fc_text(NULL));
    }
    return FC_OK;
}

static void describe_gaps(const fc_prediction *predictions, size_t count, bool set_aside,
                          fc_document *document) {
    size_t failed = 0;
    size_t doubtful = 0;
    const char *doubt = NULL;
    bool has_mpi = false;
    for (size_t i = 0; i < count; i++) {
        const fc_measurement *row = predictions[i].row;
        doubtful += row->not_fitted != NULL;
        doubt = doubt != NULL ? doubt : row->not_fitted;
        has_mpi = has_mpi || row->is_mpi;
        if (predictions[i].failure != NULL && failed++ < MOST_FAILURES_SHOWN) {
            FC_DOC_NOTE(document, "No prediction for %s:%zu: %s", row->file, row->line,
                        predictions[i].failure);
        }
    }
    if (failed > MOST_FAILURES_SHOWN) {
        FC_DOC_NOTE(document, "%zu more rows have no prediction; --format csv gives each status.",
                    failed - MOST_FAILURES_SHOWN);
    }
    if (doubtful > 0) {
        FC_DOC_NOTE(document, "%zu of the rows say nothing of the hardware%s. The first: %s.",
                    doubtful, set_aside ? ", and are not in these figures" : "", doubt);
    }
    if (has_mpi) {
        FC_DOC_NOTE(document, "Some rows time MPI's collectives, but the model describes NCCL's.");
    }
}

static fc_status summarise(const fc_prediction *predictions, const fc_measurements *set,
                           bool left_out, fc_document *document, fc_error *error) {
    fc_accuracy all;
    FC_TRY(fc_accuracy_of(predictions, set->count, (fc_row_filter){0}, &all, error));
    FC_DOC_SAY(document, "The median error is %.1f%% over %zu measurement%s%s.", 100 * all.median,
               all.rows - all.failed, all.rows - all.failed == 1 ? "" : "s",
               left_out ? ", each publisher predicted by constants fitted to the others alone"
                        : "");
    FC_TRY(fc_validation_classes(predictions, set->count, document, error));
    FC_TRY(fc_validation_groups(predictions, set, document, error));
    FC_TRY(fc_validation_ordering(predictions, set, document, error));
    FC_DOC_SAY(document,
               "Errors are shares of the measured value. A positive bias means that the "
               "predictions are too slow. The ranges are meant to hold 80%% of the rows.");
    return FC_OK;
}

/* Rows that say nothing of the hardware stay out of the figures, unless there are no others. */
fc_status fc_validation_describe(const fc_prediction *predictions, const fc_measurements *set,
                                 bool left_out, fc_document *document, fc_error *error) {
    fc_measurements sound = {.rows =
                                 fc_arena_alloc(&document->arena, set->count, sizeof *sound.rows)};
    fc_prediction *kept = fc_arena_alloc(&document->arena, set->count, sizeof *kept);
    bool any_predicted = false;
    for (size_t i = 0; !document->arena.exhausted && i < set->count; i++) {
        if (set->rows[i].not_fitted == NULL) {
            any_predicted = any_predicted || predictions[i].failure == NULL;
            kept[sound.count] = predictions[i];
            sound.rows[sound.count++] = set->rows[i];
        }
    }
    FC_TRY(any_predicted ? summarise(kept, &sound, left_out, document, error)
                         : summarise(predictions, set, left_out, document, error));
    describe_gaps(predictions, set->count, any_predicted, document);
    return document->arena.exhausted ? FC_OUT_OF_MEMORY(error) : (fc_status)FC_OK;
}

fc_accuracy_point *fc_validation_points(const fc_prediction *predictions, size_t count,
                                        fc_arena *arena) {
    fc_accuracy_point *points = fc_arena_alloc(arena, count, sizeof *points);
    for (size_t i = 0; points != NULL && i < count; i++) {
        const fc_prediction *prediction = &predictions[i];
        points[i] = (fc_accuracy_point){prediction->row->group, prediction->row->measured_s,
                                        fc_predicted_s(prediction), fc_range_end_s(prediction, -1),
                                        fc_range_end_s(prediction, 1)};
    }
    return points;
}
