/* The refusal of a model that does not fit, which says what would. */
#ifndef FC_WORKLOADS_SERVING_OVERFLOW_H
#define FC_WORKLOADS_SERVING_OVERFLOW_H

#include "workloads/serving/job.h"

/* No layout that agrees with `given` fits in a pool of `gpus`. Always FC_INFEASIBLE. */
fc_status fc_serving_overflow(const fc_serving_job *job, const fc_replica_layout *given,
                              int64_t gpus, const char *prefix, fc_error *error);

#endif
