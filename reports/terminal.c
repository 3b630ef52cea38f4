#include "reports/terminal.h"

#include "core/text.h"

/* An unaligned cell is a mark, its text, and a NUL. */
enum { TEXT_MARK = 1, NUMBER_MARK = 2, LAST_MARK = 4 };
enum { PAGE_WIDTH = 100, COLUMN_GAP = 2, WIDEST_COLUMN = 120, TABLE_INDENT = 2 };

/* Control characters become spaces, so that a user's text cannot steer the terminal. */
static void add_printable(const char *text, size_t length, fc_buffer *out) {
    for (size_t i = 0; i < length; i++) {
        fc_buffer_add_byte(out,
                           (char)((unsigned char)text[i] < ' ' || text[i] == 0x7F ? ' ' : text[i]));
    }
}

void fc_add_unaligned_cell(fc_cell cell, bool ends_row, fc_buffer *rows) {
    const fc_shown shown = cell.text == NULL ? fc_show(cell.number, cell.unit) : (fc_shown){""};
    const char *text = cell.text != NULL ? cell.text : shown.text;
    fc_buffer_add_byte(rows, (char)((fc_cell_is_number(cell) ? NUMBER_MARK : TEXT_MARK) |
                                    (ends_row ? LAST_MARK : 0)));
    add_printable(text, strlen(text), rows);
    fc_buffer_add_byte(rows, '\0');
}

static size_t next_column(size_t column, const char *cell) {
    return (*cell & LAST_MARK) != 0 ? 0 : column + (column + 1 < FC_MAX_ALIGNED_COLUMNS);
}

static void measure(fc_alignment *alignment, const fc_buffer *rows) {
    for (size_t at = 0, column = 0; at < rows->length; at += strlen(rows->bytes + at) + 1) {
        const char *cell = rows->bytes + at;
        const size_t width = fc_text_width(cell + 1);
        if (width > alignment->widths[column] && width <= WIDEST_COLUMN) {
            alignment->widths[column] = (uint16_t)width;
        }
        alignment->holds_numbers[column] |= (*cell & NUMBER_MARK) != 0;
        column = next_column(column, cell);
    }
}

static void add_spaces(size_t count, fc_buffer *out) {
    for (size_t i = 0; i < count; i++) {
        fc_buffer_add_byte(out, ' ');
    }
}

void fc_align_rows(fc_alignment *alignment, fc_buffer *rows, fc_buffer *out) {
    out->exhausted |= rows->exhausted;
    rows->length = rows->exhausted ? 0 : rows->length;
    measure(alignment, rows);
    size_t owed_spaces = alignment->indent;
    for (size_t at = 0, column = 0; at < rows->length; at += strlen(rows->bytes + at) + 1) {
        const char *cell = rows->bytes + at;
        const size_t width = fc_text_width(cell + 1);
        const size_t padding =
            alignment->widths[column] > width ? alignment->widths[column] - width : 0;
        const size_t before = alignment->holds_numbers[column] ? padding : 0;
        owed_spaces += before;
        if (width > 0) {
            add_spaces(owed_spaces, out);
            fc_buffer_add_text(out, cell + 1);
            owed_spaces = 0;
        }
        owed_spaces += padding - before + COLUMN_GAP;
        column = next_column(column, cell);
        if (column == 0) {
            fc_buffer_add_byte(out, '\n');
            owed_spaces = alignment->indent;
        }
    }
    rows->length = 0;
}

void fc_write_wrapped(const char *lead, const char *text, fc_buffer *out) {
    const size_t indent = fc_text_width(lead);
    fc_buffer_add_text(out, lead);
    for (size_t used = indent; *text != '\0'; text += strspn(text, " ")) {
        const size_t length = strcspn(text, " ");
        if (used > indent && used + 1 + length > PAGE_WIDTH) {
            fc_buffer_add_byte(out, '\n');
            add_spaces(indent, out);
            used = indent;
        }
        add_spaces(used > indent, out);
        add_printable(text, length, out);
        used += (used > indent) + length;
        text += length;
    }
    fc_buffer_add_byte(out, '\n');
}

static void write_table(const fc_block *table, fc_buffer *out) {
    const size_t row_count = table->cell_count / table->column_count;
    bool has_header = false;
    for (size_t i = 0; i < table->column_count; i++) {
        has_header |= table->cells[i].text[0] != '\0';
    }
    fc_buffer rows = {0};
    /* A list of facts mixes words and numbers, which read best all on the left. */
    const bool is_facts = !has_header && table->column_count == 2;
    for (size_t row = has_header ? 0 : 1; row < row_count; row++) {
        for (size_t i = 0; i < table->column_count; i++) {
            const fc_cell cell = table->cells[row * table->column_count + i];
            const fc_shown shown = fc_show(cell.number, cell.unit);
            fc_add_unaligned_cell(is_facts && cell.text == NULL ? fc_text(shown.text) : cell,
                                  i + 1 == table->column_count, &rows);
        }
    }
    fc_align_rows(&(fc_alignment){.indent = TABLE_INDENT}, &rows, out);
    fc_buffer_free(&rows);
}

void fc_write_document(const fc_document *document, fc_buffer *out) {
    static const char *const leads[] = {
        [FC_BLOCK_HEADING] = "", [FC_BLOCK_PARAGRAPH] = "", [FC_BLOCK_NOTE] = "Note: "};
    out->exhausted |= document->arena.exhausted;
    fc_block_kind previous = FC_BLOCK_HEADING;
    for (size_t i = 0; !out->exhausted && i < document->block_count; i++) {
        const fc_block *block = &document->blocks[i];
        if (block->kind == FC_BLOCK_FIGURE) {
            continue;
        }
        const bool runs_on = previous == FC_BLOCK_HEADING ||
                             (previous == block->kind &&
                              (previous == FC_BLOCK_NOTE || previous == FC_BLOCK_COMMAND));
        fc_buffer_add_text(out, runs_on ? "" : "\n");
        if (block->kind == FC_BLOCK_TABLE) {
            write_table(block, out);
        } else if (block->kind == FC_BLOCK_COMMAND) {
            add_spaces(TABLE_INDENT, out);
            add_printable(block->text, strlen(block->text), out);
            fc_buffer_add_byte(out, '\n');
        } else {
            fc_write_wrapped(leads[block->kind], block->text, out);
        }
        previous = block->kind;
    }
}
