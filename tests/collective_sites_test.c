/* Collectives across sites and among neighbours, against times worked out by hand. */
#include "studies/collective/study.h"
#include "tests/support/cases.h"
#include "tests/support/ideal_path.h"

static const double gigabyte = 1e9;
static const double exact = 1e-9;

/* Nodes of 8 with 50 GB/s for each GPU, and sites 1 ms apart. */
static void open_sites(ideal_path *ideal, int64_t sites, int64_t nodes_each, double bytes_per_s) {
    ideal_path_open(ideal, 8, sites * nodes_each);
    ideal->path.sites = (fc_site_path){.members = sites,
                                       .ranks = 8 * nodes_each,
                                       .domains = nodes_each,
                                       .latency_s = 1e-3,
                                       .ring_bytes_per_s = bytes_per_s,
                                       .exchange_bytes_per_s = bytes_per_s,
                                       .send_bytes_per_s = bytes_per_s};
}

static fc_collective_time run(const ideal_path *ideal, fc_op op, double size_bytes) {
    fc_collective_time time;
    assert_int_equal(
        fc_collective_evaluate(&ideal->path, op, FC_ALGORITHM_AUTO, size_bytes, &time, NULL),
        FC_OK);
    return time;
}

TEST(a_site_sends_its_sum_once_however_many_gpus_it_has) {
    for (int64_t nodes = 1; nodes <= 256; nodes *= 16) {
        ideal_path ideal;
        open_sites(&ideal, 2, nodes, 1e9);
        const fc_collective_time time = run(&ideal, FC_OP_ALLREDUCE, gigabyte);
        assert_near(time.site_bytes, gigabyte, exact);
        assert_between(time.time_s, 1.001, 1.003);
        assert_int_equal(time.limit, FC_LIMIT_SITES);
        assert_near(run(&ideal, FC_OP_ALLGATHER, gigabyte).site_bytes, gigabyte / 2, exact);
        assert_near(run(&ideal, FC_OP_BROADCAST, gigabyte).site_bytes, gigabyte, exact);
    }
}

/* NCCL's ring across sites has 2 (sites - 1) crossings (NVIDIA's blog, July 2025). */
TEST(a_small_allreduce_waits_for_a_ring_of_sites) {
    ideal_path ideal;
    open_sites(&ideal, 4, 4, 1e12);
    const fc_collective_time time = run(&ideal, FC_OP_ALLREDUCE, 8);
    assert_between(time.time_s, 6e-3, 6.05e-3);
    assert_near(time.site_bytes, 2 * 0.75 * 8, exact);
    assert_int_equal(time.limit, FC_LIMIT_LATENCY);
}

/* Every whole number of chunks is tried on a pipeline of two stages. */
TEST(the_two_stages_overlap_as_the_best_pipeline_does) {
    for (int step = 0; step < 7; step++) {
        const double bytes_per_s = 1e10 * pow(3, step);
        ideal_path ideal;
        ideal_path site;
        open_sites(&ideal, 2, 1, bytes_per_s);
        ideal_path_open(&site, 8, 1);
        const double inside_s = run(&site, FC_OP_ALLREDUCE, gigabyte).time_s;
        const double restart_s = run(&site, FC_OP_ALLREDUCE, 1).time_s;
        const double between_s = gigabyte / fmin(bytes_per_s, 8 * 50e9);
        double best_s = INFINITY;
        for (int chunks = 1; chunks < 1000; chunks++) {
            best_s = fmin(
                best_s, (inside_s + between_s + (chunks - 1) * fmax(inside_s, between_s)) / chunks +
                            (chunks - 1) * restart_s);
        }
        assert_near(run(&ideal, FC_OP_ALLREDUCE, gigabyte).time_s, 1e-3 + best_s, 1e-3);
    }
}

/* Each of a site's 32 ranks has half of its parts for the other site. */
TEST(an_all_to_all_has_nothing_to_reduce) {
    ideal_path ideal;
    open_sites(&ideal, 2, 4, 100e9);
    const fc_collective_time time = run(&ideal, FC_OP_ALLTOALL, gigabyte);
    assert_near(time.site_bytes, 16 * gigabyte, exact);
    assert_near(time.time_s, 1e-3 + 0.16, 1e-4);
    assert_near(run(&ideal, FC_OP_SENDRECV, gigabyte).site_bytes, gigabyte, exact);
}

#define TIME(...) study_number(&fc_collective_study, "time_s", __VA_ARGS__)

/* One window of 1 MiB in each round trip of 2 x 80 km x 4.96 us / km, on each of 32 ports. */
TEST(credits_hold_infiniband_over_distance) {
    const char *job = "cluster.gpus=2048 sites.count=2 sites.distance=80km sites.rate=12.8Tb/s "
                      "collective.size=8GiB";
    assert_near(TIME("%s", job), 0x1p33 / (32 * 0x1p20 / 794e-6), 0.06);
    assert_between(TIME("%s sites.link=ethernet", job) /
                       TIME("cluster.gpus=2048 collective.size=8GiB"),
                   0.9, 1.2);
}

TEST(a_job_is_told_what_its_placement_costs) {
    const char *job =
        "cluster.gpus=4096 job.gpus=512 network.oversubscription=4 collective.op=alltoall";
    const double ratio =
        TIME("%s job.placement=scattered", job) / TIME("%s job.placement=packed", job);
    assert_true(ratio > 1.5);
    assert_near(
        study_number(&fc_collective_study, "placement_slowdown", "%s job.placement=scattered", job),
        ratio, exact);
    assert_near(TIME("cluster.gpus=4096 job.gpus=64 job.placement=packed"), TIME("cluster.gpus=64"),
                0.01);
}

/* A Quantum switch has one streaming tree, and a Quantum-2 dozens. */
TEST(neighbours_take_sharps_trees) {
    const char *job = "cluster.gpus=2048 job.gpus=128 job.placement=scattered collective.size=8GiB "
                      "network.sharp=on";
    assert_true(TIME("%s network.link=ib-hdr", job) >
                1.3 * TIME("%s network.link=ib-hdr job.neighbours=idle", job));
    assert_near(TIME("%s", job), TIME("%s job.neighbours=idle", job), 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_site_sends_its_sum_once_however_many_gpus_it_has),
        cmocka_unit_test(a_small_allreduce_waits_for_a_ring_of_sites),
        cmocka_unit_test(the_two_stages_overlap_as_the_best_pipeline_does),
        cmocka_unit_test(an_all_to_all_has_nothing_to_reduce),
        cmocka_unit_test(credits_hold_infiniband_over_distance),
        cmocka_unit_test(a_job_is_told_what_its_placement_costs),
        cmocka_unit_test(neighbours_take_sharps_trees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
