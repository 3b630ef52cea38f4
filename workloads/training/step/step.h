/* One optimiser step of a transformer under one layout. docs/training.md gives the equations. */
#ifndef FC_WORKLOADS_TRAINING_STEP_STEP_H
#define FC_WORKLOADS_TRAINING_STEP_STEP_H

#include "workloads/training/step/memory.h"
#include "workloads/training/step/traffic.h"

typedef enum {
    FC_PART_COMPUTE,   /* forward and backward kernels, on the mean stage */
    FC_PART_RECOMPUTE, /* forward kernels run again */
    FC_PART_LAUNCH,    /* the GPU waiting for the host */
    FC_PART_TENSOR,    /* this and the next four: communication that compute does not hide */
    FC_PART_CONTEXT,
    FC_PART_EXPERT,
    FC_PART_PIPELINE,
    FC_PART_DATA,
    FC_PART_BUBBLE,    /* filling and draining the pipeline, and waiting for its slowest stage */
    FC_PART_OPTIMIZER, /* the update and the step's fixed work */
    FC_PART_STRAGGLERS,
    FC_PART_SWITCHING /* optical outages */
} fc_step_part;

enum { FC_STEP_PARTS = FC_PART_SWITCHING + 1 };

/* For people: "Compute", "Tensor-parallel traffic", ... */
const char *fc_step_part_label(fc_step_part part);

typedef struct {
    fc_layout layout;
    fc_pipeline_schedule schedule;
    int64_t dp; /* GPUs / (tp x cp x pp) */
    int64_t micro_batches;
    int64_t idle_gpus;        /* in each scale-up domain, so that no group straddles two */
    fc_site_split site_split; /* auto in one site */
    double neighbour_duty;    /* the share of the time that other jobs are taken to send */
    double time_s;
    double part_s[FC_STEP_PARTS];                 /* these sum to time_s */
    fc_traffic tensor, context, expert, pipeline; /* over the whole step */
    fc_traffic gradients, weights; /* the data-parallel reduction, and gathers of sharded weights */
    double optimizer_traffic_bytes; /* through one GPU's memory */
    fc_memory memory;
} fc_step;

/* `layout` has no FC_AUTO in it. A layout that cannot run is refused; one that does not fit in
 * memory, even with savers, is still evaluated, and fc_memory_fits tells. Neighbours like this job
 * send for as much of the time as it does. */
fc_status fc_step_evaluate(const fc_job *job, const fc_layout *layout, fc_step *step,
                           fc_error *error);

#endif
