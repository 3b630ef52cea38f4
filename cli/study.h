/* The command behind every study. cli/study.c sends a request down one of these four ways. */
#ifndef FC_CLI_STUDY_H
#define FC_CLI_STUDY_H

#include "cli/command.h"

typedef struct {
    const cli_request *request;
    const fc_study *study;
    const cli_alternatives *alternatives;
    const fc_column *followed; /* by --plot, --range and --solve */
    bool follows_by_default;   /* no option named it */
    const char *target;        /* what follows '=' in --target, or NULL */
    int threads;
    fc_arena *arena;
} cli_study_run;

fc_status cli_run_study(const cli_request *request, fc_error *error);

fc_status cli_run_single(const cli_study_run *run, fc_error *error);
fc_status cli_run_comparison(const cli_study_run *run, fc_error *error);
fc_status cli_run_batch(const cli_study_run *run, fc_error *error);
fc_status cli_run_solve(const cli_study_run *run, fc_error *error);

#endif
