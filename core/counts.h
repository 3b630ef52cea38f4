/* Arithmetic on positive counts below 2^32, in 32 bits because that division is several times
 * faster. */
#ifndef FC_CORE_COUNTS_H
#define FC_CORE_COUNTS_H

#include "core/numeric.h"

static inline bool fc_divides(int64_t divisor, int64_t dividend) {
    return (uint32_t)dividend % (uint32_t)divisor == 0;
}

static inline int64_t fc_quotient(int64_t dividend, int64_t divisor) {
    return (uint32_t)dividend / (uint32_t)divisor;
}

static inline int64_t fc_gcd(int64_t a, int64_t b) {
    while (b != 0) {
        const int64_t rest = (uint32_t)a % (uint32_t)b;
        a = b;
        b = rest;
    }
    return a;
}

#endif
