/* A job written as phases of compute and communication. Every GPU runs the same phases. */
#ifndef FC_WORKLOADS_PHASES_PHASES_H
#define FC_WORKLOADS_PHASES_PHASES_H

#include <stddef.h>

#include "model/collective.h"
#include "model/remote_memory.h"
#include "workloads/training/spec.h"

enum { FC_MAX_PHASES = 1000, FC_MAX_PHASE_DEPTH = 8 };
#define FC_MAX_PHASE_RUNS 1e15 /* a phase's repeats times those of the blocks around it */

/* The values below FC_OPS are those of fc_op. */
typedef enum {
    FC_PHASE_LOAD = FC_OPS,
    FC_PHASE_STORE,
    FC_PHASE_ATOMIC,
    FC_PHASE_FENCE,
    FC_PHASE_OPTICAL_SWITCH,
    FC_PHASE_COMPUTE,
    FC_PHASE_BLOCK /* of other phases; it has no name */
} fc_phase_op;

typedef enum {
    FC_GROUP_ALL,
    FC_GROUP_NODE,
    FC_GROUP_DOMAIN,
    FC_GROUP_RAIL,
    FC_GROUP_TP,
    FC_GROUP_CP,
    FC_GROUP_DP,
    FC_GROUP_PP,
    FC_GROUP_EP
} fc_phase_group;

/* What of the scenario's model a compute phase runs. */
typedef enum {
    FC_MODEL_NO_PART,
    FC_MODEL_ATTENTION,
    FC_MODEL_MLP,
    FC_MODEL_EXPERTS,
    FC_MODEL_OUTPUT
} fc_model_part;

/* As scenarios spell them, in the enums' order and ending in NULL. */
extern const char *const fc_phase_op_names[];
extern const char *const fc_phase_group_names[];
extern const char *const fc_model_part_names[];

/* scenario/phases_file.c explains each member. Those on FC_AUTO follow the `collective` section. */
typedef struct {
    const char *name;
    fc_phase_op op;
    int64_t repeat;

    size_t descendants; /* a block's phases follow it in the list, each with its own */
    bool overlap;
    double hideable;

    double time_s;
    double flops;
    double memory_bytes;
    int64_t kernels;
    fc_precision precision;
    fc_model_part part;
    int64_t context;

    fc_phase_group group;
    int64_t ranks, stride;
    double size_bytes;
    fc_algorithm algorithm;
    int64_t tokens;
    fc_dtype dtype;
    double imbalance;
    int64_t accesses;
    int64_t outstanding;
    fc_fence_scope scope;
} fc_phase;

/* phases[0] is the block that holds the whole job. */
typedef struct {
    const fc_phase *phases;
    size_t count;
} fc_phase_list;

static inline bool fc_phase_is_collective(fc_phase_op op) {
    return (int)op < (int)FC_OPS;
}

static inline bool fc_phase_is_moe(fc_phase_op op) {
    return fc_phase_is_collective(op) && fc_op_is_moe((fc_op)op);
}

static inline bool fc_phase_has_tokens(const fc_phase *phase) {
    return fc_phase_is_moe(phase->op) || phase->part != FC_MODEL_NO_PART;
}

static inline bool fc_phase_is_access(fc_phase_op op) {
    return op >= FC_PHASE_LOAD && op <= FC_PHASE_ATOMIC;
}

static inline bool fc_phase_has_size(fc_phase_op op) {
    return fc_phase_is_access(op) ||
           (fc_phase_is_collective(op) && !fc_phase_is_moe(op) && (fc_op)op != FC_OP_BARRIER);
}

/* The phase's name, or else its operation's. */
const char *fc_phase_label(const fc_phase *phase);

#endif
