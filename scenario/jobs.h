/* The entries of `jobs`. Each is a layer over the rest of the scenario, held as settings whose keys
 * carry the job's name: jobs.chat.serving.request_rate. */
#ifndef FC_SCENARIO_JOBS_H
#define FC_SCENARIO_JOBS_H

#include "core/arena.h"
#include "scenario/parameter.h"
#include "workloads/load/demand.h"

typedef struct {
    fc_key key;
    fc_value value;
    const char *origin; /* a file name or an option */
} fc_setting;

enum { FC_MAX_JOB_NAME_BYTES = 60, FC_MAX_JOB_CHANGES = 16 };

typedef struct {
    const char *const *names;
    size_t count;
} fc_job_names;

/* A scenario's jobs. Names and settings are borrowed from its inputs. */
typedef struct {
    fc_job_names jobs;
    const fc_setting *settings;
    size_t setting_count;
    fc_job_set left_out; /* of a plan for part of the load */
    fc_shares shares;    /* once a plan has fixed them */
    size_t change_count; /* one past the limit if some found no room */
    struct {
        fc_key key;
        fc_value value;
    } changes[FC_MAX_JOB_CHANGES]; /* by the row of a sweep, say, to what a job says */
} fc_job_layers;

/* As fc_key_find_for, and also takes jobs.NAME.SECTION.KEY, whose name it copies into `arena`. */
fc_status fc_job_key_find(const char *full_name, const fc_key_filter *read, fc_arena *arena,
                          fc_key *key, fc_error *error);

/* Whether the name has the form of one job's key. */
bool fc_names_job_key(const char *full_name);

/* Refuses a key that belongs to the cluster or to the plan as a whole. */
fc_status fc_job_key_check(fc_key key, fc_error *error);

/* Refuses, with the names that there are, if none is `name`. */
fc_status fc_job_find(const fc_job_names *jobs, const char *name, size_t *index, fc_error *error);

/* What the key's job says of it; NULL if it leaves it to the rest of the scenario. */
const fc_value *fc_job_value(const fc_job_layers *layers, fc_key key);

/* Changes one job's value, or with a key that names no job, that of every job that has its own. */
void fc_job_change(fc_job_layers *layers, fc_key key, fc_value value);

/* Refuses changes to jobs that do not exist, and too many. */
fc_status fc_job_changes_check(const fc_job_layers *layers, fc_error *error);

/* "pretrain, tuning, chat" */
void fc_job_names_append(const fc_job_names *jobs, char *text, size_t capacity);

#endif
