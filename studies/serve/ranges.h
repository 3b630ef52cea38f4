/* The 80% ranges of a serving forecast. */
#ifndef FC_STUDIES_SERVE_RANGES_H
#define FC_STUDIES_SERVE_RANGES_H

#include "studies/serve/result.h"

/* For a result that has its point values, and a forecast that has its rates. */
void fc_serve_fill_ranges(const fc_case *input, const fc_serving_forecast *forecast,
                          fc_serve_result *result);

#endif
