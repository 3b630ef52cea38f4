/* fc_resolve for many rows. It keeps the scenario that each choice of presets gives, so that a row
 * costs one copy, or none if it sets the same keys as the row before. Each thread needs its own. */
#ifndef FC_SCENARIO_RESOLVER_H
#define FC_SCENARIO_RESOLVER_H

#include "scenario/resolve.h"

enum { FC_RESOLVER_SLOTS = 256, FC_RESOLVER_KEYS = 32 };

/* Start from `(fc_resolver){.inputs = ...}`. */
typedef struct {
    const fc_inputs *inputs;
    struct fc_resolver_slot *slots[FC_RESOLVER_SLOTS];
    const struct fc_resolver_slot *last_slot; /* of the row before, or NULL */
    fc_key last_keys[FC_RESOLVER_KEYS];
    size_t last_count;
} fc_resolver;

/* `scenario` is the same in every call, and stays as a call that succeeds leaves it. */
fc_status fc_resolver_load(fc_resolver *resolver, const fc_setting *row, size_t row_count,
                           fc_scenario *scenario, fc_error *error);
void fc_resolver_free(fc_resolver *resolver);

#endif
