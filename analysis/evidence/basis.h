/* How much measurement stands behind a forecast. */
#ifndef FC_ANALYSIS_EVIDENCE_BASIS_H
#define FC_ANALYSIS_EVIDENCE_BASIS_H

#include "analysis/evidence/forecast.h"
#include "reports/document.h"

/* For the `basis` column: "validated", "calibrated", or the parameter that lies outside what was
 * measured. Static text. */
const char *fc_basis_of(const fc_case *input, const fc_forecast *forecast);

/* A note that lists every parameter that is outside, with what was measured; none if none is. */
void fc_basis_describe(const fc_case *input, const fc_forecast *forecast, fc_document *document);

#endif
