/* The state of one branch and bound over a layout space. bound.c walks over the groups, the stages
 * and the micro-batch; steps.c over the rest, and prices whole steps. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_WALK_H
#define FC_WORKLOADS_TRAINING_SEARCH_WALK_H

#include "workloads/training/search/batches.h"
#include "workloads/training/search/layers.h"
#include "workloads/training/search/ledger.h"
#include "workloads/training/search/pace.h"
#include "workloads/training/search/space.h"

typedef struct {
    const fc_search_request *request;
    const fc_job *job;
    const fc_layout_space *space;
    fc_ledger *ledger;
    fc_paces paces;
    double per_batch; /* 1 / the largest batch */

    /* Where the walk is. */
    fc_split split;
    fc_packing packing;
    const fc_pipeline_option *option;
    unsigned complexity; /* that the choices so far bring */
    fc_layer_cache layers;
} fc_walk;

/* A lower bound on the wall time for each sequence on up to n GPUs:
 *   work / fc_most_pipeline_gpus(n) + bubble */
typedef struct {
    double work_gpu_s; /* of all the GPUs, waiting for the slowest stage included */
    double bubble_s;   /* spread over the largest batch */
} fc_floor;

/* For walk->option with this many even chunks. `costs` may be those of a larger micro-batch, in
 * which no sequence costs more. */
static inline fc_floor fc_floor_of(const fc_walk *walk, const fc_layer_costs *costs,
                                   int64_t costed_micro_batch, int64_t micro_batch, double chunks) {
    const fc_pipeline pipeline = {.schedule = walk->job->training->schedule,
                                  .stages = (double)walk->option->pp,
                                  .virtual_stages = chunks};
    const fc_pipeline_load load = fc_load_of(walk->job, &pipeline, walk->option->stages, costs);
    const double per_sequence = 1 / (double)costed_micro_batch;
    return (fc_floor){.work_gpu_s = load.slowest_stage_s * per_sequence * pipeline.stages *
                                    (double)walk->packing.width,
                      .bubble_s = fc_bubble_s(&pipeline, &load) * per_sequence *
                                  (double)micro_batch * walk->per_batch};
}

/* Whether a layout with this floor, and at least this complex, could matter. */
static inline bool fc_could_win(fc_walk *walk, fc_floor floor, int64_t dp, unsigned complexity) {
    const double left_s = fc_ledger_ceiling_s(walk->ledger, complexity) - floor.bubble_s;
    const int64_t gpus = dp * walk->packing.width * walk->option->pp;
    return floor.work_gpu_s < left_s * walk->paces.peak_pipeline_gpus &&
           floor.work_gpu_s < left_s * fc_most_pipeline_gpus(&walk->paces, gpus);
}

/* Whether the stack could pair passes under this recomputation. */
static inline bool fc_may_pair(const fc_walk *walk, fc_recompute recompute) {
    return recompute != FC_RECOMPUTE_FULL || walk->job->training->rules.overlaps_recomputed_experts;
}

/* Enters every step that could win with the split's groups, stages and micro-batch. None fits with
 * less than `recompute`. */
void fc_walk_steps(fc_walk *walk, fc_sliced_layers *layers, fc_recompute recompute);

#endif
