/* Reads the `phases` list of a scenario. docs/workloads.md gives the format. */
#ifndef FC_SCENARIO_PHASES_FILE_H
#define FC_SCENARIO_PHASES_FILE_H

#include "scenario/json.h"
#include "workloads/phases/phases.h"

fc_status fc_phases_read(const cJSON *list, fc_arena *arena, const fc_phase_list **phases,
                         fc_error *error);

/* The keys of a phase; NULL past the last. Besides them a phase may hold "note", and a block holds
 * "phases", a list of the same form. `initial` is NULL for a key without a default. */
const fc_parameter *fc_phase_field_at(size_t index);

#endif
