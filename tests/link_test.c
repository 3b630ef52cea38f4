/* The link study against published figures and hand derivations, and its place in the chain. */
#include "studies/link/study.h"
#include "studies/train/study.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

#define LINK(column, ...) study_number(&fc_link_study, column, __VA_ARGS__)

TEST(ualink_gives_its_efficiency_and_replay_buffer) {
    assert_near(LINK("efficiency", "scale_up.link=ualink-200g"), 0.9345, 1e-4);
    assert_near(LINK("replay_flits", "scale_up.link=ualink-200g"), 40, 0);
}

/* Broadcom's budget: two 3 m twinax runs, and 549 ns for two 10 m fibres. */
TEST(sue_gives_its_budget) {
    assert_near(LINK("first_bit_s", "scale_up.link=sue-800g"), 477.6e-9, 1e-6);
    assert_near(LINK("first_bit_s", "scale_up.link=sue-800g scale_up.cable_length=10m"), 549e-9,
                0.001);
}

/* arXiv:2505.09343, table 5. */
TEST(program_to_program_latencies_hold) {
    assert_near(LINK("message_time_s", "network.link=ib-ndr"), 2.8e-6, 0.1);
    assert_near(LINK("message_time_s", "network.link=ib-ndr link.hops=3"), 3.7e-6, 0.1);
    assert_near(LINK("message_time_s", "network.link=roce-400g"), 3.6e-6, 0.1);
    assert_near(LINK("message_time_s", "network.link=roce-400g link.hops=3"), 5.6e-6, 0.1);
    assert_near(LINK("message_time_s", "scale_up.link=nvlink4"), 3.33e-6, 0.1);
    assert_near(LINK("load_s", "scale_up.link=nvlink4"), 490e-9, 0.1);
}

TEST(framing_follows_the_payload) {
    const int payloads[] = {256, 1024, 4096};
    const double infiniband[] = {0.908, 0.975, 0.994};
    const double roce[] = {0.757, 0.926, 0.980};
    for (size_t i = 0; i < FC_COUNT_OF(payloads); i++) {
        assert_near(LINK("efficiency", "network.payload=%d", payloads[i]), infiniband[i], 0.001);
        assert_near(LINK("stream_bytes_per_s", "network.link=roce-400g link.size=%d", payloads[i]),
                    roce[i] * 50e9, 0.001);
    }
    assert_near(LINK("goodput_bytes_per_s", "network.link=pcie6") * (256 + 16) / 256, 118e9, 0.001);
}

TEST(the_packet_rate_caps_small_packets) {
    assert_near(LINK("stream_bytes_per_s", "network.packet_rate=1e8"), 64e8, 1e-9);
    assert_near(LINK("goodput_bytes_per_s", "network.packet_rate=1e6"), 4096e6, 1e-9);
}

TEST(each_medium_has_its_delay) {
    assert_near(LINK("cable_s", "link.hops=0 network.cable_length=2m"), 9.2e-9, 1e-9);
    assert_near(LINK("cable_s", "link.hops=0 network.cable_length=4m"), 18e-9, 1e-9);
    assert_near(LINK("cable_s", "link.hops=3 network.trunk_length=90m"), 992e-9, 1e-9);
    assert_near(LINK("cable_s", "network.medium=hollow-core"), 70e-9, 1e-9);
    assert_near(LINK("optics_s", "link.hops=3 network.cable_length=2m"), 200e-9, 1e-9);
}

TEST(only_store_and_forward_pays_for_a_packet_at_each_switch) {
    const double packet_s = (4096 + 26) / 50e9;
    const char *const route = "link.hops=5 link.size=8KiB network.switching";
    assert_near(LINK("serialisation_s", "%s=cut-through", route), 2 * packet_s, 1e-9);
    assert_near(LINK("serialisation_s", "%s=wormhole", route), 2 * packet_s, 1e-9);
    assert_near(LINK("serialisation_s", "%s=store-and-forward", route), 7 * packet_s, 1e-9);
}

TEST(a_long_message_moves_at_the_goodput) {
    const char *const link = "network.credit_window=8KiB network.load=0.3";
    assert_near(LINK("latency_s", "%s link.size=1GB", link),
                1e9 / LINK("goodput_bytes_per_s", "%s", link), 0.001);
}

TEST(the_most_hops_just_meet_the_target) {
    const double hops = LINK("most_hops", "link.latency_target=5us");
    assert_true(LINK("latency_s", "link.hops=%.0f", hops) <= 5e-6);
    assert_true(LINK("latency_s", "link.hops=%.0f", hops + 1) > 5e-6);
    assert_true(fc_is_absent(LINK("most_hops", "link.latency_target=100ns")));
}

