/* Which measurements a calibration uses, and when it refuses them. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "calibration/calibrate/steps.h"

/* The first fit is to show the real scatter, so a few rows must not be outweighed by the priors. */
#define FIRST_NOISE 0.1
#define FIRST_OBSERVATIONS 10.0

/* Predictions that span this factor must not come with flat or falling measurements. */
#define TELLING_SPAN 3.0
#define FLAT_SPAN 1.02
#define FALLING (-0.5) /* a correlation */
/* Rounded data sheets let a measurement beat a peak by this factor, and no more. */
#define MOST_OVER_PEAK 1.25
/* Only a row of which the peaks explain this share can show that they were beaten. */
#define PEAK_BOUND_SHARE 0.25
/* Repeats of one case, or a best fit and its data, that lie this far apart are of different things.
 */
#define WILD_FACTOR 4.0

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
    return prediction->failure != NULL || fc_prediction_counts(prediction)
               ? prediction->failure
               : "the figure only repeats the load that was offered";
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

/* Repeats of one case have one prediction. */
static fc_status check_repeats(const fc_calibration *self, fc_error *error) {
    enum { MOST_COMPARED = 500 };
    const size_t count = self->row_count < MOST_COMPARED ? self->row_count : MOST_COMPARED;
    size_t wild = 0;
    for (size_t i = 0; i < count; i++) {
        bool has_wild_repeat = false;
        for (size_t k = 0; k < count && !has_wild_repeat; k++) {
            const double ratio = self->rows[i].row->measured_s / self->rows[k].row->measured_s;
            has_wild_repeat = self->before[i].reading.time_s == self->before[k].reading.time_s &&
                              fc_max(ratio, 1 / ratio) > WILD_FACTOR;
        }
        wild += has_wild_repeat;
    }
    return 4 * wild <= 3 * count
               ? FC_OK
               : FC_REFUSE(error,
                           "the measurements contradict each other: most cases were measured "
                           "twice, over %g times apart; calibrate one cluster at a time, and give "
                           "whatever differs between the runs a column",
                           WILD_FACTOR);
}

static fc_status check_peaks(const fc_calibration *self, fc_error *error) {
    size_t bound = 0;
    size_t beaten = 0;
    double most = 0;
    for (size_t i = 0; i < self->row_count; i++) {
        const fc_reading *reading = &self->before[i].reading;
        const double over = reading->least_share * reading->time_s / self->rows[i].row->measured_s;
        bound += reading->least_share > PEAK_BOUND_SHARE || over > MOST_OVER_PEAK;
        beaten += over > MOST_OVER_PEAK;
        most = fc_max(most, over);
    }
    return 2 * beaten <= bound
               ? FC_OK
               : FC_REFUSE(error,
                           "the measurements contradict the scenario: they ran up to %.2g times as "
                           "fast as its links or GPUs can at their peak; check the unit of the "
                           "times, cluster.gpu, network.link, network.nics_per_node and "
                           "network.sharp",
                           most);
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
    if (span > TELLING_SPAN && measured_span < FLAT_SPAN) {
        return FC_REFUSE(error,
                         "the measurements are constant: every one is %s, whatever was run; check "
                         "that measured_s is the right column",
                         fc_show(self->rows[0].row->measured_s, FC_UNIT_SECONDS).text);
    }
    const bool is_one_figure =
        fc_measured_descriptor_of(self->rows[0].row->kind)->figure_count <= 1;
    if (is_one_figure && span > TELLING_SPAN &&
        gsl_stats_correlation(measured, 1, expected, 1, count) < FALLING) {
        return FC_REFUSE(error, "the measurements are contradictory: the times fall as the work "
                                "grows; check that measured_s holds times, not bandwidths");
    }
    return FC_OK;
}

fc_status fc_calibration_take_rows(const fc_measurements *set, fc_calibration *self,
                                   fc_error *error) {
    FC_TRY(fc_predict_all(set, &self->inputs, FC_POINTS_ONLY, &self->arena, &self->before, error));
    self->rows = fc_arena_alloc(&self->arena, set->count, sizeof *self->rows);
    const double weight = fc_max(1, FIRST_OBSERVATIONS / (double)set->count);
    omission omitted[MOST_OMISSIONS] = {{0}};
    for (size_t i = 0; self->rows != NULL && i < set->count; i++) {
        const char *reason = why_omitted(&self->before[i], self->keys_are_named);
        if (reason != NULL) {
            count_omission(omitted, reason, &set->rows[i]);
        } else {
            self->before[self->row_count] = self->before[i];
            self->rows[self->row_count++] = (fc_weighted_row){&set->rows[i], weight, FIRST_NOISE};
        }
    }
    word_omissions(omitted, self);
    if (self->arena.exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    if (self->row_count == 0) {
        return FC_REFUSE(error, "no measurement can be fitted: %s", self->omissions[0]);
    }
    FC_TRY(check_trend(self, error));
    FC_TRY(check_repeats(self, error));
    return self->keys_are_named ? FC_OK : check_peaks(self, error);
}

fc_status fc_calibration_check_fit(const fc_calibration *self, fc_error *error) {
    size_t wild = 0;
    for (size_t i = 0; i < self->row_count; i++) {
        wild += self->after[i].failure != NULL ||
                fabs(fc_prediction_log_error(&self->after[i])) > log(WILD_FACTOR);
    }
    return 4 * wild <= 3 * self->row_count
               ? FC_OK
               : FC_REFUSE(error,
                           "the measurements contradict the scenario: the best fit still misses "
                           "most of them more than %g times over; check the unit of the times, and "
                           "see each row with `fabricast validate --format csv`",
                           WILD_FACTOR);
}
