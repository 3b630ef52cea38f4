#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/unit.h"
#include "tools/bench/bench.h"

void bench_report(const char *measure, const char *subject, double value, const char *unit,
                  bench_bound bound, double target) {
    printf("%-30s %-36s %11s %-8s", measure, subject, fc_show(value, FC_UNIT_NONE).text, unit);
    if (bound != BENCH_NO_TARGET && target > 0) {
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

static bool is_asked(const char *asked, const char *part) {
    return strcmp(asked, "all") == 0 || strcmp(asked, part) == 0;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        bench_fail("usage", "bench all|library|program|commands|scale PART_OF_A_NAME");
    }
    if (is_asked(argv[1], "library")) {
        bench_library(argv[2]);
    }
    if (is_asked(argv[1], "program")) {
        bench_program(argv[2]);
    }
    if (is_asked(argv[1], "commands")) {
        bench_commands(argv[2]);
    }
    if (is_asked(argv[1], "scale") && argv[2][0] == '\0') {
        bench_fabric_files(".");
        bench_threads_and_memory();
    }
    return 0;
}
