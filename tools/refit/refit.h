/* The steps of `make refit`. Each rewrites files of the source tree. */
#ifndef FC_TOOLS_REFIT_REFIT_H
#define FC_TOOLS_REFIT_REFIT_H

#include "calibration/refit/constants_writer.h"
#include "calibration/refit/refit.h"
#include "calibration/validate/shipped.h"
#include "calibration/validate/targets.h"
#include "core/buffer.h"

/* Every published measurement with both its predictions. */
typedef struct {
    const fc_measurements *set;
    fc_prediction *fitted;
    fc_left_out left_out;
    fc_class_figures figures[FC_ROW_CLASSES];
    const fc_inputs *ranges; /* the constants that refit_ranges has just written */
} refit_results;

fc_status refit_write_file(const char *path, const fc_buffer *text, fc_error *error);

/* Fits one kind's constants, rewrites their file and prints the errors. */
fc_status refit_constants(fc_measured_kind kind, const fc_measurements *set, fc_error *error);

/* Prints a tree as fc_constants_print does, if it is `whole`, and deletes it. */
fc_status refit_write_json(const char *path, cJSON *root, bool whole, fc_error *error);

/* Rewrites calibration/measured_ground.json. */
fc_status refit_ground(const fc_measurements *set, fc_error *error);

/* Adds the ranges' widths to `learnt` and to the left-out fits, and writes all its constants to
 * their file. */
fc_status refit_ranges(const refit_results *results, fc_inputs *learnt, fc_error *error);

/* Rewrites calibration/validate/shipped_figures.c. */
fc_status refit_shipped_figures(const refit_results *results, fc_error *error);

/* A share, marked if it misses its target. */
fc_cell refit_judged(fc_document *document, double figure, fc_share_target target);

/* Each adds one table of docs/accuracy.md. */
fc_status refit_describe_targets(const refit_results *results, fc_document *document,
                                 fc_error *error);
fc_status refit_describe_coverage(const refit_results *results, fc_document *document,
                                  fc_error *error);
fc_status refit_describe_splits(const refit_results *results, fc_document *document,
                                fc_error *error);
fc_status refit_describe_trials(const refit_results *results, fc_document *document,
                                fc_error *error);

/* Rewrites the tables of docs/accuracy.md. */
fc_status refit_accuracy_page(const refit_results *results, fc_error *error);

#endif
