/* The long links between sites, against figures worked by hand. */
#include "studies/collective/study.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

#define TWO_SITES "cluster.gpus=1024 sites.count=2 "

static fc_group_path place(const fc_case *input, int64_t ranks, int64_t stride) {
    fc_group_path path;
    fc_system_place(&input->system, &input->allocation, (fc_group){ranks, stride}, &path);
    return path;
}

/* Light takes 4.96 us for each km of glass, so 400 Gb/s has 0.5 MB in flight for each km. */
TEST(distance_sets_the_latency_and_the_window) {
    fc_case near;
    fc_case far;
    load_case(&near, TWO_SITES "sites.distance=2km");
    load_case(&far, TWO_SITES "sites.distance=42km");
    assert_near(far.system.sites.latency_s - near.system.sites.latency_s, 40 * 4.96e-6, 0.005);
    assert_near(far.system.sites.full_window_bytes - near.system.sites.full_window_bytes, 20e6,
                0.03);
}

/* A buffer of 1 MiB in each round trip of 794 us, on each of 32 ports. */
TEST(credits_limit_infiniband_but_not_ethernet) {
    static const char *const unlimited[] = {"sites.link=ethernet", "network.link=roce-400g",
                                            "sites.credit_window=64MiB", "sites.distance=2km"};
    const char *const far = TWO_SITES "sites.distance=80km sites.rate=12.8Tb/s";
    fc_case input;
    load_case(&input, "%s", far);
    assert_near(input.system.sites.bytes_per_s, 32 * 1048576 / (2 * 80 * 4.96e-6), 0.01);
    for (size_t i = 0; i < FC_COUNT_OF(unlimited); i++) {
        load_case(&input, "%s %s", far, unlimited[i]);
        assert_between(input.system.sites.bytes_per_s, 0.97 * 1.6e12, 1.6e12);
    }
}

TEST(groups_that_cross_share_the_long_links) {
    fc_case input;
    load_case(&input, TWO_SITES "sites.rate=1.6Tb/s");
    const double link = input.system.sites.bytes_per_s;
    assert_int_equal(place(&input, 512, 1).sites.members, 1);
    const fc_group_path world = place(&input, 1024, 1);
    assert_true(world.sites.members == 2 && world.sites.ranks == 512 && world.sites.domains == 64);
    assert_int_equal(world.network.members, 128);
    assert_near(world.sites.ring_bytes_per_s, link, 1e-12);
    assert_near(place(&input, 8, 128).sites.send_bytes_per_s, link / 128, 1e-12);
    fc_group_path replicas;
    fc_system_place_across_sites(&input.system, &input.allocation, (fc_group){32, 8}, &replicas);
    assert_true(replicas.ranks == 32 && replicas.sites.ranks == 16);
    assert_near(replicas.sites.ring_bytes_per_s, link / 32, 1e-12);
}

TEST(one_gpu_sends_a_window_in_each_round_trip) {
    fc_case input;
    load_case(&input, "cluster.gpus=16 sites.count=2 sites.link=ethernet sites.distance=1000km");
    assert_near(place(&input, 2, 8).sites.send_bytes_per_s, 8 * 1048576 / 9.92e-3, 0.01);
}

TEST(a_job_spans_the_fewest_sites_that_hold_it) {
    static const int sites_for_eighths[] = {1, 1, 2, 2, 3, 3, 4, 4};
    for (size_t i = 0; i < FC_COUNT_OF(sites_for_eighths); i++) {
        fc_case input;
        load_case(&input, "cluster.gpus=1024 sites.count=4 job.gpus=%zu", 128 * (i + 1));
        assert_int_equal(input.allocation.sites, sites_for_eighths[i]);
    }
}

/* Each site sends half of 80 GB to be reduced and half back, over 50 GB/s. */
TEST(an_allreduce_crosses_once_whatever_the_gpus) {
    for (int gpus = 64; gpus <= 65536; gpus *= 32) {
        assert_between(study_number(&fc_collective_study, "time_s",
                                    "cluster.gpus=%d sites.count=2 sites.rate=400Gb/s "
                                    "collective.size=80GB",
                                    gpus),
                       80 / 50.0, 1.25 * 80 / 50.0);
    }
}

TEST(more_rate_or_less_distance_is_never_slower) {
    static const char *const ops[] = {"allreduce", "allgather", "alltoall", "sendrecv"};
    test_random random = {.state = 13};
    for (size_t i = 0; i < 120; i++) {
        const int sites = (int)random_count(&random, 2, 6);
        const int gpus = 8 * (int)random_log_uniform(&random, sites, 2000);
        const double rate = random_log_uniform(&random, 10, 1e5);
        const double km = random_log_uniform(&random, 0.1, 2000);
        const double bytes = round(random_log_uniform(&random, 1e3, 1e10));
        double times[3];
        for (size_t better = 0; better < FC_COUNT_OF(times); better++) {
            times[better] = study_number(
                &fc_collective_study, "time_s",
                "cluster.gpus=%d sites.count=%d sites.rate=%.3fGb/s sites.distance=%.3fkm "
                "collective.op=%s collective.size=%.0f",
                gpus, sites, better == 1 ? 1.3 * rate : rate, better == 2 ? km / 1.3 : km,
                ops[i % FC_COUNT_OF(ops)], bytes);
        }
        assert_between(times[0], fc_max(times[1], times[2]), INFINITY);
        assert_true(times[0] >= km * 4.96e-6);
    }
}

TEST(sites_that_cannot_be_built_are_refused) {
    assert_contains(shell_refused("fabricast topology --set cluster.gpus=16 --set sites.count=3"),
                    "raise cluster.gpus to 24");
    assert_contains(shell_refused("fabricast topology --set cluster.gpus=64 --set sites.count=2 "
                                  "--set network.topology=torus"),
                    "needs switches");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distance_sets_the_latency_and_the_window),
        cmocka_unit_test(credits_limit_infiniband_but_not_ethernet),
        cmocka_unit_test(groups_that_cross_share_the_long_links),
        cmocka_unit_test(one_gpu_sends_a_window_in_each_round_trip),
        cmocka_unit_test(a_job_spans_the_fewest_sites_that_hold_it),
        cmocka_unit_test(an_allreduce_crosses_once_whatever_the_gpus),
        cmocka_unit_test(more_rate_or_less_distance_is_never_slower),
        cmocka_unit_test(sites_that_cannot_be_built_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
