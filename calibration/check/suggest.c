#include "calibration/check/suggest.h"

#include <math.h>

#include "calibration/logs/setup.h"

enum { SMALLEST_BYTES = 8 << 10, SIZES = 2, SETTINGS = 3, SHOWN_DIGITS = 3 };

/* A required figure is rounded to the side on which meeting it also passes the check. */
static double rounded(double value, double (*to_whole)(double)) {
    const double step = pow(10, floor(log10(value)) + 1 - SHOWN_DIGITS);
    return to_whole(value / step) * step;
}

static double busbw_at(const fc_suggested_run *run, double time_s) {
    return run->busbw_factor * run->largest.size_bytes / time_s;
}

static double least_busbw(const fc_suggested_run *run) {
    return rounded(busbw_at(run, run->largest.limit_s), ceil);
}

static double most_latency_s(const fc_suggested_run *run) {
    return rounded(run->smallest.limit_s, floor);
}

/* The run as a log of it would give it, but without times: the smallest size, then the largest. */
static fc_measurement *blank_rows(const fc_scenario *scenario, const fc_acceptance_run *run,
                                  fc_arena *arena) {
    fc_measurement *rows = fc_arena_alloc(arena, SIZES, sizeof *rows);
    fc_setting *settings = fc_arena_alloc(arena, SIZES, SETTINGS * sizeof *settings);
    if (rows == NULL || settings == NULL) {
        return NULL;
    }
    const void *const members[SETTINGS] = {fc_run_ranks_member(scenario), &scenario->collective.op,
                                           &scenario->collective.size_bytes};
    for (size_t size = 0; size < SIZES; size++) {
        const double values[SETTINGS] = {(double)run->gpus, run->op,
                                         size == 0 ? SMALLEST_BYTES : run->largest_bytes};
        rows[size] = (fc_measurement){
            .settings = settings, .setting_count = SETTINGS, .id = run->where, .file = "--suggest"};
        for (size_t i = 0; i < SETTINGS; i++) {
            *settings++ = (fc_setting){
                fc_scenario_key_of(scenario, members[i]), {.number = values[i]}, "--suggest"};
        }
    }
    return rows;
}

fc_status fc_check_suggest(const fc_inputs *inputs, double tolerance, fc_arena *arena,
                           fc_suggestion *suggestion, fc_error *error) {
    fc_case whole = {.inputs = inputs};
    FC_TRY(fc_case_load(&whole, NULL, 0, error));
    const fc_hardware_spec *hardware = &whole.scenario.hardware;
    const bool has_network = whole.allocation.domains > 1;
    *suggestion = (fc_suggestion){
        .gpu = fc_gpu_title(&hardware->gpu),
        .gpus = whole.allocation.gpus,
        .nodes = whole.allocation.nodes,
        .link = has_network ? fc_preset_of(hardware->network.link.preset)->name : NULL,
        .is_unmeasured = fc_case_is_unmeasured(&whole) && fc_is_absent(tolerance),
        .has_own_library = hardware->scale_up.transport.has_own_library};
    fc_sweep sweeps[FC_RUN_ROLES];
    fc_sweep *listed[FC_RUN_ROLES];
    for (fc_run_role role = 0; role <= FC_EXCHANGE_ON_ALL; role++) {
        const fc_acceptance_run run = fc_acceptance_run_of(&whole, role);
        if (run.gpus == 0) {
            continue;
        }
        const fc_measurement *rows = blank_rows(&whole.scenario, &run, arena);
        if (rows == NULL) {
            return FC_OUT_OF_MEMORY(error);
        }
        fc_sweep *sweep = listed[suggestion->count] = &sweeps[suggestion->count];
        FC_TRY(fc_sweep_make(rows, SIZES, inputs, tolerance, arena, sweep, error));
        suggestion->runs[suggestion->count++] =
            (fc_suggested_run){run, sweep->points[0], sweep->points[1], sweep->busbw_factor};
    }
    if (suggestion->count == 0) {
        return FC_REFUSE(error, "one GPU has no link to test; set cluster.gpus");
    }
    fc_cluster cluster = {.sweeps = listed, .sweep_count = suggestion->count};
    FC_TRY(fc_cluster_find_gaps(&cluster, inputs, arena, error));
    suggestion->gaps = cluster.gaps;
    return FC_OK;
}

