/* The algorithms' formulas on a fabric of round numbers with an ideal library, against textbook
 * results and a simulated pipeline. */
#include "model/moe.h"
#include "tests/support/cases.h"
#include "tests/support/ideal_path.h"

static const double exact = 1e-9;
static const double gigabyte = 1e9;

static fc_collective_time run(const ideal_path *ideal, fc_op op, fc_algorithm algorithm,
                              double size_bytes) {
    fc_collective_time time;
    assert_int_equal(fc_collective_evaluate(&ideal->path, op, algorithm, size_bytes, &time, NULL),
                     FC_OK);
    return time;
}

/* 2 (n - 1) a + 2 (n - 1) / n x S / B, as in Thakur, Rabenseifner and Gropp. */
TEST(a_ring_follows_the_textbook) {
    ideal_path ideal;
    ideal_path_open(&ideal, 8, 1);
    assert_near(run(&ideal, FC_OP_ALLREDUCE, FC_ALGORITHM_RING, gigabyte).time_s,
                14e-6 + 1.75 / 400, exact);
    assert_near(run(&ideal, FC_OP_ALLGATHER, FC_ALGORITHM_RING, gigabyte).time_s,
                7e-6 + 0.875 / 400, exact);
    assert_near(run(&ideal, FC_OP_BROADCAST, FC_ALGORITHM_RING, gigabyte).time_s, 7e-6 + 1.0 / 400,
                exact);
}

/* 4 nodes of 4: 24 hops of 1 us and 6 of 5 us; 4 NICs of 50 GB/s share 2 x 15/16 GB. */
TEST(a_ring_across_nodes_shares_its_bytes_over_the_rails) {
    ideal_path ideal;
    ideal_path_open(&ideal, 4, 4);
    const fc_collective_time time = run(&ideal, FC_OP_ALLREDUCE, FC_ALGORITHM_RING, gigabyte);
    assert_near(time.time_s, 54e-6 + 1.875 / 200, exact);
    assert_near(time.network_busy_s, 1.875 / 200, exact);
    assert_int_equal(time.limit, FC_LIMIT_NETWORK);
}

/* 9 ranks as 5 and 4: the second node's 4 NICs of 50 GB/s share 2 x 8/9 GB. */
TEST(the_emptiest_node_paces_a_ring) {
    ideal_path ideal;
    ideal_path_open(&ideal, 5, 2);
    ideal.path.ranks = 9;
    ideal.path.fewest_ranks = 4;
    assert_near(run(&ideal, FC_OP_ALLREDUCE, FC_ALGORITHM_RING, gigabyte).network_busy_s,
                16.0 / 9 / 200, exact);
}

TEST(forty_ranks_send_1_95_times_the_buffer_in_a_ring_and_once_under_sharp) {
    ideal_path ideal;
    ideal_path_open(&ideal, 1, 40);
    assert_near(run(&ideal, FC_OP_ALLREDUCE, FC_ALGORITHM_RING, gigabyte).network_bytes, 1.95e9,
                exact);
    assert_near(run(&ideal, FC_OP_ALLREDUCE, FC_ALGORITHM_SHARP_SAT, gigabyte).network_bytes, 1e9,
                exact);
}

TEST(nvls_gains_at_most_1_56_on_eight_ranks) {
    ideal_path ideal;
    ideal_path_open(&ideal, 8, 1);
    const double huge = 1e4 * gigabyte;
    assert_near(run(&ideal, FC_OP_ALLREDUCE, FC_ALGORITHM_RING, huge).time_s /
                    run(&ideal, FC_OP_ALLREDUCE, FC_ALGORITHM_NVLS, huge).time_s,
                1.75 / 1.125, 1e-5);
}

TEST(logarithmic_algorithms_take_logarithmic_hops) {
    ideal_path ideal;
    ideal_path_open(&ideal, 8, 16);
    assert_near(run(&ideal, FC_OP_ALLREDUCE, FC_ALGORITHM_TREE, 8).latency_s,
                2 * (7 * 1e-6 + 4 * 5e-6), exact);
    assert_near(run(&ideal, FC_OP_ALLREDUCE, FC_ALGORITHM_HALVING_DOUBLING, 8).latency_s,
                2 * (3 * 1e-6 + 4 * 5e-6), exact);
    assert_near(run(&ideal, FC_OP_BARRIER, FC_ALGORITHM_HALVING_DOUBLING, 8).latency_s,
                3 * 1e-6 + 4 * 5e-6, exact);
    ideal_path_open(&ideal, 1, 17);
    assert_near(run(&ideal, FC_OP_ALLGATHER, FC_ALGORITHM_HALVING_DOUBLING, 8).latency_s, 5 * 5e-6,
                exact);
}

