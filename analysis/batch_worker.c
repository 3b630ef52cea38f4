#include "analysis/batch_worker.h"

#include "scenario/resolver.h"

/* Each alternative keeps its own case, and so its own prepared fabric. */
typedef struct {
    fc_resolver resolver;
    fc_case input;
} lane;

struct fc_worker {
    fc_arena arena;
    const fc_batch *batch;
    const fc_selection_scope *scope;
    lane *lanes;
    void *result;
    fc_cell *cells;
    fc_shown *texts;
    const char *case_cells[FC_MAX_SHEET_COLUMNS];
    fc_setting *settings; /* the case's, then the sweep's, then the alternative's */
    size_t case_setting_count;
};

fc_worker *fc_worker_new(const fc_batch *batch) {
    const fc_selection *selection = batch->selection;
    size_t most_settings = FC_MAX_SHEET_COLUMNS + FC_MAX_SWEEP_AXES;
    for (size_t i = 0; i < batch->alternative_count; i++) {
        most_settings += batch->alternatives[i].own_count;
    }
    fc_arena arena = {0};
    fc_worker *worker = fc_arena_alloc(&arena, 1, sizeof *worker);
    fc_worker filled = {
        .batch = batch,
        .scope = selection->scope,
        .lanes = fc_arena_alloc(&arena, batch->alternative_count, sizeof(lane)),
        .result = fc_arena_alloc(&arena, 1, selection->scope->study->result_bytes),
        .cells = fc_arena_alloc(&arena, selection->count, sizeof(fc_cell)),
        .texts = fc_arena_alloc(&arena, selection->count, sizeof(fc_shown)),
        .settings = fc_arena_alloc(&arena, most_settings, sizeof(fc_setting)),
    };
    if (arena.exhausted) {
        fc_arena_free(&arena);
        return NULL;
    }
    for (size_t i = 0; i < batch->alternative_count; i++) {
        filled.lanes[i].resolver.inputs = filled.lanes[i].input.inputs =
            &batch->alternatives[i].inputs;
        filled.lanes[i].input.memo = fc_study_memo(selection->scope->study, &arena);
        fc_case_want(&filled.lanes[i].input, selection->result_flags);
    }
    filled.arena = arena;
    *worker = filled;
    return worker;
}

void fc_worker_free(fc_worker *worker) {
    if (worker != NULL) {
        for (size_t i = 0; i < worker->batch->alternative_count; i++) {
            fc_resolver_free(&worker->lanes[i].resolver);
        }
        fc_arena arena = worker->arena;
        fc_arena_free(&arena);
    }
}

static fc_status take_case(fc_worker *worker, const char **next, fc_error *error) {
    fc_sheet_row row = {.cells = worker->case_cells};
    memcpy(&row.line, *next, sizeof row.line);
    *next += sizeof row.line;
    for (size_t i = 0; i < worker->scope->cases->column_count; i++) {
        worker->case_cells[i] = *next;
        *next += strlen(*next) + 1;
    }
    return fc_case_table_settings(worker->scope->cases, &row, worker->settings,
                                  &worker->case_setting_count, error);
}

static fc_status evaluate(fc_worker *worker, size_t alternative, fc_error *error) {
    const fc_alternative *variant = &worker->batch->alternatives[alternative];
    const fc_study *study = worker->scope->study;
    lane *own = &worker->lanes[alternative];
    size_t count = worker->case_setting_count + worker->scope->sweep->axis_count;
    for (size_t i = 0; i < variant->own_count; i++) {
        worker->settings[count++] = variant->own[i];
    }
    const fc_status status =
        fc_resolver_load(&own->resolver, worker->settings, count, &own->input.scenario, error);
    if (status != FC_OK) {
        fc_scenario_put_all(&own->input.scenario, worker->settings, count);
        memset(worker->result, 0, study->result_bytes);
        return status;
    }
    return fc_study_run(study, &own->input, worker->result, error);
}

static fc_status write_point(fc_worker *worker, uint64_t point, fc_chunk *chunk) {
    const fc_batch *batch = worker->batch;
    const fc_study *study = worker->scope->study;
    double base_headline = FC_ABSENT;
    for (size_t i = 0; i < batch->alternative_count; i++) {
        const fc_status status = evaluate(worker, i, &chunk->error);
        if (status == FC_FAILED) {
            return status;
        }
        const fc_evaluated row = {worker->case_cells,
                                  &worker->lanes[i].input.scenario,
                                  batch->alternatives[i].name,
                                  worker->result,
                                  0,
                                  status,
                                  chunk->error.message,
                                  base_headline};
        fc_selection_cells(batch->selection, &row, worker->cells, worker->texts);
        fc_write_row(&batch->layout, worker->cells, point * batch->alternative_count + i,
                     &chunk->text);
        chunk->failed_rows += status != FC_OK;
        if (i == 0 && batch->alternative_count > 1) {
            base_headline =
                fc_study_cell(study, fc_study_headline(study), worker->result, 0, status).number;
        }
    }
    return FC_OK;
}

static fc_status write_chunk(fc_worker *worker, fc_chunk *chunk) {
    const fc_sweep *sweep = worker->scope->sweep;
    const uint64_t sweep_rows = fc_sweep_rows(sweep);
    uint64_t sweep_row = chunk->first_point % sweep_rows;
    const char *next_case = chunk->case_rows.bytes;
    for (size_t i = 0; i < chunk->point_count; i++) {
        if (worker->scope->cases != NULL && (i == 0 || sweep_row == 0)) {
            FC_TRY(take_case(worker, &next_case, &chunk->error));
        }
        fc_sweep_settings(sweep, sweep_row, worker->settings + worker->case_setting_count);
        FC_TRY(write_point(worker, chunk->first_point + i, chunk));
        sweep_row = sweep_row + 1 < sweep_rows ? sweep_row + 1 : 0;
    }
    return chunk->text.exhausted ? FC_OUT_OF_MEMORY(&chunk->error) : FC_OK;
}

void fc_worker_run(fc_worker *worker, fc_chunk *chunk) {
    chunk->text.length = 0;
    chunk->failed_rows = 0;
    chunk->status = worker != NULL ? write_chunk(worker, chunk) : FC_OUT_OF_MEMORY(&chunk->error);
}
