/* How a layout lies on the sites that its GPUs take. */
#ifndef FC_WORKLOADS_TRAINING_STEP_SITING_H
#define FC_WORKLOADS_TRAINING_STEP_SITING_H

#include "workloads/training/step/layout.h"

typedef struct {
    fc_site_split split; /* auto in one site */
    fc_allocation used;
    int64_t whole_sites;    /* each with whole copies of the model: all under dp, else 1 */
    fc_allocation one_part; /* one of those */
} fc_siting;

enum { FC_MOST_SITINGS = 2 };

/* Fills each way that training.site_split allows, and counts them. Refuses if there is none. */
fc_status fc_sitings_of(const fc_job *job, const fc_split *split, fc_siting *sitings, size_t *count,
                        fc_error *error);

/* Places `group`, which is all or part of `replicas`. */
void fc_place_replicas(const fc_job *job, const fc_siting *siting, const fc_replicas *replicas,
                       fc_group group, fc_group_path *path);

#endif
