/* SHARP and NVLS with the shipped presets and constants, against the measured B200 results. */
#include "studies/collective/study.h"
#include "tests/support/cases.h"

static fc_collective_time time_of(const char *hardware, int gpus, const char *settings) {
    static fc_case input;
    fc_collective_result result;
    load_case(&input, "%s cluster.gpus=%d %s", hardware, gpus, settings);
    assert_int_equal(fc_study_evaluate(&fc_collective_study, &input, &result, NULL), FC_OK);
    return result.time;
}

static const char *refusal_of(const char *settings) {
    static fc_case input;
    static fc_error error;
    fc_collective_result result;
    if (try_case(&input, &error, "cluster.gpus=64 %s", settings) == FC_OK) {
        assert_int_equal(fc_study_evaluate(&fc_collective_study, &input, &result, &error),
                         FC_BAD_INPUT);
    }
    return error.message;
}

static const char *const b200_runs[] = {"cluster.gpu=b200 collective.size=8GiB",
                                        "cluster.gpu=b200 collective.size=32GiB",
                                        "cluster.gpu=b200 collective.size=128GiB",
                                        "cluster.gpu=b200 collective.size=8GiB scale_up.nvls=off",
                                        "cluster.gpu=b200 collective.size=32GiB scale_up.nvls=off"};

TEST(sharp_gains_1_35_to_1_56_over_the_ring_on_b200) {
    for (size_t i = 0; i < FC_COUNT_OF(b200_runs); i++) {
        for (int nodes = 4; nodes <= 64; nodes++) {
            const double ring_s =
                time_of(b200_runs[i], 8 * nodes, "collective.algorithm=ring").time_s;
            assert_between(ring_s / time_of(b200_runs[i], 8 * nodes, "network.sharp=on").time_s,
                           1.35, 1.56);
        }
    }
}

TEST(on_two_nodes_nvls_with_a_tree_beats_sharp) {
    const fc_collective_time best = time_of(b200_runs[1], 16, "network.sharp=on");
    assert_int_equal(best.algorithm, FC_ALGORITHM_NVLS_TREE);
    assert_near(time_of(b200_runs[1], 16, "network.sharp=on collective.algorithm=sharp").time_s /
                    best.time_s,
                107.7 / 89.5, 0.1);
}

TEST(allgather_gains_nothing_from_sharp) {
    for (size_t i = 0; i < FC_COUNT_OF(b200_runs); i++) {
        for (int nodes = 2; nodes <= 64; nodes *= 2) {
            assert_near(
                time_of(b200_runs[i], 8 * nodes, "collective.op=allgather network.sharp=on").time_s,
                time_of(b200_runs[i], 8 * nodes, "collective.op=allgather").time_s, 1e-9);
        }
    }
}

/* Megatron Core's table, in distributed_data_parallel_config.py. */
TEST(gathers_hold_the_sms_that_megatron_states) {
    static const struct {
        const char *span;
        double gather, scatter;
    } rows[] = {{"cluster.gpus=8 collective.buffers=registered", 4, 5},
                {"cluster.gpus=256", 16, 16},
                {"cluster.gpus=256 network.sharp=on", 6, 6},
                {"cluster.gpus=32 cluster.gpus_per_node=1", 1, 4},
                {"cluster.gpus=32 cluster.gpus_per_node=1 network.sharp=on", 1, 1},
                {"cluster.gpus=256 network.sharp=on network.tenants=65", 16, 16},
                {"cluster.gpus=256 network.sharp=on network.link=ib-hdr", 16, 16}};
    for (size_t i = 0; i < FC_COUNT_OF(rows); i++) {
        assert_near(time_of("collective.op=allgather", 8, rows[i].span).sms, rows[i].gather, 1e-12);
        assert_near(time_of("collective.op=reducescatter", 8, rows[i].span).sms, rows[i].scatter,
                    1e-12);
    }
}

static bool offers(const char *settings, fc_algorithm algorithm) {
    static fc_case input;
    fc_collective_job job;
    load_case(&input, "%s", settings);
    assert_int_equal(fc_collective_job_of(&input, &job, NULL), FC_OK);
    return fc_algorithm_is_offered(&job.path, job.op, algorithm);
}

