/* What a layout search is asked. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_REQUEST_H
#define FC_WORKLOADS_TRAINING_SEARCH_REQUEST_H

#include "workloads/training/goodput.h"
#include "workloads/training/step/step.h"

/* The global batches allowed, in sequences. */
typedef struct {
    int64_t least, most;
} fc_batch_window;

typedef struct {
    const fc_job *job;
    fc_hazards hazards;
    fc_layout given; /* the search chooses what is on FC_AUTO, and ZeRO's stage if it is FC_UNSET */
    fc_batch_window batches;
    bool size_is_free; /* a plan is sizing the cluster, so a recipe need not fill it */
    bool really_ran;   /* answer even against the stack's rules, or if nothing seems to fit */
    double most_days;  /* if not 0, there is no answer unless a layout takes less */
    struct fc_search_memo *memo; /* or NULL */
} fc_search_request;

#endif
