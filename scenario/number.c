#include "scenario/number.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/decimal.h"
#include "core/numeric.h"

enum { GROUP_DIGITS = 3, LARGEST_EXPONENT = 9999, SPACE = ' ' };

/* A separator, and the number of digits before it. */
typedef struct {
    char mark;
    size_t at;
} separator;

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* The bytes that a separator takes at `text`, or 0. Spaces and apostrophes all count as SPACE. */
static size_t separator_length(const char *text, char *mark) {
    static const char *const spaces[] = {
        " ", "'", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89", "\xE2\x80\x99"};
    if (*text == '.' || *text == ',') {
        *mark = *text;
        return 1;
    }
    for (size_t i = 0; *text != '\0' && i < FC_COUNT_OF(spaces); i++) {
        const size_t length = strlen(spaces[i]);
        if (strncmp(text, spaces[i], length) == 0 && is_digit(text[length])) {
            *mark = SPACE;
            return length;
        }
    }
    return 0;
}

/* Whether these separators cut the first `whole_digits` digits into thousands. */
static bool cuts_thousands(const fc_numeral *numeral, const separator *separators, size_t count,
                           size_t whole_digits) {
    for (size_t i = 0; i < count; i++) {
        if (separators[i].mark != separators[0].mark ||
            separators[i].at + GROUP_DIGITS * (count - i) != whole_digits) {
            return false;
        }
    }
    return count == 0 ||
           (separators[0].at >= 1 && separators[0].at <= GROUP_DIGITS && numeral->digits[0] != '0');
}

static bool place_decimal_mark(fc_numeral *numeral, const separator *separators, size_t count,
                               bool has_exponent) {
    const separator last = separators[count - 1];
    const bool all_thousands =
        !has_exponent && cuts_thousands(numeral, separators, count, numeral->digit_count);
    if (all_thousands && (count > 1 || last.mark == SPACE)) {
        if (last.mark != SPACE) {
            numeral->proven_mark = last.mark == ',' ? FC_DECIMAL_POINT : FC_DECIMAL_COMMA;
        }
        return true;
    }
    if (last.mark == SPACE || (count > 1 && separators[0].mark == last.mark) ||
        !cuts_thousands(numeral, separators, count - 1, last.at)) {
        return false;
    }
    numeral->exponent -= (int)(numeral->digit_count - last.at);
    if (all_thousands) {
        numeral->doubtful_mark = last.mark;
    } else {
        numeral->proven_mark = last.mark == '.' ? FC_DECIMAL_POINT : FC_DECIMAL_COMMA;
    }
    return true;
}

static bool scan_exponent(fc_numeral *numeral) {
    const char *text = numeral->rest;
    if ((*text != 'e' && *text != 'E') ||
        !is_digit(text[text[1] == '+' || text[1] == '-' ? 2 : 1])) {
        return false;
    }
    char *end = NULL;
    const long exponent = strtol(text + 1, &end, 10);
    numeral->exponent = (int)fc_clamp((double)exponent, -LARGEST_EXPONENT, LARGEST_EXPONENT);
    numeral->rest = end;
    return true;
}

bool fc_numeral_scan(const char *text, fc_numeral *numeral) {
    *numeral = (fc_numeral){.proven_mark = FC_DECIMAL_UNKNOWN};
    separator separators[FC_MAX_DIGITS];
    size_t count = 0;
    while (numeral->digit_count < FC_MAX_DIGITS && count < FC_MAX_DIGITS) {
        if (is_digit(*text)) {
            numeral->digits[numeral->digit_count++] = *text++;
            continue;
        }
        char mark = 0;
        const size_t length = separator_length(text, &mark);
        if (length == 0) {
            numeral->rest = text;
            const bool has_exponent = scan_exponent(numeral);
            return numeral->digit_count > 0 &&
                   (count == 0 || place_decimal_mark(numeral, separators, count, has_exponent));
        }
        separators[count++] = (separator){mark, numeral->digit_count};
        text += length;
    }
    return false;
}

/* Up to 15 digits and a power of ten up to 22 are both exact doubles, so one operation rounds
 * correctly (Clinger, "How to read floating point numbers accurately", 1990). */
double fc_numeral_value(const fc_numeral *numeral) {
    if (numeral->digit_count <= 15 && abs(numeral->exponent) <= FC_LARGEST_EXACT_POWER) {
        int64_t whole = 0;
        for (size_t i = 0; i < numeral->digit_count; i++) {
            whole = 10 * whole + (numeral->digits[i] - '0');
        }
        return fc_scale_by_ten((double)whole, numeral->exponent);
    }
    char text[FC_MAX_DIGITS + 16];
    snprintf(text, sizeof text, "%.*se%d", (int)numeral->digit_count, numeral->digits,
             numeral->exponent);
    return strtod(text, NULL);
}
