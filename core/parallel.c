#include "core/parallel.h"

#include <omp.h>

/* Fewer jobs of unequal length leave threads idle at the end. */
enum { JOBS_PER_THREAD = 2 };

fc_status fc_parallel_each(size_t count, fc_indexed_job job, const void *context, fc_error *error) {
    /* Not an `if` clause: a loop nested in even an idle region starts new threads each time. */
    if (count < JOBS_PER_THREAD * (size_t)omp_get_max_threads()) {
        for (size_t i = 0; i < count; i++) {
            FC_TRY(job(context, i, error));
        }
        return FC_OK;
    }
    size_t failed_index = count;
    fc_status failure = FC_OK;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < count; i++) {
        fc_error own;
        const fc_status status = job(context, i, error != NULL ? &own : NULL);
        if (status == FC_OK) {
            continue;
        }
#pragma omp critical(fc_parallel_failure)
        if (i < failed_index) {
            failed_index = i;
            failure = status;
            fc_error_set(error, "%s", own.message);
        }
    }
    return failure;
}
