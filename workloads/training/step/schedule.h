/* Pipeline schedules: how long they take and how many micro-batches they hold at once. */
#ifndef FC_WORKLOADS_TRAINING_STEP_SCHEDULE_H
#define FC_WORKLOADS_TRAINING_STEP_SCHEDULE_H

#include "workloads/training/spec.h"

typedef struct {
    fc_pipeline_schedule schedule; /* never auto */
    double stages;
    double virtual_stages; /* on each rank */
    double micro_batches;
} fc_pipeline;

/* One micro-batch, forward and backward. */
typedef struct {
    double all_stages_s;
    double slowest_stage_s;
    double weight_gradient_s; /* the part of the mean stage that a schedule may put off */
} fc_pipeline_load;

/* From the first forward pass to the last backward one, with transfers taking no time. */
double fc_pipeline_s(const fc_pipeline *pipeline, const fc_pipeline_load *load);

/* The most micro-batches whose activations one rank holds; `stage` counts from 0. */
double fc_pipeline_in_flight(const fc_pipeline *pipeline, double stage);

#endif
