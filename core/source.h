/* Reads a user's file as UTF-8 text, without its byte-order mark. */
#ifndef FC_CORE_SOURCE_H
#define FC_CORE_SOURCE_H

#include "core/buffer.h"

typedef struct fc_source fc_source;

/* "-" is standard input. `encoding` is an iconv name, or NULL for UTF-8. */
fc_status fc_source_open(const char *path, const char *encoding, fc_source **source,
                         fc_error *error);

/* Appends the next part of the text; nothing is appended at the end of the file. */
fc_status fc_source_read(fc_source *source, fc_buffer *text, fc_error *error);

void fc_source_close(fc_source *source);

/* Appends a whole file, refusing one of more than `limit_bytes`. */
fc_status fc_source_read_all(const char *path, const char *encoding, size_t limit_bytes,
                             fc_buffer *text, fc_error *error);

#endif
