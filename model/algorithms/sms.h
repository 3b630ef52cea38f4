/* The streaming multiprocessors that a collective takes from compute. */
#ifndef FC_MODEL_ALGORITHMS_SMS_H
#define FC_MODEL_ALGORITHMS_SMS_H

#include "model/collective.h"

/* `can_offload` tells whether switches could do the work. The count goes by that and not by the
 * algorithm that wins, or a faster link could slow a step at the size where the winner changes. */
double fc_sms_held(const fc_group_path *path, fc_op op, bool can_offload);

#endif
