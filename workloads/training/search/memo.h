/* What one search keeps for the next, when the two differ only in their GPUs, as the rows of a
 * sweep over sizes do. It holds only prices that are still exact, bounds that still hold, and a
 * guess that is checked, so the answer is the same without it. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_MEMO_H
#define FC_WORKLOADS_TRAINING_SEARCH_MEMO_H

#include "workloads/training/search/request.h"
#include "workloads/training/search/tolls.h"

enum { FC_MEMO_GROUPS = 512, FC_MEMO_SLOTS = 2 * FC_MEMO_GROUPS, FC_MEMO_SLICES = 2048 };

/* One tp, cp, ep and etp. */
typedef struct {
    int64_t tp, cp, ep, etp;
    fc_kept_layers layers;
    double probed_gpus; /* the least_gpus of its tolls; 0 if it has none */
    fc_toll_cache tolls;
} fc_group_memo;

/* A zeroed one is empty. It belongs to one thread. */
typedef struct fc_search_memo {
    fc_hardware_spec hardware; /* without its GPUs */
    fc_model_spec model;
    fc_training_spec training;
    fc_kernel_spec kernels;
    fc_batch_window batches;

    int64_t last_gpus; /* 0 until a search has had an answer */
    fc_layout last_fastest;
    double last_fastest_s;

    size_t group_count;
    uint16_t slots[FC_MEMO_SLOTS]; /* a hash table of groups, counted from 1 */
    fc_slice_pool pool;
    fc_group_memo groups[FC_MEMO_GROUPS];
    fc_sliced_layers slices[FC_MEMO_SLICES];
} fc_search_memo;

/* The request's memo if it is of this question. Otherwise NULL, and it is emptied for the next. */
fc_search_memo *fc_memo_recall(const fc_search_request *request);

/* NULL if there is no memo, or no room in it. */
fc_group_memo *fc_memo_of_groups(fc_search_memo *memo, const fc_layout *layout);

#endif
