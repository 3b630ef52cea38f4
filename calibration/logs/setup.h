/* The hardware and operation of a logged run: the log's word first, then the scenario's. */
#ifndef FC_CALIBRATION_LOGS_SETUP_H
#define FC_CALIBRATION_LOGS_SETUP_H

#include "calibration/logs/format.h"
#include "scenario/resolve.h"

enum { FC_MAX_RUN_SETTINGS = 96 };

typedef struct {
    fc_setting settings[FC_MAX_RUN_SETTINGS]; /* with room for one more, the size */
    size_t setting_count;
    fc_scenario scenario;           /* with the settings applied */
    char account[FC_MESSAGE_BYTES]; /* the run in words, with where each fact came from */
    unsigned clues;                 /* the run's, as they read on the scenario's network */
    bool has_nic_count;             /* from the user */
    bool outruns_link;              /* a link test that the scenario's NICs cannot have carried */
    const char *shortcoming; /* how the log shows less than the scenario describes, or NULL */
} fc_run_setup;

fc_status fc_run_set_up(const fc_log_run *run, const fc_inputs *inputs, fc_run_setup *setup,
                        fc_error *error);

/* The parameter that a run's ranks set: job.gpus where the cluster's wiring, its sites or the job's
 * placement make the rest of it matter, and otherwise the one that sizes the scenario's job. */
const int64_t *fc_run_ranks_member(const fc_scenario *scenario);

#endif
