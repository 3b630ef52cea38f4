/* Arithmetic that every layer needs. fc_min and fc_max compile to one instruction; fmin does not.
 */
#ifndef FC_CORE_NUMERIC_H
#define FC_CORE_NUMERIC_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define FC_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define FC_BITS_PER_BYTE 8.0
#define FC_SECONDS_PER_HOUR 3600.0
#define FC_SECONDS_PER_DAY 86400.0
#define FC_SECONDS_PER_YEAR (365.25 * FC_SECONDS_PER_DAY)

/* The 90th percentile of the standard normal distribution. */
#define FC_NORMAL_P90 1.2815515655446004

/* A parameter left on `auto` holds zero. */
enum { FC_AUTO = 0 };

/* In its place, where zero is itself a value. */
enum { FC_UNSET = -1 };

/* Extents such as 32x32; the list ends at the first zero. */
enum { FC_MAX_DIMENSIONS = 8 };
typedef struct {
    uint16_t extent[FC_MAX_DIMENSIONS];
} fc_dims;

static inline double fc_min(double a, double b) {
    return a < b ? a : b;
}

static inline double fc_max(double a, double b) {
    return a > b ? a : b;
}

static inline double fc_clamp(double value, double low, double high) {
    return fc_min(fc_max(value, low), high);
}

/* Whether `value` lies within this share of `reference`, which is not negative. */
static inline bool fc_is_within(double value, double reference, double share) {
    return __builtin_fabs(value - reference) <= share * reference;
}

static inline int64_t fc_min_count(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t fc_max_count(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t fc_ceil_div(int64_t dividend, int64_t divisor) {
    return (dividend + divisor - 1) / divisor;
}

/* The smallest k with 2^k >= count. */
static inline int64_t fc_ceil_log2(int64_t count) {
    return count <= 1 ? 0 : 64 - __builtin_clzll((unsigned long long)(count - 1));
}

/* Whether two structs hold the same bytes. A difference in padding only costs a recomputation. */
static inline bool fc_same_bytes(const void *left, const void *right, size_t size) {
    return memcmp(left, right, size) == 0;
}

/* A result that does not apply, printed as an empty cell. It is a marked NaN: any other NaN or
 * infinity in a result is a fault, and the row is refused. */
#define FC_ABSENT (__builtin_nan("0xAB5E"))

static inline bool fc_is_absent(double value) {
    const double absent = FC_ABSENT;
    return fc_same_bytes(&value, &absent, sizeof value);
}

/* FC_ABSENT where either value is absent or the change has no meaning. */
static inline double fc_percent_change(double from, double to) {
    const double change = from == to ? 0 : 100 * (to - from) / __builtin_fabs(from);
    return __builtin_isfinite(change) ? change : FC_ABSENT;
}

#endif
