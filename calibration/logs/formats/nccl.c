/* Cuts a log into runs, and works out how each ended. */
#include <math.h>

#include "calibration/logs/formats/formats.h"
#include "calibration/logs/formats/nccl.h"

/* Below this size, the turns that one thread takes to launch on its GPUs show in the time. */
static const double SHARED_THREAD_BYTES = 32 << 20;
/* From this size up, some tens of microseconds in each operation no longer matter. */
static const double TIMING_MODE_BYTES = 255 << 20;

typedef struct {
    fc_nccl_preamble next;    /* of the table to come */
    fc_nccl_preamble current; /* of the open table */
    fc_nccl_environment environment;
    fc_nccl_table table;
    bool in_table, ends_in_ellipsis;
    size_t run_index;
    size_t lone_runs;     /* of one rank */
    size_t unclosed_runs; /* that stopped, unless their closing lines are still to come */
    size_t joined_runs;   /* the runs before this one were looked through for copies */
} nccl_reader;

static const fc_log_ending stopped = {.outcome = FC_RUN_STOPPED,
                                      .symptom = "it ends before its last size"};
static const fc_log_ending unjoined = {
    .outcome = FC_RUN_UNJOINED, .symptom = "several processes each ran a benchmark of their own"};

static void note_timing(const fc_nccl_preamble *preamble, fc_log_run *run) {
    run->timing_bytes = TIMING_MODE_BYTES;
    if (preamble->misalignment > 0) {
        run->timing = "its buffers were misaligned on purpose (unalign)";
        run->timing_bytes = INFINITY;
    } else if (preamble->is_blocking) {
        run->timing = "-z (blocking) times a wait after each operation, which inflates times under "
                      "256 MiB";
    } else if (preamble->fused_operations > 1) {
        run->timing = "-m (aggregated) times fused operations, which deflates times under 256 MiB";
        run->timing_flatters = true;
    } else if (preamble->graph_launches > 0) {
        run->timing = "-G (CUDA graphs) times no launches, which deflates times under 256 MiB";
        run->timing_flatters = true;
    }
}

static bool lacks_sizes(const fc_nccl_preamble *preamble, const fc_log_run *run) {
    if (run->row_count == 0) {
        return preamble->gpus_per_thread > 0;
    }
    const double last_bytes = run->rows[run->row_count - 1].size_bytes;
    const double next_bytes = preamble->step_multiplies ? last_bytes * (double)preamble->step
                                                        : last_bytes + (double)preamble->step;
    return preamble->step > 0 && next_bytes <= (double)preamble->most_bytes;
}

static int64_t process_ranks(const fc_nccl_preamble *preamble) {
    return fc_max_count(1, fc_min_count(preamble->threads, FC_MAX_LOG_RANKS)) *
           fc_min_count(preamble->gpus_per_thread, FC_MAX_LOG_RANKS);
}

/* `is_whole` if the run printed its closing lines. */
static void settle_run(nccl_reader *reader, fc_log_builder *builder, fc_nccl_preamble *preamble,
                       bool is_whole) {
    fc_log_run *run = &builder->log->runs[reader->run_index];
    fc_nccl_identify(preamble, &reader->table.evidence, &builder->log->arena, run);
    fc_nccl_apply_environment(&reader->environment, run);
    note_timing(preamble, run);
    /* Public runs of hypercube give wrong values on machines that pass every other test. */
    if (run->notes.outcome == FC_RUN_WRONG && run->test != NULL &&
        strcmp(run->test, "hypercube") == 0) {
        run->notes.outcome = FC_RUN_SOUND;
        run->notes.symptom = NULL;
        run->unmodelled =
            "this operation is not modelled, nor are its wrong results held against the machine";
    }
    const bool is_one_process = run->most_ranks == process_ranks(preamble);
    reader->lone_runs += run->most_ranks == 1;
    if (!is_whole && preamble->ending != NULL) {
        fc_run_end(&run->notes, preamble->ending);
    } else if (run->notes.outcome != FC_RUN_SOUND) {
        return;
    } else if (is_one_process &&
               (preamble->launched > 1 || (run->most_ranks == 1 && reader->lone_runs > 1))) {
        fc_run_end(&run->notes, &unjoined);
    } else if (!is_whole && !reader->ends_in_ellipsis && lacks_sizes(preamble, run)) {
        fc_run_end(&run->notes, &stopped);
        reader->unclosed_runs++;
    }
}

static fc_status close_table(nccl_reader *reader, fc_log_builder *builder, bool is_whole) {
    if (!reader->in_table) {
        return FC_OK;
    }
    reader->in_table = false;
    FC_TRY(fc_nccl_close_row(&reader->table, builder, &builder->log->runs[reader->run_index]));
    settle_run(reader, builder, &reader->current, is_whole);
    return FC_OK;
}

static fc_status open_run(nccl_reader *reader, fc_log_builder *builder, size_t line) {
    reader->current = reader->next;
    reader->next = (fc_nccl_preamble){0};
    reader->run_index = builder->log->run_count;
    reader->ends_in_ellipsis = false;
    fc_log_run *run = NULL;
    return fc_log_open_run(builder, (fc_log_run){.line = line}, &run);
}

/* Ends the open table, or a run that never printed one. */
static fc_status end_run(void *state, fc_log_builder *builder) {
    nccl_reader *reader = state;
    FC_TRY(close_table(reader, builder, false));
    if (reader->next.line == 0) {
        return FC_OK;
    }
    FC_TRY(open_run(reader, builder, reader->next.line));
    reader->table = (fc_nccl_table){0};
    settle_run(reader, builder, &reader->current, false);
    return FC_OK;
}

/* Closing lines without an open table are those of a run that another interrupted, so the two ran
 * at once: they were copies. */
