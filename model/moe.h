/* The exchange of tokens between the ranks that hold a layer's experts. */
#ifndef FC_MODEL_MOE_H
#define FC_MODEL_MOE_H

#include "model/collective.h"

typedef struct {
    fc_op op; /* dispatch or combine */
    fc_algorithm algorithm;
    double tokens;      /* on each GPU */
    double token_bytes; /* hidden size x bytes per element */
    int64_t experts;
    int64_t top_k;
    int64_t max_nodes_per_token; /* 0 if routing is not limited */
    double imbalance;            /* load of the busiest rank over the mean; at least 1 */
} fc_moe_exchange;

/* How often the mean token crosses each fabric. */
typedef struct {
    double scale_up; /* the copies that its own GPU keeps included, which pass through the kernel */
    double network;
} fc_moe_copies;

/* For direct, per-rank or hierarchical. */
fc_moe_copies fc_moe_copies_of(const fc_group_path *path, const fc_moe_exchange *exchange,
                               fc_algorithm algorithm);

/* `auto` is the fastest of direct, per-rank and hierarchical. One rank takes no time. */
fc_status fc_moe_evaluate(const fc_group_path *path, const fc_moe_exchange *exchange,
                          fc_collective_time *time, fc_error *error);

/* A dispatch in time[0] and the combine that answers it in time[1], for less than two calls cost.
 */
fc_status fc_moe_round_trip(const fc_group_path *path, const fc_moe_exchange *dispatch,
                            double combine_token_bytes, fc_collective_time time[2],
                            fc_error *error);

#endif
