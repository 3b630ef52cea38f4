#include "scenario/phases_file.h"

fc_status fc_phases_read(const cJSON *list, fc_arena *arena, const fc_phase_list **phases,
                         fc_error *error) {
    (void)list;
    (void)arena;
    (void)phases;
    return FC_FAIL(error, "not built yet");
}
