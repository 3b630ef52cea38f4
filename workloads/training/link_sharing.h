/* Bandwidth freeing: what the experts' all-to-all gains when a reduction on its link shrinks. */
#ifndef FC_WORKLOADS_TRAINING_LINK_SHARING_H
#define FC_WORKLOADS_TRAINING_LINK_SHARING_H

#include "core/numeric.h"

/* Shares of one link, without and with in-network reduction. */
typedef struct {
    double reduction_off, reduction_on;
    double alltoall_off, alltoall_on;
    double alltoall_speedup;
} fc_link_shares;

/* The two keep the link busy for these times in each step; `alltoall_s` is above 0. Run together
 * they fill it, so the reduction holds r = reduction / (reduction + all-to-all). When its traffic
 * falls to k of what it was it holds k r, and the all-to-all speeds up by (1 - k r) / (1 - r).
 * Switches that would add traffic are not used, so k is at most 1. */
static inline fc_link_shares fc_link_shares_of(double reduction_off_s, double reduction_on_s,
                                               double alltoall_s) {
    const double period_s = reduction_off_s + alltoall_s;
    const double off = reduction_off_s / period_s;
    const double on = fc_min(reduction_on_s / period_s, off);
    return (fc_link_shares){.reduction_off = off,
                            .reduction_on = on,
                            .alltoall_off = alltoall_s / period_s,
                            .alltoall_on = 1 - on,
                            .alltoall_speedup = (1 - on) * period_s / alltoall_s};
}

#endif
