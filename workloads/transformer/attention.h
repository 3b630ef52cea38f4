/* How tokens see the ones before them: the arithmetic, and what each sequence keeps for it. */
#ifndef FC_WORKLOADS_TRANSFORMER_ATTENTION_H
#define FC_WORKLOADS_TRANSFORMER_ATTENTION_H

#include "workloads/transformer/shape.h"

/* What one sequence does in one pass. */
typedef struct {
    double new_tokens; /* at least 1 */
    double context;    /* earlier tokens, already in the cache */
} fc_token_span;

/* Of one new token in the mean layer, before it is split over ranks. */
typedef struct {
    double mean_keys;                    /* that its query attends to */
    double flops;                        /* of scores and values, and of recurrent states */
    double index_flops;                  /* of an indexer's scores, in FP8 on every rank */
    double attention_share, mixer_share; /* as in fc_transformer */
} fc_attention_work;

fc_attention_work fc_attention_work_of(const fc_transformer *model, fc_token_span span);

/* What one sequence of `length` tokens keeps on each of `tp` ranks, in the mean layer. */
double fc_cache_bytes(const fc_transformer *model, int64_t tp, double element_bytes, double length);

/* How much of that a pass reads. */
double fc_cache_read_bytes(const fc_transformer *model, int64_t tp, double element_bytes,
                           fc_token_span span);

/* The whole model's forward pass for one new token, with every prediction layer. */
double fc_forward_flops(const fc_transformer *model, const fc_attention_work *attention);

#endif
