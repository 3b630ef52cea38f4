/* How many GPUs a job may turn out to need, over those that it was forecast to. */
#ifndef FC_STUDIES_LOAD_SPREAD_H
#define FC_STUDIES_LOAD_SPREAD_H

#include "studies/load/jobs.h"

/* The factor that stands for targets that no layout meets. */
#define FC_HOPELESS_GROWTH 1e6

/* `job` was last fitted with this span, and `answer` is its study's. The spread is sampled. */
void fc_job_spread(const fc_job_case *job, fc_job_kind kind, double span_days, const void *answer,
                   fc_spread *spread);

#endif
