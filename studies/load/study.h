/* The `load` study: how one cluster carries the jobs of a load. */
#ifndef FC_STUDIES_LOAD_STUDY_H
#define FC_STUDIES_LOAD_STUDY_H

#include "studies/load/jobs.h"

/* One job, or all together. Means are over the horizon. What does not apply is FC_ABSENT. */
typedef struct {
    const char *name;
    const char *kind_name;
    fc_job_kind kind;
    double load_share;
    double gpus, off_peak_gpus; /* held */
    double slots;
    double growth_p90; /* of its need, at the slow end of its range; under fc_case.with_ranges */
    double used_gpus;  /* by its layout at the peak */
    double held_gpus, busy_gpus; /* means */
    double share;                /* of the GPUs that are paid for */
    double idle_gpus;
    double occupancy;
    double start_days, days; /* until it ends; for a stream, of one job */
    double wait_s, allowed_wait_s, wait_chance;
    double requests_per_s, ttft_s, tpot_s;
    double tokens_per_day;
    double usd_per_day, job_cost_usd, usd_per_million_tokens;
    double tp, pp, ep, global_batch;
    double traffic_share;
    const char *placement;
    const char *basis;
} fc_load_row;

typedef struct {
    fc_load_row all; /* first, so that `plan` can copy its columns */
    fc_load_row jobs[FC_MAX_JOBS];
    size_t job_count;
    size_t largest;           /* the job that holds the most at the peak */
    fc_phrase binding_target; /* of that job */
    fc_shares shares;
    int64_t cluster_gpus;
    double horizon_days; /* the last deadline of a run, or one day */
    double night;        /* the share of a day in which services shrink */
    fc_costs costs;
    fc_spread spread; /* of the GPUs needed, under fc_case.with_ranges */
} fc_load_result;

extern const fc_study fc_load_study;
extern const fc_figure_recipe fc_load_figures[];
extern const fc_plannable fc_load_plannable;

/* The study's hooks. */
fc_status fc_load_prepare(fc_case *input, fc_error *error);
fc_status fc_load_evaluate(const fc_case *input, void *answer, fc_error *error);
void fc_load_describe(const fc_case *input, const void *answer, fc_document *document);
void fc_load_explain(const fc_case *input, const void *answer, fc_document *document);

/* "It carries the whole load, and pretrain sets the size" */
fc_phrase fc_load_outcome(const fc_case *chosen, const void *answer);

/* All of fc_load_describe but its first sentence. */
void fc_load_describe_jobs(const fc_case *input, const void *answer, fc_document *document);

/* Owning against renting, for the services' peak and for the runs. */
void fc_load_describe_renting(const fc_case *input, const fc_load_result *result,
                              fc_document *document);

#endif
