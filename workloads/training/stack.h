/* What a training stack runs without being told to. workloads/presets/stacks.json has the values,
 * and scenario/parameters/layout.c explains each member. */
#ifndef FC_WORKLOADS_TRAINING_STACK_H
#define FC_WORKLOADS_TRAINING_STACK_H

#include "core/numeric.h"

/* How a schedule with virtual stages deals its m micro-batches into groups, on p stages. */
typedef enum {
    FC_INTERLEAVING_NONE,   /* the stack has no such schedule */
    FC_INTERLEAVING_GROUPS, /* groups of p, unless it is given another size */
    FC_INTERLEAVING_ROUNDS, /* floor(m / p) equal groups */
    FC_INTERLEAVING_ANY     /* groups of p, and a shorter one at the end */
} fc_interleaving;

typedef struct {
    fc_interleaving interleaving;
    int64_t usual_zero;
    int64_t most_zero;
    int64_t most_pipeline_zero;
    int64_t context_chunks;
    bool overlaps_recomputed_experts;
    bool defers_weight_gradients;
} fc_stack_rules;

/* Whether the stack interleaves this many micro-batches as it comes. */
bool fc_interleaves(fc_interleaving rule, int64_t stages, int64_t micro_batches);

/* The micro-batches in a group as the stack would run them: its own size where that works, and
 * else the smallest that it could be given. */
int64_t fc_interleaved_group(fc_interleaving rule, int64_t stages, int64_t micro_batches);

/* The nearest counts that it interleaves as it comes: up to `most` (0 if none), and from `least`.
 */
int64_t fc_interleaved_at_most(fc_interleaving rule, int64_t stages, int64_t most);
int64_t fc_interleaved_at_least(fc_interleaving rule, int64_t stages, int64_t least);

static inline int64_t fc_most_zero(const fc_stack_rules *rules, int64_t stages) {
    return stages > 1 ? fc_min_count(rules->most_zero, rules->most_pipeline_zero)
                      : rules->most_zero;
}

#endif
