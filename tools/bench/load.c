/* A plan of five jobs over 48 designs, with all that is said of it. */
#include "tools/bench/bench.h"

#define SITE                                                                                       \
    "plan examples/mixed-site.json --threads 1 --set goal.candidate_gpus=b200,gb200,gb300,mi355x " \
    "--set goal.candidate_links=ib-ndr,ib-xdr,roce-400g,roce-800g "                                \
    "--set goal.candidate_oversubscription=1,2,4"

void bench_load(void) {
    const double target_s = 5;
    double peak_mb = 0;
    bench_report("plan of five jobs, 48 designs", "all fit", bench_cpu_s(&peak_mb, SITE), "CPU-s",
                 BENCH_AT_MOST, target_s);
    bench_report("plan of five jobs, 48 designs", "the most under a cap",
                 bench_cpu_s(&peak_mb, SITE " --set goal.power=5MW"), "CPU-s", BENCH_AT_MOST,
                 target_s);
}
