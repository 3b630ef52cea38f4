/* The time that each measurement may take, and the bands of message size in which they are judged.
 */
#ifndef FC_CALIBRATION_CHECK_BANDS_H
#define FC_CALIBRATION_CHECK_BANDS_H

#include "analysis/case.h"
#include "calibration/measurements.h"

typedef enum { FC_SIZES_SMALL, FC_SIZES_MEDIUM, FC_SIZES_LARGE, FC_SIZES_LARGEST } fc_size_band;
enum { FC_SIZE_BANDS = FC_SIZES_LARGEST + 1 };

typedef struct {
    const char *name;
    double from_bytes;
    double tolerance; /* the shortfall that passes, before any widening */
} fc_band_rule;

extern const fc_band_rule fc_band_rules[FC_SIZE_BANDS];

typedef struct {
    const fc_measurement *row;
    fc_size_band band;
    double size_bytes; /* 0 for a barrier or an MoE exchange */
    double predicted_s;
    double tolerance;      /* the shortfall that passes under one algorithm */
    fc_algorithm fallback; /* the slowest that a healthy library might choose; auto if none */
    double limit_s;        /* the longest time that passes */
} fc_check_point;

/* The share of the forecast speed that was not delivered; negative if it was beaten. */
static inline double fc_shortfall(const fc_check_point *point) {
    return 1 - point->predicted_s / point->row->measured_s;
}

static inline double fc_allowed_shortfall(const fc_check_point *point) {
    return 1 - point->predicted_s / point->limit_s;
}

/* Whether it passes only because the library may have chosen the fallback. */
static inline bool fc_point_needs_fallback(const fc_check_point *point) {
    return fc_shortfall(point) > point->tolerance && point->row->measured_s <= point->limit_s;
}

/* Whether the job crosses a link that no public measurement stands behind. */
bool fc_case_is_unmeasured(const fc_case *input);

/* Forecasts the row at this size on its loaded case. A `tolerance` other than FC_ABSENT is the
 * shortfall that passes, whatever the band, the link or the algorithm. */
fc_status fc_point_forecast(fc_case *input, const fc_measurement *row, double size_bytes,
                            double tolerance, fc_check_point *point, fc_error *error);

/* The point's time on a changed case, at `stretch` times its size, under the case's algorithm if
 * `algorithm` is auto; 0 if it cannot run there. */
double fc_point_time_s(fc_case *input, const fc_check_point *point, double stretch,
                       fc_algorithm algorithm);

/* Orders the points by band, and then from the farthest under its limit to the farthest over. */
void fc_points_sort(fc_check_point *points, size_t count);

/* A band's part of the sorted points. */
typedef struct {
    const fc_check_point *first;
    size_t count;
} fc_band_points;

fc_band_points fc_points_in(const fc_check_point *sorted, size_t count, fc_size_band band);

/* The point that speaks for a band that has any: the median. Of the middle two it is the worse,
 * unless one noisy size could then decide alone. */
static inline const fc_check_point *fc_band_median(fc_band_points points) {
    return &points.first[points.count > 2 ? points.count / 2 : 0];
}

#endif
