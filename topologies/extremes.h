/* The largest of many random counts. A job waits for its fullest link, so this sets its pace. */
#ifndef FC_TOPOLOGIES_EXTREMES_H
#define FC_TOPOLOGIES_EXTREMES_H

#include "core/numeric.h"

/* The successes of `trials`, each with this chance. `trials` need not be whole. */
typedef struct {
    double trials;
    double chance;
} fc_binomial;

static inline double fc_binomial_mean(fc_binomial count) {
    return count.trials * count.chance;
}

/* The mean of the largest of `copies` standard normal variables. */
double fc_largest_normal(double copies);

/* The mean of the larger of `least` and the largest of `copies` independent counts. */
double fc_largest_count(fc_binomial count, double copies, double least);

/* The mean of the counts that are among the largest `share` of very many. */
double fc_mean_of_largest(fc_binomial count, double share);

#endif
