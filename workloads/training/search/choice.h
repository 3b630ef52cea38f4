/* A layout with the days that it takes. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_CHOICE_H
#define FC_WORKLOADS_TRAINING_SEARCH_CHOICE_H

#include "workloads/training/search/request.h"

typedef struct {
    fc_step step; /* of the simplest layout within training.layout_tie of the fastest */
    fc_job_goodput goodput;
    double days;
    fc_layout fastest;
    double fastest_days; /* which more GPUs never lengthen */
    int64_t needed_gpus; /* the smallest allocation that holds all the layouts that tie */
} fc_layout_choice;

/* For one layout with nothing on auto, whether or not it fits. */
fc_status fc_layout_evaluate(const fc_search_request *request, const fc_layout *layout,
                             fc_layout_choice *choice, fc_error *error);

/* Its GPUs, or where it leaves some of each domain idle, the first GPU of its last domain. */
int64_t fc_gpus_to_hold(const fc_system *system, const fc_layout *layout);

#endif
