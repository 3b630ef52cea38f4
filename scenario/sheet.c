#include "scenario/sheet.h"

#include <csv.h>
#include <stdlib.h>

#include "core/arena.h"
#include "core/numeric.h"
#include "core/source.h"
#include "core/text.h"

/* The header is sought in the first lines, and the decimal mark in the first bytes. */
enum { HEADER_SEARCH_LINES = 100, LOOKAHEAD_BYTES = 1 << 20, MAX_ROW_BYTES = 1 << 20 };

/* A currency's sign or code, with a space and a minus. */
enum { SIGN_BYTES = 5 };

/* A place in the text. */
typedef struct {
    size_t offset;
    size_t line;
} position;

struct fc_sheet {
    const char *path;
    const char *const *other_columns;
    fc_source *source;
    bool has_remarks;
    bool source_ended;
    bool holds_text; /* while looking ahead, text that was read is kept */
    fc_buffer text;
    position at;
    struct csv_parser parser;

    fc_buffer row_bytes; /* the cells of the row, each ending in a NUL */
    size_t cell_count;
    bool row_ended;
    bool row_unterminated;
    size_t row_line;
    const char *cells[FC_MAX_SHEET_COLUMNS];

    fc_arena arena;
    const char *title;
    fc_sheet_column *columns;
    size_t column_count;
};

static void take_cell(void *bytes, size_t length, void *context) {
    fc_sheet *sheet = context;
    fc_buffer_add(&sheet->row_bytes, length > 0 ? bytes : "", length + 1);
    sheet->cell_count++;
}

static void end_row(int terminator, void *context) {
    fc_sheet *sheet = context;
    sheet->row_ended = true;
    sheet->row_unterminated = terminator < 0;
}

static fc_status read_more(fc_sheet *sheet, fc_error *error) {
    fc_buffer *text = &sheet->text;
    if (!sheet->holds_text) {
        text->length -= sheet->at.offset;
        memmove(text->bytes, text->bytes + sheet->at.offset, text->length);
        sheet->at.offset = 0;
    }
    const size_t before = text->length;
    FC_TRY(fc_source_read(sheet->source, text, error));
    sheet->source_ended = text->length == before;
    return FC_OK;
}

/* The length of the next line with its LF, CRLF or CR; 0 at the end of the file. */
static fc_status find_line(fc_sheet *sheet, size_t *length, fc_error *error) {
    for (;;) {
        const char *start = sheet->text.bytes + sheet->at.offset;
        const size_t available = sheet->text.length - sheet->at.offset;
        *length = strcspn(start, "\r\n");
        if (*length + 1 < available || sheet->source_ended || *length > MAX_ROW_BYTES) {
            *length += start[*length] == '\r';
            *length += start[*length] == '\n';
            return FC_OK;
        }
        FC_TRY(read_more(sheet, error));
    }
}

static fc_status refuse_row(const fc_sheet *sheet, const char *problem, fc_error *error) {
    return FC_REFUSE(error, "%s:%zu: %s", sheet->path, sheet->row_line, problem);
}

static fc_status finish_file(fc_sheet *sheet, fc_error *error) {
    return csv_fini(&sheet->parser, take_cell, end_row, sheet) == 0
               ? FC_OK
               : refuse_row(sheet, "a quotation mark is never closed", error);
}

/* Feeds libcsv line by line until it ends a row. `row_ended` stays false at the end of the file. */
static fc_status parse_row(fc_sheet *sheet, fc_error *error) {
    sheet->row_bytes.length = sheet->cell_count = 0;
    sheet->row_ended = false;
    sheet->row_line = sheet->at.line;
    for (size_t fed = 0; !sheet->row_ended;) {
        size_t length = 0;
        FC_TRY(find_line(sheet, &length, error));
        if (length == 0) {
            return finish_file(sheet, error);
        }
        fed += length;
        if (fed > MAX_ROW_BYTES) {
            return refuse_row(
                sheet, "the row is longer than the limit of 1 MiB; is a quotation mark left open?",
                error);
        }
        const char *line = sheet->text.bytes + sheet->at.offset;
        sheet->at = (position){sheet->at.offset + length, sheet->at.line + 1};
        if (csv_parse(&sheet->parser, line, length, take_cell, end_row, sheet) != length) {
            return refuse_row(
                sheet,
                "a stray quotation mark; quote the whole cell, and double the marks inside it",
                error);
        }
    }
    return FC_OK;
}

