#include "cli/plot.h"

fc_status cli_plot_study(const cli_request *request, const fc_study *study, const fc_case *input,
                         const void *result, fc_error *error) {
    (void)request;
    (void)study;
    (void)input;
    (void)result;
    return FC_FAIL(error, "not built yet");
}

fc_status cli_plot_sweep(const cli_request *request, const fc_study *study, const fc_sweep *sweep,
                         const fc_column *column, fc_error *error) {
    (void)request;
    (void)study;
    (void)sweep;
    (void)column;
    return FC_FAIL(error, "not built yet");
}
