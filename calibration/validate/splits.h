/* Tries `calibrate` on part of one cluster's measurements, and judges it on the rest. */
#ifndef FC_CALIBRATION_VALIDATE_SPLITS_H
#define FC_CALIBRATION_VALIDATE_SPLITS_H

#include "calibration/validate/accuracy.h"

typedef enum { FC_SPLIT_SIZE, FC_SPLIT_SCALE, FC_SPLIT_OPERATION } fc_split_axis;

enum { FC_SPLIT_AXES = FC_SPLIT_OPERATION + 1, FC_FEWEST_SPLIT_ROWS = 3 };

/* The rows on one side of `threshold` are fitted. A size is a message's, a model's or, for other
 * work, the forecast time. Operations have no order, so their sides are one and all the others. */
typedef struct {
    fc_split_axis axis;
    double threshold;
    bool fits_upper; /* else the rows up to and at the threshold */
} fc_split;

/* A split at a row that `random` picks; false if the rows do not differ enough on this axis. */
bool fc_split_draw(const fc_prediction *rows, size_t count, unsigned short random[3],
                   fc_split *split);

/* On the rows that were not fitted. */
typedef struct {
    bool was_refused;
    fc_accuracy before, after;
} fc_split_outcome;

/* `rows` are one group's predictions. The figures are for one class, or all if that is NULL. */
fc_status fc_split_try(const fc_prediction *rows, size_t count, const fc_inputs *start,
                       fc_split split, const fc_row_class *row_class, fc_split_outcome *outcome,
                       fc_error *error);

#endif