TEST(a_short_window_gives_window_over_round_trip) {
    const char *const link = "network.cable_length=500m network.credit_window=64KiB";
    const double round_trip_s = LINK("round_trip_s", "%s", link);
    assert_between(round_trip_s, 2 * 500 * 4.96e-9, 2 * 500 * 4.96e-9 + 1e-6);
    assert_near(LINK("goodput_bytes_per_s", "%s", link), 65536 / round_trip_s, 1e-9);
    assert_near(LINK("goodput_bytes_per_s", "%s network.virtual_channels=4", link),
                16384 / round_trip_s, 1e-9);
    const char *const pod = "scale_up.link=ualink-200g scale_up.credit_window=1KiB";
    assert_near(LINK("goodput_bytes_per_s", "%s", pod) * LINK("round_trip_s", "%s", pod), 1024,
                1e-9);
    const double longest_m = LINK("longest_cable_m", "%s", link);
    const char *const resized = "network.credit_window=64KiB network.cable_length";
    assert_near(LINK("efficiency", "%s=%.3fm", resized, longest_m - 0.01), 4096.0 / 4122, 1e-9);
    assert_true(LINK("efficiency", "%s=%.3fm", resized, longest_m + 1) < 0.99);
}

TEST(pfc_headroom_covers_the_cable_and_two_frames) {
    const double near = LINK("pfc_headroom_bytes", "network.link=roce-400g");
    const double far =
        LINK("pfc_headroom_bytes", "network.link=roce-400g network.cable_length=110m");
    assert_near(far - near, 2 * 100 * 4.96e-9 * 50e9, 1e-9);
    assert_between(near - 50e9 * LINK("round_trip_s", "network.link=roce-400g"), 2 * 4178, 8500);
}

TEST(link_replay_beats_go_back_n_on_a_noisy_route) {
    const char *const noisy = "network.fec=rs528 network.ber=4e-4 link.hops=5 link.size=4KiB";
    assert_true(LINK("goodput_bytes_per_s", "%s network.retry=link", noisy) >
                3 * LINK("goodput_bytes_per_s", "%s", noisy));
    assert_true(LINK("latency_p99_s", "%s network.retry=link", noisy) < 10e-6);
    assert_true(LINK("latency_p99_s", "%s", noisy) > 100e-6);
}

TEST(a_short_replay_buffer_throttles) {
    const char *const link = "scale_up.link=ualink-200g scale_up.replay_buffer=1280";
    assert_near(LINK("goodput_bytes_per_s", "%s", link),
                0.9345 * 1280 / LINK("round_trip_s", "%s", link), 1e-4);
}

/* 32 loads of 64 B in flight; one message wins once the loads' lag makes up for its software. */
TEST(loads_follow_littles_law_and_lose_to_rdma_when_large) {
    const char *const link = "scale_up.link=nvlink4 scale_up.outstanding_requests=32";
    const double load_s = LINK("load_s", "%s", link);
    const double load_rate = LINK("load_bytes_per_s", "%s", link);
    assert_near(load_rate, 32 * 64 / load_s, 1e-9);
    assert_near(LINK("store_bytes_per_s", "%s", link), 25e9 * 64 / 80, 1e-9);
    assert_near(LINK("atomics_per_s", "%s scale_up.atomic_rate=1e6", link), 1e6, 1e-9);
    const double bytes = LINK("rdma_wins_bytes", "%s", link);
    assert_near(load_s + (bytes - 64) / load_rate,
                LINK("message_time_s", "%s link.size=%.0f", link, bytes) + 100e-9, 0.01);
}

TEST(switch_help_removes_a_fences_rounds) {
    const char *const pod = "scale_up.link=oisa-1.0 link.fence_gpus=128 scale_up.switch_fences";
    const double round_s = LINK("store_s", "%s=on", pod);
    const double helped_s = LINK("cluster_fence_s", "%s=on", pod);
    assert_true(LINK("local_fence_s", "%s=on", pod) < LINK("global_fence_s", "%s=on", pod));
    assert_near(helped_s, LINK("global_fence_s", "%s=on", pod) + round_s, 1e-9);
    assert_near(LINK("cluster_fence_s", "%s=off", pod), helped_s + 6 * round_s, 0.03);
}