/* NCCL 2.30: src/enqueue.cc, src/include/device.h and src/graph/tuning.cc. */
TEST(auto_keeps_to_the_limits_of_nccl) {
#define RACK "cluster.gpu=gb200 network.sharp=on "
#define GATHER "network.sharp=on collective.op=allgather "
    static const struct {
        const char *settings;
        fc_algorithm algorithm;
        bool is_offered;
    } rows[] = {
        {RACK GATHER "cluster.gpus=32", FC_ALGORITHM_NVLS, true},
        {RACK GATHER "cluster.gpus=36", FC_ALGORITHM_NVLS, false},
        {RACK "cluster.gpus=72", FC_ALGORITHM_NVLS, true},
        {RACK GATHER "cluster.gpus=288", FC_ALGORITHM_NVLS_SHARP, false},
        {RACK "cluster.gpus=288", FC_ALGORITHM_NVLS_SHARP, true},
        {RACK "cluster.gpus=288", FC_ALGORITHM_SHARP_SAT, false},
        {RACK "cluster.gpus=288", FC_ALGORITHM_SHARP_LLT, false},
        {RACK "cluster.gpus=288 scale_up.domain=8", FC_ALGORITHM_SHARP_SAT, true},
        {GATHER "cluster.gpus=64", FC_ALGORITHM_SHARP_SAT, true},
        {GATHER "cluster.gpus=64 network.nics_per_node=4", FC_ALGORITHM_SHARP_SAT, false},
        {GATHER "cluster.gpus=64 network.nics_per_node=4", FC_ALGORITHM_NVLS_SHARP, false},
        {GATHER "cluster.gpus=64 scale_up.link=pcie5", FC_ALGORITHM_SHARP_SAT, false},
        {GATHER "cluster.gpus=64", FC_ALGORITHM_HALVING_DOUBLING, false},
        {GATHER "cluster.gpus=64 cluster.gpus_per_node=1", FC_ALGORITHM_HALVING_DOUBLING, true},
        {"cluster.gpu=gh200 cluster.gpus=4", FC_ALGORITHM_DIRECT, false},
        {"cluster.gpu=mi300x cluster.gpus=8", FC_ALGORITHM_DIRECT, true}};
    for (size_t i = 0; i < FC_COUNT_OF(rows); i++) {
        assert_int_equal(offers(rows[i].settings, rows[i].algorithm), rows[i].is_offered);
    }
    assert_int_equal(time_of(RACK, 72, "collective.op=allgather collective.size=1MiB").algorithm,
                     FC_ALGORITHM_RING);
}

TEST(sharp_halves_the_time_on_the_nics_and_gives_back_sms) {
    const fc_collective_time ring = time_of(b200_runs[0], 512, "collective.algorithm=ring");
    const fc_collective_time sharp = time_of(b200_runs[0], 512, "network.sharp=on");
    assert_near(sharp.network_busy_s / ring.network_busy_s, 512.0 / (2 * 511), 1e-9);
    assert_true(sharp.sms < ring.sms);
}

/* Frontera measured 5.1 times for AllReduce and 7.1 for a barrier, on 7,861 hosts. */
TEST(the_low_latency_tree_gains_about_as_on_frontera) {
    static const char hosts[] = "cluster.gpu=a100-80gb cluster.gpus_per_node=1 collective.size=8";
    const fc_collective_time sharp = time_of(hosts, 7861, "network.sharp=on");
    assert_int_equal(sharp.algorithm, FC_ALGORITHM_SHARP_LLT);
    assert_near(time_of(hosts, 7861, "").time_s / sharp.time_s, 5.1, 0.35);
    assert_between(time_of(hosts, 7861, "network.sharp=on collective.op=barrier").time_s, 0,
                   sharp.time_s / 1.3);
}

