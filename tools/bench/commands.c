/* Single commands as users type them: searches, plans, ranges, readers and fits. */
#include <string.h>

#include "core/numeric.h"
#include "tools/bench/bench.h"

typedef enum { QUERY, SWEEP, RUN } command_kind;

typedef struct {
    command_kind kind;
    const char *subject;
    const char *words;
    double target; /* in the kind's unit; 0 if there is none */
    double rows;   /* of a sweep */
} command;

#define ONE_THREAD " --threads 1"
#define CSV " --format csv" ONE_THREAD
#define DENSE_SIZES "train --set model.preset=llama-3.1-70b --sweep cluster.gpus=64..16384:+8"
#define PLAN                                                                                      \
    "plan --set model.preset=llama-3.1-70b --set training.tokens=15T --set goal.deadline=30days " \
    "--set goal.max_gpus=32768"
#define MIXED_SITE                                                                     \
    "plan examples/mixed-site.json --set goal.candidate_gpus=b200,gb200,gb300,mi355x " \
    "--set goal.candidate_links=ib-ndr,ib-xdr,roce-400g,roce-800g "                    \
    "--set goal.candidate_oversubscription=1,2,4" ONE_THREAD

static const command commands[] = {
    {QUERY, "train on auto, Llama 3.1 405B", "train examples/llama-405b.json", .target = 5},
    {QUERY, "train on auto, DeepSeek-V3",
     "train --set model.preset=deepseek-v3 --set cluster.gpus=2048", .target = 5},
    {QUERY, "train on auto, two sites", "train examples/two-buildings.json", .target = 5},
    {QUERY, "train from a log", "train --set training.log=examples/megatron-70b.txt", .target = 5},
    {QUERY, "serve on auto, DeepSeek-V3",
     "serve --set model.preset=deepseek-v3 --set cluster.gpu=gb200 --set serving.tpot_target=30ms",
     .target = 20},
    {QUERY, "serve on auto, a large domain", "serve examples/scale-up-serving.json", .target = 20},
    {QUERY, "collective on a small fabric file",
     "collective --set network.file=examples/fabric-delivered.txt", .target = 5},
    {QUERY, "workload", "workload examples/hpc-loop.json", .target = 5},
    {SWEEP, "GPU counts on auto, Llama 3.1 70B", DENSE_SIZES CSV, 2e4, 2041},
    {SWEEP, "the same with days_p90", DENSE_SIZES " --columns days,days_p90" CSV, 1.5e4, 2041},
    {SWEEP, "GPU counts on auto, Kimi K2 on B200",
     "train --set model.preset=kimi-k2 --set cluster.gpu=b200 --sweep "
     "cluster.gpus=1024..16384:+32" CSV,
     1e4, 481},
    {SWEEP, "workload",
     "workload examples/hpc-loop.json --sweep network.rate=100001Mb/s..200Gb/s:+1Mb/s" CSV, 0, 1e5},
    {RUN, "plan, one design", PLAN ONE_THREAD, .target = 1},
    {RUN, "plan, 12 designs",
     PLAN " --set goal.candidate_gpus=h100,h200,b200 --set goal.candidate_links=ib-ndr,roce-400g "
          "--set goal.candidate_oversubscription=1,2" ONE_THREAD,
     .target = 1},
    {RUN, "plan, 48 designs", "plan inputs/site.json" ONE_THREAD, .target = 1},
    {RUN, "plan with --range, DeepSeek-V3",
     "plan --set model.preset=deepseek-v3 --set goal.deadline=30days --range network.load=0..0.5 "
     "--range reliability.restart_time=3min..30min" ONE_THREAD,
     .target = 1},
    {RUN, "plan, a fleet of 12 designs",
     "plan examples/deepseek-fleet.json --set goal.candidate_links=ib-ndr,roce-400g --set "
     "goal.candidate_oversubscription=1,2" ONE_THREAD,
     .target = 1},
    {RUN, "plan, five jobs on 48 designs", MIXED_SITE, .target = 5},
    {RUN, "plan, the same under a power cap", MIXED_SITE " --set goal.power=5MW", .target = 5},
    {RUN, "quote, three offers",
     "quote examples/quotes.json examples/quote-aster.csv examples/quote-birch.csv "
     "examples/quote-cedar.csv",
     .target = 1},
    {RUN, "serve, a trace of 500,000 requests",
     "serve --set model.preset=llama-3.1-70b --set cluster.gpus=64 --set serving.trace=trace.csv",
     .target = 0},
    {RUN, "check of an acceptance log",
     "check examples/acceptance.txt --set network.link=ib-ndr --tolerance 90%", .target = 1},
    {RUN, "validate, the shipped sample", "validate published.csv", .target = 1},
    {RUN, "calibrate, 3,000 points", "calibrate fit.csv -o fit.json", .target = 1},
};

static void bench_command(const command *self) {
    double peak_mb = 0;
    switch (self->kind) {
    case QUERY:
        bench_report("one query, whole process", self->subject, bench_query_ms(self->words), "ms",
                     BENCH_AT_MOST, self->target);
        break;
    case SWEEP:
        bench_report("sweep", self->subject, self->rows / bench_cpu_s(&peak_mb, self->words),
                     "/CPU-s", BENCH_AT_LEAST, self->target);
        break;
    case RUN:
        bench_report("whole command", self->subject, bench_cpu_s(&peak_mb, self->words), "CPU-s",
                     BENCH_AT_MOST, self->target);
        break;
    }
}

void bench_commands(const char *only) {
    for (size_t i = 0; i < FC_COUNT_OF(commands); i++) {
        if (strstr(commands[i].subject, only) != NULL) {
            bench_command(&commands[i]);
        }
    }
}
