/* The range around a forecast: seeded samples of the fitted constants, of the user's input ranges
 * and of the model's own error on clusters that it was not fitted to. */
#ifndef FC_ANALYSIS_EVIDENCE_SPREAD_H
#define FC_ANALYSIS_EVIDENCE_SPREAD_H

#include "analysis/evidence/basis.h"

/* The forecast time for a perturbed case, with searched choices held fixed; 0 if there is none. */
typedef double (*fc_forecast_fn)(const fc_case *input, const void *context);

enum { FC_SPREAD_SAMPLES = 200 };

/* Outcome over point forecast, ascending. */
typedef struct {
    double factors[FC_SPREAD_SAMPLES];
} fc_spread;

void fc_spread_sample(const fc_case *input, fc_forecast_kind kind, fc_forecast_fn forecast,
                      const void *context, fc_spread *spread);

/* The factor that the outcome stays under with this probability. */
double fc_spread_quantile(const fc_spread *spread, double probability);

/* The probability that the outcome stays under this factor. */
double fc_spread_chance(const fc_spread *spread, double factor);

/* The width, as scenario/uncertainty.h defines it, that the fitted constants give, together with
 * the rates of a training step's unmeasured fabrics. */
double fc_constants_width(const fc_case *input, fc_forecast_kind kind, fc_forecast_fn forecast,
                          const void *context);

#endif
