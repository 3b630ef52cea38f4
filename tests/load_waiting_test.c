/* A stream's waits against a simulated scheduler, which starts jobs in order on free nodes. */
#include <gsl/gsl_randist.h>
#include <stdlib.h>

#include "tests/support/shell.h"
#include "workloads/load/waiting.h"

enum { SIMULATED_JOBS = 600000, MOST_NODES = 512 };

typedef struct {
    double wait_s;
    double waiting_share;
    double busy_nodes;
} simulated;

/* Each node is free from some time on; they are kept in that order. A job starts once it has
 * arrived, the job before it has started, and enough nodes are free. */
static simulated schedule(fc_stream stream, size_t job_nodes, size_t nodes) {
    double free_s[MOST_NODES] = {0};
    assert_true(nodes <= MOST_NODES);
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    gsl_rng_set(random, 17);
    const double squared = stream.spread * stream.spread;
    simulated sum = {0};
    double arrival_s = 0;
    double start_s = 0;
    for (int job = 0; job < SIMULATED_JOBS; job++) {
        arrival_s += gsl_ran_exponential(random, 1 / stream.arrivals_per_s);
        start_s = fc_max(fc_max(start_s, arrival_s), free_s[job_nodes - 1]);
        const double run_s =
            squared > 0 ? gsl_ran_gamma(random, 1 / squared, stream.run_s * squared) : stream.run_s;
        size_t place = 0;
        for (; place + job_nodes < nodes && free_s[place + job_nodes] < start_s + run_s; place++) {
            free_s[place] = free_s[place + job_nodes];
        }
        for (size_t node = 0; node < job_nodes; node++) {
            free_s[place + node] = start_s + run_s;
        }
        sum.wait_s += start_s - arrival_s;
        sum.waiting_share += start_s > arrival_s;
        sum.busy_nodes += run_s * (double)job_nodes;
    }
    gsl_rng_free(random);
    return (simulated){sum.wait_s / SIMULATED_JOBS, sum.waiting_share / SIMULATED_JOBS,
                       sum.busy_nodes / arrival_s};
}

TEST(waits_are_within_a_tenth_of_a_simulated_scheduler) {
    static const struct {
        int64_t slots;
        double use;
    } queues[] = {{1, 0.5}, {2, 0.4}, {2, 0.8}, {4, 0.6}, {7, 0.7}, {16, 0.8}, {46, 0.88}};
    static const double spreads[] = {0, 0.5, 1, 1.5, 2};
    for (size_t i = 0; i < FC_COUNT_OF(queues); i++) {
        for (size_t k = 0; k < FC_COUNT_OF(spreads); k++) {
            const int64_t slots = queues[i].slots;
            const fc_stream stream = {queues[i].use * (double)slots / 3600, 3600, spreads[k]};
            const simulated seen = schedule(stream, 1, (size_t)slots);
            assert_near(fc_stream_wait_s(stream, slots), seen.wait_s, 0.1);
            assert_near(fc_stream_wait_chance(stream, slots), seen.waiting_share, 0.1);
        }
    }
}

/* Two servers at 50% wait with chance 1/3, for a third of a run on average. One server at 80% with
 * runs all alike waits 0.8 / (2 x 0.2) = 2 runs. */
TEST(textbook_queues_are_exact) {
    assert_near(fc_stream_wait_chance((fc_stream){1, 1, 1}, 2), 1.0 / 3, 1e-12);
    assert_near(fc_stream_wait_s((fc_stream){1, 1, 1}, 2), 1.0 / 3, 1e-12);
    assert_near(fc_stream_wait_s((fc_stream){0.8, 1, 0}, 1), 2, 1e-12);
    assert_true(isinf(fc_stream_wait_s((fc_stream){2, 1, 1}, 2)));
}

TEST(slots_are_the_fewest_that_keep_the_wait) {
    test_random random = {3};
    for (int i = 0; i < 300; i++) {
        const fc_stream stream = {random_log_uniform(&random, 1e-6, 10), 3600,
                                  2 * random_uniform(&random)};
        const double wait_s = random_log_uniform(&random, 1, 1e6);
        const int64_t slots = fc_stream_slots(stream, wait_s, 1 << 20);
        assert_between(fc_stream_wait_s(stream, slots), 0, wait_s);
        assert_true(slots == 1 || fc_stream_wait_s(stream, slots - 1) > wait_s);
    }
}

/* Jobs of 8 nodes on the nodes that the plan buys: they wait as it says, and one job's nodes fewer
 * would miss the target. */
TEST(a_planned_cluster_keeps_its_wait_in_simulation) {
    const char *stream = "--set model.preset=llama-3.1-70b --set training.tokens=2B --set "
                         "training.lora_rank=16 --set job.gpus=64 --set job.arrivals_per_day=40 "
                         "--set goal.wait=1h --set cluster.gpu=h100 --format csv";
    const char *plan = shell_ok("fabricast plan %s", stream);
    const double gpus = csv_number(plan, 0, "gpus");
    const char *jobs = shell_ok("fabricast load %s --set cluster.gpus=%.0f", stream, gpus);
    const fc_stream arrivals = {40 / FC_SECONDS_PER_DAY,
                                csv_number(jobs, 1, "days") * FC_SECONDS_PER_DAY, 1};
    const size_t nodes = (size_t)gpus / 8;
    const simulated seen = schedule(arrivals, 8, nodes);
    assert_near(csv_number(plan, 0, "wait_s"), seen.wait_s, 0.1);
    assert_near(csv_number(plan, 0, "occupancy"), seen.busy_nodes / (double)nodes, 0.02);
    assert_true(seen.wait_s < 3600);
    assert_true(schedule(arrivals, 8, nodes - 8).wait_s > 3600);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waits_are_within_a_tenth_of_a_simulated_scheduler),
        cmocka_unit_test(textbook_queues_are_exact),
        cmocka_unit_test(slots_are_the_fewest_that_keep_the_wait),
        cmocka_unit_test(a_planned_cluster_keeps_its_wait_in_simulation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
