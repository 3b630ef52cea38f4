#include "core/status.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/text.h"

void fc_error_set(fc_error *error, const char *format, ...) {
    if (error == NULL) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    fc_text_keep_valid_utf8(error->message);
}

void fc_error_prefix(fc_error *error, const char *format, ...) {
    if (error == NULL) {
        return;
    }
    char place[FC_MESSAGE_BYTES / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    const fc_error cause = *error;
    fc_error_set(error, "%s: %s", place, cause.message);
}
