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

typedef enum { FC_ALGORITHM_AUTO, FC_ALGORITHM_RING } fc_algorithm;

/* The `collective` section. */
typedef struct {
    fc_op op;
    fc_algorithm algorithm;
    double size_bytes; /* as nccl-tests counts it */
} fc_collective_spec;

typedef struct {
    double time_s;
    double latency_s;       /* the part of time_s that does not grow with the size */
    double scale_up_busy_s; /* how long it occupies the GPU's scale-up ports */
    double network_busy_s;  /* how long it occupies the GPU's share of the NICs */
    double sms;             /* streaming multiprocessors that it holds meanwhile */
    fc_algorithm algorithm;
} fc_collective_time;

/* For every operation but dispatch and combine, which model/moe.h prices. */
fc_status fc_collective_evaluate(const fc_group_path *path, fc_op op, fc_algorithm algorithm,
                                 double size_bytes, fc_collective_time *time, fc_error *error);

#endif
