/* From one step to the whole run. */
#ifndef FC_WORKLOADS_TRAINING_RUN_H
#define FC_WORKLOADS_TRAINING_RUN_H

#include "workloads/training/spec.h"

/* days = tokens / sequence length x wall time for each sequence */
static inline double fc_run_days(const fc_training_spec *training, double sequence_s) {
    return training->tokens * sequence_s / ((double)training->seq_len * FC_SECONDS_PER_DAY);
}

#endif
