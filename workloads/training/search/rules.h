/* A layout held against the rules of its stack. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_RULES_H
#define FC_WORKLOADS_TRAINING_SEARCH_RULES_H

#include "workloads/training/step/step.h"

/* Refuses what the stack cannot run however it is set up. */
fc_status fc_stack_check_context(const fc_training_spec *training, int64_t cp, fc_error *error);
fc_status fc_stack_check(const fc_training_spec *training, const fc_step *step, fc_error *error);

/* What the stack runs only if it is set up for it, or extended. `auto` takes none of these but the
 * last. */
typedef enum {
    FC_UNUSUAL_GROUPS,
    FC_UNUSUAL_INTERLEAVING,
    FC_UNUSUAL_ZERO,
    FC_UNUSUAL_SCHEDULE,
    FC_UNUSUAL_STAGES
} fc_unusual;

enum { FC_UNUSUAL_KINDS = FC_UNUSUAL_STAGES + 1 };

/* Words what the layout asks of its stack in this respect, or returns false if nothing. */
bool fc_stack_demand(const fc_job *job, const fc_step *step, fc_unusual kind, fc_error *words);

/* Whether every stage and virtual stage has as many layers. */
bool fc_stages_are_even(const fc_job *job, int64_t pp, int64_t vpp);

#endif
