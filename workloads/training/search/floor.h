/* Lower bounds on the wall time for each sequence. On up to n GPUs, with a micro-batch of m, v
 * virtual stages and a batch of at most B:
 *   (work + v x toll) / fc_most_pipeline_gpus(n) + (m x bubble / v + exposed) / B
 *   exposed = exchange - min(hideable x exchange, m x cover x the share of it that v leaves)
 * ZeRO 3 pays `exposed` for every pp micro-batches, and so beside the work. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_FLOOR_H
#define FC_WORKLOADS_TRAINING_SEARCH_FLOOR_H

#include "workloads/training/search/walk.h"

/* It comes from the layers' costs at one micro-batch, and holds for smaller ones too. */
typedef struct {
    double work_gpu_s; /* of all the GPUs, waiting for the slowest stage included */
    double bubble_s;   /* for each sequence of a micro-batch, and so is the next */
    double cover_s;    /* compute in all the stages that the exchange could run beside */
} fc_floor;

/* Of the whole model and one sequence, whatever the pipeline. */
typedef struct {
    const fc_layer_costs *costs;
    double per_micro_batch;
    double kernels_s, network_taken_s;
} fc_sequence_costs;

fc_sequence_costs fc_sequence_costs_of(const fc_job *job, const fc_layer_costs *costs,
                                       int64_t micro_batch);

static inline fc_floor fc_floor_of(const fc_walk *walk, const fc_lane *lane,
                                   const fc_sequence_costs *each) {
    const fc_pipeline pipeline = {.schedule = walk->job->training->schedule,
                                  .stages = (double)lane->option->pp,
                                  .virtual_stages = 1};
    const fc_pipeline_load load =
        fc_load_of(walk->job, &pipeline, lane->option->stages, each->costs);
    return (fc_floor){
        .work_gpu_s = load.slowest_stage_s * each->per_micro_batch * pipeline.stages *
                      (double)walk->packing.width,
        .bubble_s = fc_bubble_s(&pipeline, &load) * each->per_micro_batch,
        .cover_s = fc_max(
            each->kernels_s - (lane->tolls.exchanges_on_network ? each->network_taken_s : 0), 0)};
}

/* What the exchange adds to a step, or under ZeRO 3 to every pp micro-batches. */
static inline double fc_least_exposed_s(const fc_walk *walk, const fc_lane *lane, double cover_s,
                                        double chunks) {
    const double stages = (double)lane->option->pp;
    const double exchange_s = lane->tolls.exchange_s;
    return exchange_s - fc_min(walk->job->hideable.data * exchange_s,
                               cover_s * fc_last_passes(stages, chunks) / stages);
}

/* The least that the bubble and the sends add to a sequence, over the virtual stages allowed. */
double fc_least_pipeline_s(const fc_walk *walk, const fc_lane *lane, fc_floor floor,
                           double micro_batch, bool interleaves);

/* The micro-batches that could win: at most the first, and above the second. */
double fc_most_micro_batch(const fc_walk *walk, const fc_lane *lane, fc_floor floor);
double fc_too_small_micro_batch(const fc_walk *walk, const fc_lane *lane, fc_floor floor,
                                double above);

#endif
