/* The published runs that lie nearest to a case, as evidence for its forecast. */
#ifndef FC_CALIBRATION_VALIDATE_NEAREST_H
#define FC_CALIBRATION_VALIDATE_NEAREST_H

#include "analysis/case.h"
#include "calibration/validate/shipped.h"

enum { FC_NEAREST_RUNS = 8 };

/* Fills `nearest`, the nearest first, and returns how many there are. */
size_t fc_nearest_runs(const fc_case *input, fc_forecast_kind kind,
                       const fc_published_run *nearest[FC_NEAREST_RUNS]);

/* A sentence and a table. */
void fc_nearest_runs_describe(const fc_published_run *const *nearest, size_t count,
                              fc_document *document);

#endif
