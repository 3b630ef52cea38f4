#include "core/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/numeric.h"

/* Decodes one character (RFC 3629); returns its length in bytes, or 0 if it is invalid or NUL. */
static size_t decode(const char *text, size_t available, uint32_t *code) {
    static const uint32_t smallest[] = {0, 1, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    const size_t length = bytes[0] < 0x80   ? 1
                          : bytes[0] < 0xC0 ? 0
                          : bytes[0] < 0xE0 ? 2
                          : bytes[0] < 0xF0 ? 3
                          : bytes[0] < 0xF8 ? 4
                                            : 0;
    if (length == 0 || length > available) {
        return 0;
    }
    *code = length == 1 ? bytes[0] : bytes[0] & (0xFFU >> (length + 1));
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (bytes[i] & 0x3FU);
    }
    const bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < smallest[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

size_t fc_text_valid_length(const char *bytes, size_t length) {
    size_t at = 0;
    while (at < length) {
        uint32_t code = 0;
        const size_t step = (signed char)bytes[at] > 0 ? 1 : decode(bytes + at, length - at, &code);
        if (step == 0) {
            break;
        }
        at += step;
    }
    return at;
}

void fc_text_keep_valid_utf8(char *text) {
    const size_t length = strlen(text);
    size_t at = fc_text_valid_length(text, length);
    while (at < length) {
        text[at] = '?';
        at += fc_text_valid_length(text + at, length - at);
    }
}

static bool is_wide(uint32_t code) {
    return (code >= 0x2E80 && code <= 0xD7A3) || (code >= 0xF900 && code <= 0xFAFF) ||
           (code >= 0xFF00 && code <= 0xFF60) || code >= 0x1F300;
}

size_t fc_text_width(const char *text) {
    size_t width = 0;
    for (size_t left = strlen(text); left > 0;) {
        uint32_t code = 0;
        const size_t length = decode(text, left, &code);
        const size_t step = length > 0 ? length : 1;
        width += is_wide(code) ? 2 : 1;
        text += step;
        left -= step;
    }
    return width;
}

static bool is_blank(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool is_no_break_space(const char *text) {
    return text[0] == '\xC2' && text[1] == '\xA0';
}

const char *fc_text_skip_spaces(const char *text) {
    while (is_blank(*text) || is_no_break_space(text)) {
        text += is_blank(*text) ? 1 : 2;
    }
    return text;
}

char *fc_text_trim(char *text) {
    text += fc_text_skip_spaces(text) - text;
    char *end = text + strlen(text);
    while (end > text && (is_blank(end[-1]) || (end - text > 1 && is_no_break_space(end - 2)))) {
        end -= is_blank(end[-1]) ? 1 : 2;
    }
    *end = '\0';
    return text;
}

char *fc_text_next_item(char **rest) {
    char *item = *rest;
    if (item == NULL) {
        return NULL;
    }
    *rest = strchr(item, ',');
    if (*rest != NULL) {
        *(*rest)++ = '\0';
    }
    return fc_text_trim(item);
}

static int folded(char byte) {
    if (byte == '-' || byte == ' ') {
        return '_';
    }
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : (unsigned char)byte;
}

bool fc_text_same_name(const char *left, const char *right) {
    for (; folded(*left) == folded(*right); left++, right++) {
        if (*left == '\0') {
            return true;
        }
    }
    return false;
}

/* Optimal string alignment distance, on the first LONGEST bytes of each name. */
size_t fc_text_distance(const char *left, const char *right) {
    enum { LONGEST = 64 };
    const size_t rows = strnlen(left, LONGEST);
    const size_t columns = strnlen(right, LONGEST);
    int64_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (int64_t)(i + j);
                continue;
            }
            const bool differ = folded(left[i - 1]) != folded(right[j - 1]);
            cost[i][j] = fc_min_count(cost[i - 1][j - 1] + differ,
                                      fc_min_count(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && folded(left[i - 1]) == folded(right[j - 2]) &&
                folded(left[i - 2]) == folded(right[j - 1])) {
                cost[i][j] = fc_min_count(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return (size_t)cost[rows][columns];
}

void fc_text_append(char *text, size_t capacity, const char *format, ...) {
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, capacity - used, format, arguments);
    va_end(arguments);
}

bool fc_text_has_word(const char *words, const char *word) {
    const size_t wanted = strlen(word);
    while (*words != '\0') {
        const size_t length = strcspn(words, " ");
        if (length == wanted && length > 0 && strncasecmp(words, word, length) == 0) {
            return true;
        }
        words += length + strspn(words + length, " ");
    }
    return false;
}

char *fc_text_lower_first(char *text) {
    const size_t plain = text[0] != '\0' ? strspn(text + 1, "abcdefghijklmnopqrstuvwxyz-") : 0;
    if (plain > 0 && (text[plain + 1] == ' ' || text[plain + 1] == '\0')) {
        text[0] = (char)tolower((unsigned char)text[0]);
    }
    return text;
}
