/* What a planner learns of any kind of job on one allocation. analysis/plannable.h has the
 * descriptor through which it asks. */
#ifndef FC_WORKLOADS_WORKLOAD_H
#define FC_WORKLOADS_WORKLOAD_H

#include <stdint.h>

/* A workload's own layout struct, which the planner only compares and hands back, so its padding
 * must be zero. */
typedef struct {
    int64_t words[36];
} fc_workload_choices;

/* Every kind of job is measured by its *span*, the days that a fixed amount of its work takes: all
 * of a training run's tokens, or one day's requests within their latency targets. Less is better.
 */
typedef struct {
    double span_days; /* of the layout that its study chooses */

    /* Of the best layout, which may have been passed over for a simpler one. More GPUs must never
     * lengthen it: the planner bisects on that. */
    double least_span_days;

    /* The smallest allocation that holds all the layouts in question, and so has the same answer.
     */
    int64_t needed_gpus;

    int64_t own_gpus; /* the smallest that holds the chosen layout alone; 0 if that is the same */

    /* Where a given layout needs more scale-up domains than the allocation has: the GPUs that it
     * leaves idle in each. Else 0. */
    int64_t spilled_idle_gpus;

    fc_workload_choices choices;
} fc_workload_fit;

#endif
