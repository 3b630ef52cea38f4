/* The best size of one design. */
#ifndef FC_STUDIES_PLAN_SCAN_H
#define FC_STUDIES_PLAN_SCAN_H

#include "studies/plan/proposal.h"

typedef struct {
    fc_proposal best;    /* none if no size meets the limits */
    fc_proposal largest; /* within every limit but the deadline, without a layout; gpus 0 if none */
    fc_breach breach;    /* by the next size after that */
} fc_scan;

/* `design` is as fc_design_load leaves it. The answer does not depend on the number of threads. */
fc_scan fc_scan_sizes(const fc_case *design, size_t design_index, const fc_limits *limits,
                      fc_objective objective);

/* The GPUs that sizes are multiples of: a node, or a rack less its idle GPUs. */
int64_t fc_size_unit(const fc_scenario *scenario, int64_t idle_gpus);

/* FC_OK if the design can run at some round size of up to `most_gpus`, and otherwise why not. */
fc_status fc_scan_probe(const fc_case *design, const fc_limits *limits, int64_t most_gpus,
                        fc_error *error);

#endif
