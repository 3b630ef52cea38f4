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

typedef struct {
    const char *name;
    const char *study;
    const char *settings;          /* KEY=VALUE, separated by spaces */
    bench_axis job[BENCH_AXES];    /* these leave the prepared fabric as it is */
    bench_axis fabric[BENCH_AXES]; /* these make it be prepared again */
    const char *presets[2];        /* a key, and its values separated by spaces, for case tables */
    double library_target_per_s;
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

/* The least CPU time of a few runs of `fabricast` with these words, and their peak memory. */
double bench_cpu_s(double *peak_mb, const char *words);

/* Evaluations through the library, in which the fabric axes vary too if it `prepares`. */
double bench_rate_per_s(const bench_workload *workload, const char *more_settings, bool prepares);

void bench_serving(void);
void bench_fabric_files(const char *folder);
void bench_load(void);
void bench_library(void);
void bench_program(const char *folder);

#endif
