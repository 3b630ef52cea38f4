/* How published recipes fit layouts that the stack's defaults do not. */
#ifndef FC_WORKLOADS_TRAINING_STEP_SAVERS_H
#define FC_WORKLOADS_TRAINING_STEP_SAVERS_H

#include "workloads/training/step/job.h"
#include "workloads/training/step/memory.h"

/* For a layout that does not fit: turns on one saver after another until it does. If it does,
 * rewrites `memory`, with the savers used, and returns true. The step's time stays as it is. */
bool fc_memory_economise(const fc_job *job, const fc_layout *layout, fc_memory *memory);

/* For people: "a fused loss", "16-bit gradients", ... */
const char *fc_saver_label(fc_saver saver);

#endif
