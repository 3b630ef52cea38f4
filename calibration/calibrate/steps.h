/* The steps of fc_calibrate. */
#ifndef FC_CALIBRATION_CALIBRATE_STEPS_H
#define FC_CALIBRATION_CALIBRATE_STEPS_H

#include "calibration/calibrate/calibrate.h"

typedef struct {
    fc_constant items[FC_MAX_UNKNOWNS];
    size_t count;
    bool without_design;   /* the usual constants leave out those of the software's design */
    bool tells_gpus_apart; /* the data have several kinds of GPU */
} fc_unknowns;

/* Fills `rows`, `before` and `omissions` with what can be fitted, and refuses the impossible. */
fc_status fc_calibration_take_rows(const fc_measurements *set, fc_calibration *self,
                                   fc_error *error);

/* Sets each row's noise and weight from the errors in `after`. */
fc_status fc_calibration_weigh_rows(fc_calibration *self, fc_error *error);

/* Refuses a fit that is nowhere near the measurements. */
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

/* The one with this constant's key and scope, or NULL. */
const fc_constant *fc_unknowns_find(const fc_unknowns *unknowns, const fc_constant *constant);

/* Fills `anchors`. */
fc_status fc_calibration_anchor(fc_calibration *self, fc_error *error);

/* At most `most` of the rows, evenly spread and together worth as much as all, then the anchors. */
fc_weighted_row *fc_calibration_sample(fc_calibration *self, size_t most, size_t *count);

/* fc_fit on such a sample; the second takes one just large enough for the unknowns. */
fc_status fc_calibration_fit(fc_calibration *self, size_t most_rows, bool starts_close,
                             fc_unknowns *unknowns, gsl_matrix *information, fc_error *error);
fc_status fc_calibration_fit_sample(fc_calibration *self, bool starts_close, fc_unknowns *unknowns,
                                    fc_error *error);

/* A branch of the calibration's inputs with these constants on top. Free its arena, after a failure
 * too. */
fc_status fc_calibration_inputs_with(const fc_calibration *self, const fc_unknowns *unknowns,
                                     fc_inputs *inputs, fc_error *error);

/* Makes the first fit. It may narrow `unknowns` to those of one explanation, and keep a rival. */
fc_status fc_calibration_choose_explanation(fc_calibration *self, fc_unknowns *unknowns,
                                            fc_error *error);

/* Adds what `after` saw to the calibration's inputs. */
fc_status fc_calibration_record_trials(fc_calibration *self, fc_error *error);

#endif
