/* How far the model may miss on one forecast. scenario/uncertainty.h defines a width. */
#ifndef FC_ANALYSIS_EVIDENCE_EXPOSURE_H
#define FC_ANALYSIS_EVIDENCE_EXPOSURE_H

#include "analysis/evidence/forecast.h"

/* Which of the model's errors a forecast is exposed to. */
typedef struct {
    fc_band_mix bands;
    double widening; /* over 1 when extrapolating, under 1 after a calibration */
    double centring; /* 1 where a calibration has removed the lean to the slow side, else less */
    double slow_widening; /* a further factor on the slow half of the range */
    double added_width;   /* of errors that are independent of the bands' */
    double rival_shift;   /* ln(time) under a calibration's other explanation, less the forecast */
    double least_share;
} fc_exposure;

/* Without `forecast->repeat`, it leaves out what takes further forecasts: the user's uncertain
 * constants, their rival, and the rates of unmeasured fabrics. */
fc_exposure fc_exposure_of(const fc_case *input, const fc_forecast *forecast);

/* The distances in ln(time) from the forecast down to its 10th percentile and up to its 90th. */
typedef struct {
    double fast, slow;
    double least_share; /* no outcome is under this share of the forecast */
} fc_range;

fc_range fc_range_of(const fc_exposure *exposure, const fc_uncertainty_spec *spec);

/* Outcome over forecast at `side`: -1 is the 10th percentile, 0 the median and 1 the 90th. */
double fc_range_factor(fc_range range, double side);

#endif
