/* `make bench`: every study through the library, --sweep and --cases, against its target. */
#ifndef FC_TOOLS_BENCH_BENCH_H
#define FC_TOOLS_BENCH_BENCH_H

#include <stdbool.h>
#include <stddef.h>

/* An input that takes a new value on every evaluation: first + step x (a number below count). */
typedef struct {
    const char *key;
    double first, step;
    int count;
    const char *unit; /* as the command line needs it */
} bench_axis;

enum { BENCH_AXES = 3 };

/* Evaluations or rows a CPU-second; 0 where there is no target. */
typedef struct {
    double library, sweep, cases;
    double most_query_ms;
    double rows; /* that take up to about a second */
} bench_targets;

typedef struct {
    const char *name;
    const char *study;
    const char *settings;          /* KEY=VALUE, separated by spaces */
    bench_axis job[BENCH_AXES];    /* these leave the prepared fabric as it is */
    bench_axis fabric[BENCH_AXES]; /* these make it be prepared again */
    const char *presets[2];        /* a key, and its values separated by spaces, for case tables */
    bench_targets per_s;
    const char *large_cluster_settings; /* that suit 64 and 1,000,000 GPUs; NULL to skip that */
} bench_workload;

/* NULL past the last. */
const bench_workload *bench_workload_at(size_t index);

/* The axis's value on the index-th evaluation; consecutive values are far apart. */
double bench_axis_value(const bench_axis *axis, long index);

typedef enum { BENCH_NO_TARGET, BENCH_AT_LEAST, BENCH_AT_MOST } bench_bound;

void bench_report(const char *measure, const char *subject, double value, const char *unit,
                  bench_bound bound, double target);

/* Prints the message and exits 1. */
_Noreturn void bench_fail(const char *what, const char *why);

/* The least wall time of many runs of `fabricast` with these words. */
double bench_query_ms(const char *words);

/* The least CPU time of a few runs of `fabricast` with these words, and their peak memory. */
double bench_cpu_s(double *peak_mb, const char *words);

/* The working folder is scratch space, with the files that mk/bench.mk puts there. `only` is part
 * of a subject's name, or empty. */
void bench_commands(const char *only);
void bench_fabric_files(const char *folder);
void bench_library(const char *only);
void bench_program(const char *only);
void bench_threads_and_memory(void);

#endif
