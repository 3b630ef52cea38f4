/* The one map from ways of splitting a model to groups of ranks. Ranks are numbered tensor first,
 * then context, data and pipeline. The experts fold over the GPUs of one stage: expert-tensor
 * first, then expert, then their copies (Megatron's core/parallel_state.py). */
#ifndef FC_WORKLOADS_RANKS_H
#define FC_WORKLOADS_RANKS_H

#include "core/counts.h"
#include "topologies/placement.h"

/* Each is at least 1. */
typedef struct {
    int64_t tp, cp, dp, pp;
    int64_t ep, etp;
} fc_rank_grid;

typedef enum {
    FC_RANKS_TENSOR,
    FC_RANKS_CONTEXT,
    FC_RANKS_DATA,
    FC_RANKS_PIPELINE,
    FC_RANKS_EXPERT,
    FC_RANKS_EXPERT_TENSOR,
    FC_RANKS_STAGE,
    FC_RANKS_COPIES, /* of all but the routed experts: the data and context ranks together */
    FC_RANKS_EXPERT_COPIES
} fc_rank_axis;

static inline fc_group fc_rank_group(fc_rank_grid grid, fc_rank_axis axis) {
    const int64_t stage_gpus = grid.tp * grid.cp * grid.dp;
    const int64_t expert_gpus = grid.ep * grid.etp;
    switch (axis) {
    case FC_RANKS_TENSOR:
        return (fc_group){grid.tp, 1};
    case FC_RANKS_CONTEXT:
        return (fc_group){grid.cp, grid.tp};
    case FC_RANKS_DATA:
        return (fc_group){grid.dp, grid.tp * grid.cp};
    case FC_RANKS_PIPELINE:
        return (fc_group){grid.pp, stage_gpus};
    case FC_RANKS_EXPERT:
        return (fc_group){grid.ep, grid.etp};
    case FC_RANKS_EXPERT_TENSOR:
        return (fc_group){grid.etp, 1};
    case FC_RANKS_COPIES:
        return (fc_group){grid.cp * grid.dp, grid.tp};
    case FC_RANKS_EXPERT_COPIES:
        return (fc_group){fc_quotient(stage_gpus, expert_gpus), expert_gpus};
    case FC_RANKS_STAGE:
        break;
    }
    return (fc_group){stage_gpus, 1};
}

#endif
