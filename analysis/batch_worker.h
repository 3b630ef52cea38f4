/* One thread's part in a batch: turning a chunk of points into text. */
#ifndef FC_ANALYSIS_BATCH_WORKER_H
#define FC_ANALYSIS_BATCH_WORKER_H

#include "analysis/batch.h"

/* Consecutive points, each one case at one sweep row. Point p is row p % rows of the sweep. */
typedef struct {
    uint64_t first_point;
    size_t point_count;
    fc_buffer case_rows; /* each is its line as a size_t, then its cells, each ending in a NUL */
    fc_buffer text;
    uint64_t failed_rows;
    fc_status status;
    fc_error error;
} fc_chunk;

typedef struct fc_worker fc_worker;

/* NULL if memory runs out. */
fc_worker *fc_worker_new(const fc_batch *batch);
void fc_worker_run(fc_worker *worker, fc_chunk *chunk);
void fc_worker_free(fc_worker *worker);

#endif
