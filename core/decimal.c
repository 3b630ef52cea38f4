/* snprintf alone would take most of a sweep's time, so the usual cases are scaled to an integer. */
#include "core/decimal.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIGITS = 9, SMALLEST_PLAIN_EXPONENT = -4 };

double fc_scale_by_ten(double value, int exponent) {
    static const double powers[FC_LARGEST_EXACT_POWER + 1] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    return exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
}

/* Writes the last `count` digits of `whole`, two at a time. */
static char *write_digits(uint64_t whole, int count, char *text) {
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    int left = count;
    for (; left >= 2; left -= 2, whole /= 100) {
        memcpy(text + left - 2, pairs + 2 * (whole % 100), 2);
    }
    if (left == 1) {
        text[0] = (char)('0' + whole % 10);
    }
    return text + count;
}

static char *write_whole(uint64_t whole, char *text) {
    int count = 1;
    for (uint64_t bound = 10; whole >= bound; bound *= 10) {
        count++;
    }
    return write_digits(whole, count, text);
}

/* Lays out d.dddddddd x 10^exponent as %g does. */
static char *write_significant(uint64_t digits, int exponent, char *text) {
    const int plain = exponent >= SMALLEST_PLAIN_EXPONENT && exponent < DIGITS;
    char *end = NULL;
    if (plain && exponent < 0) {
        memset(text, '0', 2 - SMALLEST_PLAIN_EXPONENT);
        text[1] = '.';
        end = write_digits(digits, DIGITS, text + 1 - exponent);
    } else {
        const int whole_digits = plain ? exponent + 1 : 1;
        end = write_digits(digits, DIGITS, text + 1);
        for (int i = 0; i < whole_digits; i++) {
            text[i] = text[i + 1];
        }
        text[whole_digits] = '.';
    }
    while (end[-1] == '0') {
        end--;
    }
    end -= end[-1] == '.';
    if (!plain) {
        *end++ = 'e';
        *end++ = exponent < 0 ? '-' : '+';
        end = write_digits((uint64_t)abs(exponent), 2, end);
    }
    return end;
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
            return (size_t)(write_significant((uint64_t)digits, exponent, start) - text);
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
