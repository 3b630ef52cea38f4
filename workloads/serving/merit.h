/* How the search ranks deployments. */
#ifndef FC_WORKLOADS_SERVING_MERIT_H
#define FC_WORKLOADS_SERVING_MERIT_H

#include "workloads/serving/deployment.h"

/* One that does what was asked beats any that does not; then the higher value wins. */
typedef struct {
    bool succeeds;
    double value; /* above 0 for any deployment */
} fc_merit;

/* Whether `merit` is better by more than this share. */
static inline bool fc_merit_beats(fc_merit merit, fc_merit other, double margin) {
    return merit.succeeds != other.succeeds ? merit.succeeds
                                            : merit.value > other.value * (1 + margin);
}

/* A closed loop wants throughput within the targets. A rate without targets wants the lowest
 * latency. Anything else wants the highest rate that meets the targets. The merit of a deployment
 * that cannot beat `rival` may be left at zero. */
fc_merit fc_merit_of(const fc_deployment *deployment, fc_merit rival);

#endif
