/* Reads the OSU micro-benchmarks. */
#include "calibration/logs/endings.h"
#include "calibration/logs/formats/formats.h"

#include <strings.h>

static const double OSU_MEGABYTE = 1e6;
/* Between these sizes, an MPI ping-pong measures the library's copies and handshakes. */
static const double EAGER_BYTES = 1 << 10;
static const double STREAMING_BYTES = 1 << 20;

typedef struct {
    const char *name; /* the title between the programming model and "Test" */
    unsigned ops;
    fc_probe_kind probe;
    bool size_is_per_rank;
    bool is_two_way;
} osu_test;

static const osu_test tests[] = {
    {"Latency", .probe = FC_PROBE_ONE_WAY},
    {"Multi Latency", .probe = FC_PROBE_ONE_WAY},
    {"Bandwidth", .probe = FC_PROBE_STREAM},
    {"Multiple Bandwidth / Message Rate", .probe = FC_PROBE_STREAM},
    {"Bi-Directional Bandwidth", .probe = FC_PROBE_STREAM, .is_two_way = true},
    {"Allreduce Latency", .ops = FC_OP_BIT(FC_OP_ALLREDUCE)},
    {"Reduce Latency", .ops = FC_OP_BIT(FC_OP_REDUCE)},
    {"Reduce_scatter Latency", .ops = FC_OP_BIT(FC_OP_REDUCESCATTER)},
    {"Reduce_scatter_block Latency", .ops = FC_OP_BIT(FC_OP_REDUCESCATTER)},
    {"Broadcast Latency", .ops = FC_OP_BIT(FC_OP_BROADCAST)},
    {"Barrier Latency", .ops = FC_OP_BIT(FC_OP_BARRIER)},
    {"Allgather Latency", .ops = FC_OP_BIT(FC_OP_ALLGATHER), .size_is_per_rank = true},
    {"Allgatherv Latency", .ops = FC_OP_BIT(FC_OP_ALLGATHER), .size_is_per_rank = true},
    {"All-to-All Personalized Exchange Latency", .ops = FC_OP_BIT(FC_OP_ALLTOALL),
     .size_is_per_rank = true},
    {"All-to-Allv Personalized Exchange Latency", .ops = FC_OP_BIT(FC_OP_ALLTOALL),
     .size_is_per_rank = true},
};

typedef struct {
    fc_log_run titled; /* what the title says; `test` is NULL until there is one */
    double directions; /* that the printed bandwidth adds up */
    int64_t ranks;     /* from the command line or the job's banner */
    int64_t ranks_per_node;
    bool in_table;
    bool has_sizes;
    size_t margin;
} osu_reader;

/* "# OSU MPI-CUDA Allreduce Latency Test v5.7". One-sided tests are "MPI_Put" and the like. */
static void read_title(osu_reader *reader, fc_log_builder *builder, const fc_log_line *line,
                       size_t osu, size_t end) {
    const char *library = line->words[osu + 1];
    const bool is_mpi = strcmp(library, "MPI") == 0 || fc_word_starts(library, "MPI-");
    const bool is_ccl = strstr(library, "CCL") != NULL;
    const char *name = fc_log_join(builder, line, is_mpi || is_ccl ? osu + 2 : osu + 1, end);
    reader->in_table = false;
    reader->directions = 1;
    reader->titled = (fc_log_run){.test = name, .unmodelled = "this test is not modelled"};
    for (size_t i = 0; i < FC_COUNT_OF(tests); i++) {
        if (strcasecmp(name, tests[i].name) == 0 && (is_mpi || (is_ccl && tests[i].ops != 0))) {
            reader->titled.unmodelled = NULL;
            reader->titled.ops = tests[i].ops;
            reader->titled.probe = tests[i].probe;
            reader->titled.size_is_per_rank = tests[i].size_is_per_rank;
            reader->directions = tests[i].is_two_way ? 2 : 1;
            reader->titled.notes.clues = tests[i].is_two_way ? FC_CLUE_TWO_WAY : 0;
        }
    }
}

/* OSU does not print its ranks, but a job's log often holds the command or a banner. */
static void read_ranks(osu_reader *reader, const fc_log_line *line) {
    size_t program = 0;
    while (program < line->count && strstr(line->words[program], "osu_") == NULL) {
        program++;
    }
    if (program > 0 && program < line->count) {
        reader->ranks = reader->ranks_per_node = 0;
        fc_log_read_launch(line, program, &reader->ranks, &reader->ranks_per_node);
    }
    /* "Ranks : 18 (1 per node)" */
    const size_t at = fc_line_find(line, "Ranks");
    if (strcmp(fc_line_word(line, at + 1), ":") == 0 &&
        fc_word_count(fc_line_word(line, at + 2), &reader->ranks)) {
        reader->ranks_per_node = 0;
        if (fc_line_word(line, at + 3)[0] == '(' &&
            strcmp(fc_line_word(line, at + 4), "per") == 0 &&
            strcmp(fc_line_word(line, at + 5), "node)") == 0) {
            fc_word_count(line->words[at + 3] + 1, &reader->ranks_per_node);
        }
    }
}

