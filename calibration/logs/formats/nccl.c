/* The header's names give the order of the cells. nccl-tests writes a row in three pieces (its
 * sizes, then each timing), and other output lands between them, often glued to the last cell. So a
 * row is read cell by cell for as long as the words fit, and taken up again on a later line. */
#include "calibration/logs/formats/nccl.h"

#include <math.h>

#include "calibration/logs/formats/formats.h"

static const double GIGABYTE = 1e9;
static const double MILLISECOND = 1e-3;
static const double TIME_TOLERANCE = 0.05; /* between a row's time and size / algbw */
/* Below this size, the turns that one thread takes to launch on its GPUs show in the time. */
static const double SHARED_THREAD_BYTES = 32 << 20;

typedef enum {
    FC_NCCL_OTHER,
    FC_NCCL_REDOP,
    FC_NCCL_ROOT,
    FC_NCCL_TIME,
    FC_NCCL_ALGBW,
    FC_NCCL_BUSBW,
    FC_NCCL_WRONG, /* a count of wrong values */
    FC_NCCL_ERROR  /* the largest rounding error, in old layouts */
} fc_nccl_column;

enum { FC_NCCL_MAX_COLUMNS = 64 };

/* A row, which other output may tear into several lines. */
typedef struct {
    size_t line; /* 0 if no row is open */
    size_t next_column;
    size_t timings; /* 1 while out of place, 2 while in place */
    int64_t size_bytes, part_bytes;
    fc_printed time, algbw, busbw;
} fc_nccl_row;

typedef struct {
    fc_nccl_preamble next;    /* of the table to come */
    fc_nccl_preamble current; /* of the open table */
    bool in_table;
    size_t run_index;
    size_t margin;
    fc_nccl_column columns[FC_NCCL_MAX_COLUMNS]; /* those after the type */
    size_t column_count;
    double time_unit_s;
    fc_nccl_row row;
    fc_nccl_evidence evidence;
} fc_nccl_reader;

static const struct {
    const char *name;
    fc_nccl_column column;
} column_names[] = {
    {"redop", FC_NCCL_REDOP}, {"op", FC_NCCL_REDOP},     {"root", FC_NCCL_ROOT},
    {"time", FC_NCCL_TIME},   {"cputime", FC_NCCL_TIME}, {"algbw", FC_NCCL_ALGBW},
    {"busbw", FC_NCCL_BUSBW}, {"#wrong", FC_NCCL_WRONG}, {"wrong", FC_NCCL_WRONG},
    {"error", FC_NCCL_ERROR}, {"res", FC_NCCL_ERROR},
};

/* Matched by their start, in this order. */
static const struct {
    const char *name;
    int64_t bytes;
} types[] = {
    {"int8", 1},   {"uint8", 1},    {"char", 1},    {"int64", 8},   {"uint64", 8}, {"int", 4},
    {"uint32", 4}, {"half", 2},     {"float16", 2}, {"float64", 8}, {"float8", 1}, {"float", 4},
    {"double", 8}, {"bfloat16", 2}, {"bfloat8", 1}, {"f8", 1},      {"fp8", 1},
};

typedef enum {
    CELL_READ,
    CELL_BLANK,  /* the word belongs to the next column */
    CELL_GLUED,  /* read, but other output follows it */
    CELL_FOREIGN /* not a cell */
} cell_outcome;

static fc_log_run *open_run(const fc_nccl_reader *reader, const fc_log_builder *builder) {
    return &builder->log->runs[reader->run_index];
}

/* Where the type stands in a row's "SIZE COUNT TYPE", whatever comes before; else the count. */
static size_t start_of_row(const fc_log_line *line, fc_nccl_row *row) {
    for (size_t at = 2; at < line->count; at++) {
        int64_t size = 0;
        int64_t count = 0;
        if (!fc_word_count(line->words[at - 1], &count) ||
            !fc_word_count(line->words[at - 2], &size)) {
            continue;
        }
        for (size_t i = 0; i < FC_COUNT_OF(types); i++) {
            if (fc_word_starts(line->words[at], types[i].name)) {
                *row = (fc_nccl_row){
                    .line = line->number, .size_bytes = size, .part_bytes = count * types[i].bytes};
                return at;
            }
        }
    }
    return line->count;
}

