/* Numbers as decimal text, for machines. */
#ifndef FC_CORE_DECIMAL_H
#define FC_CORE_DECIMAL_H

#include <stddef.h>

enum { FC_LARGEST_EXACT_POWER = 22, FC_DECIMAL_BYTES = 32 };

/* value x 10^exponent in one rounding; |exponent| is at most FC_LARGEST_EXACT_POWER. */
double fc_scale_by_ten(double value, int exponent);

/* Writes a finite value as "%.9g" does, but whole numbers below 1e15 in full. Returns the length;
 * the text is not terminated. */
size_t fc_decimal_write(double value, char text[FC_DECIMAL_BYTES]);

typedef struct {
    char text[FC_DECIMAL_BYTES];
} fc_exact_decimal;

/* Text that reads back to the same value. */
fc_exact_decimal fc_decimal_exact(double value);

#endif
