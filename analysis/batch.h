/* Evaluates every case x sweep point x alternative, on several threads, in constant memory. The
 * output is the same for any number of threads. */
#ifndef FC_ANALYSIS_BATCH_H
#define FC_ANALYSIS_BATCH_H

#include "analysis/alternative.h"
#include "analysis/selection.h"

typedef struct {
    uint64_t rows;
    uint64_t failed_rows;
    uint64_t planned_rows; /* 0 for a case table, whose length is not known ahead */
} fc_batch_progress;

typedef struct {
    const fc_selection *selection; /* with the study, the cases and the sweep */
    fc_row_layout layout;
    const fc_alternative *alternatives; /* the base first */
    size_t alternative_count;
    uint64_t shard, shard_count; /* part `shard` from 0 of a sweep; the whole is 0 of 1 */
    int threads;
    /* Takes the output part by part, in order, on one thread at a time. */
    fc_status (*emit)(void *context, const fc_buffer *text, const fc_batch_progress *progress,
                      fc_error *error);
    void *context;
} fc_batch;

/* A row without an answer stays in the output with its reason; a bad cell stops the run. */
fc_status fc_batch_run(const fc_batch *batch, fc_batch_progress *progress, fc_error *error);

#endif
