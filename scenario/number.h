/* The digits of a quantity, with either decimal mark and any usual thousands separator. */
#ifndef FC_SCENARIO_NUMBER_H
#define FC_SCENARIO_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

#include "scenario/quantity.h"

enum { FC_MAX_DIGITS = 64 };

/* The value is `digits` x 10^exponent. */
typedef struct {
    char digits[FC_MAX_DIGITS];
    size_t digit_count;
    int exponent;
    /* The decimal mark that the text shows, if it has a point or a comma. */
    fc_decimal_mark proven_mark;
    /* The '.' or ',' of a number such as 1.234, which was read as a decimal mark but could be a
     * thousands separator; otherwise 0. */
    char doubtful_mark;
    const char *rest;
} fc_numeral;

/* Reads the unsigned number at the start of `text`; false if there is none or it is malformed. */
bool fc_numeral_scan(const char *text, fc_numeral *numeral);

/* Correctly rounded, in any locale. It is infinite if it overflows. */
double fc_numeral_value(const fc_numeral *numeral);

#endif
