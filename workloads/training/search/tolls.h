/* The least traffic that a pipeline and its copies have, learnt from steps that are priced for the
 * purpose. Traffic takes no less time when its groups grow or lie further apart. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_TOLLS_H
#define FC_WORKLOADS_TRAINING_SEARCH_TOLLS_H

#include "workloads/training/search/layers.h"

typedef struct {
    /* What the sends between stages add, in GPU-seconds for each sequence and virtual stage. */
    double plain_gpu_s, interleaved_gpu_s;

    double exchange_s; /* one exchange of gradients and weights, before any of it is hidden */
    bool exchanges_on_network;
} fc_tolls;

enum { FC_TOLL_OCTAVES = 18 };

/* For one tp, ep and etp. One step is priced for each ZeRO stage and each power of 2, or without
 * experts of 4, that pp is rounded up to. */
typedef struct {
    uint32_t known[FC_LAST_ZERO_STAGE + 1];
    struct {
        fc_tolls tolls; /* with the sends of one stage */
        fc_weights weights;
    } of[FC_LAST_ZERO_STAGE + 1][FC_TOLL_OCTAVES];
} fc_toll_cache;

typedef struct {
    const fc_layer_cache *layers;
    const fc_layer_costs *largest; /* the costs of their largest micro-batch */
    double least_gpus;             /* that could win */
    int64_t whole_dp;              /* that fills whole domains */
    double straggler_share;        /* on the most GPUs */
} fc_toll_basis;

/* `stage` is the pipeline's middle one, and `weights` are its own. */
fc_tolls fc_tolls_of(const fc_toll_basis *basis, int64_t pp, int64_t zero, const fc_stage *stage,
                     const fc_weights *weights, fc_toll_cache *cache);

#endif
