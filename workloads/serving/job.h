/* What every layout of one serving job has in common: the model, its kernels and the engine. */
#ifndef FC_WORKLOADS_SERVING_JOB_H
#define FC_WORKLOADS_SERVING_JOB_H

#include <math.h>

#include "topologies/placement.h"
#include "workloads/serving/delay.h"
#include "workloads/serving/spares.h"
#include "workloads/serving/spec.h"
#include "workloads/transformer/forward.h"

typedef enum { FC_LOAD_OPEN, FC_LOAD_CLOSED } fc_load_kind;

/* It borrows the system and the specs, and points into itself, so it must not be copied. */
typedef struct {
    const fc_system *system;
    fc_allocation allocation;
    const fc_serving_spec *spec;
    const fc_serving_kernel_spec *kernels;
    fc_transformer model;
    fc_forward_spec forward;
    fc_kernel_rates rates;
    fc_precision precision, dense_precision, kv_precision;
    double overhead_factor;   /* on the engine's fixed times, for its age */
    double token_budget;      /* prompt tokens in one step, on one attention rank */
    double max_batch;         /* sequences on one attention rank */
    double step_tokens;       /* that one sequence puts through a decode step */
    double accepted_tokens;   /* of its drafts */
    fc_percentile percentile; /* at which the targets hold */
    bool really_ran;          /* so it is predicted even if it seems not to fit or to keep up */
    fc_spare_policy spares;
    double least_rate;
} fc_serving_job;

/* What the job reads, all borrowed. */
typedef struct {
    const fc_system *system;
    const fc_allocation *allocation;
    const fc_model_spec *model;
    const fc_serving_spec *spec;
    const fc_serving_kernel_spec *kernels;
    bool really_ran;
    fc_spare_policy spares;       /* replicas that are bought, but taken to be down */
    double least_rate;            /* a search for the highest rate may give up on any lower one */
    struct fc_serving_memo *memo; /* may be NULL */
} fc_serving_inputs;

fc_status fc_serving_job_prepare(const fc_serving_inputs *inputs, fc_serving_job *job,
                                 fc_error *error);

/* The requests of one kind of load, with every `auto` resolved. */
typedef struct {
    fc_request_mix mix;
    double new_tokens;   /* of a prompt, which the prefix cache does not hold */
    double decode_steps; /* of a request */
    double mean_context; /* of the sequences that are decoding at any moment */
    double companions;   /* other requests that arrive at the same instant as a given one */
} fc_traffic_shape;

fc_traffic_shape fc_traffic_shape_of(const fc_serving_job *job, fc_load_kind load);

/* The share of its life that a request spends beside one that started with it: E[min(O, O')] / E[O]
 * of two log-normal lengths, to within a tenth up to a spread of 2. */
static inline double fc_life_overlap(const fc_traffic_shape *traffic) {
    return 1 / (1 + M_SQRT1_2 * traffic->mix.output_spread);
}

/* Closed where serving.concurrency is given. */
static inline fc_load_kind fc_load_kind_of(const fc_serving_spec *spec) {
    return spec->concurrency > 0 ? FC_LOAD_CLOSED : FC_LOAD_OPEN;
}

/* Requests sent in a closed loop. */
double fc_closed_loop_requests(const fc_serving_spec *spec);

static inline bool fc_has_targets(const fc_latency_targets *targets) {
    return targets->ttft_s > 0 || targets->tpot_s > 0 || targets->latency_s > 0;
}

#endif