static void close_again(nccl_reader *reader, fc_log_builder *builder) {
    if (reader->unclosed_runs == 0) {
        return;
    }
    reader->unclosed_runs--;
    fc_log_run *runs = builder->log->runs;
    for (size_t i = reader->run_index; i-- > reader->joined_runs;) {
        if (runs[i].format == builder->format && runs[i].notes.outcome == FC_RUN_STOPPED) {
            fc_run_end(&runs[i].notes, &unjoined);
            fc_run_end(&runs[reader->run_index].notes, &unjoined);
        }
    }
    reader->joined_runs = reader->run_index;
}

static fc_status read_closing(nccl_reader *reader, fc_log_builder *builder,
                              const fc_log_line *line) {
    if (!reader->in_table) {
        close_again(reader, builder);
        return FC_OK;
    }
    if (fc_line_has(line, "FAILED")) {
        fc_run_gave_wrong_results(&builder->log->runs[reader->run_index]);
    }
    return close_table(reader, builder, true);
}

static fc_status open_table(nccl_reader *reader, fc_log_builder *builder,
                            const fc_nccl_table *table, size_t line) {
    /* Copies that start together print their headers in a row. */
    if (reader->in_table && builder->log->runs[reader->run_index].row_count == 0 &&
        reader->table.row.line == 0 && reader->next.line == 0) {
        return FC_OK;
    }
    FC_TRY(close_table(reader, builder, false));
    FC_TRY(open_run(reader, builder, line));
    reader->table = *table;
    reader->in_table = true;
    if (table->times_cpu) {
        builder->log->runs[reader->run_index].unmodelled = "it reports the CPU's time (-C 1)";
    }
    return FC_OK;
}

/* A row outside a table starts one, if its cells tell their own order. So does a smaller size in a
 * table that had no header either. */
static fc_status read_stray_row(nccl_reader *reader, fc_log_builder *builder,
                                const fc_log_line *line) {
    fc_nccl_table table;
    int64_t size_bytes = 0;
    if ((reader->in_table && reader->table.has_header) || !fc_nccl_row_size(line, &size_bytes) ||
        (reader->in_table && size_bytes >= reader->table.row.size_bytes)) {
        return FC_OK;
    }
    const bool follows_copy = reader->unclosed_runs > 0 && reader->next.line == 0;
    if (!follows_copy && fc_nccl_table_of_row(line, &table)) {
        return open_table(reader, builder, &table, line->number);
    }
    fc_log_run *last = fc_log_newest_run(builder);
    if (!reader->in_table && last != NULL) {
        fc_log_add_damage(last, line->number);
    }
    return FC_OK;
}

static void read_ending(nccl_reader *reader, const fc_log_builder *builder,
                        const fc_log_line *line) {
    fc_nccl_preamble *preamble = reader->in_table ? &reader->current : &reader->next;
    const fc_log_ending *ending = fc_log_ending_in(line, preamble->ending);
    if (ending == preamble->ending || ending->speaker == FC_SAID_BY_PERFTEST) {
        return;
    }
    const fc_log_run *last = fc_log_newest_run(builder);
    if (!reader->in_table && preamble->line == 0) {
        if (ending->speaker != FC_SAID_BY_NCCL_TESTS ||
            (last != NULL && last->notes.outcome != FC_RUN_SOUND)) {
            return;
        }
        preamble->line = line->number;
    }
    preamble->ending = ending;
}

static bool is_command(const fc_log_line *line) {
    return (fc_line_has(line, "-b") || fc_line_has(line, "-e")) && fc_nccl_names_program(line);
}

static fc_status read_line(void *state, fc_log_builder *builder, const fc_log_line *line) {
    nccl_reader *reader = state;
    fc_nccl_table table;
    if (fc_nccl_table_of_header(line, &table)) {
        return open_table(reader, builder, &table, line->number);
    }
    if (fc_line_says(line, "bounds values") ||
        (reader->in_table && fc_line_says(line, "Avg bus bandwidth"))) {
        return read_closing(reader, builder, line);
    }
    const bool has_started = reader->next.gpus_per_thread > 0;
    if (fc_line_says(line, "test starting:") || is_command(line) || fc_line_has(line, "nGpus")) {
        FC_TRY(has_started ? end_run(reader, builder) : close_table(reader, builder, false));
    }
    FC_TRY(read_stray_row(reader, builder, line));
    bool is_row = false;
    if (reader->in_table) {
        FC_TRY(fc_nccl_read_row(&reader->table, builder, &builder->log->runs[reader->run_index],
                                line, &is_row));
        reader->ends_in_ellipsis = !is_row && (reader->ends_in_ellipsis || fc_nccl_elides(line));
    }
    if (!is_row) {
        fc_nccl_read_preamble(&reader->next, builder, line);
    }
    read_ending(reader, builder, line);
    fc_nccl_read_environment(&reader->environment, line);
    return FC_OK;
}

static const char *why_not_fitted(const fc_log_run *run, double size_bytes) {
    return run->gpus_per_thread > 1 && size_bytes < SHARED_THREAD_BYTES
               ? "one thread drove several GPUs (-g), which inflates times under 32 MiB"
               : NULL;
}

static fc_status read_json(const cJSON *document, size_t line, fc_log_builder *builder) {
    nccl_reader reader = {0};
    FC_TRY(fc_nccl_json_lines(document, line, read_line, &reader, builder));
    return end_run(&reader, builder);
}

const fc_log_format fc_nccl_tests_format = {.name = "nccl-tests",
                                            .state_bytes = sizeof(nccl_reader),
                                            .read_line = read_line,
                                            .finish = end_run,
                                            .claims_json = fc_nccl_claims_json,
                                            .read_json = read_json,
                                            .reads_cut_json = true,
                                            .why_not_fitted = why_not_fitted};
