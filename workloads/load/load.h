/* Shares one cluster out among jobs, from their paces. docs/load.md gives the rules.
 *
 * A load is carried `scale` times over if each run trains on that multiple of its tokens by its
 * deadline, and each stream and service meets its targets at that multiple of its rate. */
#ifndef FC_WORKLOADS_LOAD_LOAD_H
#define FC_WORKLOADS_LOAD_LOAD_H

#include "workloads/load/curve.h"
#include "workloads/load/demand.h"
#include "workloads/load/waiting.h"

typedef enum { FC_JOB_RUN, FC_JOB_STREAM, FC_JOB_SERVICE } fc_job_kind;

enum { FC_JOB_KINDS = FC_JOB_SERVICE + 1 };

typedef struct {
    fc_job_kind kind;
    int64_t given_gpus; /* 0 where the plan chooses */
    int64_t spilt_gpus; /* that a given layout holds beyond those */
    fc_curve curve;     /* not of a stream */

    double deadline_days; /* of a run */
    double resize_days;   /* that it loses when its size changes */

    fc_stream stream; /* with a run time of 0 if it cannot run */
    double wait_s;    /* allowed */

    double peak, off_peak; /* of a service: the shares of its rate that the cluster carries */
    double peak_days;      /* in each day */
} fc_load_job;

typedef struct {
    size_t count;
    fc_load_job jobs[FC_MAX_JOBS];
    int64_t node_gpus;
    int64_t rack_gpus; /* no job straddles two of these unless it takes them whole */
    int64_t most_gpus; /* of one job */
    bool lends;
} fc_load;

/* So little of a load that every job takes its smallest size. */
#define FC_LEAST_LOAD_SCALE 1e-6

typedef enum { FC_PACES_KNOWN, FC_PACES_GUESSED } fc_paces;

/* What a job of this size keeps from others: its part of a rack, or whole racks. */
double fc_load_footprint(const fc_load *load, int64_t gpus);

/* The GPUs that the job holds at the peak. Runs that take turns each report their own. */
double fc_load_held(const fc_load *load, const fc_shares *shares, size_t job);

/* The GPUs that all the jobs hold at the peak, in whole nodes. */
int64_t fc_load_gpus(const fc_load *load, const fc_shares *shares);

/* The GPUs that a service frees outside its peak. */
double fc_load_freed(const fc_load *load, const fc_shares *shares, size_t job);

/* The share of a day in which every service is off its peak. */
double fc_load_night(const fc_load *load);

/* The days that a run takes for its own tokens, at its known paces. */
double fc_load_run_days(const fc_load *load, const fc_shares *shares, size_t job);

/* Whether `first` has the GPUs before `second`, where the two take turns. */
bool fc_load_runs_before(const fc_load *load, size_t first, size_t second);

/* The job's stream at a multiple of its arrivals. */
fc_stream fc_load_stream(const fc_load *load, size_t job, double scale);

/* The smallest shares that carry the load `scale` times. Returns the first job that has none, or
 * `load->count` if all have. */
size_t fc_load_share(const fc_load *load, fc_paces paces, double scale, fc_shares *shares);

/* The shares that carry the most within `gpus`; their scale is 0 if none do. */
void fc_load_fill(const fc_load *load, fc_paces paces, int64_t gpus, fc_shares *shares);

#endif
