/* A compute phase that is a part of the scenario's model, and so follows its batch. */
#ifndef FC_WORKLOADS_PHASES_MODEL_PART_H
#define FC_WORKLOADS_PHASES_MODEL_PART_H

#include "workloads/phases/time.h"

/* One layer's part for `tokens` on each GPU, with the experts spread over `expert_ranks`. */
fc_status fc_model_part_s(const fc_phase *phase, const fc_phase_context *context, double tokens,
                          int64_t expert_ranks, double *time_s, fc_error *error);

#endif
