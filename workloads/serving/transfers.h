/* What one replica sends in a step, reduced from the collectives to curves over the step's tokens.
 */
#ifndef FC_WORKLOADS_SERVING_TRANSFERS_H
#define FC_WORKLOADS_SERVING_TRANSFERS_H

#include "workloads/serving/job.h"

enum { FC_CURVE_SEGMENTS = 3 };

/* Where a curve is exact: one sequence, a small and a large decode batch, and a prefill step. */
static const double fc_anchor_tokens[FC_CURVE_SEGMENTS + 1] = {1, 64, 512, 8192};

/* A time that is straight between the anchors and beyond them. A zeroed curve takes no time. */
typedef struct {
    double start_s[FC_CURVE_SEGMENTS];
    double s_per_token[FC_CURVE_SEGMENTS];
} fc_token_curve;

static inline double fc_token_curve_s(const fc_token_curve *curve, double tokens) {
    const size_t segment = (size_t)(tokens > fc_anchor_tokens[1]) + (tokens > fc_anchor_tokens[2]);
    return curve->start_s[segment] + curve->s_per_token[segment] * tokens;
}

/* Each is of all the layers together, over the tokens of one attention rank. */
typedef struct {
    fc_token_curve tensor;
    fc_token_curve experts;
    fc_token_curve pipeline;
    bool experts_cross_network;
    double exchange_sm_share; /* of the GPU, that a large exchange holds */
} fc_replica_transfers;

fc_status fc_replica_transfers_prepare(const fc_serving_job *job, const fc_replica_layout *layout,
                                       fc_replica_transfers *transfers, fc_error *error);

/* The time to send `bytes` from each GPU of a prefill worker to the decode pool, when the two pools
 * have `gpus` between them. */
fc_status fc_cache_transfer_s(const fc_serving_job *job, int64_t gpus, double bytes, double *time_s,
                              fc_error *error);

#endif
