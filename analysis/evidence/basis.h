/* How much measurement stands behind a forecast, and so how far the model may miss. */
#ifndef FC_ANALYSIS_EVIDENCE_BASIS_H
#define FC_ANALYSIS_EVIDENCE_BASIS_H

#include "analysis/case.h"
#include "scenario/trial.h"

/* What a forecast rests on, for the `basis` column: "validated", "calibrated", or why it is
 * neither. Static text. */
const char *fc_forecast_basis(const fc_case *input, fc_forecast_kind kind);

/* Which of the model's errors a forecast is exposed to. */
typedef struct {
    fc_error_band band;
    double next_share;    /* how far the size lies from this band towards the next, 0 to 1 */
    double widening;      /* over 1 when extrapolating, under 1 after a calibration */
    double slow_widening; /* a further factor on the slow half of the range */
} fc_exposure;

fc_exposure fc_forecast_exposure(const fc_case *input, fc_forecast_kind kind);

/* ln(outcome / forecast) at a distance from the middle of the range; positive is slower. */
static inline double fc_skewed(fc_exposure exposure, double distance) {
    return distance > 0 ? distance * exposure.slow_widening : distance;
}

/* The width of the model's own error, from one width for each band, and the constants' together. */
double fc_range_width(fc_exposure exposure, const double *band_width, double constants_width);

/* The record of a calibration that consists of this one case. */
fc_trial fc_trial_of(const fc_case *input, fc_forecast_kind kind);

/* A trial that stayed inside one scale-up domain goes with any network. */
bool fc_trial_same_hardware(const fc_trial *left, const fc_trial *right);

/* Whether two trials ran the same kind of work on the same hardware. */
bool fc_trial_same_setup(const fc_trial *left, const fc_trial *right);

#endif
