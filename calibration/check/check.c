#include "calibration/check/check.h"

static fc_status add_sweep(fc_check *check, const char *group, fc_sweep *sweep, fc_arena *arena,
                           fc_error *error) {
    size_t at = check->cluster_count;
    while (at > 0 && check->clusters[at - 1].name != group &&
           (group == NULL || check->clusters[at - 1].name == NULL ||
            strcmp(check->clusters[at - 1].name, group) != 0)) {
        at--;
    }
    if (at == 0) {
        check->clusters =
            fc_arena_grow(arena, check->clusters, check->cluster_count, sizeof *check->clusters);
        if (check->clusters == NULL) {
            return FC_OUT_OF_MEMORY(error);
        }
        check->clusters[check->cluster_count] = (fc_cluster){.name = group};
        at = ++check->cluster_count;
    }
    fc_cluster *cluster = &check->clusters[at - 1];
    cluster->sweeps =
        fc_arena_grow(arena, cluster->sweeps, cluster->sweep_count, sizeof(fc_sweep *));
    if (cluster->sweeps == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    cluster->sweeps[cluster->sweep_count++] = sweep;
    check->count++;
    return FC_OK;
}

static fc_status add_measured(const fc_measurements *set, const fc_inputs *inputs, double tolerance,
                              fc_arena *arena, fc_check *check, fc_error *error) {
    for (size_t start = 0, length = 0; start < set->count; start += length) {
        const fc_measurement *first = &set->rows[start];
        length = fc_sweep_length(first, set->count - start);
        fc_sweep *sweep = fc_arena_alloc(arena, 1, sizeof *sweep);
        if (sweep == NULL) {
            return FC_OUT_OF_MEMORY(error);
        }
        FC_TRY(fc_sweep_make(first, length, inputs, tolerance, arena, sweep, error));
        FC_TRY(add_sweep(check, strcmp(first->group, first->file) != 0 ? first->group : NULL, sweep,
                         arena, error));
    }
    return FC_OK;
}

/* The logged runs that gave no measurement, in the order in which they were read. */
static fc_status add_skipped(const fc_measurements *set, fc_arena *arena, fc_check *check,
                             fc_error *error) {
    size_t count = 0;
    for (const fc_run_notes *notes = set->last_run; notes != NULL; notes = notes->earlier) {
        count += notes->skipped != NULL;
    }
    fc_sweep *sweeps = fc_arena_alloc(arena, count + 1, sizeof *sweeps);
    if (sweeps == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    fc_sweep *at = sweeps + count;
    for (const fc_run_notes *notes = set->last_run; notes != NULL; notes = notes->earlier) {
        if (notes->skipped != NULL) {
            *--at = (fc_sweep){.notes = notes, .id = notes->id, .unjudged_reason = notes->skipped};
        }
    }
    for (size_t i = 0; i < count; i++) {
        FC_TRY(add_sweep(check, NULL, &sweeps[i], arena, error));
    }
    return FC_OK;
}

static fc_status examine(fc_cluster *cluster, const fc_inputs *inputs, fc_arena *arena,
                         fc_check *check, fc_error *error) {
    FC_TRY(fc_cluster_compare_peers(cluster, arena, error));
    size_t passed = 0;
    for (size_t i = 0; i < cluster->sweep_count; i++) {
        cluster->failed += fc_sweep_fails(cluster->sweeps[i]);
        passed += fc_sweep_passes(cluster->sweeps[i]);
    }
    check->failed += cluster->failed;
    check->judged += cluster->failed + passed;
    if (cluster->failed == 0) {
        return passed > 0 ? fc_cluster_find_gaps(cluster, inputs, arena, error) : FC_OK;
    }
    FC_TRY(fc_cluster_find_slow_nodes(cluster, arena, error));
    return fc_cluster_diagnose(cluster, inputs, error);
}

fc_status fc_check_run(const fc_measurements *set, const fc_inputs *inputs, double tolerance,
                       fc_arena *arena, fc_check *check, fc_error *error) {
    *check = (fc_check){.has_own_tolerance = !fc_is_absent(tolerance)};
    FC_TRY(add_measured(set, inputs, tolerance, arena, check, error));
    FC_TRY(add_skipped(set, arena, check, error));
    for (size_t i = 0; i < check->cluster_count; i++) {
        FC_TRY(examine(&check->clusters[i], inputs, arena, check, error));
    }
    if (check->judged == 0) {
        return FC_REFUSE(error, "nothing can be judged: %s",
                         check->count > 0 ? check->clusters[0].sweeps[0]->unjudged_reason
                                          : "there are no rows");
    }
    return FC_OK;
}
