/* The message for a model that does not fit in memory. */
#ifndef FC_WORKLOADS_TRAINING_STEP_OVERFLOW_H
#define FC_WORKLOADS_TRAINING_STEP_OVERFLOW_H

#include "workloads/training/step/step.h"

/* Says by how much `step` overflows and what would help a user who gave `given`. Always
 * FC_BAD_INPUT. */
fc_status fc_refuse_overflow(const fc_job *job, const fc_layout *given, const fc_step *step,
                             fc_error *error);

#endif