void fc_suggestion_describe(const fc_suggestion *suggestion, fc_document *document) {
    FC_DOC_SAY(document,
               "Acceptance test for %s x %s in %s node%s%s%s. Each run of nccl-tests must finish "
               "with no wrong values, on an otherwise idle cluster, and reach these out-of-place "
               "figures.",
               fc_show((double)suggestion->gpus, FC_UNIT_COUNT).text, suggestion->gpu.text,
               fc_show((double)suggestion->nodes, FC_UNIT_COUNT).text,
               suggestion->nodes == 1 ? "" : "s", suggestion->link != NULL ? " over " : "",
               suggestion->link != NULL ? suggestion->link : "");
    for (size_t i = 0; i < suggestion->count; i++) {
        const fc_suggested_run *run = &suggestion->runs[i];
        FC_DOC_HEADING(document, "%zu. %s %s, for %s", i + 1, fc_op_names[run->run.op],
                       run->run.where, run->run.tests);
        fc_doc_add(document, FC_BLOCK_COMMAND, "%s", run->run.command);
        FC_DOC_TABLE(document, "Figure", "At", "Required", "Forecast");
        FC_DOC_ROW(document, fc_text("busbw, at least"),
                   fc_number(run->largest.size_bytes, FC_UNIT_BYTES),
                   fc_number(least_busbw(run), FC_UNIT_BYTES_PER_S),
                   fc_number(busbw_at(run, run->largest.predicted_s), FC_UNIT_BYTES_PER_S));
        FC_DOC_ROW(document, fc_text("time, at most"),
                   fc_number(run->smallest.size_bytes, FC_UNIT_BYTES),
                   fc_number(most_latency_s(run), FC_UNIT_SECONDS),
                   fc_number(run->smallest.predicted_s, FC_UNIT_SECONDS));
    }
    if (suggestion->link != NULL) {
        FC_DOC_NOTE(document, "Put every node in two different pairs, and pass all the logs to "
                              "`fabricast check` together: it then names the slow nodes.");
    }
    for (size_t i = 0; i < suggestion->gaps.count; i++) {
        FC_DOC_NOTE(document, "Even after these runs: %s", suggestion->gaps.at[i].what);
    }
    if (suggestion->is_unmeasured) {
        FC_DOC_NOTE(document, "No public measurement stands behind a link of this cluster, so the "
                              "required figures have a wider tolerance.");
    }
    if (suggestion->has_own_library) {
        FC_DOC_NOTE(document, "This hardware has a library of its own: run its like of each test.");
    }
}

fc_status fc_suggestion_rows(const fc_suggestion *suggestion, fc_arena *arena,
                             fc_check_table *table, fc_error *error) {
    static const char *const names[] = {"op",
                                        "gpus",
                                        "where",
                                        "command",
                                        "size_bytes",
                                        "required_busbw_bytes_per_s",
                                        "predicted_busbw_bytes_per_s",
                                        "latency_size_bytes",
                                        "required_latency_s",
                                        "predicted_latency_s"};
    enum { COLUMNS = FC_COUNT_OF(names) };
    fc_cell *cells = fc_arena_alloc(arena, suggestion->count, COLUMNS * sizeof *cells);
    if (cells == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < suggestion->count; i++) {
        const fc_suggested_run *run = &suggestion->runs[i];
        const fc_cell row[COLUMNS] = {
            fc_text(fc_op_names[run->run.op]),
            fc_count(run->run.gpus),
            fc_text(run->run.where),
            fc_text(run->run.command),
            fc_number(run->largest.size_bytes, FC_UNIT_BYTES),
            fc_number(least_busbw(run), FC_UNIT_BYTES_PER_S),
            fc_number(busbw_at(run, run->largest.predicted_s), FC_UNIT_BYTES_PER_S),
            fc_number(run->smallest.size_bytes, FC_UNIT_BYTES),
            fc_number(most_latency_s(run), FC_UNIT_SECONDS),
            fc_number(run->smallest.predicted_s, FC_UNIT_SECONDS)};
        memcpy(&cells[i * COLUMNS], row, sizeof row);
    }
    *table = (fc_check_table){names, COLUMNS, cells, suggestion->count};
    return FC_OK;
}
