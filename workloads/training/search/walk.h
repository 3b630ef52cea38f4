/* The state of one branch and bound over a layout space. bound.c walks over tp, cp, ep and etp,
 * lanes.c over the stages and ZeRO, descent.c over the micro-batch, and steps.c over the rest. A
 * branch is dropped when its floor would lose, or when it cannot fit. That rests on these
 * properties of the step model, which tests/train_search_test.c holds it to by brute force: a
 * sequence costs no more in a larger micro-batch, and in the largest it takes no fewer GPU-seconds
 * when tp, cp or etp is multiplied; a GPU's tokens cost it no less, and take no less memory, for
 * being parts of longer sequences; more recomputation takes no less time and no more memory;
 *   activations grow with the micro-batch, and no memory with dp or the ZeRO stage. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_WALK_H
#define FC_WORKLOADS_TRAINING_SEARCH_WALK_H

#include "workloads/training/search/batches.h"
#include "workloads/training/search/layers.h"
#include "workloads/training/search/ledger.h"
#include "workloads/training/search/memo.h"
#include "workloads/training/search/pace.h"
#include "workloads/training/search/space.h"
#include "workloads/training/search/tolls.h"

typedef struct {
    const fc_search_request *request;
    const fc_job *job; /* whose neighbours, if it has any, are silent */
    const fc_layout_space *space;
    fc_ledger *ledger;
    fc_search_memo *memo; /* or NULL */
    fc_paces paces;
    double per_gpu;   /* 1 / the most pipeline_gpus */
    double per_batch; /* 1 / the largest batch */

    /* Where the walk is. */
    fc_split split;
    fc_packing packing;
    unsigned complexity; /* that tp, cp and etp bring */
    fc_layer_cache layers;
    fc_group_memo *group_memo; /* or NULL */
} fc_walk;

/* Rounding must not drop a micro-batch that lies exactly on its limit. */
#define FC_ROUNDING (1 + 1e-9)

/* One pipeline with its followers, one ZeRO stage, and the *loads* that it may still win with.
 * Memory, the bubble and the cover all follow a GPU's load, micro-batch / cp, so what is learnt at
 * the least cp holds for the others. */
typedef struct {
    const fc_pipeline_option *option;
    const fc_weights *weights; /* of each kind of stage */
    int64_t zero;
    unsigned complexity; /* that these bring */
    bool has_tolls; /* they cost a step to price, so they wait until it could win without them */
    fc_tolls tolls;
    double above, most;
} fc_lane;

static inline double fc_lane_ceiling_s(const fc_walk *walk, const fc_lane *lane) {
    return fc_ledger_ceiling_s(walk->ledger, walk->complexity | lane->complexity);
}

/* Whether the stack could pair passes under this recomputation. */
static inline bool fc_may_pair(const fc_walk *walk, fc_recompute recompute) {
    return recompute != FC_RECOMPUTE_FULL || walk->job->training->rules.overlaps_recomputed_experts;
}

#endif
