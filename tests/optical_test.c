/* The optical study against the published test and hand derivations. */
#include "studies/optical/study.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

#define OPTICAL(column, ...) study_number(&fc_optical_study, column, __VA_ARGS__)

TEST(the_default_outage_is_as_tested) {
    assert_near(OPTICAL("outage_s", "cluster.gpus=64"), 1.0031e-3, 1e-9);
    assert_near(OPTICAL("outage_s", "optical.preset=mzi-burst"), 3.1e-6, 1e-9);
    assert_near(OPTICAL("outage_s", "optical.preset=mems optical.relock_time=2ms"), 28e-3, 1e-9);
    assert_between(OPTICAL("outage_s", "optical.preset=piezo-commodity"), 5.67, 5.75);
}

TEST(a_transfer_takes_its_overhead_and_its_size_at_line_rate) {
    assert_near(OPTICAL("transfer_s", "optical.size=0"), 1.61e-6, 1e-9);
    assert_near(OPTICAL("transfer_s", "optical.size=1MB network.rate=100Gb/s"), 81.61e-6, 1e-9);
}

TEST(a_step_switches_twice) {
    assert_near(OPTICAL("time_s", "optical.preset=mzi") -
                    OPTICAL("time_s", "optical.preset=mzi-burst"),
                2e-3, 1e-6);
}

/* Each phase sends 7/8 x 4 GiB through one 50 GB/s port. */
TEST(alternation_halves_balanced_traffic) {
    const char *const balanced =
        "optical.mesh_count=1 optical.mesh_size=4GiB optical.rail_size=2GiB";
    const double wire_s = 0.875 * 0x1p32 / 50e9;
    assert_between(OPTICAL("mesh_s", "%s", balanced), wire_s, 1.6 * wire_s);
    assert_between(OPTICAL("rail_s", "%s", balanced), wire_s, 1.6 * wire_s);
    assert_near(OPTICAL("static_time_s", "%s", balanced), 2 * OPTICAL("time_s", "%s", balanced),
                0.1);
}

TEST(no_fixed_split_beats_the_chosen_one) {
    const double best_s = OPTICAL("static_time_s", "optical.mesh_count=600");
    for (int percent = 5; percent < 100; percent += 5) {
        assert_true(OPTICAL("static_time_s", "optical.mesh_count=600 optical.static_share=%d%%",
                            percent) >= best_s);
    }
}

TEST(designs_tie_at_the_break_even_outage) {
    const char *const columns[][2] = {{"static_break_even_s", "static_time_s"},
                                      {"packet_break_even_s", "packet_time_s"}};
    const char *const job = "cluster.gpus=512 optical.preset=mzi-burst network.switch_latency=20us";
    for (size_t i = 0; i < FC_COUNT_OF(columns); i++) {
        const double outage_s = OPTICAL(columns[i][0], "%s", job);
        assert_near(OPTICAL("time_s", "%s optical.switching_time=%.12gs", job, outage_s),
                    OPTICAL(columns[i][1], "%s", job), 1e-9);
    }
}

/* A two-tier fat tree has two optical cables for each GPU. With one port a GPU, both direct designs
 * need a fibre for each link; with 16, alternation needs one more for each pair of transceivers. */
TEST(parts_are_counted_and_priced) {
    const char *const job = "cluster.gpus=1024 optical.switch_price=100 network.fibre_price=10";
    assert_near(OPTICAL("transceivers", "%s", job), 1024, 0);
    assert_near(OPTICAL("packet_transceivers", "%s", job), 4096, 0);
    assert_near(OPTICAL("cost_usd", "%s", job) - OPTICAL("static_cost_usd", "%s", job), 1024 * 100,
                1e-9);
    assert_near(OPTICAL("cost_usd", "%s network.ports=16", job) -
                    OPTICAL("static_cost_usd", "%s network.ports=16", job),
                16384 * 100 + 8192 * 10, 1e-9);
    assert_near(OPTICAL("power_watts", "%s", job) - OPTICAL("static_power_watts", "%s", job), 1024,
                1e-9);
    assert_true(fc_is_absent(OPTICAL("cost_usd", "optical.switch_price=unknown")));
}

TEST(naming_the_topology_changes_nothing) {
    assert_near(OPTICAL("time_s", "cluster.gpus=256 network.topology=optical-alternating"),
                OPTICAL("time_s", "cluster.gpus=256"), 0);
}

TEST(settings_of_switches_go_to_the_packet_rival) {
    const char *const job = "cluster.gpus=512 scale_up.nvls=on network.sharp";
    assert_near(OPTICAL("time_s", "%s=on", job), OPTICAL("time_s", "%s=off", job), 0);
    assert_true(OPTICAL("packet_time_s", "%s=on", job) < OPTICAL("packet_time_s", "%s=off", job));
}

TEST(it_needs_whole_meshes_and_says_what_it_rests_on) {
    assert_contains(shell_refused("fabricast optical --set cluster.gpus=8"), "two or more whole");
    assert_contains(shell_refused("fabricast optical --set cluster.gpus=20"), "two or more whole");
    assert_contains(shell_ok("fabricast optical --explain"), "FPGAs");
}

/* A sweep keeps the fabric from row to row, so each of these must still reach it. */
TEST(a_kept_fabric_follows_the_optics) {
    static const char *const changes[] = {"optical.transfer_overhead=9us",
                                          "optical.bring_up_time=5ms", "optical.switch_price=77",
                                          "optical.switch_power=3W"};
    for (size_t i = 0; i < FC_COUNT_OF(changes); i++) {
        fc_case kept, fresh;
        fc_optical_result reused, expected;
        load_case(&kept, "cluster.gpus=64");
        load_case(&fresh, "cluster.gpus=64 %s", changes[i]);
        assert_int_equal(fc_study_run(&fc_optical_study, &kept, &reused, NULL), FC_OK);
        assert_int_equal(fc_study_run(&fc_optical_study, &fresh, &expected, NULL), FC_OK);
        kept.scenario = fresh.scenario;
        assert_int_equal(fc_study_run(&fc_optical_study, &kept, &reused, NULL), FC_OK);
        assert_memory_equal(reused.design, expected.design, sizeof expected.design);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kept_fabric_follows_the_optics),
        cmocka_unit_test(the_default_outage_is_as_tested),
        cmocka_unit_test(a_transfer_takes_its_overhead_and_its_size_at_line_rate),
        cmocka_unit_test(a_step_switches_twice),
        cmocka_unit_test(alternation_halves_balanced_traffic),
        cmocka_unit_test(no_fixed_split_beats_the_chosen_one),
        cmocka_unit_test(designs_tie_at_the_break_even_outage),
        cmocka_unit_test(parts_are_counted_and_priced),
        cmocka_unit_test(naming_the_topology_changes_nothing),
        cmocka_unit_test(settings_of_switches_go_to_the_packet_rival),
        cmocka_unit_test(it_needs_whole_meshes_and_says_what_it_rests_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
