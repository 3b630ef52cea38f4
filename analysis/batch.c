/* Work goes in rounds of chunks. While the threads evaluate one round, one of them first writes
 * the round before and reads the round after, so that input and output overlap the arithmetic. */
#include "analysis/batch.h"

#include <stdlib.h>

#include "analysis/batch_worker.h"
#include "reports/terminal.h"

enum {
    ROUND_CHUNKS = 64,
    CHUNK_POINTS = 128,
    CHUNK_CASE_BYTES = 16 * 1024,
    ROUND_CASE_BYTES = 2 << 20
};

typedef struct {
    fc_chunk chunks[ROUND_CHUNKS];
    size_t count;
} round_of_chunks;

typedef struct {
    const fc_batch *batch;
    const fc_selection_scope *scope;
    uint64_t sweep_rows;
    uint64_t next_point, end_point;
    fc_sheet_row current_case;
    round_of_chunks rounds[2];
    fc_buffer text; /* waiting to be emitted */
    fc_buffer aligned;
    fc_alignment alignment;
    fc_batch_progress progress;
} run;

static void copy_case(const run *self, fc_buffer *rows) {
    fc_buffer_add(rows, (const char *)&self->current_case.line, sizeof self->current_case.line);
    for (size_t i = 0; i < self->scope->cases->column_count; i++) {
        const char *cell = self->current_case.cells[i];
        fc_buffer_add(rows, cell, strlen(cell) + 1);
    }
}

static fc_status take_cases(run *self, fc_chunk *chunk, size_t most_points, fc_error *error) {
    while (chunk->point_count < most_points && chunk->case_rows.length < CHUNK_CASE_BYTES) {
        const uint64_t sweep_row = (chunk->first_point + chunk->point_count) % self->sweep_rows;
        if (sweep_row == 0) {
            FC_TRY(fc_sheet_next(self->scope->cases->sheet, &self->current_case, error));
        }
        if (self->current_case.cells == NULL) {
            self->end_point = chunk->first_point + chunk->point_count;
            break;
        }
        copy_case(self, &chunk->case_rows);
        chunk->point_count += (size_t)fc_min_count((int64_t)(self->sweep_rows - sweep_row),
                                                   (int64_t)(most_points - chunk->point_count));
    }
    return chunk->case_rows.exhausted ? FC_OUT_OF_MEMORY(error) : FC_OK;
}

static fc_status read_round(run *self, round_of_chunks *round, fc_error *error) {
    const bool is_slow = self->scope->study->is_slow ||
                         (self->batch->selection->result_flags & FC_COLUMN_RANGE) != 0;
    const size_t most_points = is_slow ? 1 : CHUNK_POINTS / self->batch->alternative_count;
    size_t case_bytes = 0;
    for (round->count = 0; round->count < ROUND_CHUNKS && self->next_point < self->end_point &&
                           case_bytes < ROUND_CASE_BYTES;) {
        fc_chunk *chunk = &round->chunks[round->count++];
        chunk->first_point = self->next_point;
        chunk->point_count = chunk->case_rows.length = 0;
        if (self->scope->cases != NULL) {
            FC_TRY(take_cases(self, chunk, most_points, error));
        } else {
            chunk->point_count = (size_t)fc_min_count((int64_t)(self->end_point - self->next_point),
                                                      (int64_t)most_points);
        }
        self->next_point += chunk->point_count;
        case_bytes += chunk->case_rows.length;
    }
    return FC_OK;
}

static fc_status emit(run *self, fc_error *error) {
    fc_buffer *text = &self->text;
    if (self->batch->layout.format == FC_FORMAT_TABLE) {
        fc_align_rows(&self->alignment, &self->text, &self->aligned);
        text = &self->aligned;
    }
    FC_TRY(self->batch->emit(self->batch->context, text, &self->progress, error));
    text->length = 0;
    return FC_OK;
}

static fc_status write_round(run *self, const round_of_chunks *round, fc_error *error) {
    for (size_t i = 0; i < round->count; i++) {
        const fc_chunk *chunk = &round->chunks[i];
        if (chunk->status != FC_OK) {
            fc_error_set(error, "%s", chunk->error.message);
            return chunk->status;
        }
        if (chunk->point_count > 0) {
            fc_buffer_add(&self->text, chunk->text.bytes, chunk->text.length);
        }
        self->progress.rows += chunk->point_count * self->batch->alternative_count;
        self->progress.failed_rows += chunk->failed_rows;
    }
    return round->count > 0 ? emit(self, error) : FC_OK;
}

static fc_status turn_over(run *self, round_of_chunks *round, fc_error *error) {
    FC_TRY(write_round(self, round, error));
    return read_round(self, round, error);
}

/* Every thread runs this loop in step. Item 0 of each round is the input and output. */
static void share_rounds(run *self, fc_status *outcomes, fc_error *error) {
    fc_worker *worker = fc_worker_new(self->batch);
    for (size_t turn = 0;; turn ^= 1) {
        round_of_chunks *round = &self->rounds[turn];
        const size_t count = round->count;
#pragma omp for schedule(dynamic)
        for (size_t item = 0; item <= count; item++) {
            if (item == 0) {
                outcomes[turn] = turn_over(self, &self->rounds[turn ^ 1], error);
            } else {
                fc_worker_run(worker, &round->chunks[item - 1]);
            }
        }
        if (count == 0 || outcomes[turn] != FC_OK) {
            break;
        }
    }
    fc_worker_free(worker);
}

static fc_status run_all(run *self, fc_error *error) {
    const fc_batch *batch = self->batch;
    if (batch->shard == 0) {
        fc_write_header(&batch->layout, &self->text);
    }
    FC_TRY(read_round(self, &self->rounds[0], error));
    /* One outcome for each parity of round, so that no thread reads one that is being written. */
    fc_status outcomes[2] = {FC_OK, FC_OK};
#pragma omp parallel num_threads(batch->threads) if (self->rounds[0].count > 1)
    share_rounds(self, outcomes, error);
    FC_TRY(outcomes[0] != FC_OK ? outcomes[0] : outcomes[1]);
    if (self->scope->cases != NULL && self->progress.rows == 0) {
        return FC_REFUSE(error, "%s: there are no cases below the header",
                         self->scope->cases->path);
    }
    if (batch->shard + 1 == batch->shard_count) {
        fc_write_footer(&batch->layout, &self->text);
    }
    return emit(self, error);
}

fc_status fc_batch_run(const fc_batch *batch, fc_batch_progress *progress, fc_error *error) {
    run *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    self->batch = batch;
    self->scope = batch->selection->scope;
    self->sweep_rows = fc_sweep_rows(self->scope->sweep);
    self->end_point = UINT64_MAX;
    if (self->scope->cases == NULL) {
        self->next_point = self->sweep_rows * batch->shard / batch->shard_count;
        self->end_point = self->sweep_rows * (batch->shard + 1) / batch->shard_count;
        self->progress.planned_rows =
            (self->end_point - self->next_point) * batch->alternative_count;
    }
    const fc_status status = run_all(self, error);
    *progress = self->progress;
    for (size_t i = 0; i < FC_COUNT_OF(self->rounds) * ROUND_CHUNKS; i++) {
        fc_chunk *chunk = &self->rounds[i / ROUND_CHUNKS].chunks[i % ROUND_CHUNKS];
        fc_buffer_free(&chunk->case_rows);
        fc_buffer_free(&chunk->text);
    }
    fc_buffer_free(&self->text);
    fc_buffer_free(&self->aligned);
    free(self);
    return status;
}
