/* A sweep's rows, judged in bands of message size. */
#ifndef FC_CALIBRATION_CHECK_BANDS_H
#define FC_CALIBRATION_CHECK_BANDS_H

#include "calibration/measurements.h"

typedef enum { FC_SIZES_SMALL, FC_SIZES_MEDIUM, FC_SIZES_LARGE, FC_SIZES_LARGEST } fc_size_band;
enum { FC_SIZE_BANDS = FC_SIZES_LARGEST + 1 };

typedef struct {
    const char *name;
    double from_bytes;
    double tolerance; /* the shortfall that passes unless the user gives another */
} fc_band_rule;

extern const fc_band_rule fc_band_rules[FC_SIZE_BANDS];

/* A link test has no middle: it measures either the latency or the bandwidth. */
fc_size_band fc_band_of(const fc_measurement *row, double size_bytes);

typedef struct {
    const fc_measurement *row;
    fc_size_band band;
    double size_bytes; /* 0 for a barrier */
    double predicted_s;
} fc_check_point;

/* The share of the forecast speed that was not delivered; negative if it was beaten. */
static inline double fc_shortfall(const fc_check_point *point) {
    return 1 - point->predicted_s / point->row->measured_s;
}

/* Orders the points by band, and then from the least shortfall to the most. */
void fc_points_sort(fc_check_point *points, size_t count);

/* A band's part of the sorted points. */
typedef struct {
    const fc_check_point *first;
    size_t count;
} fc_band_points;

fc_band_points fc_points_in(const fc_check_point *sorted, size_t count, fc_size_band band);

/* The point that speaks for a band that has any: the median, or the better of the middle two. */
static inline const fc_check_point *fc_band_median(fc_band_points points) {
    return &points.first[(points.count - 1) / 2];
}

#endif
