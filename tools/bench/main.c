#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/unit.h"
#include "tools/bench/bench.h"

void bench_report(const char *measure, const char *subject, double value, const char *unit,
                  bench_bound bound, double target) {
    printf("%-32s %-24s %11s %-8s", measure, subject, fc_show(value, FC_UNIT_NONE).text, unit);
    if (bound != BENCH_NO_TARGET) {
        const bool met = bound == BENCH_AT_LEAST ? value >= target : value <= target;
        printf(" target %-10s %s", fc_show(target, FC_UNIT_NONE).text, met ? "met" : "MISSED");
    }
    putchar('\n');
    fflush(stdout);
}

_Noreturn void bench_fail(const char *what, const char *why) {
    fprintf(stderr, "bench: %s: %s\n", what, why);
    exit(1);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        bench_fail("usage", "bench library|program|all SCRATCH_FOLDER");
    }
    if (strcmp(argv[1], "program") != 0) {
        bench_library();
    }
    if (strcmp(argv[1], "library") != 0) {
        bench_fabric_files(argv[2]);
        bench_program(argv[2]);
        bench_load();
        bench_serving();
    }
    return 0;
}
