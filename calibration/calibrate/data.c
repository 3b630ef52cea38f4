/* Which measurements a calibration uses, and when it refuses them. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "calibration/calibrate/steps.h"
#include "calibration/validate/accuracy.h"

enum { FEWEST_CASES = 3 };

#define FIRST_NOISE 0.1 /* until a fit has shown the real scatter */

/* Predictions that span this factor must not come with flat or falling measurements. */
#define TELLING_SPAN 3.0
#define FLAT_SPAN 1.02
/* After the fit, these mean that the scenario does not describe what was measured. */
#define WORST_MEDIAN_ERROR 0.35
#define WORST_LARGE_BIAS 0.25
#define WILD_FACTOR 2.0
#define MOST_WILD_SHARE (1.0 / 3)

typedef struct {
    const char *reason;
    const fc_measurement *first;
    size_t rows;
} omission;

enum { MOST_OMISSIONS = 8 };

static const char *why_omitted(const fc_prediction *prediction, bool keys_are_named) {
    if (prediction->row->not_fitted != NULL) {
        return prediction->row->not_fitted;
    }
    if (prediction->row->is_mpi && !keys_are_named) {
        return "MPI's collectives are not NCCL's, so they are fitted only under --fit";
    }
    return prediction->failure;
}

/* The last entry also counts whatever does not fit in the list. */
static void count_omission(omission *list, const char *reason, const fc_measurement *row) {
    size_t i = 0;
    while (i + 1 < MOST_OMISSIONS && list[i].rows > 0 && strcmp(list[i].reason, reason) != 0) {
        i++;
    }
    if (list[i].rows++ == 0) {
        list[i].reason = reason;
        list[i].first = row;
    }
}

static void word_omissions(const omission *list, fc_calibration *self) {
    self->omissions = fc_arena_alloc(&self->arena, MOST_OMISSIONS, sizeof *self->omissions);
    for (size_t i = 0; self->omissions != NULL && i < MOST_OMISSIONS && list[i].rows > 0; i++) {
        self->omissions[self->omission_count++] =
            fc_arena_format(&self->arena, "%zu row%s left out, from %s:%zu on: %s", list[i].rows,
                            list[i].rows == 1 ? " was" : "s were", list[i].first->file,
                            list[i].first->line, list[i].reason);
    }
}

/* Repeats of one case have one prediction, so different predictions count different cases. */
static size_t count_cases(const fc_calibration *self) {
    double seen[FEWEST_CASES];
    size_t count = 0;
    for (size_t i = 0; i < self->row_count && count < FEWEST_CASES; i++) {
        size_t k = 0;
        while (k < count && seen[k] != self->before[i].reading.time_s) {
            k++;
        }
        if (k == count) {
            seen[count++] = self->before[i].reading.time_s;
        }
    }
    return count;
}

