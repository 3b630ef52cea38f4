#include "workloads/training/search/tolls.h"

#include <math.h>

#include "workloads/training/step/assemble.h"

/* A larger group may suit an algorithm better, so only this share of a toll is counted on. */
static const double sure_share = 0.95;

/* Prices `stages` stages like this one, on the fewest GPUs of a site and in whole domains. With
 * one micro-batch every hop is made once each way, and each stage sends once more. */
static fc_tolls probe(const fc_toll_basis *basis, int64_t stages, int64_t zero,
                      const fc_stage *stage, const fc_weights *weights) {
    const fc_layout *groups = &basis->layers->split.layout;
    const fc_job *job = basis->layers->job;
    const fc_sliced_layers *layers = basis->layers->largest;
    const double width = (double)(groups->tp * groups->cp);
    const double gpus = job->allocation.sites > 1
                            ? fc_min(basis->least_gpus, (double)job->system->sites.gpus / 2)
                            : basis->least_gpus;
    const int64_t units = (int64_t)(gpus / (width * (double)stages * (double)basis->whole_dp));
    if (units == 0) {
        return (fc_tolls){0};
    }
    fc_split split = {.layout = *groups};
    split.layout.zero = zero;
    split.layout.pp = stages;
    split.layout.micro_batch = layers->micro_batch;
    for (size_t kind = 0; kind < FC_STAGE_KINDS; kind++) {
        split.stages[kind] = *stage;
        split.weights[kind] = *weights;
    }
    fc_split_replicate(job, units * basis->whole_dp, &split);
    fc_split_schedule(job, 1, 1, &split);
    fc_step step;
    if (fc_step_assemble(job, &split, &layers->slice, basis->largest, &step, NULL) != FC_OK) {
        return (fc_tolls){0};
    }
    const double sure = sure_share / (1 + basis->straggler_share);
    const double per_send = sure * width / (double)(stages * layers->micro_batch);
    const double hidden_s =
        fc_traffic_overlap(job, &step.pipeline, (double)INFINITY, job->hideable.pipeline).exposed_s;
    const bool waits =
        split.schedule != FC_SCHEDULE_ZERO_BUBBLE && split.schedule != FC_SCHEDULE_DUALPIPE;
    return (fc_tolls){.plain_gpu_s = per_send * (waits ? step.pipeline.time_s : hidden_s),
                      .interleaved_gpu_s = per_send * hidden_s,
                      .exchange_s = sure * (step.gradients.time_s + step.weights.time_s),
                      .exchanges_on_network = step.gradients.network_busy_s > 0};
}

static double share_of(double part, double whole) {
    return whole > 0 ? part / whole : (double)INFINITY;
}

fc_tolls fc_tolls_of(const fc_toll_basis *basis, int64_t pp, int64_t zero, const fc_stage *stage,
                     const fc_weights *weights, fc_toll_cache *cache) {
    /* An expert has few copies, so that each halving of them matters. */
    const int64_t stride = weights->routed > 0 ? 1 : 2;
    const int64_t octave = fc_ceil_div(fc_ceil_log2(pp), stride) * stride;
    if ((cache->known[zero] >> octave & 1) == 0) {
        cache->known[zero] |= UINT32_C(1) << octave;
        cache->of[zero][octave].tolls = probe(basis, INT64_C(1) << octave, zero, stage, weights);
        cache->of[zero][octave].weights = *weights;
    }
    const fc_weights *probed = &cache->of[zero][octave].weights;
    fc_tolls tolls = cache->of[zero][octave].tolls;
    tolls.plain_gpu_s *= (double)pp;
    tolls.interleaved_gpu_s *= (double)pp;
    tolls.exchange_s *= fc_min(fc_min(share_of(weights->common, probed->common),
                                      share_of(weights->routed, probed->routed)),
                               1);
    return tolls;
}
