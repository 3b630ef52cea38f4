#include "workloads/training/step/schedule.h"

/* With p stages, v virtual stages and m micro-batches, the slowest stage works m times, and the
 * pipeline fills and drains through the others:
 *   GPipe, 1F1B, interleaved   bubble = (p - 1)(F + B) / v      Narayanan et al., SC21
 *   zero-bubble (ZB1P)         bubble = (p - 1)(F + B - 2W) / v Qi et al., arXiv 2401.10241
 *   DualPipe                   bubble = (p/2 - 1)(F + 2B - 3W)  deepseek-ai/DualPipe
 * F, B and W are a stage's forward pass, backward pass and the weight-gradient part of B.
 * DualPipe's overlapped forward and backward pair is taken as F + B, and B as 2F. */
double fc_pipeline_s(const fc_pipeline *pipeline, const fc_pipeline_load *load) {
    const double busy_s = pipeline->micro_batches * load->slowest_stage_s;
    const double others_s = load->all_stages_s - load->slowest_stage_s;
    if (pipeline->schedule == FC_SCHEDULE_DUALPIPE) {
        const double forward_and_two_backward = 5.0 / 3;
        const double stage_s = load->all_stages_s / pipeline->stages;
        return busy_s + (pipeline->stages / 2 - 1) *
                            (forward_and_two_backward * stage_s - 3 * load->weight_gradient_s);
    }
    const double deferred_s = pipeline->schedule == FC_SCHEDULE_ZERO_BUBBLE
                                  ? 2 * (pipeline->stages - 1) * load->weight_gradient_s
                                  : 0;
    return busy_s + fc_max(others_s - deferred_s, 0) / pipeline->virtual_stages;
}

/* Under 1F1B stage s warms up with p - s forward passes. Interleaved, it warms up with
 * 2(p - s - 1) + (v - 1)p + 1 chunks of 1/v each (Korthikanti et al., arXiv 2205.05198). */
double fc_pipeline_in_flight(const fc_pipeline *pipeline, double stage) {
    const double stages = pipeline->stages;
    const double chunks = pipeline->virtual_stages;
    double held = stages - stage;
    if (stages == 1) {
        held = 1;
    } else if (pipeline->schedule == FC_SCHEDULE_GPIPE) {
        held = pipeline->micro_batches;
    } else if (pipeline->schedule == FC_SCHEDULE_DUALPIPE) {
        held = stages + 1;
    } else if (chunks > 1) {
        held = (2 * (stages - stage - 1) + (chunks - 1) * stages + 1) / chunks;
    }
    if (pipeline->schedule == FC_SCHEDULE_ZERO_BUBBLE) {
        held = fc_max(held, stages); /* until their weight gradients are done */
    }
    return fc_min(held, pipeline->micro_batches);
}
