/* The time of one collective on a group's path. */
#ifndef FC_MODEL_COLLECTIVE_H
#define FC_MODEL_COLLECTIVE_H

#include "core/status.h"
#include "model/path.h"

typedef enum {
    FC_OP_ALLREDUCE,
    FC_OP_ALLGATHER,
    FC_OP_REDUCESCATTER,
    FC_OP_ALLTOALL,
    FC_OP_BROADCAST,
    FC_OP_REDUCE,
    FC_OP_BARRIER,
    FC_OP_SENDRECV,
    FC_OP_DISPATCH,
    FC_OP_COMBINE
} fc_op;

enum { FC_OPS = FC_OP_COMBINE + 1 };

typedef enum {
    FC_ALGORITHM_AUTO,
    FC_ALGORITHM_RING,
    FC_ALGORITHM_TREE,
    FC_ALGORITHM_HALVING_DOUBLING,
    FC_ALGORITHM_HIERARCHICAL, /* for an MoE exchange: one copy per node, then a fan-out */
    FC_ALGORITHM_DIRECT,       /* for an MoE exchange: one copy per expert */
    FC_ALGORITHM_MULTICAST,
    FC_ALGORITHM_NVLS, /* across domains: the faster of nvls-tree and nvls-sharp */
    FC_ALGORITHM_NVLS_TREE,
    FC_ALGORITHM_SHARP_LLT,
    FC_ALGORITHM_SHARP_SAT,
    FC_ALGORITHM_NVLS_SHARP,
    FC_ALGORITHM_SHARP,    /* the fastest of the three above */
    FC_ALGORITHM_PER_RANK, /* an MoE exchange with one copy per destination GPU */
    FC_ALGORITHM_SYMMETRIC
} fc_algorithm;

enum { FC_ALGORITHMS = FC_ALGORITHM_SYMMETRIC + 1 };

typedef enum {
    FC_DTYPE_AUTO,
    FC_DTYPE_FP4,
    FC_DTYPE_FP8,
    FC_DTYPE_BF16,
    FC_DTYPE_FP16,
    FC_DTYPE_FP32
} fc_dtype;

/* What takes most of a collective's time. */
typedef enum {
    FC_LIMIT_LATENCY,
    FC_LIMIT_SCALE_UP,
    FC_LIMIT_NETWORK,
    FC_LIMIT_CHANNELS,  /* the library's copy kernels */
    FC_LIMIT_SWITCH,    /* the reduction engine's payloads or credits */
    FC_LIMIT_HOST,      /* its memory, or its network stack */
    FC_LIMIT_HOST_LINK, /* PCIe, from a GPU to its NIC or to another CPU */
    FC_LIMIT_SITES      /* the long links */
} fc_limit;

/* As scenarios spell them, in the enums' order and ending in NULL. */
extern const char *const fc_op_names[];
extern const char *const fc_algorithm_names[];
extern const char *const fc_dtype_names[];
extern const char *const fc_protocol_names[];
extern const char *const fc_limit_names[];

/* The `collective` section. */
typedef struct {
    fc_op op;
    fc_algorithm algorithm;
    double size_bytes; /* as nccl-tests counts it */
    int64_t tokens;    /* this and the rest are for dispatch and combine */
    fc_dtype dtype;
    double imbalance;
} fc_collective_spec;

typedef struct {
    double time_s;
    double latency_s;      /* the part of time_s that is spent starting and hopping */
    double fill_s;         /* the part that is spent filling and draining pipelines */
    double scale_up_bytes; /* sent by the busiest GPU */
    double network_bytes;
    double site_bytes;      /* that the whole group sends out of one site */
    double scale_up_busy_s; /* how long it occupies the GPU's scale-up ports */
    double network_busy_s;  /* how long it occupies the GPU's share of the NICs */
    double sms;             /* streaming multiprocessors that it holds meanwhile */
    fc_algorithm algorithm; /* that really runs */
    fc_protocol protocol;
    fc_limit limit;
} fc_collective_time;

static inline bool fc_op_is_moe(fc_op op) {
    return op == FC_OP_DISPATCH || op == FC_OP_COMBINE;
}

/* nccl-tests' ratio of bus bandwidth to size / time. */
double fc_busbw_factor(fc_op op, int64_t ranks);

/* For every operation but dispatch and combine, which model/moe.h prices. One rank takes no time.
 * Send/receive has every rank send to the next at once, so its slowest link sets the time.
 * An algorithm that cannot run is refused, with the reason; one that finds the switches' trees all
 * taken falls back to `auto`, as the library does. */
fc_status fc_collective_evaluate(const fc_group_path *path, fc_op op, fc_algorithm algorithm,
                                 double size_bytes, fc_collective_time *time, fc_error *error);

/* What the wires alone need for a priced collective or MoE exchange: one hop, and the busiest GPU's
 * bytes at its ports' goodput. No software can beat it, so no range may start below it. */
double fc_collective_floor_s(const fc_group_path *path, const fc_collective_time *time);

/* Whether `auto` may choose this algorithm, provided that it can run. */
bool fc_algorithm_is_offered(const fc_group_path *path, fc_op op, fc_algorithm algorithm);

/* How one algorithm moves the data, in words; NULL if it does not do this operation. */
const char *fc_algorithm_formula(fc_op op, fc_algorithm algorithm);

#endif
