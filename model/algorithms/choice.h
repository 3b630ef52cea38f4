/* Chooses among the algorithms of this folder. */
#ifndef FC_MODEL_ALGORITHMS_CHOICE_H
#define FC_MODEL_ALGORITHMS_CHOICE_H

#include "model/terms.h"

/* The fastest algorithm that the name covers, in one stage over the whole group. */
fc_status fc_choose(const fc_group_path *path, fc_op op, fc_algorithm algorithm, double size_bytes,
                    fc_collective_time *time, fc_terms *terms, fc_error *error);

/* Whether `auto` covers this algorithm there. */
bool fc_choice_includes(const fc_group_path *path, fc_op op, fc_algorithm algorithm);

#endif
