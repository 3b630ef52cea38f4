#include "workloads/training/step/schedule.h"

#include "core/counts.h"

double fc_even_chunks(int64_t stage_layers, int64_t vpp) {
    return (double)stage_layers / (double)fc_quotient(stage_layers + vpp - 1, vpp);
}

/* Under 1F1B stage s warms up with p - s forward passes. Interleaved in groups of n, it
 * warms up with 2(p - s - 1) + (v - 1)n + 1 chunks of 1/v each (Korthikanti et al., arXiv
 * 2205.05198, for n = p; Megatron's core/pipeline_parallel/schedules.py). */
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
        held = (2 * (stages - stage - 1) + (chunks - 1) * pipeline->group + 1) / chunks;
    }
    if (pipeline->schedule == FC_SCHEDULE_ZERO_BUBBLE) {
        held = fc_max(held, stages); /* until their weight gradients are done */
    }
    return fc_min(held, pipeline->micro_batches);
}
