/* Reading and auditing an ibnetdiscover listing of Selene's size, and one ten times as large. Both
 * are three tiers of 40-port switches with a few cables slow or missing. */
#include <stdio.h>

#include "tools/bench/bench.h"

enum { HALF = 20, RAILS = 8, SELENE_PODS = 10, SLOW_EVERY = 997, ABSENT_EVERY = 1499 };

typedef enum { ADAPTER, LEAF, SPINE, CORE } tier;

typedef struct {
    tier tier;
    int number;
    int port;
} end;

/* The cores of each column divide its uplinks among them, so they grow wider with the pods. */
static end far_end(end own, int pods) {
    const int pod = own.number / HALF;
    const int place = own.number % HALF;
    const int cores = HALF / 2;
    const int up = own.port - HALF;
    switch (own.tier) {
    case ADAPTER:
        return (end){LEAF, own.number / (HALF * RAILS) * RAILS + own.number % RAILS,
                     own.number / RAILS % HALF};
    case LEAF:
        return up < 0
                   ? (end){ADAPTER,
                           (own.number / RAILS * HALF + own.port) * RAILS + own.number % RAILS, 0}
                   : (end){SPINE, pod * HALF + up, place};
    case SPINE:
        return up < 0 ? (end){LEAF, pod * HALF + own.port, HALF + place}
                      : (end){CORE, place * cores + up % cores, up / cores * pods + pod};
    case CORE:
        break;
    }
    return (end){SPINE, own.port % pods * HALF + own.number / cores,
                 HALF + own.port / pods * cores + own.number % cores};
}

static void write_name(FILE *file, end at, const char *between) {
    fprintf(file, "\"%c-0c42a103%02x%06x\"%s\t\t# ", at.tier == ADAPTER ? 'H' : 'S', at.tier,
            (unsigned)at.number, between);
    if (at.tier == ADAPTER) {
        fprintf(file, "\"node-%05d mlx5_%d\"", at.number / RAILS, at.number % RAILS);
    } else {
        fprintf(file, "\"MF0;tier%d-%04d:MQM8700/U1\"", (int)at.tier, at.number);
    }
}

static void write_device(FILE *file, end own, int ports, int pods) {
    fprintf(file, "\nvendid=0x2c9\ndevid=0xd2f0\n%s\t%d ", own.tier == ADAPTER ? "Ca" : "Switch",
            ports);
    write_name(file, own, "");
    for (; own.port < ports; own.port++) {
        const end far = far_end(own, pods);
        const end lower = own.tier < far.tier ? own : far;
        const int cable = lower.number * 2 * HALF + lower.port + 1;
        char port[16];
        snprintf(port, sizeof port, "[%d]", far.port + 1);
        if (lower.tier == ADAPTER || cable % ABSENT_EVERY != 0) {
            fprintf(file, "\n[%d]\t", own.port + 1);
            write_name(file, far, port);
            fprintf(file, " lid %d %dxHDR", far.number + 1, cable % SLOW_EVERY == 0 ? 1 : 4);
        }
    }
    fputc('\n', file);
}

static double time_audit(const char *path, int pods, double *peak_mb) {
    const int counts[] = {pods * HALF * HALF, pods * HALF, pods * HALF, HALF * HALF / 2};
    const int ports[] = {1, 2 * HALF, 2 * HALF, 2 * pods};
    FILE *file = fopen(path, "w");
    if (file == NULL) {
        bench_fail(path, "cannot write it");
    }
    for (tier level = ADAPTER; level <= CORE; level++) {
        for (int number = 0; number < counts[level]; number++) {
            write_device(file, (end){level, number, 0}, ports[level], pods);
        }
    }
    fclose(file);
    char words[2 * FILENAME_MAX];
    snprintf(words, sizeof words, "topology --set network.file=%s", path);
    const double cpu_s = bench_cpu_s(peak_mb, words);
    remove(path);
    return cpu_s;
}

void bench_fabric_files(const char *folder) {
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/bench-fabric.txt", folder);
    double peak_mb = 0;
    const double small_s = time_audit(path, SELENE_PODS, &peak_mb);
    bench_report("audit of a fabric file", "12,000 links", small_s, "CPU-s", BENCH_AT_MOST, 0.5);
    bench_report("memory of that audit", "12,000 links", peak_mb, "MB", BENCH_AT_MOST, 100);
    bench_report("that audit, ten times larger", "120,000 links",
                 time_audit(path, 10 * SELENE_PODS, &peak_mb) / small_s, "times", BENCH_AT_MOST,
                 15);
}
