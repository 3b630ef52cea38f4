/* The share of wall time that survives failures, checkpoints and restarts. docs/failures.md gives
 * the equations. */
#ifndef FC_WORKLOADS_TRAINING_GOODPUT_H
#define FC_WORKLOADS_TRAINING_GOODPUT_H

#include "workloads/costs.h"

typedef enum {
    FC_FAILURE_GPU,
    FC_FAILURE_HOST,
    FC_FAILURE_SOFTWARE,
    FC_FAILURE_NIC,
    FC_FAILURE_CABLE,
    FC_FAILURE_SWITCH
} fc_failure_cause;

enum { FC_FAILURE_CAUSES = FC_FAILURE_SWITCH + 1 };

/* scenario/parameters/reliability.c explains each member. */
typedef struct {
    bool failures;
    double mtbf_s[FC_FAILURE_CAUSES]; /* of one component */
    double restart_s;
    double checkpoint_pause_s;
    double checkpoint_bytes;    /* for each parameter */
    double storage_bytes_per_s; /* for each GPU */
    double interval_s;          /* FC_AUTO is the best one */
} fc_reliability_spec;

/* What can stop a job on any number of one cluster's GPUs. */
typedef struct {
    const fc_reliability_spec *spec;
    double failures_per_gpu_s[FC_FAILURE_CAUSES]; /* each GPU with its share of the other parts */
    double gpus_per_host;
    double checkpoint_bytes;
} fc_hazards;

/* `costs` says which fabrics have parts of their own; `parameters` sizes a checkpoint. */
fc_hazards fc_hazards_of(const fc_reliability_spec *spec, const fc_system *system,
                         const fc_costs *costs, double parameters);

typedef struct {
    double failures_per_s[FC_FAILURE_CAUSES];
    double mtbf_s;       /* of the job; this and the next two are FC_ABSENT with failures off */
    double checkpoint_s; /* for which training stands still */
    double interval_s;   /* of training between checkpoints */
    /* Shares of wall time, which sum to 1. */
    double useful, checkpointing, redoing, restarting;
} fc_job_goodput;

void fc_job_goodput_evaluate(const fc_hazards *hazards, int64_t gpus, fc_job_goodput *goodput);

#endif
