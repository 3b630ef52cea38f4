/* The layout that needs least memory, for a job that does not fit. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_LEAN_H
#define FC_WORKLOADS_TRAINING_SEARCH_LEAN_H

#include "workloads/training/search/space.h"

/* Returns false if no layout can run at all. */
bool fc_search_leanest(const fc_layout_space *space, fc_layout *leanest);

#endif
