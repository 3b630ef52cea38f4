/* The one fitter behind `make refit`, `validate --left-out` and `calibrate`. It minimises
 *   sum over observations of weight x loss(ln(predicted / measured) / noise)
 *   + sum over constants of (ln(value / prior) / prior_log_sd)^2
 * and keeps each value inside its range. */
#ifndef FC_CALIBRATION_FIT_FIT_H
#define FC_CALIBRATION_FIT_FIT_H

#include "calibration/fit/fit_problem.h"

typedef struct {
    const fc_inputs *inputs;
    const fc_weighted_row *rows;
    size_t row_count;
    fc_loss loss;
    /* Whether this constant may be far from its prior, which then takes the soft-L1 loss; NULL for
     * none. */
    bool (*prior_yields)(fc_key key);
    bool
        starts_close; /* the values come from a like fit, so the first, smoother round is skipped */
} fc_fit_data;

/* Starts from each constant's `value`, and rewrites it and `log_sd`, which is its uncertainty with
 * the others held. `information`, if not NULL, gets the count x count inverse covariance of the
 * ln(values). */
fc_status fc_fit(const fc_fit_data *data, fc_constant *constants, size_t count,
                 gsl_matrix *information, fc_error *error);

#endif
