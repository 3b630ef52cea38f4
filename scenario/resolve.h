/* From layers to one scenario. Later layers win:
 *   table defaults < link presets < GPU, optical, model and stack presets < shipped constants
 *   < the user's constants < network.file, training.log < scenario files and --set
 *   < the row of a sweep or case table.
 * What a GPU preset says of a fabric holds only while that fabric has the GPU's usual link. */
#ifndef FC_SCENARIO_RESOLVE_H
#define FC_SCENARIO_RESOLVE_H

#include "scenario/inputs.h"
#include "scenario/scenario.h"

/* The scenario borrows text from `inputs` and `row`. */
fc_status fc_resolve(const fc_inputs *inputs, const fc_setting *row, size_t row_count,
                     fc_scenario *scenario, fc_error *error);

void fc_scenario_put_all(fc_scenario *scenario, const fc_setting *settings, size_t count);

/* Whether a new value of this key changes other values: a preset or `model.hf_config`. */
bool fc_key_selects(fc_key key);

bool fc_constant_applies(const fc_constant *constant, const fc_scenario *scenario);

typedef struct {
    bool from_user;
    fc_standing standing;
    const char *layer;           /* a file, an option, a preset's name or "default" */
    const char *source;          /* may be NULL */
    const fc_constant *constant; /* the constant in force, or NULL */
} fc_origin;

typedef struct {
    fc_origin of[FC_MAX_GROUPS][FC_MAX_GROUP_ROWS];
} fc_origins;

/* The origins of all keys, for the cost of one. */
void fc_origins_of(const fc_inputs *inputs, const fc_scenario *scenario, fc_origins *origins);

/* Where the scenario's value of `key` came from. */
fc_origin fc_origin_of(const fc_inputs *inputs, const fc_scenario *scenario, fc_key key);

#endif
