/* The time of a job's phases. Its cost grows with the phases written, not with repeats or GPUs. */
#ifndef FC_WORKLOADS_PHASES_TIME_H
#define FC_WORKLOADS_PHASES_TIME_H

#include "topologies/placement.h"
#include "workloads/phases/phases.h"
#include "workloads/transformer/shape.h"

typedef struct {
    const fc_system *system;
    const fc_allocation *allocation;
    const fc_kernel_spec *kernels;
    const fc_layout *layout;
    const fc_model_spec *model;
    fc_collective_spec collective; /* its size and tokens are FC_AUTO unless the user gave them */
} fc_phase_context;

typedef struct {
    double time_s;
    double compute_s;
    double transfer_s; /* while anything but compute is under way */
    double latency_s;  /* the part of it that does not grow with the bytes */
    double scale_up_busy_s;
    double network_busy_s;
    double scale_up_bytes, network_bytes; /* payload that each GPU moves */
    double switching_s;
    double sm_s; /* transfer time, weighted by the share of the multiprocessors that it holds */
} fc_phase_time;

/* One phase, for people. */
typedef struct {
    fc_phase_time once;
    double runs; /* in the whole job */
    size_t depth;
    fc_group group;         /* of a transfer; it has no ranks otherwise */
    fc_algorithm algorithm; /* of a collective */
    double size_bytes;      /* of a collective or an access */
    double tokens;          /* of an MoE exchange or a part of the model */
} fc_phase_detail;

/* `details` is NULL, or has one zeroed place for each phase. */
fc_status fc_phases_evaluate(const fc_phase_list *list, const fc_phase_context *context,
                             fc_phase_time *total, fc_phase_detail *details, fc_error *error);

/* Fills `once` and what follows `depth`, for a phase that is not a block. */
fc_status fc_phase_price(const fc_phase *phase, const fc_phase_context *context,
                         fc_phase_detail *detail, fc_error *error);

typedef enum {
    FC_PHASE_LIMIT_COMPUTE,
    FC_PHASE_LIMIT_LATENCY,
    FC_PHASE_LIMIT_SCALE_UP,
    FC_PHASE_LIMIT_NETWORK,
    FC_PHASE_LIMIT_SWITCHING
} fc_phase_limit;

extern const char *const fc_phase_limit_names[];

/* What takes the most time.  */
fc_phase_limit fc_phase_limit_of(const fc_phase_time *time);

#endif
