/* The scenario of one entry of `jobs`. */
#ifndef FC_SCENARIO_JOBS_RESOLVE_H
#define FC_SCENARIO_JOBS_RESOLVE_H

#include "scenario/resolve.h"

/* `whole` with the index-th job's layer on top, and without jobs. The two may not be the same. */
fc_status fc_job_resolve(const fc_inputs *inputs, const fc_scenario *whole, size_t index,
                         fc_scenario *own, fc_error *error);

/* Replaces the scenario by that of the job that job.name picks, if it picks one. */
fc_status fc_job_pick(const fc_inputs *inputs, fc_scenario *scenario, fc_error *error);

/* As fc_job_pick, and then refuses jobs that are left, in the name of `study`, unless it is NULL.
 */
fc_status fc_jobs_admit(const fc_inputs *inputs, const char *study, fc_scenario *scenario,
                        fc_error *error);

#endif
