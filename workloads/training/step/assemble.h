/* From the layers' costs to the step. The layout search calls the two halves separately. */
#ifndef FC_WORKLOADS_TRAINING_STEP_ASSEMBLE_H
#define FC_WORKLOADS_TRAINING_STEP_ASSEMBLE_H

#include "workloads/training/step/layer.h"

/* The pipeline alone with its stragglers: a lower bound on the step. */
double fc_step_floor_s(const fc_job *job, const fc_split *split, const fc_layer_costs *costs);

/* Fills all of `step` but its memory, with the faster way across any sites. */
fc_status fc_step_assemble(const fc_job *job, const fc_split *split, const fc_slice *slice,
                           const fc_layer_costs *costs, fc_step *step, fc_error *error);

#endif
