#include "workloads/load/curve.h"

#include <math.h>

#include "core/numeric.h"

/* Sizes that lie within this share of two known points are not worth a trial. */
static const double narrow_share = 0.01;

/* Guesses are this much too low, so that a trial tends to land just past its target. */
static const double caution = 0.003;

/* Past a size that cannot run, the next trial is this many times larger. */
enum { LEAP = 3 };

void fc_curve_add(fc_curve *curve, fc_pace point) {
    if (curve->count == FC_MAX_CURVE_POINTS || fc_curve_has(curve, point.gpus)) {
        return;
    }
    size_t place = curve->count++;
    for (; place > 0 && curve->points[place - 1].gpus > point.gpus; place--) {
        curve->points[place] = curve->points[place - 1];
    }
    curve->points[place] = point;
}

static size_t count_within(const fc_curve *curve, int64_t gpus) {
    size_t count = 0;
    while (count < curve->count && curve->points[count].gpus <= gpus) {
        count++;
    }
    return count;
}

bool fc_curve_has(const fc_curve *curve, int64_t gpus) {
    const size_t count = count_within(curve, gpus);
    return count > 0 && curve->points[count - 1].gpus == gpus;
}

fc_pace fc_curve_known(const fc_curve *curve, int64_t gpus) {
    fc_pace best = {0};
    for (size_t i = 0; i < curve->count && curve->points[i].gpus <= gpus; i++) {
        best = curve->points[i].pace > best.pace ? curve->points[i] : best;
    }
    return best;
}

/* Layouts come in steps. Each further trial that ended on this step makes the next one bolder. */
static double boldness(const fc_curve *curve, size_t count, double pace) {
    size_t level = 0;
    while (level < count && curve->points[count - 1 - level].pace >= (1 - caution) * pace) {
        level++;
    }
    return level > 2 ? (double)(1U << fc_min_count((int64_t)level, 8)) / 2 : 1;
}

/* Past the last point the pace is taken to grow in proportion, and between two in a line. */
static double guess_pace(const fc_curve *curve, size_t count, double left_pace, double gpus) {
    const double left_gpus = count > 0 ? (double)curve->points[count - 1].gpus : 0;
    if (count == curve->count) {
        return left_pace > 0
                   ? left_pace * pow(gpus / left_gpus, 1 / boldness(curve, count, left_pace))
               : gpus >= LEAP * left_gpus ? gpus * curve->pace_per_gpu
                                          : 0;
    }
    const fc_pace right = curve->points[count];
    const double along = (gpus - left_gpus) / ((double)right.gpus - left_gpus);
    if (right.pace <= left_pace || left_gpus >= (1 - narrow_share) * (double)right.gpus) {
        return 0;
    }
    if (left_pace == 0) {
        return count == 0 || along >= 0.5 ? right.pace * gpus / (double)right.gpus : 0;
    }
    return left_pace + (right.pace - left_pace) * pow(along, boldness(curve, count, left_pace));
}

fc_pace fc_curve_guess(const fc_curve *curve, int64_t gpus, int64_t most_gpus) {
    const size_t count = count_within(curve, gpus);
    const fc_pace known = fc_curve_known(curve, gpus);
    if (count > 0 && curve->points[count - 1].gpus == gpus) {
        return known;
    }
    const double pace = count == curve->count && gpus >= most_gpus
                            ? (double)INFINITY
                            : (1 - caution) * guess_pace(curve, count, known.pace, (double)gpus);
    return pace > known.pace ? (fc_pace){gpus, pace} : known;
}
