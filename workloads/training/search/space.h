/* The values that the layout search may give to each setting. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_SPACE_H
#define FC_WORKLOADS_TRAINING_SEARCH_SPACE_H

#include "workloads/training/search/search.h"

enum { FC_MOST_LAYOUT_VALUES = 64 };

typedef struct {
    int64_t values[FC_MOST_LAYOUT_VALUES]; /* ascending */
    size_t count;
} fc_layout_values;

typedef struct {
    int64_t least_batch, most_batch;
    fc_layout_values tp, ep, pp, micro_batch;
    int64_t least_zero, most_zero;
    fc_recompute least_recompute, most_recompute;
    int64_t most_idle_gpus;
    fc_layout lean; /* the user's layout, with the leanest value wherever it is on auto */
} fc_layout_space;

void fc_layout_space_of(const fc_job *job, fc_search_options options, fc_layout_space *space);

/* The virtual stages that go with this many pipeline stages. */
void fc_layout_space_vpp(const fc_job *job, int64_t pp, fc_layout_values *list);

#endif
