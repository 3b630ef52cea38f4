/* The steps of fc_calibrate. */
#ifndef FC_CALIBRATION_CALIBRATE_STEPS_H
#define FC_CALIBRATION_CALIBRATE_STEPS_H

#include "calibration/calibrate/calibrate.h"

typedef struct {
    fc_constant items[FC_MAX_UNKNOWNS];
    size_t count;
    bool without_design; /* the usual constants leave out those of the software's design */
} fc_unknowns;

/* Fills `rows`, `before` and `omissions` with what can be fitted, and refuses too little. */
fc_status fc_calibration_take_rows(const fc_measurements *set, fc_calibration *self,
                                   fc_error *error);

/* Sets each row's noise and weight from the errors in `after`. */
fc_status fc_calibration_weigh_rows(fc_calibration *self, fc_error *error);

/* Refuses a fit that leaves the measurements unexplained. */
fc_status fc_calibration_check_fit(const fc_calibration *self, fc_error *error);

/* Whether a usual constant belongs to the software's design rather than to a cluster. */
bool fc_key_describes_design(fc_key key);

/* Adds the constants that measurements of this kind are meant to fix, scoped to the hardware of
 * `scenario`. Those that the user has set are passed over. */
fc_status fc_unknowns_add_usual(fc_unknowns *unknowns, const fc_scenario *scenario,
                                fc_measured_kind kind, fc_error *error);

/* The usual constants of every row, or those that the user named. */
fc_status fc_unknowns_choose(fc_calibration *self, const char *const *wanted, size_t wanted_count,
                             fc_unknowns *unknowns, fc_error *error);

/* At most `most` of the rows, evenly spread and together worth as much as all. */
fc_weighted_row *fc_calibration_thin(fc_calibration *self, size_t most, size_t *count);

fc_status fc_calibration_choose_next(fc_calibration *self, fc_error *error);

#endif
