/* How published recipes fit layouts that the stack's defaults do not. */
#ifndef FC_WORKLOADS_TRAINING_STEP_SAVERS_H
#define FC_WORKLOADS_TRAINING_STEP_SAVERS_H

#include "workloads/training/step/layout.h"
#include "workloads/training/step/step.h"

/* For a recipe (tp, pp and recompute are set) whose step does not fit: turns on one saver after
 * another until it does, and if so rewrites the step's memory. Returns what the savers add to one
 * micro-batch in the mean layer. */
double fc_economise(const fc_job *job, const fc_split *split, const fc_slice *slice, fc_step *step);

/* For people: "a fused loss", "16-bit gradients", ... */
const char *fc_saver_label(fc_saver saver);

#endif
