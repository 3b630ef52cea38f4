#include "tests/support/check.h"

void check_between(double actual, double low, double high, const char *what, const char *file,
                   int line) {
    if (!(actual >= low && actual <= high)) {
        print_error("%s is %.9g, outside %.9g to %.9g\n", what, actual, low, high);
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part) == NULL) {
        print_error("\"%s\" is missing from:\n%s\n", part, text);
        _fail(file, line);
    }
}

double random_uniform(test_random *random) {
    random->state += 0x9E3779B97F4A7C15U;
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return ((double)((bits ^ (bits >> 31)) >> 12) + 0.5) * 0x1p-52;
}

int64_t random_count(test_random *random, int64_t low, int64_t high) {
    return low + (int64_t)(random_uniform(random) * (double)(high - low + 1));
}

double random_log_uniform(test_random *random, double low, double high) {
    return low * pow(high / low, random_uniform(random));
}
