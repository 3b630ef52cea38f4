/* The transfers inside one layer, for one micro-batch, before any of them is hidden. */
#ifndef FC_WORKLOADS_TRAINING_STEP_EXCHANGES_H
#define FC_WORKLOADS_TRAINING_STEP_EXCHANGES_H

#include "workloads/training/step/traffic.h"

/* A block split over ranks gathers its input and reduces its output. */
typedef struct {
    fc_traffic gather; /* nothing without sequence parallelism */
    fc_traffic reduce; /* ReduceScatter with sequence parallelism, else AllReduce */
} fc_block_transfers;

/* Each function takes its traffic empty. `forwards` is 2 under full recomputation, else 1. */

/* One gather and one reduction of a block's `elements`. */
fc_status fc_price_block(const fc_job *job, const fc_group_path *path, bool is_scattered,
                         double elements, fc_block_transfers *transfers, fc_error *error);

/* Between context-parallel ranks, in all passes: what attention may run beside, and what the
 * layer must wait for. */
fc_status fc_price_context(const fc_job *job, const fc_group_path *path, const fc_slice *slice,
                           double forwards, fc_traffic *beside, fc_traffic *waited_for,
                           fc_error *error);

/* To the experts and back, in all passes. `dispatcher` is not auto. */
fc_status fc_price_dispatch(const fc_job *job, const fc_group_path *path, const fc_slice *slice,
                            fc_dispatcher dispatcher, double forwards, fc_traffic *sum,
                            fc_error *error);

/* No more than what fc_price_dispatch gives for alltoall, at a fraction of the cost. */
double fc_alltoall_floor_s(const fc_job *job, const fc_group_path *path, const fc_slice *slice,
                           double forwards);

#endif
