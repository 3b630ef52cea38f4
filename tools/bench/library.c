/* Evaluations per CPU-second through the public interface, setting new inputs each time. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "api/fabricast.h"
#include "core/numeric.h"
#include "tools/bench/bench.h"

enum { REPEATS = 5 };

static fc_query *query_for(const bench_workload *workload, const char *more_settings) {
    fc_query *query = fc_query_new(workload->study);
    char settings[1024];
    snprintf(settings, sizeof settings, "%s %s", workload->settings, more_settings);
    char *rest = NULL;
    for (char *key = strtok_r(settings, " =", &rest); key != NULL;
         key = strtok_r(NULL, " =", &rest)) {
        if (fc_query_set(query, key, strtok_r(NULL, " ", &rest)) != FC_QUERY_OK) {
            bench_fail(workload->name, fc_query_message(query));
        }
    }
    return query;
}

/* The best of a few runs, since other work on the machine only ever slows one. */
static double rate_per_s(const bench_workload *workload, const char *more_settings, bool prepares) {
    fc_query *query = query_for(workload, more_settings);
    const bench_axis *axes[2 * BENCH_AXES];
    int handles[2 * BENCH_AXES];
    size_t count = 0;
    for (size_t i = 0; i < (prepares ? FC_COUNT_OF(axes) : BENCH_AXES); i++) {
        axes[count] = i < BENCH_AXES ? &workload->job[i] : &workload->fabric[i - BENCH_AXES];
        if (axes[count]->key != NULL) {
            handles[count] = fc_query_parameter(query, axes[count]->key);
            count++;
        }
    }
    const long evaluations = (long)workload->per_s.rows / REPEATS;
    double best = 0;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const clock_t start = clock();
        for (long i = 0; i < evaluations; i++) {
            bool accepted = true;
            for (size_t at = 0; at < count; at++) {
                accepted &= fc_query_set_number(query, handles[at],
                                                bench_axis_value(axes[at], i)) == FC_QUERY_OK;
            }
            if (!accepted || fc_query_run(query) != FC_QUERY_OK) {
                bench_fail(workload->name, fc_query_message(query));
            }
        }
        best = fc_max(best, (double)evaluations * CLOCKS_PER_SEC / (double)(clock() - start));
    }
    fc_query_free(query);
    return best;
}

/* Only the first job axis varies here, so that the batch can suit both sizes. */
static void compare_sizes(const bench_workload *workload, const char *settings) {
    bench_workload one_axis = *workload;
    one_axis.job[1].key = NULL;
    char small[256];
    char large[256];
    snprintf(small, sizeof small, "%s cluster.gpus=64", settings);
    snprintf(large, sizeof large, "%s cluster.gpus=1000000", settings);
    bench_report("cost, 1,000,000 GPUs over 64", workload->name,
                 rate_per_s(&one_axis, small, false) / rate_per_s(&one_axis, large, false), "times",
                 BENCH_AT_MOST, 1.5);
}

void bench_library(const char *only) {
    const bench_workload *workload = NULL;
    for (size_t i = 0; (workload = bench_workload_at(i)) != NULL; i++) {
        if (strstr(workload->name, only) == NULL) {
            continue;
        }
        bench_report("library, prepared fabric", workload->name, rate_per_s(workload, "", false),
                     "/CPU-s", BENCH_AT_LEAST, workload->per_s.library);
        bench_report("library, with preparation", workload->name, rate_per_s(workload, "", true),
                     "/CPU-s", BENCH_NO_TARGET, 0);
        if (workload->large_cluster_settings != NULL) {
            compare_sizes(workload, workload->large_cluster_settings);
        }
    }
}