static fc_status check_trend(fc_calibration *self, fc_error *error) {
    const size_t count = self->row_count;
    double *measured = fc_arena_alloc(&self->arena, 2 * count, sizeof *measured);
    if (measured == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    double *expected = measured + count;
    for (size_t i = 0; i < count; i++) {
        measured[i] = log(self->rows[i].row->measured_s);
        expected[i] = log(self->before[i].reading.time_s);
    }
    const double span = exp(gsl_stats_max(expected, 1, count) - gsl_stats_min(expected, 1, count));
    const double measured_span =
        exp(gsl_stats_max(measured, 1, count) - gsl_stats_min(measured, 1, count));
    if (measured_span == 1 || (span > TELLING_SPAN && measured_span < FLAT_SPAN)) {
        return FC_REFUSE(error,
                         "the measurements are constant: every one is %s, whatever was run; check "
                         "that measured_s is the right column",
                         fc_show(self->rows[0].row->measured_s, FC_UNIT_SECONDS).text);
    }
    if (span > TELLING_SPAN && gsl_stats_correlation(measured, 1, expected, 1, count) <= 0) {
        return FC_REFUSE(error, "the measurements are contradictory: the times fall as the work "
                                "grows; check that measured_s holds times, not bandwidths");
    }
    return FC_OK;
}

fc_status fc_calibration_take_rows(const fc_measurements *set, fc_calibration *self,
                                   fc_error *error) {
    FC_TRY(fc_predict_all(set, &self->inputs, FC_POINTS_ONLY, &self->arena, &self->before, error));
    self->rows = fc_arena_alloc(&self->arena, set->count, sizeof *self->rows);
    omission omitted[MOST_OMISSIONS] = {{0}};
    for (size_t i = 0; self->rows != NULL && i < set->count; i++) {
        const char *reason = why_omitted(&self->before[i], self->keys_are_named);
        if (reason != NULL) {
            count_omission(omitted, reason, &set->rows[i]);
        } else {
            self->before[self->row_count] = self->before[i];
            self->rows[self->row_count++] = (fc_weighted_row){&set->rows[i], 1, FIRST_NOISE};
        }
    }
    word_omissions(omitted, self);
    if (self->arena.exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    const size_t cases = count_cases(self);
    if (cases < FEWEST_CASES) {
        return FC_REFUSE(error,
                         "too little data: a calibration needs at least %d different cases, such "
                         "as message sizes, and has %zu%s%s",
                         FEWEST_CASES, cases, self->omission_count > 0 ? "; " : "",
                         self->omission_count > 0 ? self->omissions[0] : "");
    }
    return check_trend(self, error);
}

static double wild_share(const fc_calibration *self) {
    size_t wild = 0;
    for (size_t i = 0; i < self->row_count; i++) {
        wild += self->after[i].failure != NULL ||
                fabs(fc_prediction_log_error(&self->after[i])) > log(WILD_FACTOR);
    }
    return (double)wild / (double)self->row_count;
}

fc_status fc_calibration_check_fit(const fc_calibration *self, fc_error *error) {
    fc_accuracy all;
    fc_accuracy large;
    FC_TRY(fc_accuracy_of(self->after, self->row_count, (fc_row_filter){0}, &all, error));
    FC_TRY(fc_accuracy_of(self->after, self->row_count,
                          (fc_row_filter){&fc_row_classes[FC_CLASS_LARGE], NULL}, &large, error));
    if (large.bias > WORST_LARGE_BIAS) {
        return FC_REFUSE(
            error,
            "the measurements contradict the scenario: large messages ran %.2g times "
            "as fast as its links can be fitted to carry them; check the unit of the "
            "times, cluster.gpu, network.link, network.nics_per_node and network.sharp",
            1 + large.bias);
    }
    if (all.median > WORST_MEDIAN_ERROR || wild_share(self) > MOST_WILD_SHARE) {
        return FC_REFUSE(
            error,
            "the measurements contradict each other, the scenario's hardware or the model: "
            "the best fit still misses by %.0f%% at the median, and %.0f%% of the rows "
            "by more than twofold; `fabricast validate --format csv` shows each row",
            100 * all.median, 100 * wild_share(self));
    }
    return FC_OK;
}

fc_weighted_row *fc_calibration_thin(fc_calibration *self, size_t most, size_t *count) {
    *count = self->row_count < most ? self->row_count : most;
    fc_weighted_row *kept = fc_arena_alloc(&self->arena, *count, sizeof *kept);
    const double stride = (double)self->row_count / (double)*count;
    /* One row from each stride, at a place that wanders, so as not to fall in step with a sweep. */
    const double golden_ratio = 0.6180339887498949;
    for (size_t i = 0; kept != NULL && i < *count; i++) {
        const double wander = fmod(golden_ratio * (double)i, 1);
        kept[i] = self->rows[(size_t)(((double)i + wander) * stride)];
        kept[i].weight *= stride;
    }
    return kept;
}
