/* The report's part on a sweep or a case table. */
#ifndef FC_STUDIES_REVIEW_VARIATIONS_H
#define FC_STUDIES_REVIEW_VARIATIONS_H

#include "analysis/case_rows.h"
#include "reports/document.h"

/* One row for each case, with the study's usual results. */
void fc_report_cases(const fc_study *study, const fc_case_rows *rows, fc_document *document);

/* A sentence on the span of the study's main result over them. */
void fc_report_cases_span(const fc_study *study, const fc_case_rows *rows, fc_document *document);

#endif
