/* What follows from a layout: its groups of ranks and the contents of its pipeline stages. */
#ifndef FC_WORKLOADS_TRAINING_STEP_LAYOUT_H
#define FC_WORKLOADS_TRAINING_STEP_LAYOUT_H

#include "workloads/ranks.h"
#include "workloads/training/step/job.h"
#include "workloads/training/step/schedule.h"

/* The embedding and the output layer may each fill a virtual stage of their own. */
enum { FC_EXTRA_CHUNKS = 2 };

/* The first stage, the fullest middle one and the last; a short pipeline repeats one. */
enum { FC_FIRST_STAGE, FC_MIDDLE_STAGE, FC_LAST_STAGE, FC_STAGE_KINDS };

/* The ranks that hold the same weights. */
typedef struct {
    fc_group group;
    int64_t shard_ranks; /* how many of them share one copy of the sharded state */
    double shard_share;  /* 1 / shard_ranks */
} fc_replicas;

typedef struct {
    fc_layout layout;
    fc_pipeline_schedule schedule; /* never auto */
    int64_t dp;
    int64_t gpus; /* in use */
    int64_t micro_batches;
    int64_t group;          /* of micro-batches, where they are interleaved */
    double chunks;          /* on each rank, as fc_even_chunks counts them */
    double straggler_share; /* of the pipeline's time */
    bool pairs_passes;      /* one micro-batch's forward pass runs beside another's backward pass */
    int64_t idle_gpus;      /* in each scale-up domain */
    fc_replicas replicas;   /* of everything but the routed experts */
    fc_replicas expert_replicas;
    fc_stage stages[FC_STAGE_KINDS];
    fc_weights weights[FC_STAGE_KINDS];
} fc_split;

/* Refuses a layout that no software could run, naming the setting to change. Only its dp may be
 * FC_AUTO, which takes all the job's GPUs. */
fc_status fc_split_prepare(const fc_job *job, const fc_layout *layout, fc_split *split,
                           fc_error *error);

/* The rest are the parts of fc_split_prepare, for a search that changes one thing at a time. */

/* Of tp, cp, ep and etp. */
fc_status fc_check_groups(const fc_job *job, const fc_layout *layout, fc_error *error);

/* The widest tensor, context or expert group that a scale-up domain can hold is packed whole. This
 * is how many of each domain's GPUs that leaves over. */
int64_t fc_idle_gpus(int64_t domain, int64_t gpus, const fc_layout *layout);

/* Deals the layers out to `pp` stages, and fills FC_STAGE_KINDS of them. */
void fc_fill_stages(const fc_job *job, int64_t pp, fc_stage *stages);

/* Each reads split->layout, and needs the ones before it. */
void fc_split_weigh(const fc_job *job, fc_split *split); /* needs split->stages */
void fc_split_replicate(const fc_job *job, int64_t dp, fc_split *split);
void fc_split_schedule(const fc_job *job, int64_t micro_batches, int64_t vpp, fc_split *split);
void fc_split_recompute(const fc_job *job, fc_recompute recompute, fc_split *split);

/* The layers of the fullest stage. */
int64_t fc_stage_layers(const fc_job *job, int64_t pp);

/* The most virtual stages that the layers fill, and the fewest micro-batches for a schedule. */
int64_t fc_most_vpp(const fc_job *job, int64_t pp);
int64_t fc_least_micro_batches(fc_pipeline_schedule schedule, int64_t pp, int64_t vpp);

/* Of the pipeline's time, spent waiting for the slowest of this many GPUs. */
double fc_straggler_share(const fc_job *job, int64_t gpus);

static inline fc_rank_grid fc_layout_grid(const fc_layout *layout) {
    return (fc_rank_grid){layout->tp, layout->cp, layout->dp, layout->pp, layout->ep, layout->etp};
}

/* One GPU's share of a stage's weights once they are sharded. */
static inline double fc_sharded_weights(const fc_split *split, const fc_weights *weights) {
    return weights->common * split->replicas.shard_share +
           weights->routed * split->expert_replicas.shard_share;
}

static inline fc_pipeline fc_split_pipeline(const fc_split *split) {
    return (fc_pipeline){.schedule = split->schedule,
                         .stages = (double)split->layout.pp,
                         .virtual_stages = split->chunks,
                         .micro_batches = (double)split->micro_batches,
                         .group = (double)split->group};
}

#endif
