#include "reports/plot/lettering.h"

#include <stdio.h>
#include <string.h>

#include "core/text.h"

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

/* The share of the font size that a byte adds; a character counts at its first byte. */
static double advance_of(char byte) {
    if ((signed char)byte < 0) {
        return continues_character(byte) ? 0 : 1.05;
    }
    if (strchr(" .,:;'!|/()-fijlrtI", byte) != NULL) {
        return 0.33;
    }
    if (strchr("mwMW%@", byte) != NULL) {
        return 0.92;
    }
    return byte >= 'A' && byte <= 'Z' ? 0.73 : 0.58;
}

double fc_lettering_width(const char *text) {
    double width = 0;
    for (; *text != '\0'; text++) {
        width += advance_of(*text) * FC_FONT_PX;
    }
    return width;
}

/* How many bytes, in whole characters, fit in the width. */
static size_t fitting_length(const char *text, double width_px) {
    size_t length = 0;
    for (; text[length] != '\0'; length++) {
        width_px -= advance_of(text[length]) * FC_FONT_PX;
        if (width_px < 0) {
            break;
        }
    }
    return length;
}

static const char *prefix_of(fc_arena *arena, const char *text, size_t length, const char *ending) {
    const char *prefix = fc_arena_format(arena, "%.*s%s", (int)length, text, ending);
    return prefix != NULL ? prefix : "";
}

const char *fc_lettering_shorten(fc_arena *arena, const char *text, double width_px) {
    if (text[fitting_length(text, width_px)] == '\0') {
        return text;
    }
    return prefix_of(arena, text, fitting_length(text, width_px - FC_FONT_PX), "...");
}

size_t fc_lettering_wrap(fc_arena *arena, const char *text, double width_px, const char **lines,
                         size_t most) {
    size_t count = 0;
    while (*text != '\0' && count < most) {
        const size_t fitting = fitting_length(text, width_px);
        size_t length = strcspn(text, "\n");
        if (count + 1 == most) {
            lines[count++] = fc_lettering_shorten(arena, text, width_px);
            break;
        }
        if (length > fitting) {
            for (length = fitting; length > 0 && text[length] != ' ';) {
                length--;
            }
            length = length > 0 ? length : fitting;
        }
        lines[count++] = prefix_of(arena, text, length, "");
        text += length + (text[length] == ' ' || text[length] == '\n');
    }
    return count;
}

/* A copy that XML can hold: valid UTF-8, with spaces for control bytes and for the two
 * non-characters U+FFFE and U+FFFF. */
static char *cleaned(fc_arena *arena, const char *text) {
    char *copy = fc_arena_copy(arena, text);
    if (copy == NULL) {
        return NULL;
    }
    fc_text_keep_valid_utf8(copy);
    for (char *at = copy; *at != '\0'; at++) {
        if (strncmp(at, "\xEF\xBF\xBE", 3) == 0 || strncmp(at, "\xEF\xBF\xBF", 3) == 0) {
            memset(at, ' ', 3);
        } else if ((unsigned char)*at < ' ' || *at == '\x7F') {
            *at = ' ';
        }
    }
    return copy;
}

/* Gnuplot runs what stands between backquotes, expands @name, and reads a digit after an escape as
 * part of it. So text is either plain throughout, or has every byte written in octal. */
static const char *quoted(fc_arena *arena, const char *text, bool doubles_percent) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                " .,:=+-*/()_%$";
    enum { ESCAPE_BYTES = 4 };
    const char *clean = cleaned(arena, text);
    char *literal = fc_arena_alloc(arena, 2 * strlen(text) + 1, ESCAPE_BYTES);
    if (clean == NULL || literal == NULL) {
        return "\"\"";
    }
    const bool is_plain = clean[strspn(clean, plain)] == '\0';
    char *end = literal;
    *end++ = '"';
    for (; *clean != '\0'; clean++) {
        for (int copies = doubles_percent && *clean == '%' ? 2 : 1; copies > 0; copies--) {
            end +=
                snprintf(end, ESCAPE_BYTES + 1, is_plain ? "%c" : "\\%03o", (unsigned char)*clean);
        }
    }
    *end = '"';
    return literal;
}

const char *fc_lettering_quote(fc_arena *arena, const char *text) {
    return quoted(arena, text, false);
}

const char *fc_lettering_quote_tick(fc_arena *arena, const char *text) {
    return quoted(arena, text, true);
}