static cell_outcome read_redop(fc_nccl_evidence *evidence, const char *word) {
    static const char *const reductions[] = {"sum", "prod", "max", "min", "avg", "mulsum"};
    if (word[0] < 'a' || word[0] > 'z') {
        evidence->has_blank_redop = true;
        return CELL_BLANK;
    }
    for (size_t i = 0; i < FC_COUNT_OF(reductions); i++) {
        if (fc_word_starts(word, reductions[i])) {
            evidence->has_reduction = true;
            return strcmp(word, reductions[i]) == 0 ? CELL_READ : CELL_GLUED;
        }
    }
    return strcmp(word, "none") == 0 ? CELL_READ : CELL_FOREIGN;
}

static cell_outcome read_root(fc_nccl_evidence *evidence, const char *word) {
    const size_t length = fc_word_starts(word, "-1") ? 2 : strspn(word, "0123456789");
    if (length == 0) {
        return CELL_FOREIGN;
    }
    evidence->has_root |= word[0] != '-';
    return word[length] == '\0' ? CELL_READ : CELL_GLUED;
}

/* rccl-tests marks an error past its limit with an asterisk. */
static cell_outcome read_check(fc_nccl_reader *reader, fc_log_run *run, fc_nccl_column column,
                               const char *word) {
    if (fc_word_starts(word, "N/A")) {
        return strcmp(word, "N/A") == 0 ? CELL_READ : CELL_GLUED;
    }
    const size_t length = strspn(word, "0123456789.e+-*");
    if (word[0] < '0' || word[0] > '9') {
        return CELL_FOREIGN;
    }
    run->has_wrong_results |=
        word[length - 1] == '*' || (column == FC_NCCL_WRONG && word[0] != '0');
    reader->evidence.checks_out_of_place |= reader->row.timings == 1;
    reader->evidence.checks_in_place |= reader->row.timings > 1;
    return word[length] == '\0' ? CELL_READ : CELL_GLUED;
}

static cell_outcome read_cell(fc_nccl_reader *reader, fc_log_run *run, const char *word) {
    fc_nccl_row *row = &reader->row;
    const fc_nccl_column column = reader->columns[row->next_column];
    if (column == FC_NCCL_OTHER) {
        return CELL_READ;
    }
    if (column == FC_NCCL_REDOP) {
        return read_redop(&reader->evidence, word);
    }
    if (column == FC_NCCL_ROOT) {
        return read_root(&reader->evidence, word);
    }
    if (column == FC_NCCL_WRONG || column == FC_NCCL_ERROR) {
        return read_check(reader, run, column, word);
    }
    fc_printed number;
    if (!fc_word_number(word, &number)) {
        return CELL_FOREIGN;
    }
    row->timings += column == FC_NCCL_TIME;
    if (row->timings == 1) {
        *(column == FC_NCCL_TIME    ? &row->time
          : column == FC_NCCL_ALGBW ? &row->algbw
                                    : &row->busbw) = number;
    }
    return CELL_READ;
}

static void read_cells(fc_nccl_reader *reader, fc_log_run *run, const fc_log_line *line,
                       size_t at) {
    /* The last word of a file that ends inside a line may have lost digits. */
    const size_t end = line->count - line->is_cut;
    while (at < end && reader->row.next_column < reader->column_count) {
        const cell_outcome outcome = read_cell(reader, run, line->words[at]);
        reader->row.next_column += outcome != CELL_FOREIGN;
        at += outcome == CELL_READ;
        if (outcome == CELL_GLUED || outcome == CELL_FOREIGN) {
            return;
        }
    }
}

