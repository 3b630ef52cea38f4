/* The values that the layout search may give to each setting. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_SPACE_H
#define FC_WORKLOADS_TRAINING_SEARCH_SPACE_H

#include "workloads/training/search/request.h"
#include "workloads/training/step/layout.h"

enum { FC_MOST_WAYS = 64, FC_MOST_PIPELINES = 192, FC_MOST_MICRO_BATCHES = 1024 };

/* Ascending. */
typedef struct {
    size_t count;
    int32_t values[FC_MOST_WAYS];
} fc_ways;

/* One number of pipeline stages. */
typedef struct {
    int64_t pp;
    int64_t stage_layers;
    bool is_even;
    int64_t least_vpp, most_vpp;
    double most_chunks; /* fc_even_chunks of most_vpp */
    int64_t least_zero, most_zero;
    fc_stage stages[FC_STAGE_KINDS];

    /* How many of the next options are longer pipelines of the same stages. They need no less time
     * for each GPU and no less memory, so every bound on this one holds for them. */
    size_t followers;
} fc_pipeline_option;

typedef struct {
    const fc_search_request *request;
    fc_ways tp, cp, ep, etp;
    fc_recompute least_recompute, most_recompute;
    size_t pipeline_count, micro_batch_count;
    fc_pipeline_option pipelines[FC_MOST_PIPELINES];
    int32_t micro_batches[FC_MOST_MICRO_BATCHES];
} fc_layout_space;

void fc_layout_space_of(const fc_search_request *request, fc_layout_space *space);

/* The next number of virtual stages below `vpp` that is worth trying; 0 after the last. */
int64_t fc_fewer_virtual_stages(const fc_pipeline_option *option, int64_t vpp);

/* The given layout, with the least value for whatever is on auto but dp and the batch. */
fc_layout fc_plainest_layout(const fc_layout *given);

#endif
