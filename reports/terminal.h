/* Text for people: aligned tables and wrapped paragraphs. */
#ifndef FC_REPORTS_TERMINAL_H
#define FC_REPORTS_TERMINAL_H

#include "core/buffer.h"
#include "reports/document.h"

enum { FC_MAX_ALIGNED_COLUMNS = 1024 };

/* Zero it for a new table. Columns only ever widen, so a long table can be aligned part by part. */
typedef struct {
    size_t indent;
    uint16_t widths[FC_MAX_ALIGNED_COLUMNS];
    bool holds_numbers[FC_MAX_ALIGNED_COLUMNS];
} fc_alignment;

/* Appends a cell in readable units, in the form that fc_align_rows takes. */
void fc_add_unaligned_cell(fc_cell cell, bool ends_row, fc_buffer *rows);

/* Pads whole rows into columns, numbers to the right. It uses up the text of `rows`. */
void fc_align_rows(fc_alignment *alignment, fc_buffer *rows, fc_buffer *out);

void fc_write_document(const fc_document *document, fc_buffer *out);

/* Wraps words at the page's width; the first line follows `lead`, and the rest align under it. */
void fc_write_wrapped(const char *lead, const char *text, fc_buffer *out);

#endif