/* Whether the line opens with a time and two bandwidths. */
static bool continues_row(const fc_nccl_reader *reader, const fc_log_line *line) {
    fc_printed number;
    return fc_word_number(fc_line_word(line, reader->margin), &number) &&
           fc_word_number(fc_line_word(line, reader->margin + 1), &number) &&
           fc_word_number(fc_line_word(line, reader->margin + 2), &number);
}

/* algbw is size / time, or in old layouts and in hypercube (parts - 1) / parts of that. */
static bool time_fits_bandwidth(const fc_nccl_row *row, int64_t parts, double time_unit_s) {
    const double gigabytes = (double)row->size_bytes / GIGABYTE / time_unit_s;
    const double least = (row->algbw.value - row->algbw.rounding) *
                         (row->time.value - row->time.rounding) * (1 - TIME_TOLERANCE);
    const double most = (row->algbw.value + row->algbw.rounding) *
                        (row->time.value + row->time.rounding) * (1 + TIME_TOLERANCE);
    const double sent = gigabytes * (1 - 1 / (double)parts);
    return (least <= gigabytes && gigabytes <= most) ||
           (parts > 1 && least <= sent && sent <= most);
}

static void narrow_factor(fc_nccl_evidence *evidence, fc_printed algbw, fc_printed busbw) {
    const double slack = 1.01; /* a tie may round either way */
    algbw.rounding *= slack;
    busbw.rounding *= slack;
    evidence->least_factor = fc_max(evidence->least_factor, (busbw.value - busbw.rounding) /
                                                                (algbw.value + algbw.rounding));
    if (algbw.value > algbw.rounding) {
        evidence->most_factor = fc_min(evidence->most_factor, (busbw.value + busbw.rounding) /
                                                                  (algbw.value - algbw.rounding));
    }
}

static fc_status close_row(fc_nccl_reader *reader, fc_log_builder *builder) {
    const fc_nccl_row row = reader->row;
    fc_log_run *run = open_run(reader, builder);
    reader->row.line = 0;
    if (row.line == 0) {
        return FC_OK;
    }
    fc_nccl_evidence *evidence = &reader->evidence;
    const int64_t parts = row.part_bytes > 0 ? row.size_bytes / row.part_bytes : 0;
    const bool is_whole = row.busbw.rounding > 0;
    const bool is_sound = parts > 0 && parts <= FC_MAX_LOG_RANKS &&
                          (evidence->parts == 0 || evidence->parts == parts) &&
                          time_fits_bandwidth(&row, parts, reader->time_unit_s);
    if (!is_whole || (row.size_bytes > 0 && !is_sound && run->unmodelled == NULL)) {
        fc_log_add_damage(run, row.line);
        return FC_OK;
    }
    if (row.size_bytes > 0) {
        evidence->parts = parts;
        narrow_factor(evidence, row.algbw, row.busbw);
    }
    const double time_s = row.time.value * reader->time_unit_s;
    return fc_log_add_row(
        builder, run,
        (fc_log_row){.size_bytes = (double)row.size_bytes, .time_s = time_s, .line = row.line});
}

static fc_status close_table(void *state, fc_log_builder *builder) {
    fc_nccl_reader *reader = state;
    if (!reader->in_table) {
        return FC_OK;
    }
    reader->in_table = false;
    FC_TRY(close_row(reader, builder));
    return fc_nccl_identify(&reader->current, &reader->evidence, open_run(reader, builder),
                            builder->error);
}

static fc_nccl_column column_named(const char *name) {
    for (size_t i = 0; i < FC_COUNT_OF(column_names); i++) {
        if (strcmp(name, column_names[i].name) == 0) {
            return column_names[i].column;
        }
    }
    return FC_NCCL_OTHER;
}

