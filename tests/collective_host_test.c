/* What hosts, transports and buffers do to a collective, against published figures. */
#include "studies/collective/study.h"
#include "tests/support/cases.h"
#include "tests/support/ideal_path.h"
#include "tests/support/shell.h"

#define COLUMN(name, ...) study_number(&fc_collective_study, name, __VA_ARGS__)
#define TIME(...) COLUMN("time_s", __VA_ARGS__)
#define BUSBW(...) COLUMN("busbw_bytes_per_s", __VA_ARGS__)

/* github.com/yangwhale/gpu-tpu-pedia, gpu/a4x: bus bandwidths at 16 GiB on two racks. */
TEST(two_racks_are_bound_by_nvlink_and_not_by_a_few_rails) {
    const char *racks =
        "cluster.gpu=gb200 cluster.gpus=144 network.link=roce-400g collective.size=16GiB";
    assert_near(BUSBW("%s", racks), 748e9, 0.08);
    assert_near(BUSBW("%s collective.op=allgather", racks), 674e9, 0.08);
}

/* github.com/coreweave/nccl-tests, README.md: 20 racks take 15.0 ms for 2 GiB and 24.8 for 4. */
TEST(twenty_racks_are_slower_than_two) {
    const char *racks = "cluster.gpu=gb200 cluster.gpus=1440 network.link=ib-ndr";
    assert_near(TIME("%s collective.size=2GiB", racks), 14.98e-3, 0.15);
    assert_near(TIME("%s collective.size=4GiB", racks), 24.78e-3, 0.15);
}

/* A tree's inner domain sends 2 S. Ports of 400 GB/s feed 8 NICs of 50, however many there are;
 * a message below least_rail_size stays on one. */
TEST(a_tree_drives_the_nics_that_its_ports_feed_and_its_size_fills) {
    ideal_path ideal;
    fc_collective_time time;
    ideal_path_open(&ideal, 64, 4);
    ideal.path.ranks_per_node = ideal.path.gpus_per_node = 4;
    ideal.library.least_rail_bytes = 1000;
    static const double sizes[][2] = {{500, 1000}, {4000, 2000}, {8e9, 2e9}};
    for (size_t i = 0; i < FC_COUNT_OF(sizes); i++) {
        assert_int_equal(fc_collective_evaluate(&ideal.path, FC_OP_ALLREDUCE, FC_ALGORITHM_TREE,
                                                sizes[i][0], &time, NULL),
                         FC_OK);
        assert_near(time.network_bytes, sizes[i][1], 1e-9);
    }
}

static double ring_latency_s(double nic_bytes_per_s) {
    ideal_path ideal;
    fc_collective_time time;
    ideal_path_open(&ideal, 8, 4);
    ideal.library.ring_overlap = 0.5;
    ideal.path.network.neighbour_bytes_per_s = nic_bytes_per_s;
    assert_int_equal(
        fc_collective_evaluate(&ideal.path, FC_OP_ALLGATHER, FC_ALGORITHM_RING, 8e9, &time, NULL),
        FC_OK);
    return time.latency_s;
}

/* 28 hops of 1 us and 3 of 5 us. */
TEST(a_ring_across_the_network_hides_hops_only_while_it_waits_for_nics) {
    assert_near(ring_latency_s(10e9), 43e-6 / 2, 1e-6);
    assert_near(ring_latency_s(100e9), 43e-6, 1e-6);
}

/* The same EFA link takes 161 us on P4de, which has only Simple, and 77 us on P5. */
TEST(efa_has_flag_protocols_only_from_hopper_on) {
    const char *pair = "cluster.gpus=16 network.link=efa-100g collective.size=256B";
    assert_near(TIME("%s cluster.gpu=a100-80gb network.nics_per_node=4", pair), 161e-6, 0.2);
    assert_near(TIME("%s cluster.gpu=h100 network.nics_per_node=32", pair), 77e-6, 0.2);
}

/* A flight of 1 km takes 4.96 us, and a fence does not fly it again. */
TEST(a_protocol_does_not_repeat_the_flight) {
    const char *send = "cluster.gpus=2 cluster.gpus_per_node=1 collective.op=allgather "
                       "collective.algorithm=ring collective.size=8B collective.protocol=simple";
    assert_near(TIME("%s network.cable_length=2km", send) -
                    TIME("%s network.cable_length=1km", send),
                2 * 4.96e-6, 0.01);
}

TEST(tcp_is_bound_by_the_stack_and_not_by_the_wire) {
    const char *job = "cluster.gpus=32 network.nics_per_node=1 network.link=tcp-100g";
    assert_near(BUSBW("%s", job) * 8, 25.5e9, 0.05);
    assert_near(BUSBW("%s network.stack_rate=50Gb/s", job) * 8, 50e9, 0.03);
}

