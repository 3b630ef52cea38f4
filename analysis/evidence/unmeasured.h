/* Where a case leaves the ground that the published measurements cover. Reasons are static text. */
#ifndef FC_ANALYSIS_EVIDENCE_UNMEASURED_H
#define FC_ANALYSIS_EVIDENCE_UNMEASURED_H

#include "analysis/case.h"

/* The largest published measurement of this kind on this hardware; 0 if there is none. */
int64_t fc_measured_gpus(const fc_case *input, fc_forecast_kind kind);

/* What no published measurement covers in the scale-up fabric or the network, or NULL. */
const char *fc_unmeasured_fabric(const fc_case *input, bool is_network);

/* What no published measurement covers in the whole case, scale aside, or NULL. */
const char *fc_unmeasured_part(const fc_case *input, fc_forecast_kind kind);

#endif
