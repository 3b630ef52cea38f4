/* The distribution around a forecast: the model's own error on clusters that it was not fitted to,
 * and seeded draws of the user's input ranges. */
#ifndef FC_ANALYSIS_EVIDENCE_SPREAD_H
#define FC_ANALYSIS_EVIDENCE_SPREAD_H

#include "analysis/evidence/basis.h"
#include "analysis/evidence/exposure.h"

enum { FC_SPREAD_SAMPLES = 200 };

typedef struct {
    fc_range range;
    bool is_sampled;                   /* only input ranges need samples */
    double factors[FC_SPREAD_SAMPLES]; /* outcome over forecast, ascending */
} fc_spread;

/* Each draw of the input ranges makes its choices anew, as whoever met those inputs would. */
void fc_spread_of(const fc_case *input, const fc_forecast *forecast, fc_spread *spread);

/* The factor that the outcome stays under with this probability. */
double fc_spread_quantile(const fc_spread *spread, double probability);

/* The probability that the outcome stays under this factor. */
double fc_spread_chance(const fc_spread *spread, double factor);

#endif
