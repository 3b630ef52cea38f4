/* Reads the `phases` list of a scenario. */
#ifndef FC_SCENARIO_PHASES_FILE_H
#define FC_SCENARIO_PHASES_FILE_H

#include "scenario/json.h"
#include "workloads/phases.h"

fc_status fc_phases_read(const cJSON *list, fc_arena *arena, const fc_phase_list **phases,
                         fc_error *error);

#endif
