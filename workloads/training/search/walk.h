/* The state of one branch and bound over a layout space. bound.c walks over tp, cp, ep and etp,
 * lanes.c over the stages and the micro-batch, and steps.c over the rest. A branch is dropped when
 * its pipeline alone would lose, or when it cannot fit. That rests on these properties of the step
 * model, which tests/train_search_test.c holds it to by brute force:
 *   a sequence costs no more in a larger micro-batch, and in the largest it takes no fewer
 *   GPU-seconds when tp, cp or etp is multiplied;
 *   a GPU's tokens cost it no less, and take no less memory, for being parts of longer sequences;
 *   more recomputation takes no less time and no more memory;
 *   activations grow with the micro-batch, and no memory with dp or the ZeRO stage. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_WALK_H
#define FC_WORKLOADS_TRAINING_SEARCH_WALK_H

#include "workloads/training/search/batches.h"
#include "workloads/training/search/layers.h"
#include "workloads/training/search/ledger.h"
#include "workloads/training/search/pace.h"
#include "workloads/training/search/space.h"

typedef struct {
    const fc_search_request *request;
    const fc_job *job; /* whose neighbours, if it has any, are silent */
    const fc_layout_space *space;
    fc_ledger *ledger;
    fc_paces paces;
    double per_batch; /* 1 / the largest batch */

    /* Where the walk is. */
    fc_split split;
    fc_packing packing;
    unsigned complexity; /* that tp, cp and etp bring */
    fc_layer_cache layers;
} fc_walk;

/* A lower bound on the wall time for each sequence on up to n GPUs, with v even chunks:
 *   work / fc_most_pipeline_gpus(n) + micro-batch x bubble / v */
typedef struct {
    double work_gpu_s; /* of all the GPUs, waiting for the slowest stage included */
    double bubble_s;   /* spread over the largest batch */
} fc_floor;

/* It also holds for smaller micro-batches than that of `costs`. */
static inline fc_floor fc_floor_of(const fc_walk *walk, const fc_pipeline_option *option,
                                   const fc_layer_costs *costs, double per_micro_batch) {
    const fc_pipeline pipeline = {.schedule = walk->job->training->schedule,
                                  .stages = (double)option->pp,
                                  .virtual_stages = 1};
    const fc_pipeline_load load = fc_load_of(walk->job, &pipeline, option->stages, costs);
    return (fc_floor){.work_gpu_s = load.slowest_stage_s * per_micro_batch * pipeline.stages *
                                    (double)walk->packing.width,
                      .bubble_s =
                          fc_bubble_s(&pipeline, &load) * per_micro_batch * walk->per_batch};
}

static inline unsigned fc_pipeline_complexity(const fc_walk *walk,
                                              const fc_pipeline_option *option) {
    return walk->complexity | (option->pp > 1 ? FC_HAS_PIPELINE : 0) |
           (option->is_even ? 0 : FC_HAS_UNEVEN_STAGES);
}

/* Whether the stack could pair passes under this recomputation. */
static inline bool fc_may_pair(const fc_walk *walk, fc_recompute recompute) {
    return recompute != FC_RECOMPUTE_FULL || walk->job->training->rules.overlaps_recomputed_experts;
}

#endif