/* Trims the cells, and counts them up to the last that is not empty. */
static fc_status split_row(fc_sheet *sheet, size_t *filled, fc_error *error) {
    if (sheet->row_bytes.exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    *filled = 0;
    char *next = sheet->row_bytes.bytes;
    for (size_t i = 0; i < sheet->cell_count; i++) {
        char *cell = next;
        next += strlen(cell) + 1;
        cell = fc_text_trim(cell);
        *filled = *cell != '\0' ? i + 1 : *filled;
        if (i < FC_MAX_SHEET_COLUMNS) {
            sheet->cells[i] = cell;
        }
    }
    return *filled <= FC_MAX_SHEET_COLUMNS
               ? FC_OK
               : FC_REFUSE(error, "%s:%zu: more than the limit of %d columns", sheet->path,
                           sheet->row_line, FC_MAX_SHEET_COLUMNS);
}

static fc_status read_row(fc_sheet *sheet, size_t *filled, fc_error *error) {
    FC_TRY(parse_row(sheet, error));
    return split_row(sheet, filled, error);
}

static void restart(fc_sheet *sheet, position at, char separator) {
    csv_free(&sheet->parser);
    csv_init(&sheet->parser, (sheet->has_remarks ? 0 : CSV_STRICT) | CSV_STRICT_FINI |
                                 CSV_APPEND_NULL | CSV_REPALL_NL);
    csv_set_delim(&sheet->parser, (unsigned char)separator);
    sheet->at = at;
}

/* Splits "name (unit)" or "name [unit]". */
static fc_sheet_column column_titled(const char *title, fc_arena *arena) {
    char *name = fc_arena_copy(arena, title);
    fc_sheet_column column = {fc_arena_copy(arena, title), "", {FC_DECIMAL_UNKNOWN, NULL}};
    if (name == NULL || *name == '\0') {
        return column;
    }
    char *last = name + strlen(name) - 1;
    char *open = *last == ')' ? strrchr(name, '(') : *last == ']' ? strrchr(name, '[') : NULL;
    if (open != NULL) {
        *open = *last = '\0';
        column.notation.bare_unit = fc_text_trim(open + 1);
    }
    column.name = fc_text_trim(name);
    return column;
}

static bool is_known(const fc_sheet *sheet, const fc_sheet_options *options, const char *name) {
    bool known = options->is_known_column(name);
    for (const char *const *other = sheet->other_columns; other != NULL && *other != NULL;
         other++) {
        known |= *name != '\0' && fc_text_same_name(name, *other);
    }
    return known;
}

typedef struct {
    position at;
    char separator;
    size_t known_columns;
} header_choice;

static size_t count_known_columns(fc_sheet *sheet, const fc_sheet_options *options) {
    size_t filled = 0;
    size_t known = 0;
    if (read_row(sheet, &filled, NULL) == FC_OK &&
        (options->is_header == NULL || options->is_header(sheet->cells, filled))) {
        fc_arena scratch = {0};
        for (size_t i = 0; i < filled; i++) {
            known += is_known(sheet, options, column_titled(sheet->cells[i], &scratch).name);
        }
        fc_arena_free(&scratch);
    }
    return known;
}

/* Semicolons come first so that a sheet of one column keeps its decimal commas. */
static header_choice find_header(fc_sheet *sheet, const fc_sheet_options *options) {
    header_choice best = {0};
    for (position at = sheet->at; at.line <= HEADER_SEARCH_LINES;) {
        for (const char *separator = ";,\t|"; *separator != '\0'; separator++) {
            restart(sheet, at, *separator);
            const size_t known = count_known_columns(sheet, options);
            best = known > best.known_columns ? (header_choice){at, *separator, known} : best;
        }
        size_t length = 0;
        sheet->at = at;
        if (best.known_columns > 1 || find_line(sheet, &length, NULL) != FC_OK || length == 0 ||
            length > MAX_ROW_BYTES) {
            break;
        }
        at = (position){at.offset + length, at.line + 1};
    }
    return best;
}

static fc_status read_columns(fc_sheet *sheet, fc_error *error) {
    FC_TRY(read_row(sheet, &sheet->column_count, error));
    sheet->columns = fc_arena_alloc(&sheet->arena, sheet->column_count, sizeof *sheet->columns);
    for (size_t i = 0; sheet->columns != NULL && i < sheet->column_count; i++) {
        sheet->columns[i] = column_titled(sheet->cells[i], &sheet->arena);
    }
    return sheet->arena.exhausted ? FC_OUT_OF_MEMORY(error) : FC_OK;
}

/* Among remarks only a cell that is all one amount is evidence, and "1.2" may number a line. */
static fc_decimal_mark mark_in(const fc_sheet *sheet, const char *cell) {
    if (!sheet->has_remarks) {
        return fc_quantity_mark(cell);
    }
    const size_t sign = strcspn(cell, "0123456789");
    const size_t digits = strspn(cell + sign, "0123456789.,");
    const bool is_amount =
        sign <= SIGN_BYTES && digits > 3 && strlen(cell + sign + digits) <= SIGN_BYTES;
    return is_amount ? fc_quantity_mark(cell + sign) : FC_DECIMAL_UNKNOWN;
}

/* The mark that the numbers in the known columns agree on. With no evidence, a file separated by
 * commas, or one with a single column, has decimal points. */
static fc_decimal_mark find_decimal_mark(fc_sheet *sheet, const fc_sheet_options *options,
                                         char separator) {
    bool known[FC_MAX_SHEET_COLUMNS];
    for (size_t i = 0; i < FC_MAX_SHEET_COLUMNS; i++) {
        known[i] = i < sheet->column_count && is_known(sheet, options, sheet->columns[i].name);
    }
    bool seen[FC_DECIMAL_UNKNOWN + 1] = {false};
    size_t filled = 0;
    while (sheet->at.offset < LOOKAHEAD_BYTES / 2 && read_row(sheet, &filled, NULL) == FC_OK &&
           sheet->row_ended) {
        for (size_t i = 0; i < filled; i++) {
            seen[known[i] ? mark_in(sheet, sheet->cells[i]) : FC_DECIMAL_UNKNOWN] = true;
        }
    }
    if (seen[FC_DECIMAL_COMMA]) {
        return seen[FC_DECIMAL_POINT] ? FC_DECIMAL_UNKNOWN : FC_DECIMAL_COMMA;
    }
    return seen[FC_DECIMAL_POINT] || separator == ',' || sheet->column_count == 1
               ? FC_DECIMAL_POINT
               : FC_DECIMAL_UNKNOWN;
}

static fc_status start(fc_sheet *sheet, const char *text, const fc_sheet_options *options,
                       fc_error *error) {
    if (text != NULL) {
        fc_buffer_add_text(&sheet->text, text);
        sheet->source_ended = true;
        FC_TRY(sheet->text.exhausted ? FC_OUT_OF_MEMORY(error) : FC_OK);
    } else {
        FC_TRY(fc_source_open(sheet->path, options->encoding, &sheet->source, error));
    }
    while (!sheet->source_ended && sheet->text.length < LOOKAHEAD_BYTES) {
        FC_TRY(read_more(sheet, error));
    }
    /* Looking ahead treats what is held as the whole file. */
    const bool ended = sheet->source_ended;
    sheet->source_ended = true;
    const header_choice header = find_header(sheet, options);
    if (header.known_columns == 0) {
        return FC_REFUSE(error, "%s: no header row in the first %d lines; expected %s", sheet->path,
                         HEADER_SEARCH_LINES, options->expected);
    }
    sheet->title = fc_arena_format(&sheet->arena, "%.*s", (int)header.at.offset, sheet->text.bytes);
    restart(sheet, header.at, header.separator);
    FC_TRY(read_columns(sheet, error));
    const position first_row = sheet->at;
    const fc_decimal_mark mark = find_decimal_mark(sheet, options, header.separator);
    for (size_t i = 0; i < sheet->column_count; i++) {
        sheet->columns[i].notation.mark = mark;
    }
    restart(sheet, first_row, header.separator);
    sheet->source_ended = ended;
    sheet->holds_text = false;
    return FC_OK;
}

fc_status fc_sheet_open(const char *path, const fc_sheet_options *options, fc_sheet **sheet,
                        fc_error *error) {
    return fc_sheet_open_text(path, NULL, NULL, options, sheet, error);
}

fc_status fc_sheet_open_text(const char *path, const char *text, const char *const *other_columns,
                             const fc_sheet_options *options, fc_sheet **sheet, fc_error *error) {
    *sheet = malloc(sizeof **sheet);
    if (*sheet == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    **sheet = (fc_sheet){.path = path,
                         .other_columns = other_columns,
                         .has_remarks = options->has_remarks,
                         .holds_text = true,
                         .at.line = 1};
    csv_init(&(*sheet)->parser, 0);
    const fc_status status = start(*sheet, text, options, error);
    if (status != FC_OK) {
        fc_sheet_close(*sheet);
        *sheet = NULL;
    }
    return status;
}

const fc_sheet_column *fc_sheet_columns(const fc_sheet *sheet, size_t *count) {
    *count = sheet->column_count;
    return sheet->columns;
}

const char *fc_sheet_title(const fc_sheet *sheet) {
    return sheet->title;
}

int fc_sheet_find(const fc_sheet *sheet, const char *name) {
    for (size_t i = 0; i < sheet->column_count; i++) {
        if (fc_text_same_name(sheet->columns[i].name, name)) {
            return (int)i;
        }
    }
    return -1;
}

fc_status fc_sheet_next(fc_sheet *sheet, fc_sheet_row *row, fc_error *error) {
    *row = (fc_sheet_row){0};
    size_t filled = 0;
    do {
        FC_TRY(read_row(sheet, &filled, error));
    } while (sheet->row_ended && filled == 0);
    if (filled > sheet->column_count && !sheet->has_remarks) {
        return FC_REFUSE(error,
                         "%s:%zu: %zu cells under a header of %zu; quote any cell that holds the "
                         "separator, as in \"1,5\"",
                         sheet->path, sheet->row_line, filled, sheet->column_count);
    }
    const bool is_remark = sheet->has_remarks && sheet->cell_count == 1;
    if (filled > 0 && !is_remark && sheet->row_unterminated &&
        sheet->cell_count < sheet->column_count) {
        return refuse_row(sheet, "the file ends in the middle of a row", error);
    }
    if (filled > 0 && !is_remark && sheet->cell_count == 1 && sheet->column_count > 1) {
        return refuse_row(
            sheet, "a line with no separators is not a row; move remarks above the header", error);
    }
    for (size_t i = filled; i < sheet->column_count; i++) {
        sheet->cells[i] = "";
    }
    *row = (fc_sheet_row){filled > 0 ? sheet->cells : NULL, sheet->row_line,
                          filled > sheet->column_count};
    return FC_OK;
}

fc_status fc_sheet_quantity(const fc_sheet *sheet, const fc_sheet_row *row, size_t column,
                            fc_unit unit, double *value, fc_error *error) {
    const char *name = sheet->columns[column].name;
    const char *ending = strrchr(name, '_');
    fc_notation notation = sheet->columns[column].notation;
    if (notation.bare_unit == NULL && ending != NULL &&
        fc_text_same_name(ending + 1, fc_unit_symbol(unit))) {
        notation.bare_unit = fc_unit_symbol(unit);
    }
    FC_TRY_AT(fc_quantity_parse(row->cells[column], unit, &notation, value, error), error,
              "%s:%zu: %s", sheet->path, row->line, name);
    return FC_OK;
}

void fc_sheet_close(fc_sheet *sheet) {
    if (sheet != NULL) {
        fc_source_close(sheet->source);
        csv_free(&sheet->parser);
        fc_buffer_free(&sheet->text);
        fc_buffer_free(&sheet->row_bytes);
        fc_arena_free(&sheet->arena);
        free(sheet);
    }
}
