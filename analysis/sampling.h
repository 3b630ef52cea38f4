/* Seeded draws of the inputs that the user gave ranges. */
#ifndef FC_ANALYSIS_SAMPLING_H
#define FC_ANALYSIS_SAMPLING_H

#include "analysis/case.h"

enum { FC_MAX_DRAWS = 400 };

/* The result for a case whose scenario has just been changed; FC_ABSENT if there is none. */
typedef double (*fc_draw_fn)(fc_case *drawn, void *context);

/* Fills `results` from a Latin hypercube (McKay, Beckman and Conover, 1979): each input takes every
 * one of `count` equally likely values once, in its own shuffled order. Inputs are taken to be
 * independent. Counts are drawn as round as the ends of their range, and rounder where that has no
 * result. `drawn` is left at some draw. */
void fc_draws_run(fc_case *drawn, size_t count, fc_draw_fn result_of, void *context,
                  double *results);

/* The probability at the middle of one of `count` equal strata. */
static inline double fc_stratum_middle(size_t stratum, size_t count) {
    return ((double)stratum + 0.5) / (double)count;
}

#endif
