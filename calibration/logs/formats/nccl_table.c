/* The header's names give the order of the cells. nccl-tests writes a row in three pieces (its
 * sizes, then each timing), and other output lands between them, often glued to the last cell. So a
 * row is read cell by cell for as long as the words fit, and taken up again on a later line. */
#include "calibration/logs/formats/nccl.h"

#include <math.h>

static const double GIGABYTE = 1e9;
static const double MILLISECOND = 1e-3;
static const double TIME_TOLERANCE = 0.05; /* between a row's time and size / algbw */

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
static cell_outcome read_check(fc_nccl_table *table, fc_log_run *run, fc_nccl_column column,
                               const char *word) {
    if (fc_word_starts(word, "N/A")) {
        return strcmp(word, "N/A") == 0 ? CELL_READ : CELL_GLUED;
    }
    const size_t length = strspn(word, "0123456789.e+-*");
    if (word[0] < '0' || word[0] > '9') {
        return CELL_FOREIGN;
    }
    if (word[length - 1] == '*' || (column == FC_NCCL_WRONG && word[0] != '0')) {
        fc_run_gave_wrong_results(run);
    }
    table->evidence.checks_out_of_place |= table->row.timings == 1;
    table->evidence.checks_in_place |= table->row.timings > 1;
    return word[length] == '\0' ? CELL_READ : CELL_GLUED;
}

