/* The 80% ranges of a serving forecast. */
#ifndef FC_STUDIES_SERVE_RANGES_H
#define FC_STUDIES_SERVE_RANGES_H

#include "analysis/evidence/spread.h"
#include "studies/serve/result.h"

/* For a result that has its point values and its rates. */
void fc_serve_fill_ranges(const fc_case *input, fc_serve_result *result);

/* Outcome over forecast, of the time between requests at the highest rate. */
void fc_serve_rate_spread(const fc_case *input, const fc_serve_result *result, fc_spread *spread);

#endif
