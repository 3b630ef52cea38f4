/* Megatron's arguments as parameters. docs/logs.md lists them. */
#ifndef FC_SCENARIO_MEGATRON_SETTINGS_H
#define FC_SCENARIO_MEGATRON_SETTINGS_H

#include "scenario/inputs.h"
#include "scenario/megatron/job.h"

enum { FC_MAX_JOB_SETTINGS = 64 };

/* None of them is text, so they outlast the log. */
typedef struct {
    fc_setting items[FC_MAX_JOB_SETTINGS];
    size_t count;
    bool is_hybrid; /* it has layers that the arguments do not size, so no model is among them */
} fc_job_settings;

/* Whether the log holds the job's arguments. */
bool fc_megatron_has_arguments(const fc_megatron_job *job);

/* Refuses a value that its parameter does not allow. */
fc_status fc_megatron_settings(const fc_megatron_job *job, fc_job_settings *settings,
                               fc_error *error);

#endif
