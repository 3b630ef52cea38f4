/* Reads perftest: ib_write_bw, ib_read_lat and their kin. */
#include "calibration/logs/endings.h"
#include "calibration/logs/formats/formats.h"

/* perftest halves the round trip of a write or a send, but not that of a read or an atomic. */
typedef struct {
    const char *name;
    const char *banner;
    const char *program;
    fc_probe_kind latency;
} verb;

static const verb verbs[] = {
    {"write", "RDMA_Write", "ib_write_", FC_PROBE_ONE_WAY},
    {"send", "Send", "ib_send_", FC_PROBE_ONE_WAY},
    {"read", "RDMA_Read", "ib_read_", FC_PROBE_ROUND_TRIP},
    {"atomic", "Atomic", "ib_atomic_", FC_PROBE_ROUND_TRIP},
};

/* The column to read, the best first. perftest's "MB" is 2^20 bytes. */
static const struct {
    const char *name;
    double scale;
    bool is_bandwidth;
} value_columns[] = {
    {"average[MB/sec]", 1 << 20, true},
    {"average[MiB/sec]", 1 << 20, true},
    {"average[Gb/sec]", 1e9 / FC_BITS_PER_BYTE, true},
    {"t_avg[usec]", FC_LOG_MICROSECOND, false},
    {"t_typical[usec]", FC_LOG_MICROSECOND, false},
};

enum { LEADING_COLUMNS = 2 }; /* #bytes and #iterations; each later name ends in a [unit] */

/* The LIDs, or the GIDs, of the two ends. */
typedef struct {
    const char *first;
    bool has_local, has_remote, differ;
} port_addresses;

typedef struct {
    const verb *verb; /* NULL until a banner or a command names it */
    bool is_two_way;
    bool uses_gpu; /* until a table has a row */
    bool in_remote_address;
    port_addresses lids, gids;
    bool in_table;
    size_t margin;
    size_t value_column;
    size_t column_count;
    double scale; /* of the value, to seconds or bytes per second */
} perftest_reader;

static void read_verb(perftest_reader *reader, const fc_log_line *line) {
    const bool is_banner =
        fc_line_has(line, "Test") && (fc_line_has(line, "BW") || fc_line_has(line, "Latency"));
    for (size_t i = 0; i < line->count; i++) {
        const char *program = strstr(line->words[i], "ib_");
        for (size_t k = 0; k < FC_COUNT_OF(verbs) && (is_banner || program != NULL); k++) {
            if (is_banner ? fc_word_starts(line->words[i], verbs[k].banner)
                          : fc_word_starts(program, verbs[k].program)) {
                *reader = (perftest_reader){.verb = &verbs[k],
                                            .uses_gpu = is_banner && reader->uses_gpu,
                                            .is_two_way = fc_line_has(line, "Bidirectional") ||
                                                          fc_line_has(line, "-b") ||
                                                          fc_line_has(line, "--bidirectional")};
            }
        }
    }
}

static void note_address(port_addresses *addresses, fc_log_builder *builder,
                         const fc_log_line *line, size_t index, bool is_remote) {
    if (addresses->first == NULL) {
        addresses->first = fc_log_join(builder, line, index, index + 1);
    }
    addresses->differ |= strcmp(addresses->first, line->words[index]) != 0;
    addresses->has_remote |= is_remote;
    addresses->has_local |= !is_remote;
}

/* "local address: LID 0x06 ...", and under it "GID: 00:..." on RoCE, where the LID is 0000. */
static void read_address(perftest_reader *reader, fc_log_builder *builder,
                         const fc_log_line *line) {
    const size_t lid = fc_line_find(line, "LID") + 1;
    const size_t gid = fc_line_find(line, "GID:") + 1;
    if (lid < line->count && fc_line_has(line, "address:")) {
        reader->in_remote_address = fc_line_has(line, "remote");
        if (line->words[lid][strspn(line->words[lid], "0x")] != '\0') {
            note_address(&reader->lids, builder, line, lid, reader->in_remote_address);
        }
    } else if (gid < line->count) {
        note_address(&reader->gids, builder, line, gid, reader->in_remote_address);
    }
}

static bool ends_are_one_port(const port_addresses *addresses) {
    return addresses->has_local && addresses->has_remote && !addresses->differ;
}

static size_t columns_before(const fc_log_line *line, size_t first, size_t end) {
    size_t columns = LEADING_COLUMNS;
    for (size_t i = first; i < end; i++) {
        columns += strchr(line->words[i], '[') != NULL;
    }
    return columns;
}

