/* What follows from a layout: its groups of ranks and the contents of its pipeline stages. */
#ifndef FC_WORKLOADS_TRAINING_STEP_LAYOUT_H
#define FC_WORKLOADS_TRAINING_STEP_LAYOUT_H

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
    int64_t micro_batches;
    bool pairs_passes;    /* one micro-batch's forward pass runs beside another's backward pass */
    int64_t idle_gpus;    /* in each scale-up domain */
    fc_replicas replicas; /* of everything but the routed experts */
    fc_replicas expert_replicas;
    fc_stage stages[FC_STAGE_KINDS];
    fc_weights weights[FC_STAGE_KINDS];
} fc_split;

/* Refuses a layout that cannot run, naming the setting to change. */
fc_status fc_split_prepare(const fc_job *job, const fc_layout *layout, fc_split *split,
                           fc_error *error);

/* The widest tensor, context or expert group that a scale-up domain can hold is packed whole. This
 * is how many of each domain's GPUs that leaves over. */
int64_t fc_idle_gpus(int64_t domain, int64_t gpus, const fc_layout *layout);

/* The part of fc_split_prepare that deals the layers out to the stages. */
void fc_split_stages(const fc_job *job, fc_split *split);

/* Gives a prepared split another micro-batch and number of virtual stages. */
fc_status fc_split_rebatch(const fc_job *job, int64_t micro_batch, int64_t vpp, fc_split *split,
                           fc_error *error);

/* One GPU's share of a stage's weights once they are sharded. */
static inline double fc_sharded_weights(const fc_split *split, const fc_weights *weights) {
    return weights->common * split->replicas.shard_share +
           weights->routed * split->expert_replicas.shard_share;
}

static inline fc_pipeline fc_split_pipeline(const fc_split *split) {
    return (fc_pipeline){.schedule = split->schedule,
                         .stages = (double)split->layout.pp,
                         .virtual_stages = (double)split->layout.vpp,
                         .micro_batches = (double)split->micro_batches};
}

#endif