static cell_outcome read_cell(fc_nccl_table *table, fc_log_run *run, const char *word) {
    fc_nccl_row *row = &table->row;
    const fc_nccl_column column = table->columns[row->next_column];
    if (column == FC_NCCL_OTHER) {
        return CELL_READ;
    }
    if (column == FC_NCCL_REDOP) {
        return read_redop(&table->evidence, word);
    }
    if (column == FC_NCCL_ROOT) {
        return read_root(&table->evidence, word);
    }
    if (column == FC_NCCL_WRONG || column == FC_NCCL_ERROR) {
        return read_check(table, run, column, word);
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

static void read_cells(fc_nccl_table *table, fc_log_run *run, const fc_log_line *line, size_t at) {
    /* The last word of a file that ends inside a line may have lost digits. */
    const size_t end = line->count - line->is_cut;
    while (at < end && table->row.next_column < table->column_count) {
        const cell_outcome outcome = read_cell(table, run, line->words[at]);
        table->row.next_column += outcome != CELL_FOREIGN;
        at += outcome == CELL_READ;
        if (outcome == CELL_GLUED || outcome == CELL_FOREIGN) {
            return;
        }
    }
}

/* Whether the line opens with a time and two bandwidths. */
static bool continues_row(const fc_nccl_table *table, const fc_log_line *line) {
    fc_printed number;
    return fc_word_number(fc_line_word(line, table->margin), &number) &&
           fc_word_number(fc_line_word(line, table->margin + 1), &number) &&
           fc_word_number(fc_line_word(line, table->margin + 2), &number);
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

fc_status fc_nccl_close_row(fc_nccl_table *table, fc_log_builder *builder, fc_log_run *run) {
    const fc_nccl_row row = table->row;
    table->row.line = 0;
    if (row.line == 0) {
        return FC_OK;
    }
    fc_nccl_evidence *evidence = &table->evidence;
    const int64_t parts = row.part_bytes > 0 ? row.size_bytes / row.part_bytes : 0;
    const bool is_whole = row.busbw.rounding > 0;
    const bool is_sound = parts > 0 && parts <= FC_MAX_LOG_RANKS &&
                          (evidence->parts == 0 || evidence->parts == parts) &&
                          time_fits_bandwidth(&row, parts, table->time_unit_s);
    if (!is_whole || (row.size_bytes > 0 && !is_sound && run->unmodelled == NULL)) {
        fc_log_add_damage(run, row.line);
        return FC_OK;
    }
    if (row.size_bytes > 0) {
        evidence->parts = parts;
        narrow_factor(evidence, row.algbw, row.busbw);
    }
    const double time_s = row.time.value * table->time_unit_s;
    return fc_log_add_row(
        builder, run,
        (fc_log_row){.size_bytes = (double)row.size_bytes, .time_s = time_s, .line = row.line});
}

static fc_nccl_column column_named(const char *name) {
    for (size_t i = 0; i < FC_COUNT_OF(column_names); i++) {
        if (strcmp(name, column_names[i].name) == 0) {
            return column_names[i].column;
        }
    }
    return FC_NCCL_OTHER;
}

static void add_column(fc_nccl_table *table, fc_nccl_column column) {
    table->columns[table->column_count++] = column;
    table->evidence.has_redop_column |= column == FC_NCCL_REDOP;
    table->evidence.has_root_column |= column == FC_NCCL_ROOT;
}

/* "size count type ...", or "bytes N type ..." in the first layout, whose times are in ms. */
bool fc_nccl_table_of_header(const fc_log_line *line, fc_nccl_table *table) {
    const size_t type = fc_line_find(line, "type");
    if (type < 2 || type == line->count || !fc_line_has(line, "algbw") ||
        !fc_line_has(line, "busbw")) {
        return false;
    }
    *table = (fc_nccl_table){
        .has_header = true,
        .times_cpu = fc_line_has(line, "cputime"),
        .margin = fc_line_margin(line, type - 2),
        .time_unit_s = strcmp(line->words[type - 1], "N") == 0 ? MILLISECOND : FC_LOG_MICROSECOND,
        .evidence = {.most_factor = INFINITY}};
    for (size_t i = type + 1; i < line->count && table->column_count < FC_NCCL_MAX_COLUMNS; i++) {
        add_column(table, column_named(line->words[i]));
    }
    return true;
}

bool fc_nccl_row_size(const fc_log_line *line, int64_t *size_bytes) {
    fc_nccl_row row = {0};
    const bool is_row = start_of_row(line, &row) < line->count;
    *size_bytes = row.size_bytes;
    return is_row;
}

/* After the type come the reduction, the root or both, and then one or two timings. */
bool fc_nccl_table_of_row(const fc_log_line *line, fc_nccl_table *table) {
    enum { TIMING_CELLS = 4 };
    const size_t type = start_of_row(line, &(fc_nccl_row){0});
    *table = (fc_nccl_table){.margin = type - 2,
                             .time_unit_s = FC_LOG_MICROSECOND,
                             .evidence = {.most_factor = INFINITY}};
    size_t at = type + 1;
    if (fc_line_word(line, at)[0] >= 'a') {
        add_column(table, FC_NCCL_REDOP);
        at++;
    }
    if (strchr(fc_line_word(line, at), '.') == NULL &&
        (fc_line_word(line, at)[0] == '-' || (line->count - at) % TIMING_CELLS == 1)) {
        add_column(table, FC_NCCL_ROOT);
        at++;
    }
    for (size_t timing = 0; timing < 2 && at + TIMING_CELLS <= line->count; timing++) {
        add_column(table, FC_NCCL_TIME);
        add_column(table, FC_NCCL_ALGBW);
        add_column(table, FC_NCCL_BUSBW);
        add_column(table, fc_word_count(line->words[at + 3], &(int64_t){0}) ? FC_NCCL_WRONG
                                                                            : FC_NCCL_ERROR);
        at += TIMING_CELLS;
    }
    return table->column_count >= TIMING_CELLS && !line->is_cut;
}

fc_status fc_nccl_read_row(fc_nccl_table *table, fc_log_builder *builder, fc_log_run *run,
                           const fc_log_line *line, bool *is_row) {
    fc_nccl_row row;
    const size_t type = start_of_row(line, &row);
    *is_row = type < line->count || continues_row(table, line);
    if (type < line->count) {
        FC_TRY(fc_nccl_close_row(table, builder, run));
        table->row = row;
        read_cells(table, run, line, type + 1);
    } else if (*is_row) {
        if (table->row.line == 0 || table->row.next_column == table->column_count) {
            fc_log_add_damage(run, line->number);
        }
        while (table->row.next_column < table->column_count &&
               table->columns[table->row.next_column] != FC_NCCL_TIME) {
            table->row.next_column++;
        }
        read_cells(table, run, line, table->margin);
    }
    return FC_OK;
}
