#include "cli/measured.h"

#include "calibration/measurement_file.h"
#include "calibration/validate/validation.h"
#include "cli/output.h"
#include "cli/plot.h"

fc_status cli_read_measurements(const cli_request *request, fc_measurements *set, fc_error *error) {
    const fc_status status = fc_measurements_read(
        set, request->data_files.items, request->data_files.count, &request->inputs, error);
    for (size_t i = 0; i < set->remark_count; i++) {
        cli_remark("%s", set->remarks[i]);
    }
    return status;
}

fc_status cli_plot_predictions(const cli_request *request, const fc_prediction *predictions,
                               size_t count, fc_arena *arena, fc_error *error) {
    const fc_accuracy_point *points = fc_validation_points(predictions, count, arena);
    return points == NULL ? FC_OUT_OF_MEMORY(error)
                          : cli_plot_accuracy(request, points, count, error);
}
