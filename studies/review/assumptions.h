/* Every input of a study for print: by standing, with inputs that share a source on one row. */
#ifndef FC_STUDIES_REVIEW_ASSUMPTIONS_H
#define FC_STUDIES_REVIEW_ASSUMPTIONS_H

#include "analysis/study.h"

void fc_report_assumptions(const fc_study *study, const fc_case *input, fc_document *document);

#endif
