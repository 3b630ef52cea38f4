/* How many copies of a model the GPUs hold, and how many micro-batches each copy runs. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_BATCHES_H
#define FC_WORKLOADS_TRAINING_SEARCH_BATCHES_H

#include "workloads/training/search/request.h"

/* A user who gives tp, pp and the batch describes a run on all the GPUs. */
static inline bool fc_dp_is_fixed(const fc_search_request *request) {
    const fc_layout *given = &request->given;
    return given->dp != FC_AUTO || (given->tp != FC_AUTO && given->pp != FC_AUTO &&
                                    given->global_batch != FC_AUTO && !request->size_is_free);
}

/* What follows from tp, cp, ep and etp. */
typedef struct {
    int64_t width;       /* tp x cp */
    int64_t most_gpus;   /* that the job's racks hold once the groups are packed whole */
    int64_t domain_gpus; /* that each full domain then holds */
    int64_t dp_unit;     /* dp is a multiple of this */
    int64_t whole_unit;  /* and of this where every stage fills whole domains, alike in each site */
} fc_packing;

fc_packing fc_packing_of(const fc_search_request *request, const fc_layout *layout);

/* The most copies of a pipeline of `pp` stages; 0 if there is room for none. */
int64_t fc_most_dp(const fc_search_request *request, const fc_packing *packing, int64_t pp);

/* A walk from more copies to fewer. A layout only gains from more micro-batches in a step, so each
 * dp has as many as the batch window and the stack allow. */
typedef struct {
    int64_t dp, micro_batches;

    int64_t least, most; /* micro-batches of all the copies together */
    int64_t pp, least_dp, dp_unit, whole_unit, least_micro_batches;
    fc_interleaving rule;
} fc_batch_walk;

/* Reads the layout's pp, micro-batch, and whether it has virtual stages. Each of these two returns
 * false if no dp is left. */
bool fc_batch_walk_start(const fc_search_request *request, const fc_packing *packing,
                         const fc_layout *layout, fc_batch_walk *walk);

/* With as many micro-batches, fewer copies only shrink the batch. So the walk skips to the next dp
 * that has more, unless one before it fills whole domains or is `stop_dp`. */
bool fc_batch_walk_next(fc_batch_walk *walk, int64_t stop_dp);

/* The counts of micro-batches that the walk's dp allows: the fewest, and the most up to `most`. */
int64_t fc_fewest_micro_batches(const fc_batch_walk *walk);
int64_t fc_micro_batches_at_most(const fc_batch_walk *walk, int64_t most);

/* The count nearest `wanted` that the window and the stack allow a layout, up to its own. */
int64_t fc_nearest_micro_batches(const fc_search_request *request, const fc_layout *layout,
                                 double wanted);

#endif
