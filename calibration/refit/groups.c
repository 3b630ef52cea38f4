#include "calibration/refit/groups.h"

static fc_status sort_rows(const fc_measurements *set, bool by_publisher, fc_arena *arena,
                           fc_groups *groups, fc_error *error) {
    *groups = (fc_groups){.names = fc_arena_alloc(arena, set->count, sizeof *groups->names),
                          .sizes = fc_arena_alloc(arena, set->count, sizeof *groups->sizes),
                          .of_row = fc_arena_alloc(arena, set->count, sizeof *groups->of_row)};
    if (arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < set->count; i++) {
        const fc_measurement *row = &set->rows[i];
        const char *name = by_publisher ? row->publisher : row->group;
        size_t group = 0;
        while (group < groups->count && strcmp(groups->names[group], name) != 0) {
            group++;
        }
        if (group == FC_MAX_MEASURED_GROUPS) {
            return FC_REFUSE(error, "%s:%zu: more than %d groups; a group is one whole cluster",
                             row->file, row->line, FC_MAX_MEASURED_GROUPS);
        }
        if (group == groups->count) {
            groups->names[groups->count++] = name;
        }
        groups->sizes[group]++;
        groups->of_row[i] = group;
    }
    return FC_OK;
}

fc_status fc_groups_find(const fc_measurements *set, fc_arena *arena, fc_groups *groups,
                         fc_error *error) {
    return sort_rows(set, false, arena, groups, error);
}

fc_status fc_folds_find(const fc_measurements *set, fc_arena *arena, fc_groups *folds,
                        fc_error *error) {
    FC_TRY(sort_rows(set, true, arena, folds, error));
    return folds->count > 1 ? FC_OK : sort_rows(set, false, arena, folds, error);
}