/* 2 x 7/8 GB at 400 GB/s, then 2 x 3/4 of 1/8 GB at 50 GB/s. */
TEST(hierarchical_stages_add_up) {
    ideal_path ideal;
    ideal_path_open(&ideal, 8, 4);
    assert_near(run(&ideal, FC_OP_ALLREDUCE, FC_ALGORITHM_HIERARCHICAL, gigabyte).time_s,
                14e-6 + 30e-6 + 1.75 / 400 + 0.1875 / 50, exact);
}

TEST(alternating_fabrics_work_in_turn_and_pay_two_switchings) {
    ideal_path ideal;
    ideal_path_open(&ideal, 8, 4);
    ideal.path.alternates = true;
    ideal.path.outage_s = 1e-3;
    assert_near(run(&ideal, FC_OP_ALLTOALL, FC_ALGORITHM_AUTO, 32 * gigabyte).time_s,
                2e-3 + 6e-6 + 7.0 / 400 + 24.0 / 50, exact);
    fc_collective_time time;
    assert_int_equal(
        fc_collective_evaluate(&ideal.path, FC_OP_ALLREDUCE, FC_ALGORITHM_RING, 1, &time, NULL),
        FC_BAD_INPUT);
}

TEST(a_full_mesh_is_used_at_once_by_direct_and_one_link_at_a_time_by_a_send) {
    ideal_path ideal;
    ideal_path_open(&ideal, 8, 1);
    ideal.path.scale_up.is_full_mesh = true;
    ideal.path.scale_up.switch_levels = 0;
    const fc_collective_time best = run(&ideal, FC_OP_ALLREDUCE, FC_ALGORITHM_AUTO, gigabyte);
    assert_int_equal(best.algorithm, FC_ALGORITHM_DIRECT);
    assert_near(best.time_s, 2e-6 + 1.75 / 400, exact);
    assert_near(run(&ideal, FC_OP_SENDRECV, FC_ALGORITHM_AUTO, gigabyte).time_s, 1e-6 + 7.0 / 400,
                exact);
}

/* Of 32 parts, 7 stay in the node and 24 leave it; PXN first moves 21 of those 24 inside it. */
TEST(pxn_keeps_an_all_to_all_on_its_rails) {
    ideal_path ideal;
    ideal_path_open(&ideal, 8, 4);
    ideal.path.network.cross_rail_bytes_per_s = 10e9;
    const fc_collective_time pxn = run(&ideal, FC_OP_ALLTOALL, FC_ALGORITHM_AUTO, 32 * gigabyte);
    assert_int_equal(pxn.algorithm, FC_ALGORITHM_HIERARCHICAL);
    assert_near(pxn.scale_up_bytes, 28e9, exact);
    assert_near(pxn.time_s, 6e-6 + 24.0 / 50, exact);
    ideal.library.pxn = false;
    assert_near(run(&ideal, FC_OP_ALLTOALL, FC_ALGORITHM_AUTO, 32 * gigabyte).time_s,
                6e-6 + 3.0 / 50 + 21.0 / 10, exact);

    fc_collective_time time;
    fc_error error;
    ideal.path.network.cross_rail_bytes_per_s = 0;
    assert_int_equal(
        fc_collective_evaluate(&ideal.path, FC_OP_ALLTOALL, FC_ALGORITHM_AUTO, 1, &time, &error),
        FC_BAD_INPUT);
    assert_contains(error.message, "collective.pxn=on");
}

TEST(protocols_pay_for_their_flags) {
    ideal_path ideal;
    ideal_path_open(&ideal, 2, 1);
    ideal.library.protocol = FC_PROTOCOL_LL;
    assert_near(run(&ideal, FC_OP_ALLREDUCE, FC_ALGORITHM_RING, gigabyte).time_s, 2e-6 + 2.0 / 400,
                exact);
    ideal.library.protocol = FC_PROTOCOL_LL128;
    assert_near(run(&ideal, FC_OP_ALLREDUCE, FC_ALGORITHM_RING, gigabyte).time_s,
                2e-6 + 128.0 / 120 / 400, exact);
}

/* Each byte crosses 100 GB/s of host memory four times, for each of 8 GPUs. */
TEST(staging_through_the_host_caps_the_network) {
    ideal_path ideal;
    ideal_path_open(&ideal, 8, 2);
    ideal.library.buffers = FC_BUFFERS_HOST;
    ideal.library.host_bytes_per_s = 100e9;
    const fc_collective_time time = run(&ideal, FC_OP_ALLTOALL, FC_ALGORITHM_AUTO, 2 * gigabyte);
    assert_near(time.time_s, 6e-6 + 32.0 / 100, exact);
    assert_int_equal(time.limit, FC_LIMIT_HOST);
}

TEST(registered_buffers_spare_the_local_copy) {
    ideal_path ideal;
    ideal_path_open(&ideal, 2, 1);
    ideal.library.gather_copy = 1;
    assert_near(run(&ideal, FC_OP_ALLGATHER, FC_ALGORITHM_RING, gigabyte).time_s, 1e-6 + 1.0 / 400,
                exact);
    ideal.library.buffers = FC_BUFFERS_REGISTERED;
    assert_near(run(&ideal, FC_OP_ALLGATHER, FC_ALGORITHM_RING, gigabyte).time_s, 1e-6 + 0.5 / 400,
                exact);
}

