/* What a report says of its alternatives. */
#ifndef FC_STUDIES_REVIEW_VERDICT_H
#define FC_STUDIES_REVIEW_VERDICT_H

#include "analysis/comparison.h"

/* A few sentences: which is the fastest, which the cheapest, and which has no answer. */
void fc_report_verdict(const fc_study *study, const fc_outcome *outcomes, size_t count,
                       fc_document *document);

/* Side by side, with cost and power beside the study's usual columns. */
void fc_report_alternatives(const fc_study *study, const fc_outcome *outcomes, size_t count,
                            fc_document *document);

#endif
