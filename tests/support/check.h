/* What every test includes: cmocka, and assertions that it lacks. */
#ifndef FC_TESTS_SUPPORT_CHECK_H
#define FC_TESTS_SUPPORT_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "core/numeric.h"
#include "core/status.h"

/* Declares a cmocka test that needs no state. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

/* `tolerance` is relative. NaN always fails, which assert_float_equal lets pass. */
#define assert_near(actual, expected, tolerance)                                          \
    check_between(actual, (expected)-fabs((double)(expected)) * (tolerance),              \
                  (expected) + fabs((double)(expected)) * (tolerance), #actual, __FILE__, \
                  __LINE__)
#define assert_between(actual, low, high) \
    check_between(actual, low, high, #actual, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_between(double actual, double low, double high, const char *what, const char *file,
                   int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* A seeded generator (SplitMix64) for property tests and simulations. */
typedef struct {
    uint64_t state;
} test_random;

double random_uniform(test_random *random); /* in (0, 1) */
int64_t random_count(test_random *random, int64_t low, int64_t high);
double random_log_uniform(test_random *random, double low, double high);

#endif