TEST(load_at_capacity_is_saturated) {
    const char *csv = shell_ok("fabricast link --sweep network.load=0.55,0.6,1,1.5 --sweep "
                               "network.crossbar_speed=1,0.6 --format csv");
    const bool saturated[] = {false, false, false, true, true, true, true, true};
    for (size_t row = 0; row < FC_COUNT_OF(saturated); row++) {
        assert_int_equal(strstr(csv_text(csv, row, "status"), "saturated") != NULL, saturated[row]);
        assert_true(csv_number(csv, row, "codeword_loss") > 0);
    }
    const char *const wormhole = "fabricast link --set network.switching=wormhole --set "
                                 "network.load=0.6 --set network.virtual_channels";
    assert_int_equal(shell("%s=1", wormhole).status, 1);
    assert_int_equal(shell("%s=4", wormhole).status, 0);
}

TEST(contradictions_are_refused) {
    const struct {
        const char *settings, *message;
    } cases[] = {
        {"network.medium=copper", "reaches 2 m"},
        {"network.fec=custom", "needs fec_n and fec_k"},
        {"network.fec_n=300", "only when it is custom"},
        {"network.fec=custom --set network.fec_n=2000 --set network.fec_k=1990", "at most 1023"},
        {"network.fec=custom --set network.fec_n=100 --set network.fec_k=100", "must exceed"},
        {"network.credit_window=100 --set network.virtual_channels=2", "at least 128 B"},
        {"network.replay_buffer=1MiB", "only when retry is link"},
        {"network.flit_size=64 --set network.flit_overhead=64", "less than flit_size"},
        {"network.flit_overhead=4", "needs a flit_size"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        assert_contains(shell_refused("fabricast link --set %s", cases[i].settings),
                        cases[i].message);
    }
}

TEST(every_preset_runs_unthrottled_in_either_fabric_at_any_rate) {
    const fc_catalog *catalog = fc_builtin_catalog();
    for (size_t i = 1; i < catalog->preset_count; i++) {
        const fc_preset *preset = &catalog->presets[i];
        for (int fabric = FC_PROBE_NETWORK;
             preset->kind == FC_PRESET_LINK && !preset->is_family && fabric <= FC_PROBE_SCALE_UP;
             fabric++) {
            const char *key = fc_probed_fabric_names[fabric];
            const double efficiency = LINK("efficiency", "%s.link=%s", key, preset->name);
            assert_between(efficiency, 0.88, 1);
            assert_near(LINK("efficiency", "%s.link=%s %s.rate=1600Gb/s", key, preset->name, key),
                        efficiency, 0.001);
        }
    }
}

TEST(unmeasured_links_say_so) {
    assert_contains(shell_ok("fabricast link --set scale_up.link=oisa-2.0"),
                    "has not been checked");
    assert_null(strstr(shell_ok("fabricast link --explain"), "has not been checked"));
}

TEST(a_worse_link_lengthens_training) {
    const char *const job = "cluster.gpus=1024 model.preset=llama-3.1-70b training.tokens=1T";
    const char *const harms[] = {"network.credit_window=4KiB", "scale_up.credit_window=1KiB",
                                 "network.ber=1.5e-3",         "network.load=0.8",
                                 "network.rate=100Gb/s",       "network.cable_length=10km"};
    const double days = study_number(&fc_train_study, "days", "%s", job);
    for (size_t i = 0; i < FC_COUNT_OF(harms); i++) {
        assert_true(study_number(&fc_train_study, "days", "%s %s", job, harms[i]) > days * 1.001);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ualink_gives_its_efficiency_and_replay_buffer),
        cmocka_unit_test(sue_gives_its_budget),
        cmocka_unit_test(program_to_program_latencies_hold),
        cmocka_unit_test(framing_follows_the_payload),
        cmocka_unit_test(the_packet_rate_caps_small_packets),
        cmocka_unit_test(each_medium_has_its_delay),
        cmocka_unit_test(only_store_and_forward_pays_for_a_packet_at_each_switch),
        cmocka_unit_test(a_long_message_moves_at_the_goodput),
        cmocka_unit_test(the_most_hops_just_meet_the_target),
        cmocka_unit_test(a_short_window_gives_window_over_round_trip),
        cmocka_unit_test(pfc_headroom_covers_the_cable_and_two_frames),
        cmocka_unit_test(link_replay_beats_go_back_n_on_a_noisy_route),
        cmocka_unit_test(a_short_replay_buffer_throttles),
        cmocka_unit_test(loads_follow_littles_law_and_lose_to_rdma_when_large),
        cmocka_unit_test(switch_help_removes_a_fences_rounds),
        cmocka_unit_test(load_at_capacity_is_saturated),
        cmocka_unit_test(contradictions_are_refused),
        cmocka_unit_test(every_preset_runs_unthrottled_in_either_fabric_at_any_rate),
        cmocka_unit_test(unmeasured_links_say_so),
        cmocka_unit_test(a_worse_link_lengthens_training),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
