#include "core/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool fc_buffer_grow(fc_buffer *buffer, size_t bytes) {
    const size_t capacity = 2 * buffer->length + bytes + 256;
    char *larger = realloc(buffer->bytes, capacity);
    if (larger == NULL) {
        buffer->exhausted = true;
        return false;
    }
    buffer->bytes = larger;
    buffer->capacity = capacity;
    return true;
}

void fc_buffer_add(fc_buffer *buffer, const char *bytes, size_t length) {
    char *end = fc_buffer_reserve(buffer, length);
    if (end != NULL) {
        memcpy(end, bytes, length);
        fc_buffer_commit(buffer, length);
    }
}

void fc_buffer_add_text(fc_buffer *buffer, const char *text) {
    fc_buffer_add(buffer, text, strlen(text));
}

void fc_buffer_format(fc_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = fc_buffer_reserve(buffer, length);
    if (end != NULL) {
        va_start(arguments, format);
        vsnprintf(end, length + 1, format, arguments);
        va_end(arguments);
        fc_buffer_commit(buffer, length);
    }
}

void fc_buffer_free(fc_buffer *buffer) {
    free(buffer->bytes);
    *buffer = (fc_buffer){0};
}