/* When the last of `chunks` leaves the last of `hops` stages, each of which takes one at a time. */
static double simulated_pipeline_s(int hops, int chunks, double overhead_s, double transfer_s) {
    double free_at[64] = {0};
    for (int chunk = 0; chunk < chunks; chunk++) {
        double arrived = 0;
        for (int hop = 0; hop < hops; hop++) {
            arrived = free_at[hop] =
                fc_max(arrived, free_at[hop]) + overhead_s + transfer_s / chunks;
        }
    }
    return free_at[hops - 1];
}

/* With F = 4 (h - 1) a, the formula is the pipeline at its best chunk count. */
TEST(the_fill_term_matches_a_simulated_pipeline) {
    for (int hops = 3; hops < 64; hops *= 3) {
        for (int64_t size = 1 << 22; size <= 1 << 28; size *= 8) {
            ideal_path ideal;
            ideal_path_open(&ideal, hops + 1, 1);
            ideal.transport.fill_s = 4 * (hops - 1) * 1e-6;
            double best_s = INFINITY;
            for (int chunks = 1; chunks < 300; chunks++) {
                best_s =
                    fc_min(best_s, simulated_pipeline_s(hops, chunks, 1e-6, (double)size / 400e9));
            }
            assert_near(run(&ideal, FC_OP_BROADCAST, FC_ALGORITHM_RING, (double)size).time_s,
                        best_s, 0.05);
        }
    }
}

TEST(multicast_broadcasts_in_one_hop) {
    ideal_path ideal;
    ideal_path_open(&ideal, 64, 1);
    ideal.reduction.multicast = true;
    const fc_collective_time time = run(&ideal, FC_OP_BROADCAST, FC_ALGORITHM_AUTO, gigabyte);
    assert_int_equal(time.algorithm, FC_ALGORITHM_MULTICAST);
    assert_near(time.time_s, 1e-6 + 1.0 / 400, exact);
}

/* 64 KiB in 256 B payloads, 8 in each 5 us round trip, takes 32 round trips. */
TEST(the_low_latency_tree_pipelines_a_large_request) {
    ideal_path ideal;
    ideal_path_open(&ideal, 1, 128);
    ideal.reduction.engine = FC_ENGINE_SHARP_V1;
    assert_near(run(&ideal, FC_OP_ALLREDUCE, FC_ALGORITHM_SHARP, 65536).time_s, 5e-6 + 32 * 5e-6,
                exact);
}

TEST(a_stream_pays_for_headers_levels_and_credits) {
    ideal_path ideal;
    ideal_path_open(&ideal, 1, 128);
    ideal.reduction.chunk_bytes = 1000;
    ideal.reduction.header_bytes = 100;
    ideal.reduction.level_s = 1e-6;
    ideal.path.network.switch_levels = 3;
    const double latency_s = 5e-6 + 3 * (1e-6 + 1000 / 50e9);
    assert_near(run(&ideal, FC_OP_ALLREDUCE, FC_ALGORITHM_SHARP_SAT, gigabyte).time_s,
                latency_s + 1.1 / 50, exact);
    ideal.reduction.window_bytes = 80e3; /* in each round trip of 8 us: 10 GB/s */
    assert_near(run(&ideal, FC_OP_ALLREDUCE, FC_ALGORITHM_SHARP_SAT, gigabyte).time_s,
                latency_s + 1.0 / 10, exact);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ring_follows_the_textbook),
        cmocka_unit_test(a_ring_across_nodes_shares_its_bytes_over_the_rails),
        cmocka_unit_test(the_emptiest_node_paces_a_ring),
        cmocka_unit_test(forty_ranks_send_1_95_times_the_buffer_in_a_ring_and_once_under_sharp),
        cmocka_unit_test(nvls_gains_at_most_1_56_on_eight_ranks),
        cmocka_unit_test(logarithmic_algorithms_take_logarithmic_hops),
        cmocka_unit_test(hierarchical_stages_add_up),
        cmocka_unit_test(alternating_fabrics_work_in_turn_and_pay_two_switchings),
        cmocka_unit_test(a_full_mesh_is_used_at_once_by_direct_and_one_link_at_a_time_by_a_send),
        cmocka_unit_test(pxn_keeps_an_all_to_all_on_its_rails),
        cmocka_unit_test(protocols_pay_for_their_flags),
        cmocka_unit_test(staging_through_the_host_caps_the_network),
        cmocka_unit_test(registered_buffers_spare_the_local_copy),
        cmocka_unit_test(the_fill_term_matches_a_simulated_pipeline),
        cmocka_unit_test(multicast_broadcasts_in_one_hop),
        cmocka_unit_test(the_low_latency_tree_pipelines_a_large_request),
        cmocka_unit_test(a_stream_pays_for_headers_levels_and_credits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
