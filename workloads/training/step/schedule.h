/* Pipeline schedules: how long they take and how many micro-batches they hold at once. */
#ifndef FC_WORKLOADS_TRAINING_STEP_SCHEDULE_H
#define FC_WORKLOADS_TRAINING_STEP_SCHEDULE_H

#include "workloads/training/spec.h"

typedef struct {
    fc_pipeline_schedule schedule; /* never auto */
    double stages;
    double virtual_stages; /* on each rank, as fc_even_chunks counts them */
    double micro_batches;
    double group; /* micro-batches that pass through one virtual stage before the next */
} fc_pipeline;

/* One micro-batch, forward and backward. */
typedef struct {
    double all_stages_s;
    double slowest_stage_s;
    double weight_gradient_s; /* the part of the mean stage that a schedule may put off */
} fc_pipeline_load;

/* Filling and draining. With p stages and v virtual stages:
 *   GPipe, 1F1B, interleaved   (p - 1)(F + B) / v       Narayanan et al., SC21
 *   zero-bubble (ZB1P)         (p - 1)(F + B - 2W) / v  Qi et al., arXiv 2401.10241
 *   DualPipe                   (p/2 - 1)(F + 2B - 3W)   deepseek-ai/DualPipe
 * F, B and W are a stage's forward pass, backward pass and the weight-gradient part of B.
 * DualPipe's overlapped forward and backward pair is taken as F + B, and B as 2F. */
static inline double fc_bubble_s(const fc_pipeline *pipeline, const fc_pipeline_load *load) {
    if (pipeline->schedule == FC_SCHEDULE_DUALPIPE) {
        const double forward_and_two_backward = 5.0 / 3;
        const double stage_s = load->all_stages_s / pipeline->stages;
        return (pipeline->stages / 2 - 1) *
               (forward_and_two_backward * stage_s - 3 * load->weight_gradient_s);
    }
    const double deferred_s = pipeline->schedule == FC_SCHEDULE_ZERO_BUBBLE
                                  ? 2 * (pipeline->stages - 1) * load->weight_gradient_s
                                  : 0;
    return fc_max(load->all_stages_s - load->slowest_stage_s - deferred_s, 0) /
           pipeline->virtual_stages;
}

/* From the first forward pass to the last backward one, with transfers taking no time: the slowest
 * stage works once for each micro-batch, and the pipeline fills and drains through the others. */
static inline double fc_pipeline_s(const fc_pipeline *pipeline, const fc_pipeline_load *load) {
    return pipeline->micro_batches * load->slowest_stage_s + fc_bubble_s(pipeline, load);
}

/* Virtual stages hold whole layers, and the largest sets the pace. So `vpp` of them do as well as
 * layers / ceil(layers / vpp) even ones: nine layers in four are no better than in three. */
double fc_even_chunks(int64_t stage_layers, int64_t vpp);

/* A stage's passes that are left when its first gradients are final, or that run before its last
 * weights are needed: one, and interleaved p more for each chunk but one. */
static inline double fc_last_passes(double stages, double chunks) {
    return (1 + (chunks - 1) * stages) / chunks;
}

/* The most micro-batches whose activations one rank holds; `stage` counts from 0. */
double fc_pipeline_in_flight(const fc_pipeline *pipeline, double stage);

#endif
