/* The sizes that one design comes in: whole nodes or racks, numbered from 0. */
#ifndef FC_STUDIES_PLAN_SIZES_H
#define FC_STUDIES_PLAN_SIZES_H

#include "studies/plan/proposal.h"

enum { FC_NO_SIZE = -1 };

typedef struct {
    fc_case sized; /* at the size last built; its links are prepared once */
    const fc_plannable *workload;
    size_t design_index;
    int64_t unit;  /* GPUs */
    bool is_fixed; /* to one size, of one unit */
} fc_sizes;

/* `sizes->sized` must be as fc_design_load leaves it. */
void fc_sizes_open(size_t design_index, const fc_limits *limits, fc_sizes *sizes);

int64_t fc_size_gpus(const fc_sizes *sizes, int64_t size);

/* The first size with at least this many GPUs. */
int64_t fc_size_holding(const fc_sizes *sizes, double gpus);

/* Builds and prices the nearest size that can be built, from `size` down to `least`. Returns it, or
 * FC_NO_SIZE. */
int64_t fc_size_build(fc_sizes *sizes, int64_t size, int64_t least, fc_proposal *proposal);

/* The largest size within the limits, or FC_NO_SIZE. `breach` is what the next one breaks. */
int64_t fc_largest_size(fc_sizes *sizes, const fc_limits *limits, fc_proposal *largest,
                        fc_breach *breach);

/* Lays out the size last built. Returns false if nothing runs in under `most_days`. */
bool fc_size_fit(fc_sizes *sizes, double most_days, fc_proposal *proposal);

#endif
