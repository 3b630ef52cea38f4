/* The choice among the layouts that tie. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_SIMPLIFY_H
#define FC_WORKLOADS_TRAINING_SEARCH_SIMPLIFY_H

#include "workloads/training/search/choice.h"
#include "workloads/training/search/ledger.h"

/* The simplest contender that still ties at its usual batch, or else the simplest as it is; and of
 * that, as few virtual stages as stay within half the tie. The ledger must have a contender. */
fc_status fc_choose_simplest(const fc_search_request *request, const fc_ledger *ledger,
                             fc_layout_choice *choice);

/* The batch nearest training.batch_tokens that this layout may have, up to its own. */
int64_t fc_usual_batch(const fc_search_request *request, const fc_layout *layout);

#endif