static fc_status read_header(perftest_reader *reader, fc_log_builder *builder,
                             const fc_log_line *line, size_t first) {
    size_t kind = 0;
    while (kind < FC_COUNT_OF(value_columns) && !fc_line_has(line, value_columns[kind].name)) {
        kind++;
    }
    /* A server and its client that share a log both print the header. */
    fc_log_run *run = fc_log_newest_run(builder);
    if (kind == FC_COUNT_OF(value_columns) ||
        (reader->in_table && run != NULL && run->row_count == 0)) {
        return FC_OK;
    }
    const bool is_bandwidth = value_columns[kind].is_bandwidth;
    const verb *used = reader->verb;
    const fc_log_run opened = {
        .line = line->number,
        .test = fc_arena_format(&builder->log->arena, "%s%s%s", used != NULL ? used->name : "",
                                used != NULL ? " " : "", is_bandwidth ? "bandwidth" : "latency"),
        .unmodelled = is_bandwidth || used != NULL
                          ? NULL
                          : "without the banner that names the test, its times may be one way or "
                            "round trips",
        .probe = is_bandwidth   ? FC_PROBE_STREAM
                 : used != NULL ? used->latency
                                : FC_PROBE_ONE_WAY,
        .notes.clues = (reader->uses_gpu ? FC_CLUE_GPU_MEMORY : 0U) |
                       (reader->is_two_way ? FC_CLUE_TWO_WAY : 0U),
        .is_loopback = ends_are_one_port(&reader->lids) || ends_are_one_port(&reader->gids)};
    reader->in_table = true;
    reader->margin = first;
    reader->value_column =
        columns_before(line, first, fc_line_find(line, value_columns[kind].name));
    reader->column_count = columns_before(line, first, line->count);
    reader->scale = value_columns[kind].scale / (is_bandwidth && reader->is_two_way ? 2 : 1);
    return fc_log_open_run(builder, opened, &run);
}

static fc_status read_row(perftest_reader *reader, fc_log_builder *builder, fc_log_run *run,
                          const fc_log_line *line) {
    int64_t size = 0;
    int64_t iterations = 0;
    if (!fc_word_count(fc_line_word(line, reader->margin), &size) ||
        !fc_word_count(fc_line_word(line, reader->margin + 1), &iterations)) {
        return FC_OK;
    }
    reader->uses_gpu = false;
    fc_printed value;
    const bool is_last_cell = line->count == reader->margin + reader->value_column + 1;
    if (line->count < reader->margin + reader->column_count || (line->is_cut && is_last_cell) ||
        !fc_word_number(fc_line_word(line, reader->margin + reader->value_column), &value)) {
        fc_log_add_damage(run, line->number);
        return FC_OK;
    }
    const double scaled = value.value * reader->scale;
    const double time_s = run->probe == FC_PROBE_STREAM ? (double)size / scaled : scaled;
    return fc_log_add_row(
        builder, run,
        (fc_log_row){.size_bytes = (double)size, .time_s = time_s, .line = line->number});
}

static fc_status end_run(perftest_reader *reader, fc_log_builder *builder, const fc_log_line *line,
                         const fc_log_ending *ending) {
    fc_log_run *run = fc_log_newest_run(builder);
    if (!reader->in_table || run == NULL) {
        FC_TRY(fc_log_open_run(builder, (fc_log_run){.line = line->number}, &run));
        reader->in_table = true;
    }
    if (run->notes.outcome == FC_RUN_SOUND) {
        fc_run_end(&run->notes, ending);
    }
    return FC_OK;
}

static fc_status read_line(void *state, fc_log_builder *builder, const fc_log_line *line) {
    perftest_reader *reader = state;
    const size_t first = fc_line_find(line, "#bytes");
    if (first < line->count) {
        return read_header(reader, builder, line, first);
    }
    read_verb(reader, line);
    read_address(reader, builder, line);
    reader->uses_gpu |= fc_line_says(line, "--use_cuda") || fc_line_says(line, "--use_rocm") ||
                        fc_line_says(line, "GPU buffer") ||
                        fc_line_says(line, "initializing CUDA") ||
                        fc_line_says(line, "Using ROCm Device");
    const fc_log_ending *ending = fc_log_ending_in(line, NULL);
    if (ending != NULL && ending->speaker == FC_SAID_BY_PERFTEST) {
        return end_run(reader, builder, line, ending);
    }
    fc_log_run *run = fc_log_newest_run(builder);
    return reader->in_table && run != NULL ? read_row(reader, builder, run, line) : FC_OK;
}

const fc_log_format fc_perftest_format = {
    .name = "perftest", .state_bytes = sizeof(perftest_reader), .read_line = read_line};
