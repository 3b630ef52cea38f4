/* --plot, --figure and --keep-script. */
#ifndef FC_CLI_PLOT_H
#define FC_CLI_PLOT_H

#include "cli/command.h"
#include "studies/sweep.h"

/* Draws one of the study's own figures. */
fc_status cli_plot_study(const cli_request *request, const fc_study *study, const fc_case *input,
                         const void *result, fc_error *error);

/* Draws `column` over the sweep, evaluating as many of its points as the picture can show. */
fc_status cli_plot_sweep(const cli_request *request, const fc_study *study, const fc_sweep *sweep,
                         const fc_column *column, fc_error *error);

#endif
