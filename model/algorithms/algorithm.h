/* The descriptor of a collective algorithm. Each has one file here and one row in collective.c. */
#ifndef FC_MODEL_ALGORITHMS_ALGORITHM_H
#define FC_MODEL_ALGORITHMS_ALGORITHM_H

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

/* What may be true of a call. A refusal names the lowest one that is missing. */
typedef enum {
    FC_HAS_DOMAINS = 1 << 0, /* more than one */
    FC_HAS_ONE_DOMAIN = 1 << 1,
    FC_HAS_NEIGHBOURS = 1 << 2, /* more than one rank in a domain */
    FC_HAS_ROUTES = 1 << 3,     /* from each rank straight to each other */
    FC_HAS_PXN = 1 << 4,
    FC_HAS_MULTICAST = 1 << 5,
    FC_HAS_NVLS = 1 << 6,
    FC_HAS_SHARP = 1 << 7,
    FC_HAS_SHARP_OP = 1 << 8,
    FC_HAS_STREAMING = 1 << 9,
    FC_HAS_SIMPLE = 1 << 10,
    FC_HAS_PIPELINE = 1 << 11,  /* through all the fabrics that it crosses, at once */
    FC_HAS_NVLS_TREE = 1 << 12, /* a free one, as is the next */
    FC_HAS_SHARP_TREE = 1 << 13,
    FC_HAS_ALL_PAIRS = 1 << 14,     /* one full mesh, whose library has kernels for it */
    FC_HAS_LONE_RANKS = 1 << 15,    /* one rank in each domain */
    FC_HAS_TURNS = 1 << 16,         /* its two fabrics alternate */
    FC_HAS_SYMMETRIC = 1 << 17,     /* buffers, which every peer can reach */
    FC_HAS_OWN_LIBRARY = 1 << 18,   /* on a fabric that it crosses */
    FC_HAS_COLLNET_RANKS = 1 << 19, /* no more in a domain than NCCL's CollNet takes */
    FC_HAS_GATHER_RANKS = 1 << 20,  /* likewise for its NVLS gathers */
    FC_HAS_OWN_NICS = 1 << 21,      /* one for each rank of a node */
    FC_HAS_SWITCHED_DOMAIN = 1 << 22
} fc_feature;

enum {
    FC_NEEDS_NVLS = FC_HAS_NEIGHBOURS | FC_HAS_NVLS | FC_HAS_SIMPLE | FC_HAS_NVLS_TREE,
    FC_NEEDS_STREAM = FC_HAS_DOMAINS | FC_HAS_SHARP | FC_HAS_SHARP_OP | FC_HAS_STREAMING |
                      FC_HAS_SIMPLE | FC_HAS_SHARP_TREE
};

typedef struct {
    fc_algorithm algorithm;
    unsigned ops;         /* that it can run */
    unsigned needs;       /* features, all of them */
    unsigned offered_ops; /* for which NCCL or RCCL has it */
    unsigned offered_if;  /* and the features that they ask for */
    unsigned gathers_if;  /* and the further ones for AllGather and ReduceScatter */
    unsigned always_if;   /* features, any of which offers it for all its operations */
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

/* The stage between domains of a double binary tree, at `efficiency` where nodes have children. */
void fc_tree_network_load(const fc_call *call, double efficiency, fc_load *load);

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
