/* fc_resolve for many rows. It keeps the scenario that each choice of presets gives, so that a row
 * costs one copy. Each thread needs its own. */
#ifndef FC_SCENARIO_RESOLVER_H
#define FC_SCENARIO_RESOLVER_H

#include "scenario/resolve.h"

enum { FC_RESOLVER_SLOTS = 256 };

/* Start from `(fc_resolver){.inputs = ...}`. */
typedef struct {
    const fc_inputs *inputs;
    struct fc_resolver_slot *slots[FC_RESOLVER_SLOTS];
} fc_resolver;

fc_status fc_resolver_load(fc_resolver *resolver, const fc_setting *row, size_t row_count,
                           fc_scenario *scenario, fc_error *error);
void fc_resolver_free(fc_resolver *resolver);

#endif
