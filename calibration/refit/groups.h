/* The groups or publishers of a set of measurements, in the order in which they first appear. */
#ifndef FC_CALIBRATION_REFIT_GROUPS_H
#define FC_CALIBRATION_REFIT_GROUPS_H

#include "calibration/measurements.h"

enum { FC_MAX_MEASURED_GROUPS = 2000 };

typedef struct {
    const char **names;
    size_t *sizes;
    size_t count;
    size_t *of_row; /* each row's group */
} fc_groups;

fc_status fc_groups_find(const fc_measurements *set, fc_arena *arena, fc_groups *groups,
                         fc_error *error);

/* The parts that cross-validation leaves out in turn. One publisher's clusters share people and
 * software, so they go together; only a lone publisher is split into its groups. */
fc_status fc_folds_find(const fc_measurements *set, fc_arena *arena, fc_groups *folds,
                        fc_error *error);

#endif