/* Every byte is written to host memory and read back: 200 GB/s over 2 x 8 GPUs. */
TEST(without_peer_to_peer_the_gpus_share_host_memory) {
    const char *server = "cluster.gpu=l40s cluster.gpus=8 collective.host_memory_rate=200GB/s "
                         "collective.buffers=registered collective.size=8GiB";
    assert_near(BUSBW("%s scale_up.link=pcie4-host", server), 12.5e9, 0.02);
    assert_between(BUSBW("%s scale_up.link=pcie4", server), 15e9,
                   BUSBW("%s cluster.gpus=4", server) / 1.2);
    assert_true(BUSBW("%s cluster.gpus=2 scale_up.link=pcie4-host", server) <
                BUSBW("%s cluster.gpus=2", server));
    assert_between(BUSBW("%s cluster.gpus=4", server), 20e9, 31.5e9);
}

TEST(a_host_link_that_cannot_feed_its_nic_is_named) {
    const char *csv = shell_ok(
        "fabricast collective --set cluster.gpu=h100 --set cluster.gpus=256 --set "
        "network.link=ib-xdr --set collective.op=alltoall --set collective.size=8GiB --format csv");
    assert_between(csv_number(csv, 0, "busbw_bytes_per_s"), 40e9, 63e9);
    assert_string_equal(csv_text(csv, 0, "limit"), "host-link");
}

/* NVIDIA claims up to 9 times lower latency (its blog on NCCL 2.27). */
TEST(symmetric_kernels_cut_latency_and_not_bandwidth) {
    const char *rack = "cluster.gpu=gb200 cluster.gpus=32";
    assert_between(TIME("%s collective.size=1KiB", rack) /
                       TIME("%s collective.size=1KiB collective.buffers=symmetric", rack),
                   2, 9);
    assert_near(TIME("%s collective.size=16GiB collective.buffers=symmetric", rack),
                TIME("%s collective.size=16GiB", rack), 0.02);
    assert_contains(shell_refused("fabricast collective --set collective.algorithm=symmetric"),
                    "collective.buffers=symmetric");
}

/* A pass takes 15 + 15 hops on a 16 x 16 torus, against 255 round one ring. */
TEST(a_library_for_a_torus_goes_along_its_axes) {
    const char *pod = "cluster.gpu=tpu-v6e cluster.gpus=256 collective.algorithm=ring "
                      "collective.protocol=ll collective.size=8B collective.launch_time=0s";
    assert_near(TIME("%s scale_up.own_library=off", pod) / TIME("%s", pod), 255.0 / 30, 0.01);
}

TEST(copy_engines_hold_no_sms_and_start_later) {
    static const char *const ops[] = {"allgather", "alltoall"};
    for (size_t i = 0; i < FC_COUNT_OF(ops); i++) {
        for (int gpus = 8; gpus <= 64; gpus *= 8) {
            const char *form = "collective.buffers=symmetric collective.size=1KiB";
            assert_near(COLUMN("sms",
                               "%s cluster.gpus=%d collective.op=%s collective.copy_engines=on",
                               form, gpus, ops[i]),
                        0, 0);
            assert_true(TIME("%s cluster.gpus=%d collective.op=%s collective.copy_engines=on", form,
                             gpus, ops[i]) >
                        TIME("%s cluster.gpus=%d collective.op=%s", form, gpus, ops[i]));
        }
    }
    assert_true(
        COLUMN(
            "sms",
            "collective.op=reducescatter collective.buffers=symmetric collective.copy_engines=on") >
        0);
    assert_contains(
        shell_refused(
            "fabricast collective --set collective.op=allgather --set collective.copy_engines=on"),
        "collective.buffers=symmetric");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_racks_are_bound_by_nvlink_and_not_by_a_few_rails),
        cmocka_unit_test(twenty_racks_are_slower_than_two),
        cmocka_unit_test(a_tree_drives_the_nics_that_its_ports_feed_and_its_size_fills),
        cmocka_unit_test(a_ring_across_the_network_hides_hops_only_while_it_waits_for_nics),
        cmocka_unit_test(efa_has_flag_protocols_only_from_hopper_on),
        cmocka_unit_test(a_protocol_does_not_repeat_the_flight),
        cmocka_unit_test(tcp_is_bound_by_the_stack_and_not_by_the_wire),
        cmocka_unit_test(without_peer_to_peer_the_gpus_share_host_memory),
        cmocka_unit_test(a_host_link_that_cannot_feed_its_nic_is_named),
        cmocka_unit_test(symmetric_kernels_cut_latency_and_not_bandwidth),
        cmocka_unit_test(a_library_for_a_torus_goes_along_its_axes),
        cmocka_unit_test(copy_engines_hold_no_sms_and_start_later),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
