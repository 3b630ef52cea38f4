/* Growing text. A zeroed fc_buffer is empty and ready; check `exhausted` once at the end. */
#ifndef FC_CORE_BUFFER_H
#define FC_CORE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

#include "core/status.h"

typedef struct {
    char *bytes; /* NUL-terminated once anything has been added */
    size_t length;
    size_t capacity;
    bool exhausted;
} fc_buffer;

/* Room for `bytes` more and a NUL at the end of the text, or NULL. Follow with fc_buffer_commit. */
char *fc_buffer_reserve(fc_buffer *buffer, size_t bytes);
void fc_buffer_commit(fc_buffer *buffer, size_t bytes);

void fc_buffer_add(fc_buffer *buffer, const char *bytes, size_t length);
void fc_buffer_add_text(fc_buffer *buffer, const char *text);
void fc_buffer_format(fc_buffer *buffer, const char *format, ...) FC_PRINTF(2, 3);
void fc_buffer_free(fc_buffer *buffer);

#endif
