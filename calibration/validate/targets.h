/* The project's accuracy targets. docs/accuracy.md shows them, and tests/accuracy_test.c holds the
 * models to them. */
#ifndef FC_CALIBRATION_VALIDATE_TARGETS_H
#define FC_CALIBRATION_VALIDATE_TARGETS_H

#include "calibration/validate/splits.h"

typedef enum { FC_WITH_SHIPPED, FC_PUBLISHER_LEFT_OUT, FC_GPU_LEFT_OUT } fc_target_fit;

typedef enum { FC_MEDIAN_ERROR, FC_P90_ERROR, FC_PAIRS_OUT_OF_ORDER } fc_target_figure;

typedef struct {
    fc_target_fit fit;
    fc_class_id row_class;
    double most;
    fc_target_figure figure;
    const char *groups; /* with commas between; NULL for all */
    bool is_missed;     /* known to be, so the page shows it and the tests pass over it */
} fc_accuracy_target;

/* NULL past the last. */
const fc_accuracy_target *fc_accuracy_target_at(size_t index);

/* The target's figure over predictions of the fit that it names; FC_ABSENT if none is of its rows.
 */
fc_status fc_target_figure_of(const fc_accuracy_target *target, const fc_prediction *predictions,
                              size_t count, double *figure, fc_error *error);

/* A calibration on a group's runs of up to `gpus`, judged by the median error of its larger ones.
 */
typedef struct {
    const char *group;
    double gpus;
    fc_class_id row_class;
    double most;
} fc_trial_target;

const fc_trial_target *fc_trial_target_at(size_t index);

typedef struct {
    double least, most;
} fc_share_target;

typedef struct {
    fc_share_target coverage; /* of left-out rows of each kind, by row and by publisher */
    fc_share_target calibrated_coverage;
    double harm; /* a calibration does harm if it raises the unseen rows' median error by this */
    double most_harmed_share;                 /* of the splits */
    size_t fewest_calibrated_rows;            /* every group of so many must calibrate */
    size_t most_constants[FC_MEASURED_KINDS]; /* that are fitted */
} fc_general_targets;

extern const fc_general_targets fc_targets;

#endif
