/* What `validate` prints: a summary for people, or one row for each measurement. */
#ifndef FC_CALIBRATION_VALIDATE_VALIDATION_H
#define FC_CALIBRATION_VALIDATE_VALIDATION_H

#include "calibration/refit/groups.h"
#include "calibration/validate/accuracy.h"
#include "reports/accuracy_figure.h"
#include "reports/document.h"

/* A share as a percentage with one decimal, which is all that an error figure can claim. */
fc_cell fc_percent_cell(double share);

/* Each adds one table for the set's predictions; one that would be empty is left out. */
fc_status fc_validation_classes(const fc_prediction *predictions, size_t count,
                                fc_document *document, fc_error *error);
fc_status fc_validation_groups(const fc_prediction *predictions, const fc_measurements *set,
                               fc_document *document, fc_error *error);
fc_status fc_validation_ordering(const fc_prediction *predictions, const fc_measurements *set,
                                 fc_document *document, fc_error *error);

/* All three, with the answer first and the rows that have no prediction last. */
fc_status fc_validation_describe(const fc_prediction *predictions, const fc_measurements *set,
                                 bool left_out, fc_document *document, fc_error *error);

/* The labels, the settings, then the measured and predicted values. */
typedef struct {
    const char **names;
    size_t column_count;
    size_t row_count; /* one for each run, which may have several measurements */
    fc_cell *cells;   /* row by row */
} fc_validation_table;

fc_status fc_validation_rows(const fc_prediction *predictions, size_t count, fc_arena *arena,
                             fc_validation_table *table, fc_error *error);

/* One point for each prediction, or NULL if memory ran out. */
fc_accuracy_point *fc_validation_points(const fc_prediction *predictions, size_t count,
                                        fc_arena *arena);

#endif
