/* Seeded draws of the inputs that the user gave ranges. */
#ifndef FC_ANALYSIS_SAMPLING_H
#define FC_ANALYSIS_SAMPLING_H

#include "analysis/case.h"

enum { FC_MAX_DRAWS = 400 };

/* A Latin hypercube (McKay, Beckman and Conover, 1979): each input takes every one of `count`
 * equally likely values once, in its own shuffled order. Inputs are taken to be independent. */
typedef struct {
    size_t count;
    uint16_t strata[FC_MAX_RANGES][FC_MAX_DRAWS];
} fc_draws;

void fc_draws_shuffle(const fc_case *input, size_t count, fc_draws *draws);

/* Writes one draw into the case's scenario. */
void fc_draws_apply(const fc_draws *draws, size_t index, fc_case *drawn);

/* The probability at the middle of one of `count` equal strata. */
static inline double fc_stratum_middle(size_t stratum, size_t count) {
    return ((double)stratum + 0.5) / (double)count;
}

#endif