TEST(streaming_takes_over_from_the_low_latency_tree) {
    static fc_case input;
    fc_collective_job job;
    load_case(&input,
              "cluster.gpu=a100-80gb cluster.gpus_per_node=1 cluster.gpus=128 network.sharp=on");
    assert_int_equal(fc_collective_job_of(&input, &job, NULL), FC_OK);
    const fc_crossovers found = fc_collective_crossovers(&job, FC_ALGORITHM_SHARP, false);
    assert_int_equal(found.count, 2);
    assert_int_equal(found.at[1].algorithm, FC_ALGORITHM_SHARP_SAT);
    fc_collective_time llt, sat;
    assert_int_equal(
        fc_collective_job_time(&job, FC_ALGORITHM_SHARP_LLT, found.at[1].from_bytes, &llt, NULL),
        FC_OK);
    assert_int_equal(
        fc_collective_job_time(&job, FC_ALGORITHM_SHARP_SAT, found.at[1].from_bytes, &sat, NULL),
        FC_OK);
    assert_near(llt.time_s, sat.time_s, 1e-5);
}

TEST(a_job_without_a_tree_falls_back_to_a_host_algorithm) {
    static const char asked[] = "cluster.gpu=a100-80gb network.sharp=on collective.algorithm=sharp";
    assert_int_equal(time_of(asked, 64, "").algorithm, FC_ALGORITHM_SHARP_SAT);
    assert_int_equal(time_of(asked, 64, "network.tenants=2").algorithm, FC_ALGORITHM_RING);
    assert_int_equal(time_of(asked, 64, "network.trees_per_tenant=2").algorithm, FC_ALGORITHM_RING);
    assert_int_equal(
        time_of(asked, 64, "network.trees_per_tenant=2 network.streaming_trees=2").algorithm,
        FC_ALGORITHM_SHARP_SAT);
    assert_int_equal(
        time_of(asked, 64, "network.tenants=2 network.switch_reduction=sharp-v3").algorithm,
        FC_ALGORITHM_SHARP_SAT);
    assert_int_equal(time_of(asked, 64, "network.tenants=2 collective.size=8").algorithm,
                     FC_ALGORITHM_SHARP_LLT);
}

TEST(any_switch_can_be_given_a_reduction_engine) {
    assert_int_equal(
        time_of("cluster.gpu=mi300x network.switch_reduction=generic network.sharp=on", 256, "")
            .algorithm,
        FC_ALGORITHM_SHARP_SAT);
    assert_int_equal(
        time_of("scale_up.link=oisa-1.0 scale_up.switch_reduction=generic", 128, "").algorithm,
        FC_ALGORITHM_NVLS);
}

TEST(what_a_switch_lacks_is_refused) {
    assert_contains(refusal_of("network.link=roce-400g network.sharp=on"),
                    "network.switch_reduction");
    assert_contains(refusal_of("cluster.gpu=a100-80gb scale_up.nvls=on"), "scale_up.nvls");
    assert_contains(refusal_of("collective.algorithm=sharp"), "network.sharp=on");
    assert_contains(
        refusal_of("network.link=ib-edr network.sharp=on collective.algorithm=sharp-sat"),
        "sharp-v2");
    assert_contains(refusal_of("network.link=ib-hdr network.sharp=on collective.algorithm=sharp "
                               "collective.op=allgather"),
                    "sharp-v3");
    assert_contains(
        refusal_of("network.sharp=on collective.algorithm=sharp collective.op=alltoall"),
        "does not do alltoall");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sharp_gains_1_35_to_1_56_over_the_ring_on_b200),
        cmocka_unit_test(on_two_nodes_nvls_with_a_tree_beats_sharp),
        cmocka_unit_test(allgather_gains_nothing_from_sharp),
        cmocka_unit_test(gathers_hold_the_sms_that_megatron_states),
        cmocka_unit_test(auto_keeps_to_the_limits_of_nccl),
        cmocka_unit_test(sharp_halves_the_time_on_the_nics_and_gives_back_sms),
        cmocka_unit_test(the_low_latency_tree_gains_about_as_on_frontera),
        cmocka_unit_test(streaming_takes_over_from_the_low_latency_tree),
        cmocka_unit_test(a_job_without_a_tree_falls_back_to_a_host_algorithm),
        cmocka_unit_test(any_switch_can_be_given_a_reduction_engine),
        cmocka_unit_test(what_a_switch_lacks_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
