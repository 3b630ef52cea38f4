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

bool fc_buffer_grow(fc_buffer *buffer, size_t bytes);

/* Room for `bytes` more and a NUL at the end of the text, or NULL. Follow with fc_buffer_commit. */
static inline char *fc_buffer_reserve(fc_buffer *buffer, size_t bytes) {
    const bool has_room = buffer->capacity - buffer->length > bytes;
    return has_room || fc_buffer_grow(buffer, bytes) ? buffer->bytes + buffer->length : NULL;
}

static inline void fc_buffer_commit(fc_buffer *buffer, size_t bytes) {
    buffer->length += bytes;
    buffer->bytes[buffer->length] = '\0';
}

static inline void fc_buffer_add_byte(fc_buffer *buffer, char byte) {
    char *end = fc_buffer_reserve(buffer, 1);
    if (end != NULL) {
        *end = byte;
        fc_buffer_commit(buffer, 1);
    }
}

void fc_buffer_add(fc_buffer *buffer, const char *bytes, size_t length);
void fc_buffer_add_text(fc_buffer *buffer, const char *text);
void fc_buffer_format(fc_buffer *buffer, const char *format, ...) FC_PRINTF(2, 3);
void fc_buffer_free(fc_buffer *buffer);

#endif
