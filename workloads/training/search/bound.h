/* Branch and bound over a layout space. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_BOUND_H
#define FC_WORKLOADS_TRAINING_SEARCH_BOUND_H

#include "workloads/training/search/ledger.h"
#include "workloads/training/search/space.h"

/* Enters in an open ledger the layouts that fit and could win. */
void fc_search_fastest(const fc_layout_space *space, fc_ledger *ledger);

#endif
