/* Usage: refit STEP TABLE.csv...
 * STEP is a kind of calibration/kinds/, `ground` or `accuracy`. The program is rebuilt between
 * steps, so each one works on the constants that the last one wrote. */
#include <gsl/gsl_errno.h>
#include <stdio.h>

#include "calibration/measurement_file.h"
#include "calibration/refit/reach.h"
#include "tools/refit/refit.h"

static fc_status measure_accuracy(fc_measurements *set, fc_inputs *learnt, refit_results *results,
                                  fc_error *error) {
    *results = (refit_results){.set = set, .ranges = learnt};
    FC_TRY(fc_predict_all(set, learnt, FC_POINTS_ONLY, &set->arena, &results->fitted, error));
    FC_TRY(fc_add_reaches(results->fitted, set->count, NULL, learnt, error));
    FC_TRY(fc_predict_left_out(set, learnt, &results->left_out, error));
    FC_TRY(refit_ranges(results, learnt, error));
    FC_TRY(fc_predict_all(set, learnt, FC_WITH_RANGES, &set->arena, &results->fitted, error));
    for (size_t c = 0; c < FC_ROW_CLASSES; c++) {
        const fc_row_filter filter = {&fc_row_classes[c], NULL};
        fc_class_figures *figures = &results->figures[c];
        FC_TRY(fc_accuracy_of(results->fitted, set->count, filter, &figures->fitted, error));
        FC_TRY(fc_accuracy_of(results->left_out.predictions, set->count, filter, &figures->left_out,
                              error));
    }
    return FC_OK;
}

static fc_status run_step(const char *step, fc_measurements *set, fc_inputs *learnt,
                          fc_error *error) {
    for (fc_measured_kind kind = 0; kind < (unsigned)FC_MEASURED_KINDS; kind++) {
        const fc_measured_descriptor *descriptor = fc_measured_descriptor_of(kind);
        if (descriptor->constants_path != NULL && strcmp(step, descriptor->name) == 0) {
            return refit_constants(kind, set, error);
        }
    }
    if (strcmp(step, "ground") == 0) {
        return refit_ground(set, error);
    }
    if (strcmp(step, "accuracy") != 0) {
        return FC_REFUSE(error, "unknown step \"%s\"; mk/refit.mk lists them", step);
    }
    refit_results results;
    fc_status status = measure_accuracy(set, learnt, &results, error);
    status = status == FC_OK ? refit_shipped_figures(&results, error) : status;
    status = status == FC_OK ? refit_accuracy_page(&results, error) : status;
    fc_left_out_free(&results.left_out);
    return status;
}

int main(int argc, char **argv) {
    gsl_set_error_handler_off();
    const fc_inputs shipped = {0};
    fc_inputs learnt = {0};
    fc_measurements set = {0};
    fc_error error;
    fc_status status = argc < 3 ? FC_REFUSE(&error, "usage: refit STEP TABLE.csv...")
                                : fc_measurements_read(&set, (const char *const *)argv + 2,
                                                       (size_t)argc - 2, &shipped, &error);
    if (status == FC_OK) {
        status = run_step(argv[1], &set, &learnt, &error);
    }
    if (status != FC_OK) {
        fprintf(stderr, "refit: %s\n", error.message);
    }
    fc_arena_free(&learnt.arena);
    fc_arena_free(&set.arena);
    return status != FC_OK;
}
