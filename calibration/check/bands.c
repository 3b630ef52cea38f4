#include "calibration/check/bands.h"

#include <stdlib.h>

const fc_band_rule fc_band_rules[FC_SIZE_BANDS] = {
    [FC_SIZES_SMALL] = {"small", 0, 0.5},
    [FC_SIZES_MEDIUM] = {"medium", 256 << 10, 0.5},
    [FC_SIZES_LARGE] = {"large", 128 << 20, 0.25},
    [FC_SIZES_LARGEST] = {"largest", 1 << 30, 0.1},
};

fc_size_band fc_band_of(const fc_measurement *row, double size_bytes) {
    if (row->kind == FC_MEASURED_LINK) {
        const bool is_latency = row->probe.kind != FC_PROBE_STREAM &&
                                size_bytes < fc_band_rules[FC_SIZES_MEDIUM].from_bytes;
        return is_latency ? FC_SIZES_SMALL : FC_SIZES_LARGEST;
    }
    /* nccl-tests rounds a size down to whole parts for each rank, which must not change its band.
     */
    const double rounding = 1.01;
    fc_size_band band = FC_SIZES_LARGEST;
    while (rounding * size_bytes < fc_band_rules[band].from_bytes) {
        band--;
    }
    return band;
}

static int compare_points(const void *left, const void *right) {
    const fc_check_point *a = left;
    const fc_check_point *b = right;
    if (a->band != b->band) {
        return a->band < b->band ? -1 : 1;
    }
    const double gap = fc_shortfall(a) - fc_shortfall(b);
    return gap != 0 ? (gap > 0) - (gap < 0) : (a->row > b->row) - (a->row < b->row);
}

void fc_points_sort(fc_check_point *points, size_t count) {
    qsort(points, count, sizeof *points, compare_points);
}

fc_band_points fc_points_in(const fc_check_point *sorted, size_t count, fc_size_band band) {
    fc_band_points points = {sorted, 0};
    for (size_t i = 0; i < count; i++) {
        points.first += sorted[i].band < band;
        points.count += sorted[i].band == band;
    }
    return points;
}
