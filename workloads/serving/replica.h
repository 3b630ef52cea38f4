/* One copy of the model in one layout, reduced to the numbers that time a step. */
#ifndef FC_WORKLOADS_SERVING_REPLICA_H
#define FC_WORKLOADS_SERVING_REPLICA_H

#include "workloads/serving/transfers.h"

/* Matrix products of one kind in all the layers, on one GPU. */
typedef struct {
    double weights_s;    /* to read the weights once */
    double arithmetic_s; /* for each row */
    double streaming_s;  /* for each row: activations, norms and casts */
} fc_product_costs;

/* A request's share of one replica, which follows its lengths. */
typedef struct {
    fc_traffic_shape traffic;
    double decode_attention_s;  /* of one sequence in one step */
    double prefill_attention_s; /* of one new prompt token */
    double prompt_cache_bytes;  /* on one GPU */
    double cache_sequences;     /* that the replica's cache holds */
    double slots;               /* the same, within the engine's limit */
} fc_request_costs;

/* It borrows the job. */
typedef struct {
    const fc_serving_job *job;
    fc_replica_layout layout;
    fc_sharding sharding;
    fc_slice token_slice; /* of one token */
    /* Attention ranks and pipeline stages each have sequences of their own, and step together. */
    double lanes;
    double per_stage, per_rank; /* 1 / pp and 1 / attention_dp */
    double first_share;         /* of the experts, that one token touches */
    double stage_stretch;       /* the deepest stage over the mean one */
    fc_product_costs common, routed, output;
    double expert_rows; /* on the mean GPU, for each token of an attention rank */
    double kernel_starts_s;
    double eager_launch_s; /* the host's time to launch a step that no captured graph covers */
    fc_replica_transfers transfers;
    double weights_bytes; /* these two are of one GPU of the fullest stage */
    double cache_bytes;
    fc_request_costs requests;
} fc_replica;

/* Refuses a layout that cannot split the model. `prefix` is "serving." or "serving.prefill_". */
fc_status fc_replica_layout_check(const fc_transformer *model, const fc_replica_layout *layout,
                                  const char *prefix, fc_error *error);

/* For a checked layout. Fills the memory and `requests` only, which tell whether it fits. */
void fc_replica_size(const fc_serving_job *job, const fc_replica_layout *layout,
                     const fc_traffic_shape *traffic, fc_replica *replica);

/* Completes a sized replica. */
fc_status fc_replica_prepare(fc_replica *replica, fc_error *error);

/* Prices other requests on the same replica. */
void fc_replica_set_traffic(fc_replica *replica, const fc_traffic_shape *traffic);

/* What one GPU needs to hold the weights and one whole request, and what it may use. */
double fc_replica_needed_bytes(const fc_replica *replica);
double fc_usable_bytes(const fc_serving_job *job);

static inline bool fc_replica_fits(const fc_replica *replica) {
    return replica->job->really_ran ||
           fc_replica_needed_bytes(replica) <= fc_usable_bytes(replica->job);
}

#endif
