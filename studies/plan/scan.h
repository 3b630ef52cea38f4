/* The best size of one design. A size's span is within a tie of its least span, which never rises
 * with the size. So a few sizes come close to the best, and only those just below need trying one
 * by one. */
#ifndef FC_STUDIES_PLAN_SCAN_H
#define FC_STUDIES_PLAN_SCAN_H

#include "studies/plan/designs.h"
#include "studies/plan/sizes.h"

typedef struct {
    fc_limits limits;
    fc_proposal best;    /* none if no size meets the limits */
    fc_proposal hope;    /* no size beats this; it is `best` once the scan is exact */
    fc_proposal largest; /* within every limit but the deadline, without a layout; gpus 0 if none */
    fc_breach breach;    /* by the next size after that */
    int64_t next_size;   /* that is left to try; FC_NO_SIZE once it is exact */
} fc_scan;

fc_status fc_sizes_load(const fc_case *input, const fc_designs *designs, size_t design_index,
                        const fc_limits *limits, fc_sizes *sizes, fc_error *error);

/* Comes within a tie of the best size, and finds one if there is any. For the fastest, a design
 * with no span under `most_days` has none. */
void fc_scan_roughly(fc_sizes *sizes, const fc_limits *limits, double most_days, fc_scan *scan);

/* Tries one size more, which drops any nodes that the fastest would leave idle. The
 * scan cannot be finished after it. */
void fc_scan_trim(fc_sizes *sizes, fc_scan *scan);

/* Goes on to the best size. */
void fc_scan_finish(fc_sizes *sizes, fc_scan *scan);

/* Both of those, for one design. */
fc_status fc_scan_design(const fc_case *input, const fc_designs *designs, size_t design_index,
                         const fc_limits *limits, fc_scan *scan, fc_error *error);

#endif
