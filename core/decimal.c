/* snprintf alone would take most of a sweep's time, so the usual cases are scaled to an integer. */
#include "core/decimal.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIGITS = 9, SMALLEST_PLAIN_EXPONENT = -4, HUNDRED_MILLION = 100000000 };

double fc_scale_by_ten(double value, int exponent) {
    static const double powers[FC_LARGEST_EXACT_POWER + 1] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    return exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
}

/* The eight digits of `whole`, the first in the lowest byte. Each step splits every lane in two,
 * and divides by multiplying: x / 100 = x 10486 / 2^20 below 10,000, x / 10 = x 103 / 2^10 below
 * 100. */
static uint64_t eight_digits(uint32_t whole) {
    const uint64_t fours = whole / 10000 | (uint64_t)(whole % 10000) << 32;
    const uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007f0000007f);
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000f000f000f000f);
    return tens | (twos - 10 * tens) << 8;
}

/* Writes eight bytes, of which the caller keeps what it needs. */
static void write_eight(uint64_t digits, char *text) {
    const uint64_t bytes = digits + UINT64_C(0x3030303030303030);
    for (int i = 0; i < 8; i++) {
        text[i] = (char)(bytes >> 8 * i);
    }
}

static char *write_whole(uint64_t whole, char *text) {
    if (whole < 10) {
        *text = (char)('0' + whole);
        return text + 1;
    }
    const bool is_long = whole >= HUNDRED_MILLION;
    const uint64_t first = eight_digits((uint32_t)(is_long ? whole / HUNDRED_MILLION : whole));
    const int zeros = __builtin_ctzll(first) / 8;
    write_eight(first >> 8 * zeros, text);
    text += 8 - zeros;
    if (is_long) {
        write_eight(eight_digits((uint32_t)(whole % HUNDRED_MILLION)), text);
        text += 8;
    }
    return text;
}

/* Lays out d.dddddddd x 10^exponent as %g does. */
static char *write_significant(uint32_t digits, int exponent, char *text) {
    const bool plain = exponent >= SMALLEST_PLAIN_EXPONENT && exponent < DIGITS;
    const uint64_t rest = eight_digits(digits % HUNDRED_MILLION);
    const int kept = rest != 0 ? 8 - __builtin_clzll(rest) / 8 : 0; /* without trailing zeros */
    const bool is_small = plain && exponent < 0;
    if (is_small) {
        memset(text, '0', 2 - SMALLEST_PLAIN_EXPONENT);
        text[1] = '.';
        text += 1 - exponent;
    }
    *text++ = (char)('0' + digits / HUNDRED_MILLION);
    write_eight(rest, text);
    if (is_small) {
        return text + kept;
    }
    const int before_point = plain ? exponent : 0;
    text += before_point;
    if (kept > before_point) {
        *text++ = '.';
        write_eight(rest >> 8 * before_point, text);
        text += kept - before_point;
    }
    if (!plain) {
        *text++ = 'e';
        *text++ = exponent < 0 ? '-' : '+';
        *text++ = (char)('0' + abs(exponent) / 10);
        *text++ = (char)('0' + abs(exponent) % 10);
    }
    return text;
}

size_t fc_decimal_write(double value, char text[FC_DECIMAL_BYTES]) {
    const double magnitude = fabs(value);
    text[0] = '-';
    char *start = text + (value < 0);
    if (magnitude < 1e15 && magnitude == (double)(int64_t)magnitude) {
        return (size_t)(write_whole((uint64_t)(int64_t)magnitude, start) - text);
    }
    if (magnitude >= 1e-13 && magnitude < 1e22) {
        /* floor(binary exponent x log10(2)) is the decimal exponent or one less. */
        uint64_t bits = 0;
        memcpy(&bits, &magnitude, sizeof bits);
        int exponent = (int)(((double)(bits >> 52) - 1023) * 0.30102999566398120 + 400) - 400;
        double scaled = fc_scale_by_ten(magnitude, DIGITS - 1 - exponent);
        if (scaled >= 1e9) {
            scaled = fc_scale_by_ten(magnitude, DIGITS - 1 - ++exponent);
        }
        const int64_t digits = (int64_t)(scaled + 0.5); // NOLINT(bugprone-incorrect-roundings)
        if (fabs((double)digits - scaled) < 0.49999 && digits < 1000000000) {
            return (size_t)(write_significant((uint32_t)digits, exponent, start) - text);
        }
    }
    return (size_t)snprintf(text, FC_DECIMAL_BYTES, "%.*g", DIGITS, value);
}

fc_exact_decimal fc_decimal_exact(double value) {
    fc_exact_decimal exact;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(exact.text, sizeof exact.text, "%.*g", digits, value);
        if (strtod(exact.text, NULL) == value) {
            break;
        }
    }
    return exact;
}
