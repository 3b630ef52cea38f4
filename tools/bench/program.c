/* Whole processes: sweeps, case tables, single queries, threads and memory. `fabricast` is on PATH.
 */
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): wait4
#include <fcntl.h>
#include <omp.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "core/numeric.h"
#include "core/text.h"
#include "tools/bench/bench.h"

extern char **environ;

enum { COMMAND_BYTES = 2048, MOST_WORDS = 128, SMALL_CASE_ROWS = 100, HUGE_ROWS = 10000000 };

typedef struct {
    double cpu_s, wall_s, peak_mb;
} usage;

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

/* Runs `fabricast` with the words of `command`, and drops its output. */
static usage run_once(const char *command) {
    char text[COMMAND_BYTES];
    snprintf(text, sizeof text, "fabricast %s", command);
    char *words[MOST_WORDS] = {0};
    char *rest = text;
    for (size_t i = 0; i + 1 < MOST_WORDS && (words[i] = strtok_r(rest, " ", &rest)) != NULL; i++) {
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
    const double start = omp_get_wtime();
    pid_t child = 0;
    int status = 0;
    struct rusage used;
    if (posix_spawnp(&child, "fabricast", &actions, NULL, words, environ) != 0 ||
        wait4(child, &status, 0, &used) < 0 || status != 0) {
        bench_fail(command, "it failed");
    }
    posix_spawn_file_actions_destroy(&actions);
    return (usage){seconds_of(used.ru_utime) + seconds_of(used.ru_stime), omp_get_wtime() - start,
                   (double)used.ru_maxrss * 1024e-6};
}

static usage FC_PRINTF(2, 3) best_of(int repeats, const char *format, ...) {
    char command[COMMAND_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    usage best = run_once(command);
    for (int i = 1; i < repeats; i++) {
        const usage next = run_once(command);
        best = (usage){fc_min(best.cpu_s, next.cpu_s), fc_min(best.wall_s, next.wall_s),
                       fc_max(best.peak_mb, next.peak_mb)};
    }
    return best;
}

double bench_cpu_s(double *peak_mb, const char *words) {
    const usage used = best_of(5, "%s", words);
    *peak_mb = used.peak_mb;
    return used.cpu_s;
}

double bench_query_ms(const char *words) {
    return 1e3 * best_of(20, "%s", words).wall_s;
}

typedef struct {
    char text[COMMAND_BYTES / 2];
    double rows;
} invocation;

static invocation query_of(const bench_workload *workload) {
    invocation out = {"", 1};
    fc_text_append(out.text, sizeof out.text, "%s", workload->study);
    for (const char *word = workload->settings; *word != '\0'; word += strspn(word, " ")) {
        const size_t length = strcspn(word, " ");
        fc_text_append(out.text, sizeof out.text, " --set %.*s", (int)length, word);
        word += length;
    }
    return out;
}

/* Each axis gives up values until the sweep has about `most_rows`. */
static void add_axes(const bench_axis *axes, double most_rows, invocation *sweep) {
    for (const bench_axis *axis = axes; axis < axes + BENCH_AXES && axis->key != NULL; axis++) {
        const double count = (double)(long)fc_clamp(most_rows / sweep->rows, 1, axis->count);
        fc_text_append(sweep->text, sizeof sweep->text, " --sweep %s=%.9g%s..%.9g%s:+%.9g%s",
                       axis->key, axis->first, axis->unit, axis->first + axis->step * (count - 1),
                       axis->unit, axis->step, axis->unit);
        sweep->rows *= count;
    }
}

/* The last axis changes fastest, so with `fabric_last` every row prepares a new fabric. */
static invocation sweep_of(const bench_workload *workload, double rows, bool fabric_last) {
    enum { OUTER_SHARE = 600 };
    invocation sweep = query_of(workload);
    add_axes(fabric_last ? workload->job : workload->fabric,
             fc_max(rows / (fabric_last ? OUTER_SHARE : 10 * OUTER_SHARE), 2), &sweep);
    add_axes(fabric_last ? workload->fabric : workload->job, rows, &sweep);
    fc_text_append(sweep.text, sizeof sweep.text, " --format csv");
    return sweep;
}

static void write_cells(FILE *file, const bench_axis *axes, long row) {
    for (const bench_axis *axis = axes; axis < axes + BENCH_AXES && axis->key != NULL; axis++) {
        if (row < 0) {
            fprintf(file, ",%s", axis->key);
        } else {
            fprintf(file, ",%.9g%s", bench_axis_value(axis, row), axis->unit);
        }
    }
}

/* Every row has another preset, fabric and job. */
static void write_cases(const bench_workload *workload, long rows, const char *path) {
    FILE *file = fopen(path, "w");
    if (file == NULL) {
        bench_fail(path, "cannot write it");
    }
    const char *preset = workload->presets[1];
    for (long row = -1; row < rows; row++) {
        const size_t length = strcspn(preset, " ");
        if (row < 0) {
            fprintf(file, "label,%s", workload->presets[0]);
        } else {
            fprintf(file, "case %ld,%.*s", row, (int)length, preset);
        }
        preset = preset[length] != '\0' ? preset + length + 1 : workload->presets[1];
        write_cells(file, workload->job, row);
        write_cells(file, workload->fabric, row);
        fputc('\n', file);
    }
    fclose(file);
}

static usage time_cases(const bench_workload *workload, long rows, int repeats) {
    const char *path = "cases.csv";
    write_cases(workload, rows, path);
    const usage used =
        best_of(repeats, "%s --cases %s --format csv --threads 1", query_of(workload).text, path);
    remove(path);
    return used;
}

static void bench_workload_rows(const bench_workload *workload) {
    const bench_targets *targets = &workload->per_s;
    for (int fabric_last = 0; fabric_last < 2; fabric_last++) {
        const invocation sweep = sweep_of(workload, targets->rows, fabric_last);
        bench_report(fabric_last ? "sweep, new fabric each row" : "sweep", workload->name,
                     sweep.rows / best_of(3, "%s --threads 1", sweep.text).cpu_s, "/CPU-s",
                     BENCH_AT_LEAST, targets->sweep);
    }
    const long case_rows = (long)targets->rows / 2;
    bench_report("cases", workload->name,
                 (double)case_rows / time_cases(workload, case_rows, 3).cpu_s, "/CPU-s",
                 BENCH_AT_LEAST, targets->cases);
    bench_report("100 cases, whole process", workload->name,
                 1e3 * time_cases(workload, SMALL_CASE_ROWS, 5).wall_s, "ms", BENCH_NO_TARGET, 0);
    bench_report("one query, whole process", workload->name,
                 bench_query_ms(query_of(workload).text), "ms", BENCH_AT_MOST,
                 targets->most_query_ms);
}

void bench_program(const char *only) {
    const bench_workload *workload = NULL;
    for (size_t i = 0; (workload = bench_workload_at(i)) != NULL; i++) {
        if (strstr(workload->name, only) != NULL) {
            bench_workload_rows(workload);
        }
    }
}

static void bench_threads(const char *name, const char *command) {
    bench_report("two threads over one", name,
                 best_of(5, "%s --threads 1", command).wall_s /
                     best_of(5, "%s --threads 2", command).wall_s,
                 "times", BENCH_AT_LEAST, 1.8);
}

void bench_threads_and_memory(void) {
    const bench_workload *workload = bench_workload_at(0);
    bench_threads("sweep", sweep_of(workload, 2e6, false).text);
    bench_threads("plan, 48 designs", "plan inputs/site.json");
    bench_report("memory, ten million rows", "sweep",
                 best_of(1, "%s", sweep_of(workload, 1.1 * HUGE_ROWS, false).text).peak_mb, "MB",
                 BENCH_AT_MOST, 32);
    bench_report("memory, ten million rows", "cases", time_cases(workload, HUGE_ROWS, 1).peak_mb,
                 "MB", BENCH_AT_MOST, 32);
}
