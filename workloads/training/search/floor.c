#include "workloads/training/search/floor.h"

#include <math.h>

fc_sequence_costs fc_sequence_costs_of(const fc_job *job, const fc_layer_costs *costs,
                                       int64_t micro_batch) {
    const fc_layer_cost *const kinds[] = {&costs->dense, &costs->expert, &costs->ends};
    const double layers[] = {job->whole.dense_layers, job->whole.expert_layers, 1};
    fc_sequence_costs each = {.costs = costs, .per_micro_batch = 1 / (double)micro_batch};
    for (size_t i = 0; i < FC_COUNT_OF(kinds); i++) {
        const double times = layers[i] * each.per_micro_batch;
        each.kernels_s +=
            times * (kinds[i]->part_s[FC_PART_COMPUTE] + kinds[i]->part_s[FC_PART_RECOMPUTE]);
        each.network_taken_s += times * kinds[i]->hidden_network_s;
    }
    return each;
}

static double fewest_interleaved(const fc_pipeline_option *option) {
    return (double)fc_max_count(option->least_vpp, 2);
}

/* The bubble falls with v and the toll rises, so their sum is least at sqrt(bubble / toll). */
double fc_least_pipeline_s(const fc_walk *walk, const fc_lane *lane, fc_floor floor,
                           double micro_batch, bool interleaves) {
    const double bubble_s = micro_batch * floor.bubble_s * walk->per_batch;
    if (!interleaves) {
        return bubble_s + lane->tolls.plain_gpu_s * walk->per_gpu;
    }
    const double toll_s = lane->tolls.interleaved_gpu_s * walk->per_gpu;
    const double most = (double)lane->option->most_vpp;
    const double vpp = toll_s * most * most <= bubble_s
                           ? most
                           : fc_max(sqrt(bubble_s / toll_s), fewest_interleaved(lane->option));
    return bubble_s / vpp + toll_s * vpp;
}

/* What the work and the part of the exchange that nothing hides leave of the ceiling. */
static double slack_s(const fc_walk *walk, const fc_lane *lane, fc_floor floor, double ceiling_s) {
    return ceiling_s - floor.work_gpu_s * walk->per_gpu -
           (1 - walk->job->hideable.data) * lane->tolls.exchange_s * walk->per_batch;
}

/* The bubble must fit in the slack, and the batch must feed enough copies: each takes one
 * micro-batch, or pp if it interleaves. With v virtual stages the bubble may be
 * (slack - v x toll) x v, which peaks at v = slack / (2 toll). */
double fc_most_micro_batch(const fc_walk *walk, const fc_lane *lane, fc_floor floor) {
    const fc_pipeline_option *option = lane->option;
    const double ceiling_s = fc_lane_ceiling_s(walk, lane);
    const double left_s = slack_s(walk, lane, floor, ceiling_s);
    const double batch = (double)walk->request->batches.most;
    if (left_s <= 0 || isinf(left_s)) {
        return left_s > 0 ? batch : 0;
    }
    const double by_copies = batch * ceiling_s * (double)walk->packing.width / floor.work_gpu_s;
    const double per_bubble = batch / fc_max(floor.bubble_s, left_s * walk->per_batch);
    double most = 0;
    if (option->least_vpp == 1) {
        most = fc_min((left_s - lane->tolls.plain_gpu_s * walk->per_gpu) * per_bubble,
                      by_copies * (double)option->pp);
    }
    if (option->most_vpp > 1) {
        const double toll_s = lane->tolls.interleaved_gpu_s * walk->per_gpu;
        const double most_vpp = (double)option->most_vpp;
        const double vpp = 2 * toll_s * most_vpp <= left_s
                               ? most_vpp
                               : fc_max(left_s / (2 * toll_s), fewest_interleaved(option));
        most = fc_max(most, fc_min((left_s - vpp * toll_s) * vpp * per_bubble, by_copies));
    }
    return FC_ROUNDING * fc_clamp(most, 0, batch);
}

/* A micro-batch must be large enough to hide what the slack cannot take of the exchange. That
 * makes the bubble larger and the slack smaller, so it is worked out twice. */
double fc_too_small_micro_batch(const fc_walk *walk, const fc_lane *lane, fc_floor floor,
                                double above) {
    const fc_pipeline_option *option = lane->option;
    const double stages = (double)option->pp;
    const double exchange_s = lane->tolls.exchange_s;
    const double cover_s = floor.cover_s * fc_last_passes(stages, option->most_chunks) / stages;
    const double beyond_work_s = fc_lane_ceiling_s(walk, lane) - floor.work_gpu_s * walk->per_gpu;
    const double batch = (double)walk->request->batches.most;
    for (int round = 0; round < 2 && exchange_s > 0 && above < batch; round++) {
        const double plain_s = option->least_vpp == 1
                                   ? fc_least_pipeline_s(walk, lane, floor, above, false)
                                   : (double)INFINITY;
        const double left_s =
            beyond_work_s -
            (option->most_vpp > 1
                 ? fc_min(plain_s, fc_least_pipeline_s(walk, lane, floor, above, true))
                 : plain_s);
        if (left_s <= 0) {
            return batch * FC_ROUNDING;
        }
        const double uncovered_s = exchange_s - left_s * batch;
        double least =
            uncovered_s > 0 ? uncovered_s / fc_max(cover_s, uncovered_s / (2 * batch)) : 0;
        if (lane->zero == FC_LAST_ZERO_STAGE) {
            least = fc_max(least, exchange_s / (cover_s + left_s / (walk->per_gpu *
                                                                    (double)walk->packing.width)));
        }
        if (least <= above * FC_ROUNDING) {
            break;
        }
        above = least / FC_ROUNDING;
    }
    return above;
}
