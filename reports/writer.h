/* Row writers for the table, CSV and JSON formats. */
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
} fc_row_layout;

/* Each appends to `out`. A row depends on nothing but its cells and its index in the whole table,
 * so threads and shards may write rows apart. Table rows still need fc_align_rows. */
void fc_write_header(const fc_row_layout *layout, fc_buffer *out);
void fc_write_row(const fc_row_layout *layout, const fc_cell *cells, uint64_t index,
                  fc_buffer *out);
void fc_write_footer(const fc_row_layout *layout, fc_buffer *out);

/* A whole table, aligned where the format asks for it. */
void fc_write_rows(const fc_row_layout *layout, const fc_cell *cells, size_t row_count,
                   fc_buffer *out);

/* Appends `text` as a JSON string, with its quotes. */
void fc_write_json_string(const char *text, fc_buffer *out);

#endif
