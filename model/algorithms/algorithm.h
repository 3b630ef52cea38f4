/* The descriptor of a collective algorithm. Each has one file here and a place in the lists of
 * choice.c. */
#ifndef FC_MODEL_ALGORITHMS_ALGORITHM_H
#define FC_MODEL_ALGORITHMS_ALGORITHM_H

#include "model/algorithms/features.h"
#include "model/algorithms/schedule.h"

/* Sets of operations. */
enum {
    FC_OPS_ALLREDUCE = 1 << FC_OP_ALLREDUCE,
    FC_OPS_GATHER = 1 << FC_OP_ALLGATHER | 1 << FC_OP_REDUCESCATTER,
    FC_OPS_ALLTOALL = 1 << FC_OP_ALLTOALL,
    FC_OPS_BROADCAST = 1 << FC_OP_BROADCAST,
    FC_OPS_ROOTED = FC_OPS_BROADCAST | 1 << FC_OP_REDUCE,
    FC_OPS_BARRIER = 1 << FC_OP_BARRIER,
    FC_OPS_SENDRECV = 1 << FC_OP_SENDRECV
};

typedef struct {
    fc_algorithm algorithm;
    unsigned needs;       /* features, all of them */
    unsigned offered_ops; /* for which NCCL or RCCL has it */
    unsigned offered_if;  /* and the features that they ask for */
    unsigned gathers_if;  /* and the further ones for AllGather and ReduceScatter */
    unsigned always_if;   /* features, any of which offers it wherever it can run */
    unsigned style;
    const char *formula;
    void (*plan)(const fc_call *call, fc_schedule *schedule);
} fc_algorithm_descriptor;

extern const fc_algorithm_descriptor fc_ring_algorithm, fc_tree_algorithm,
    fc_halving_doubling_algorithm, fc_hierarchical_algorithm, fc_direct_algorithm,
    fc_pairwise_algorithm, fc_pxn_algorithm, fc_multicast_algorithm, fc_nvls_algorithm,
    fc_nvls_tree_algorithm, fc_sharp_llt_algorithm, fc_sharp_sat_algorithm, fc_nvls_sharp_algorithm,
    fc_one_shot_algorithm, fc_two_shot_algorithm, fc_symmetric_gather_algorithm;

/* Stages that several algorithms share. */

/* The stage between domains of a double binary tree. */
void fc_tree_network_load(const fc_call *call, fc_load *load);

/* The stage inside a domain, by one exchange between all its ranks for each pass. */
void fc_direct_domain_load(const fc_call *call, fc_load *load);

/* The stage inside a domain, through its switches. */
void fc_nvls_domain_plan(const fc_call *call, fc_schedule *schedule);

/* The stage between domains through a streaming tree. */
void fc_sharp_stream_plan(const fc_call *call, fc_schedule *schedule);

/* An all-to-all in which each rank sends `near_parts` parts inside its domain, and the parts for
 * other domains in `messages` messages. */
void fc_exchange_plan(const fc_call *call, double near_parts, double messages,
                      double network_s_per_byte, fc_schedule *exchange);

#endif
