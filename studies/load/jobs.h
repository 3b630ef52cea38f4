/* The jobs of a scenario as cases of their own, and their trials on a cluster. */
#ifndef FC_STUDIES_LOAD_JOBS_H
#define FC_STUDIES_LOAD_JOBS_H

#include "analysis/plannable.h"
#include "workloads/load/load.h"

typedef struct {
    const char *name;
    const fc_plannable *workload;
    fc_case own;
    fc_inputs inputs; /* a view of the whole's, with this job's ranges */
    size_t entry;     /* in `jobs` */
} fc_job_case;

typedef struct {
    const fc_case *input;
    fc_load load;
    fc_job_case *cases;
    double occupancy; /* of the cluster, for the trials */
} fc_jobs;

/* Whether the scenario has `jobs`, or is itself a stream or a service with a daily peak. */
bool fc_scenario_is_load(const fc_scenario *scenario);

/* The kind of one entry, from its resolved scenario `own`. */
fc_job_kind fc_job_kind_of(const fc_scenario *whole, size_t entry, const fc_scenario *own);

/* Refuses jobs that lack what their kind needs. `input` need not be prepared, but no trial can be
 * made unless it is. Close the jobs whatever this returns. */
fc_status fc_jobs_open(const fc_case *input, fc_jobs *jobs, fc_error *error);
void fc_jobs_close(fc_jobs *jobs);

/* Prepares the job's case on `gpus` of a cluster, and finds its best layout there. */
fc_status fc_job_fit(fc_jobs *jobs, size_t job, int64_t gpus, int64_t cluster_gpus,
                     fc_workload_fit *fit, fc_error *error);

/* Finds how long each stream's jobs run on this cluster, and so how long they may wait. */
void fc_jobs_time_streams(fc_jobs *jobs, int64_t cluster_gpus);

/* Adds each of these sizes to its job's curve, and with `trims` the smallest that gives the same.
 * Returns whether any was new. */
bool fc_jobs_try(fc_jobs *jobs, const fc_shares *shares, int64_t cluster_gpus, bool trims);

/* What the jobs ask of a cluster together. */
fc_cost_needs fc_load_needs(const fc_case *sized);

#endif
