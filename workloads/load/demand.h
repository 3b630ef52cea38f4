/* When a job wants its GPUs, and how a cluster is shared out among the jobs of a load. */
#ifndef FC_WORKLOADS_LOAD_DEMAND_H
#define FC_WORKLOADS_LOAD_DEMAND_H

#include <stdbool.h>
#include <stdint.h>

enum { FC_MAX_JOBS = 32 };

/* scenario/jobs_parameters.c explains each member. */
typedef struct {
    const char *name;
    double arrivals_per_day;
    double run_spread;
    double peak_s;
    double off_peak;
    double wait_s;
    bool lends;
} fc_demand_spec;

/* Bit j stands for job j. */
typedef uint32_t fc_job_set;

static inline bool fc_job_set_has(fc_job_set set, uint64_t job) {
    return (set >> job & 1) != 0;
}

/* A zeroed fc_shares is none. */
typedef struct {
    double scale;                  /* the multiple of the load that they are meant for */
    double occupancy;              /* of the cluster at its peak, as the jobs' forecasts assume */
    int32_t sizes[FC_MAX_JOBS];    /* GPUs; for a stream, the jobs that may run at once */
    int32_t off_peak[FC_MAX_JOBS]; /* GPUs outside the daily peak; 0 where they do not change */
    fc_job_set in_turn;            /* runs that follow each other on the same GPUs */
} fc_shares;

#endif
