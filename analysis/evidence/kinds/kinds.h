/* The kinds of forecast. analysis/evidence/forecast.c lists them. */
#ifndef FC_ANALYSIS_EVIDENCE_KINDS_KINDS_H
#define FC_ANALYSIS_EVIDENCE_KINDS_KINDS_H

#include "analysis/evidence/forecast.h"

extern const fc_forecast_descriptor fc_collective_forecasts, fc_training_forecasts,
    fc_serving_forecasts;

/* A dense model reads none of the experts' parameters. */
static inline size_t fc_regime_by_experts(const fc_case *input) {
    return input->scenario.model.experts > 1;
}

#endif
