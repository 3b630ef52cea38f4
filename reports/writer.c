#include "reports/writer.h"

#include <csv.h>

#include "core/decimal.h"
#include "reports/terminal.h"

/* A spreadsheet runs a cell that starts with = + - or @, unless it is just a signed number. */
static bool could_be_formula(const char *text) {
    if (*text == '+' || *text == '-') {
        const size_t digits = strspn(text + 1, "0123456789.,");
        return text[1 + digits] != '\0' && strcmp(text + 1 + digits, "%") != 0;
    }
    return *text == '=' || *text == '@' || *text == '\t' || *text == '\r';
}

/* Text that holds any usual separator is quoted, whichever one the spreadsheet splits on. */
static void write_csv_text(const char *text, fc_buffer *out) {
    const size_t plain = strcspn(text, ",;\"\t\r\n");
    const size_t guard = could_be_formula(text);
    if (text[plain] == '\0' && !guard) {
        fc_buffer_add(out, text, plain);
        return;
    }
    const size_t length = strlen(text);
    const size_t room = 2 * length + 2;
    char *end = fc_buffer_reserve(out, room + guard);
    if (end != NULL) {
        const size_t written = csv_write(end + guard, room, text, length);
        if (guard) {
            end[0] = '"';
            end[1] = '\'';
        }
        fc_buffer_commit(out, written + guard);
    }
}

static inline void write_number(double number, bool decimal_comma, char after, fc_buffer *out) {
    char *end = fc_buffer_reserve(out, FC_DECIMAL_BYTES);
    if (end != NULL) {
        const size_t length = fc_decimal_write(number, end);
        char *point = decimal_comma ? memchr(end, '.', length) : NULL;
        if (point != NULL) {
            *point = ',';
        }
        end[length] = after;
        fc_buffer_commit(out, length + (after != '\0'));
    }
}

static inline void write_csv_cell(const fc_row_layout *layout, const fc_cell *cell, size_t column,
                                  fc_buffer *out) {
    const char after = (char)(column + 1 == layout->column_count ? '\n'
                              : layout->decimal_comma            ? ';'
                                                                 : ',');
    if (cell->text != NULL) {
        write_csv_text(cell->text, out);
    } else if (isfinite(cell->number)) {
        write_number(cell->number, layout->decimal_comma, after, out);
        return;
    } else if (layout->column_count == 1) {
        fc_buffer_add_text(out, "\"\""); /* or the row would be a blank line, which readers skip */
    }
    fc_buffer_add_byte(out, after);
}

void fc_write_json_string(const char *text, fc_buffer *out) {
    fc_buffer_add_byte(out, '"');
    for (; *text != '\0'; text++) {
        if ((unsigned char)*text < ' ') {
            fc_buffer_format(out, "\\u%04x", (unsigned)*text);
            continue;
        }
        if (*text == '"' || *text == '\\') {
            fc_buffer_add_byte(out, '\\');
        }
        fc_buffer_add_byte(out, *text);
    }
    fc_buffer_add_byte(out, '"');
}

static void write_json_row(const fc_row_layout *layout, const fc_cell *cells, uint64_t index,
                           fc_buffer *out) {
    fc_buffer_add_text(out, index == 0 ? "\n{" : ",\n{");
    for (size_t i = 0; i < layout->column_count; i++) {
        fc_buffer_add_text(out, i == 0 ? "" : ", ");
        fc_write_json_string(layout->names[i], out);
        fc_buffer_add_text(out, ": ");
        if (cells[i].text != NULL) {
            fc_write_json_string(cells[i].text, out);
        } else if (fc_cell_is_number(cells[i])) {
            write_number(cells[i].number, false, '\0', out);
        } else {
            fc_buffer_add_text(out, "null");
        }
    }
    fc_buffer_add_byte(out, '}');
}

static inline void write_cell(const fc_row_layout *layout, const fc_cell *cell, size_t column,
                              fc_buffer *out) {
    if (layout->format == FC_FORMAT_CSV) {
        write_csv_cell(layout, cell, column, out);
    } else {
        fc_add_unaligned_cell(*cell, column + 1 == layout->column_count, out);
    }
}

void fc_write_header(const fc_row_layout *layout, fc_buffer *out) {
    if (layout->format == FC_FORMAT_JSON) {
        fc_buffer_add_byte(out, '[');
        return;
    }
    for (size_t i = 0; i < layout->column_count; i++) {
        const fc_cell name = fc_text(layout->names[i]);
        write_cell(layout, &name, i, out);
    }
}

void fc_write_row(const fc_row_layout *layout, const fc_cell *cells, uint64_t index,
                  fc_buffer *out) {
    if (layout->format == FC_FORMAT_JSON) {
        write_json_row(layout, cells, index, out);
        return;
    }
    const fc_row_layout own = *layout; /* which no write to the text can change */
    for (size_t i = 0; i < own.column_count; i++) {
        write_cell(&own, &cells[i], i, out);
    }
}

void fc_write_footer(const fc_row_layout *layout, fc_buffer *out) {
    fc_buffer_add_text(out, layout->format == FC_FORMAT_JSON ? "\n]\n" : "");
}

void fc_write_rows(const fc_row_layout *layout, const fc_cell *cells, size_t row_count,
                   fc_buffer *out) {
    fc_buffer unaligned = {0};
    fc_buffer *rows = layout->format == FC_FORMAT_TABLE ? &unaligned : out;
    fc_write_header(layout, rows);
    for (size_t row = 0; row < row_count; row++) {
        fc_write_row(layout, cells + row * layout->column_count, row, rows);
    }
    fc_write_footer(layout, rows);
    if (rows == &unaligned) {
        fc_align_rows(&(fc_alignment){0}, &unaligned, out);
    }
    fc_buffer_free(&unaligned);
}
