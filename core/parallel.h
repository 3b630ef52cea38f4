/* Independent jobs that may fail, on all threads. */
#ifndef FC_CORE_PARALLEL_H
#define FC_CORE_PARALLEL_H

#include <stddef.h>

#include "core/status.h"

typedef fc_status (*fc_indexed_job)(const void *context, size_t index, fc_error *error);

/* Runs every index below `count`, and reports the failure with the lowest one, so that the outcome
 * does not depend on the threads. A few jobs run in turn, which leaves the threads to any parallel
 * loop inside them. */
fc_status fc_parallel_each(size_t count, fc_indexed_job job, const void *context, fc_error *error);

#endif
