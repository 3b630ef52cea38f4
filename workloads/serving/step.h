/* The time of one step of the batching loop. */
#ifndef FC_WORKLOADS_SERVING_STEP_H
#define FC_WORKLOADS_SERVING_STEP_H

#include "workloads/serving/replica.h"

typedef enum {
    FC_TOKEN_WEIGHTS,
    FC_TOKEN_EXPERTS,
    FC_TOKEN_ATTENTION,
    FC_TOKEN_KERNELS,
    FC_TOKEN_TENSOR,
    FC_TOKEN_EXCHANGE,
    FC_TOKEN_PIPELINE,
    FC_TOKEN_DRAFTS,
    FC_TOKEN_HOST,
    FC_TOKEN_STALLS /* other requests' prefill: no part of a step, but of the time per token */
} fc_token_part;

enum { FC_TOKEN_PARTS = FC_TOKEN_STALLS + 1 };

/* Of the whole replica. At least one of the two counts is above zero. */
typedef struct {
    double sequences;     /* that decode */
    double prompt_tokens; /* that are prefilled */
    double chunk_tokens;  /* the most of those that belong to one prompt, and so to one lane */
} fc_step_load;

typedef struct {
    double time_s;
    double launch_wait_s; /* the part of the host's time for which the GPU waits for launches */
    double launch_s;      /* the step's time if it waited for nothing else */
    double part_s[FC_TOKEN_PARTS];
    double touched_experts; /* on the busiest GPU, in each layer */
    double imbalance;
    bool overlaps; /* two half batches take turns on the GPU and the fabric */
} fc_serving_step;

void fc_serving_step_evaluate(const fc_replica *replica, fc_step_load batch, fc_serving_step *step);

static inline double fc_serving_step_s(const fc_replica *replica, fc_step_load batch) {
    fc_serving_step step;
    fc_serving_step_evaluate(replica, batch, &step);
    return step.time_s;
}

static inline double fc_decode_step_s(const fc_replica *replica, double sequences) {
    return fc_serving_step_s(replica, (fc_step_load){.sequences = sequences});
}

#endif
