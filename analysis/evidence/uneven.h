/* Whether a calibration reaches some of a plan's candidates and not others. */
#ifndef FC_ANALYSIS_EVIDENCE_UNEVEN_H
#define FC_ANALYSIS_EVIDENCE_UNEVEN_H

#include "analysis/case.h"
#include "reports/document.h"

/* A note for each list of candidate GPUs or links in which it does. */
void fc_note_uneven_calibration(const fc_case *input, fc_document *document);

#endif
