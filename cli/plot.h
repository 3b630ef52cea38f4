/* --plot, --figure and --keep-script. The drawing functions do nothing without --plot. */
#ifndef FC_CLI_PLOT_H
#define FC_CLI_PLOT_H

#include "analysis/comparison.h"
#include "analysis/sensitivity.h"
#include "analysis/sweep.h"
#include "cli/command.h"
#include "reports/accuracy_figure.h"

/* Refuses wrong plot options before any work is done. `sweep` may be NULL. */
fc_status cli_plot_check(const cli_request *request, const fc_study *study, const fc_sweep *sweep,
                         fc_error *error);

/* Draws one of the study's own figures, or `sensitivity`, which is NULL without --range. */
fc_status cli_plot_study(const cli_request *request, const fc_study *study, const fc_case *input,
                         const void *result, const fc_sensitivity *sensitivity, fc_error *error);

/* Draws `column` over the sweep, evaluating as many of its points as the picture can show. */
fc_status cli_plot_sweep(const cli_request *request, const fc_study *study, const fc_sweep *sweep,
                         const fc_column *column, fc_error *error);

/* Draws `column` for each alternative, or the base's figure that --figure names. */
fc_status cli_plot_cases(const cli_request *request, const fc_study *study, const fc_column *column,
                         fc_error *error);
fc_status cli_plot_comparison(const cli_request *request, const fc_study *study,
                              const fc_outcome *outcomes, size_t count, const fc_column *column,
                              fc_error *error);

/* The same two steps for measured against predicted. */
fc_status cli_plot_accuracy_check(const cli_request *request, fc_error *error);
fc_status cli_plot_accuracy(const cli_request *request, const fc_accuracy_point *points,
                            size_t count, fc_error *error);

#endif
