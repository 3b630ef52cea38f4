/* A load's part in the report. */
#ifndef FC_STUDIES_LOAD_REVIEW_H
#define FC_STUDIES_LOAD_REVIEW_H

#include "analysis/evidence/forecast.h"

/* The case whose nearest measurements of this kind speak for a planned cluster: its one job, or the
 * largest of its load. Returns false if no job is of that kind. */
bool fc_largest_job_case(const fc_case *cluster, fc_forecast_kind kind, fc_case *own);

#endif
