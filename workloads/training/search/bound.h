/* The two walks over a layout space. Each returns false, and leaves `best` alone, if it finds
 * nothing. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_BOUND_H
#define FC_WORKLOADS_TRAINING_SEARCH_BOUND_H

#include "workloads/training/search/space.h"

/* The fastest layout that fits in memory and takes less than `beat_s` for the largest batch. */
bool fc_search_fastest(const fc_job *job, const fc_layout_space *space, double beat_s,
                       fc_step *best);

/* The layout that needs least memory, without its times. */
bool fc_search_leanest(const fc_job *job, const fc_layout_space *space, fc_step *best);

#endif
