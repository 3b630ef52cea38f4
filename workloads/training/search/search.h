/* The one layout search, for `train`, `plan` and all that is built on them. docs/layouts.md says
 * what it covers. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_SEARCH_H
#define FC_WORKLOADS_TRAINING_SEARCH_SEARCH_H

#include "workloads/training/search/choice.h"

/* A given batch, or else `least` to `most` sequences, either of which may be FC_AUTO. */
fc_batch_window fc_batch_window_of(const fc_training_spec *training, int64_t least, int64_t most);

/* With nothing left to choose it is one fc_step_evaluate. FC_BAD_INPUT if no layout can run or none
 * fits; in the second case choice->step has the layout and memory of the leanest, if there is an
 * `error` to word. FC_INFEASIBLE if none takes under request->most_days. */
fc_status fc_layout_search(const fc_search_request *request, fc_layout_choice *choice,
                           fc_error *error);

#endif