/* "size count type ...", or "bytes N type ..." in the first layout, whose times are in ms. */
static fc_status read_header(fc_nccl_reader *reader, fc_log_builder *builder,
                             const fc_log_line *line, size_t type) {
    FC_TRY(close_table(reader, builder));
    *reader = (fc_nccl_reader){
        .current = reader->next,
        .run_index = builder->log->run_count,
        .margin = fc_line_margin(line, type - 2),
        .time_unit_s = strcmp(line->words[type - 1], "N") == 0 ? MILLISECOND : FC_LOG_MICROSECOND,
        .evidence = {.most_factor = INFINITY}};
    for (size_t i = type + 1; i < line->count && reader->column_count < FC_NCCL_MAX_COLUMNS; i++) {
        const fc_nccl_column column = column_named(line->words[i]);
        reader->columns[reader->column_count++] = column;
        reader->evidence.has_redop_column |= column == FC_NCCL_REDOP;
        reader->evidence.has_root_column |= column == FC_NCCL_ROOT;
    }
    const fc_log_run opened = {
        .line = line->number,
        .stopped_early = reader->current.gpus_per_thread > 0, /* until the closing lines */
        .unmodelled = fc_line_has(line, "cputime") ? "it reports the CPU's time (-C 1)" : NULL};
    fc_log_run *run = NULL;
    FC_TRY(fc_log_open_run(builder, opened, &run));
    reader->in_table = true;
    return FC_OK;
}

/* Sets `*is_used` if the line belongs to the table. */
static fc_status read_table_line(fc_nccl_reader *reader, fc_log_builder *builder,
                                 const fc_log_line *line, bool *is_used) {
    fc_log_run *run = open_run(reader, builder);
    fc_nccl_row row;
    const size_t type = start_of_row(line, &row);
    *is_used = true;
    if (type < line->count) {
        FC_TRY(close_row(reader, builder));
        reader->row = row;
        read_cells(reader, run, line, type + 1);
    } else if (continues_row(reader, line)) {
        if (reader->row.line == 0 || reader->row.next_column == reader->column_count) {
            fc_log_add_damage(run, line->number);
        }
        while (reader->row.next_column < reader->column_count &&
               reader->columns[reader->row.next_column] != FC_NCCL_TIME) {
            reader->row.next_column++;
        }
        read_cells(reader, run, line, reader->margin);
    } else if (fc_line_has(line, "bounds") && fc_line_has(line, "values")) {
        run->has_wrong_results |= fc_line_has(line, "FAILED");
        run->stopped_early = false;
        return close_table(reader, builder);
    } else {
        *is_used = false;
    }
    return FC_OK;
}

static fc_status read_line(void *state, fc_log_builder *builder, const fc_log_line *line) {
    fc_nccl_reader *reader = state;
    const size_t type = fc_line_find(line, "type");
    if (type >= 2 && type < line->count && fc_line_has(line, "algbw") &&
        fc_line_has(line, "busbw")) {
        return read_header(reader, builder, line, type);
    }
    fc_log_run *last = fc_log_newest_run(builder);
    if (fc_line_has(line, "nGpus") || last == NULL) {
        FC_TRY(close_table(reader, builder));
    }
    bool is_used = false;
    if (reader->in_table) {
        FC_TRY(read_table_line(reader, builder, line, &is_used));
    } else if (last != NULL && start_of_row(line, &(fc_nccl_row){0}) < line->count) {
        fc_log_add_damage(last, line->number); /* its table has lost its header */
    }
    if (!is_used) {
        fc_nccl_read_preamble(&reader->next, builder, line);
    }
    return FC_OK;
}

static const char *why_not_fitted(const fc_log_run *run, double size_bytes) {
    return run->gpus_per_thread > 1 && size_bytes < SHARED_THREAD_BYTES
               ? "one thread drove several GPUs (-g), which inflates times under 32 MiB"
               : NULL;
}

const fc_log_format fc_nccl_tests_format = {.name = "nccl-tests",
                                            .state_bytes = sizeof(fc_nccl_reader),
                                            .read_line = read_line,
                                            .finish = close_table,
                                            .why_not_fitted = why_not_fitted};
