/* Row writers for the table, CSV and JSON formats, and the text rendering of documents. */
#ifndef FC_REPORTS_WRITER_H
#define FC_REPORTS_WRITER_H

#include "core/buffer.h"
#include "reports/document.h"

typedef enum { FC_FORMAT_TABLE, FC_FORMAT_CSV, FC_FORMAT_JSON } fc_format;

typedef struct {
    fc_format format;
    bool decimal_comma; /* CSV with semicolons and decimal commas */
    const char *const *names;
    size_t column_count;
    size_t *widths; /* FC_FORMAT_TABLE only; see fc_write_measure */
} fc_row_layout;

/* Each appends to `out`. A row depends on nothing but its cells and its index in the whole table,
 * so threads and shards may write rows apart. */
void fc_write_header(const fc_row_layout *layout, fc_buffer *out);
void fc_write_row(const fc_row_layout *layout, const fc_cell *cells, uint64_t index,
                  fc_buffer *out);
void fc_write_footer(const fc_row_layout *layout, fc_buffer *out);

/* Widens `layout->widths` to hold this row. */
void fc_write_measure(const fc_row_layout *layout, const fc_cell *cells);

void fc_write_document(const fc_document *document, fc_buffer *out);

/* Appends `text` as a JSON string, with its quotes. */
void fc_write_json_string(const char *text, fc_buffer *out);

#endif
