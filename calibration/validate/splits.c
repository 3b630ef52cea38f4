#include "calibration/validate/splits.h"

#include <stdlib.h>

#include "calibration/calibrate/calibrate.h"

enum { MOST_DRAWS = 20 };

static double place_of(const fc_prediction *row, fc_split_axis axis) {
    const fc_trial *setup = &row->setup;
    const fc_job_size *job = &row->reading.job;
    if (axis == FC_SPLIT_SCALE) {
        return setup->gpus;
    }
    if (axis == FC_SPLIT_OPERATION) {
        return 2 * ((double)setup->op + (double)job->precision) + setup->has_experts;
    }
    return setup->largest_bytes > 0 ? setup->largest_bytes
           : job->parameters > 0    ? job->parameters
                                    : row->reading.time_s;
}

static bool is_fitted(const fc_prediction *row, fc_split split) {
    const double place = place_of(row, split.axis);
    const bool is_upper =
        split.axis == FC_SPLIT_OPERATION ? place != split.threshold : place > split.threshold;
    return is_upper == split.fits_upper;
}

bool fc_split_draw(const fc_prediction *rows, size_t count, unsigned short random[3],
                   fc_split *split) {
    for (int draw = 0; draw < MOST_DRAWS; draw++) {
        split->threshold = place_of(&rows[(size_t)(erand48(random) * (double)count)], split->axis);
        size_t fitted = 0;
        for (size_t i = 0; i < count; i++) {
            fitted += is_fitted(&rows[i], *split);
        }
        if (fitted >= FC_FEWEST_SPLIT_ROWS && count - fitted >= FC_FEWEST_SPLIT_ROWS) {
            return true;
        }
    }
    return false;
}

typedef struct {
    fc_measurements fitted, unseen;
    fc_calibration calibration;
} attempt;

static fc_status judge(attempt *self, const fc_inputs *inputs, const fc_row_class *row_class,
                       fc_accuracy *accuracy, fc_error *error) {
    fc_prediction *predictions = NULL;
    FC_TRY(fc_predict_all(&self->unseen, inputs, FC_WITH_RANGES, &self->unseen.arena, &predictions,
                          error));
    return fc_accuracy_of(predictions, self->unseen.count, (fc_row_filter){row_class, NULL},
                          accuracy, error);
}

static fc_status calibrate_and_judge(attempt *self, const fc_inputs *start,
                                     const fc_row_class *row_class, fc_split_outcome *outcome,
                                     fc_error *error) {
    FC_TRY(judge(self, start, row_class, &outcome->before, error));
    const fc_status status = fc_calibrate(&self->fitted, start, NULL, 0, &self->calibration, error);
    if (status == FC_BAD_INPUT) {
        outcome->was_refused = true;
        outcome->after = outcome->before;
        return FC_OK;
    }
    FC_TRY(status);
    return judge(self, &self->calibration.inputs, row_class, &outcome->after, error);
}

fc_status fc_split_try(const fc_prediction *rows, size_t count, const fc_inputs *start,
                       fc_split split, const fc_row_class *row_class, fc_split_outcome *outcome,
                       fc_error *error) {
    attempt self = {0};
    *outcome = (fc_split_outcome){0};
    fc_status status = FC_OK;
    for (size_t i = 0; status == FC_OK && i < count; i++) {
        status = fc_measurements_add(is_fitted(&rows[i], split) ? &self.fitted : &self.unseen,
                                     rows[i].row, error);
    }
    if (status == FC_OK) {
        status = calibrate_and_judge(&self, start, row_class, outcome, error);
    }
    fc_calibration_free(&self.calibration);
    fc_arena_free(&self.fitted.arena);
    fc_arena_free(&self.unseen.arena);
    return status;
}
