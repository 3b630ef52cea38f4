/* One training job as Megatron-LM and its forks log it: "name ..... value" for each argument, then
 * a line for every few iterations. */
#ifndef FC_SCENARIO_MEGATRON_JOB_H
#define FC_SCENARIO_MEGATRON_JOB_H

#include "core/arena.h"
#include "core/line.h"

typedef struct {
    const char *name, *value;
} fc_megatron_argument;

typedef struct {
    double time_s;
    int64_t global_batch; /* 0 if the line does not say */
} fc_megatron_step;

/* A zeroed job is empty and ready. */
typedef struct {
    size_t line; /* the first that was its own; 0 if there was none */
    fc_megatron_argument *arguments;
    size_t argument_count;
    fc_megatron_step *steps;
    size_t step_count;
} fc_megatron_job;

/* Whether the line opens the arguments of another job than this one. */
bool fc_megatron_job_ends_at(const fc_megatron_job *job, const fc_log_line *line);

/* Ignores a line that is not Megatron's. The job borrows the line's words. */
void fc_megatron_read_line(fc_megatron_job *job, const fc_log_line *line, fc_arena *arena);

/* The value as Python printed it, without spaces; NULL if it is absent or None. */
const char *fc_megatron_value(const fc_megatron_job *job, const char *name);

/* Whether this version of Megatron has the argument at all. */
bool fc_megatron_has(const fc_megatron_job *job, const char *name);

/* The median of the steps after the first, which warms up, at the batch that a ramp ended on.
 * Its time is 0 if there is no such step. Reorders the steps. */
fc_megatron_step fc_megatron_typical_step(fc_megatron_job *job, size_t *count);

#endif
