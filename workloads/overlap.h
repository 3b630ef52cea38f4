/* What a transfer still costs when it runs beside compute. */
#ifndef FC_WORKLOADS_OVERLAP_H
#define FC_WORKLOADS_OVERLAP_H

#include "core/numeric.h"

typedef struct {
    double hidden_s;  /* of the transfer, spent beside compute */
    double exposed_s; /* added to the compute time */
} fc_overlap;

/* The software hides at most `hideable` of a transfer, and only while there is compute to run.
 * Meanwhile the transfer holds `sm_share` of the multiprocessors, so compute advances at
 * 1 - sm_share of its rate:
 *   hidden = min(hideable x transfer, compute / (1 - sm_share))
 *   exposed = transfer - hidden x (1 - sm_share) */
static inline fc_overlap fc_overlap_of(double transfer_s, double compute_s, double hideable,
                                       double sm_share) {
    const double compute_rate = 1 - sm_share;
    if (compute_rate <= 0) {
        return (fc_overlap){.exposed_s = transfer_s};
    }
    const double done_s = fc_min(hideable * transfer_s * compute_rate, compute_s);
    return (fc_overlap){.hidden_s = done_s / compute_rate, .exposed_s = transfer_s - done_s};
}

#endif
