/* The measurements that a command line names. */
#ifndef FC_CLI_MEASURED_H
#define FC_CLI_MEASURED_H

#include "calibration/predict.h"
#include "cli/command.h"

/* Reads the data files, and prints the readers' remarks on standard error. */
fc_status cli_read_measurements(const cli_request *request, fc_measurements *set, fc_error *error);

/* Draws measured against predicted, if --plot asks for it. */
fc_status cli_plot_predictions(const cli_request *request, const fc_prediction *predictions,
                               size_t count, fc_arena *arena, fc_error *error);

#endif
