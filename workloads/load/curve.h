/* A job's pace against its GPUs. Each point costs a layout search, so a few are known and the rest
 * are guessed from them. A pace is one over the job's span; 0 where it cannot run. */
#ifndef FC_WORKLOADS_LOAD_CURVE_H
#define FC_WORKLOADS_LOAD_CURVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FC_MAX_CURVE_POINTS = 96 };

typedef struct {
    int64_t gpus;
    double pace;
} fc_pace;

typedef struct {
    double pace_per_gpu; /* the guess while nothing is known */
    size_t count;
    fc_pace points[FC_MAX_CURVE_POINTS]; /* by size */
} fc_curve;

/* A full curve takes no more. */
void fc_curve_add(fc_curve *curve, fc_pace point);

bool fc_curve_has(const fc_curve *curve, int64_t gpus);

/* The fastest point that is known within `gpus`, and the smallest of equals; zeroed if none runs.
 */
fc_pace fc_curve_known(const fc_curve *curve, int64_t gpus);

/* What `gpus` may give. It never falls as they grow, and is infinite where only a trial can tell.
 * Nothing larger than `most_gpus` will be tried. */
fc_pace fc_curve_guess(const fc_curve *curve, int64_t gpus, int64_t most_gpus);

#endif