/* Where "Size Latency (us)", or a barrier's "Avg Latency(us)", starts; else the count of words. */
static size_t header_start(const fc_log_line *line) {
    const size_t size = fc_line_find(line, "Size");
    const size_t first = size < line->count ? size : fc_line_find(line, "Avg");
    for (size_t i = first; i < line->count; i++) {
        if (strstr(line->words[i], "(us)") != NULL || strstr(line->words[i], "MB/s") != NULL) {
            return first;
        }
    }
    return line->count;
}

static fc_status read_header(osu_reader *reader, fc_log_builder *builder, const fc_log_line *line,
                             size_t first) {
    fc_log_run *run = NULL;
    FC_TRY(fc_log_open_run(builder, reader->titled, &run));
    run->line = line->number;
    const bool is_stream = run->probe == FC_PROBE_STREAM;
    bool has_unit = false;
    for (size_t i = first; i < line->count; i++) {
        has_unit |= strstr(line->words[i], is_stream ? "MB/s" : "(us)") != NULL;
    }
    reader->has_sizes = strcmp(line->words[first], "Size") == 0;
    if (run->unmodelled == NULL &&
        (!has_unit || reader->has_sizes == (run->ops == FC_OP_BIT(FC_OP_BARRIER)))) {
        run->unmodelled = "its columns are not those of this test";
    }
    if (run->ops != 0 && reader->ranks <= FC_MAX_LOG_RANKS) {
        run->fewest_ranks = run->most_ranks = reader->ranks;
        run->ranks_per_node = fc_min_count(reader->ranks_per_node, reader->ranks);
    }
    reader->in_table = true;
    reader->margin = fc_line_margin(line, first);
    return FC_OK;
}

static fc_status read_row(osu_reader *reader, fc_log_builder *builder, fc_log_run *run,
                          const fc_log_line *line) {
    int64_t size = 0;
    fc_printed value;
    const char *cell = fc_line_word(line, reader->margin + reader->has_sizes);
    if (reader->has_sizes ? !fc_word_count(fc_line_word(line, reader->margin), &size)
                          : !fc_word_number(cell, &value)) {
        return FC_OK;
    }
    /* Every value has at least two decimals, and sizes grow. */
    const char *point = strchr(cell, '.');
    if (!fc_word_number(cell, &value) || point == NULL || strlen(point) < sizeof ".0" ||
        (run->row_count > 0 && (double)size <= run->rows[run->row_count - 1].size_bytes)) {
        fc_log_add_damage(run, line->number);
        return FC_OK;
    }
    if (fc_line_has(line, "Fail")) {
        fc_run_gave_wrong_results(run);
    }
    reader->in_table = reader->has_sizes;
    const double time_s = run->probe == FC_PROBE_STREAM
                              ? reader->directions * (double)size / (value.value * OSU_MEGABYTE)
                              : value.value * FC_LOG_MICROSECOND;
    return fc_log_add_row(
        builder, run,
        (fc_log_row){.size_bytes = (double)size, .time_s = time_s, .line = line->number});
}

static fc_status read_line(void *state, fc_log_builder *builder, const fc_log_line *line) {
    osu_reader *reader = state;
    const size_t osu = fc_line_find(line, "OSU");
    const size_t end = osu < line->count ? fc_line_find(line, "Test") : 0;
    if (osu + 2 < end && end < line->count) {
        read_title(reader, builder, line, osu, end);
        return FC_OK;
    }
    read_ranks(reader, line);
    if (reader->titled.test == NULL) {
        return FC_OK;
    }
    int64_t pairs = 0;
    if (fc_word_count(fc_line_word(line, fc_line_find(line, "pairs:") + 1), &pairs) && pairs > 1) {
        reader->titled.unmodelled = "it adds up several pairs, and does not say over which NICs";
    }
    if (fc_line_says(line, "on DEVICE")) {
        reader->titled.notes.clues |= FC_CLUE_GPU_MEMORY;
    }
    const size_t first = header_start(line);
    if (first < line->count) {
        return read_header(reader, builder, line, first);
    }
    fc_log_run *run = fc_log_newest_run(builder);
    if (!reader->in_table || run == NULL) {
        return FC_OK;
    }
    /* OSU prints no closing line, so an error counts until the usual last size. */
    const fc_log_ending *ending = fc_log_ending_in(line, NULL);
    if (ending != NULL && ending->speaker == FC_SAID_BY_ANY && run->notes.outcome == FC_RUN_SOUND &&
        (run->row_count == 0 || run->rows[run->row_count - 1].size_bytes < STREAMING_BYTES)) {
        fc_run_end(&run->notes, ending);
    }
    return read_row(reader, builder, run, line);
}

static const char *why_not_fitted(const fc_log_run *run, double size_bytes) {
    return run->probe == FC_PROBE_ONE_WAY && size_bytes > EAGER_BYTES &&
                   size_bytes < STREAMING_BYTES
               ? "between 1 KiB and 1 MiB, a ping-pong measures MPI's protocols"
               : NULL;
}

const fc_log_format fc_osu_format = {.name = "OSU",
                                     .state_bytes = sizeof(osu_reader),
                                     .read_line = read_line,
                                     .times_mpi = true,
                                     .why_not_fitted = why_not_fitted};
