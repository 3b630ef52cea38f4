/* `check`: healthy sweeps pass, and slowed ones fail with their cause. */
#include <stdio.h>

#include "core/buffer.h"
#include "studies/collective/study.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

#define CLUSTER "cluster.gpu=h100 cluster.gpus=128 "
#define CHECK "fabricast check --format csv "
#define LOGS "tests/fixtures/logs/"

/* How a sweep departs from the healthy forecast. */
typedef struct {
    const char *hardware; /* settings on top of CLUSTER */
    double factor;        /* on the time, beyond that of the smallest size */
    double delay_s;
} slowing;

/* An AllReduce log of 8 B to 8 GiB on 16 nodes, with 2% of noise. */
static const char *write_log(slowing slowed) {
    const double busbw_factor = 2 * 127.0 / 128;
    test_random random = {6};
    fc_buffer log = {0};
    fc_buffer_add_text(&log, "# size count type redop root time algbw busbw #wrong\n");
    double smallest_s = 0;
    for (long long bytes = 8; bytes <= 8LL << 30; bytes *= 2) {
        const double model_s =
            study_number(&fc_collective_study, "time_s", CLUSTER "%s collective.size=%lld",
                         slowed.hardware, bytes);
        smallest_s = bytes == 8 ? model_s : smallest_s;
        const double time_s =
            (smallest_s + slowed.delay_s + (model_s - smallest_s) * slowed.factor) *
            (0.98 + 0.04 * random_uniform(&random));
        const double algbw = (double)bytes / time_s / 1e9;
        fc_buffer_format(&log, "%lld %lld float sum -1 %.2f %.2f %.2f 0\n", bytes, bytes / 4,
                         time_s * 1e6, algbw, algbw * busbw_factor);
    }
    const char *path = scratch_file("sweep.log", log.bytes);
    fc_buffer_free(&log);
    return path;
}

static shell_result check(slowing slowed, const char *options) {
    return shell(CHECK "%s --set cluster.gpu=h100 --set cluster.gpus=128 %s", write_log(slowed),
                 options);
}

enum { SMALL, MEDIUM, LARGE, LARGEST };

static void assert_fails(shell_result run, size_t band, const char *cause) {
    assert_int_equal(run.status, 1);
    assert_string_equal(csv_text(run.out, band, "verdict"), "fail");
    assert_contains(csv_text(run.out, band, "cause"), cause);
}

static void assert_only_cause(shell_result run, size_t band, const char *cause) {
    assert_fails(run, band, cause);
    assert_string_equal(csv_text(run.out, band, "cause"), cause);
}

TEST(a_healthy_sweep_passes_in_every_band) {
    const shell_result run = check((slowing){"", 1, 0}, "");
    assert_int_equal(run.status, 0);
    assert_int_equal(csv_row_count(run.out), 4);
    for (size_t band = SMALL; band <= LARGEST; band++) {
        assert_string_equal(csv_text(run.out, band, "verdict"), "pass");
        assert_between(csv_number(run.out, band, "shortfall_pct"), -2.1, 2.1);
    }
}

TEST(a_missing_nic_is_named) {
    assert_only_cause(check((slowing){"", 8 / 7.0, 0}, ""), LARGEST, "a missing NIC");
    assert_fails(check((slowing){"network.nics_per_node=6", 1, 0}, ""), LARGEST, "a missing NIC");
    assert_fails(check((slowing){"network.nics_per_node=4", 1, 0}, ""), LARGEST, "a missing NIC");
}

TEST(half_the_link_rate_is_named) {
    const shell_result run = check((slowing){"", 2, 0}, "");
    assert_fails(run, LARGEST, "half the link rate");
    assert_between(csv_number(run.out, LARGEST, "shortfall_pct"), 47, 52);
    assert_string_equal(csv_text(run.out, SMALL, "verdict"), "pass");
    assert_fails(check((slowing){"network.rate=200Gb/s", 1, 0}, ""), LARGEST, "half the link rate");
}

TEST(inactive_sharp_is_named) {
    const char *expected = "--set network.sharp=on";
    assert_only_cause(check((slowing){"network.sharp=off", 1, 0}, expected), LARGEST,
                      "SHARP not active");
    assert_int_equal(check((slowing){"network.sharp=on", 1, 0}, expected).status, 0);
}

TEST(high_latency_is_named) {
    const shell_result run = check((slowing){"", 1, 200e-6}, "");
    assert_only_cause(run, SMALL, "high latency");
    assert_string_equal(csv_text(run.out, LARGEST, "verdict"), "pass");
    assert_only_cause(check((slowing){"network.endpoint_latency=30us", 1, 0}, ""), SMALL,
                      "high latency");
}

TEST(no_cause_is_invented) {
    assert_only_cause(check((slowing){"", 2000, 0}, ""), LARGEST, "none of the usual faults");
}

TEST(the_tolerance_sets_the_verdict) {
    const slowing fifth = {"", 1.25, 0};
    assert_int_equal(check(fifth, "--tolerance 25%").status, 0);
    assert_int_equal(check(fifth, "--tolerance 0.15").status, 1);
    assert_int_equal(check(fifth, "--tolerance 20").status, 2);
    assert_contains(check(fifth, "--tolerance -1%").err, "--tolerance");
}

TEST(a_failed_check_still_writes_its_results) {
    const char *log = write_log((slowing){"", 2, 0});
    const char *command = "--set cluster.gpu=h100 --set cluster.gpus=128";
    assert_int_equal(shell("fabricast check %s %s -o $SCRATCH/out.json", log, command).status, 1);
    assert_contains(shell_ok("cat $SCRATCH/out.json"), "\"fail\"");
    const shell_result run = shell("fabricast check %s %s", log, command);
    assert_contains(run.out, "FAIL: 1 of 1 sweep");
    assert_contains(run.out, "Where to look");
}

TEST(wrong_results_fail_at_any_speed) {
    shell_ok("echo '# Out of bounds values : 1 FAILED' >> %s", write_log((slowing){"", 1, 0}));
    assert_only_cause(
        shell(CHECK "$SCRATCH/sweep.log --set cluster.gpu=h100 --set cluster.gpus=128"), LARGEST,
        "wrong results");
}

TEST(a_link_test_is_judged_against_the_link) {
    shell_ok(CHECK LOGS "perftest_write_bw.txt --set network.link=ib-ndr");
    assert_only_cause(shell(CHECK LOGS "perftest_write_bw.txt --set network.link=ib-xdr"), 0,
                      "half the link rate");
    assert_only_cause(shell("sed 's/3\\.40/34.00/' " LOGS
                            "perftest_read_lat.txt > $SCRATCH/a.log; " CHECK
                            "$SCRATCH/a.log --set network.link=ib-ndr"),
                      0, "high latency");
}

TEST(what_cannot_be_judged_never_passes) {
    assert_contains(shell_refused(CHECK LOGS "osu_alltoall.txt --set cluster.gpu=h100"), "MPI");
    assert_contains(shell_refused(CHECK LOGS "nccl_two_runs.txt --set network.link=efa-400g "
                                             "--set network.sharp=on"),
                    "sharp");
    assert_contains(shell_refused(CHECK LOGS "nccl_two_runs.txt --set cluster.gpu=b200"),
                    "the run was on h100");
    shell_refused(CHECK);
}

TEST(real_faulty_runs_fail) {
    const char *logs = shared_path("samples/logs");
    assert_only_cause(
        shell(CHECK "%s/scientific_time_slurm.txt --set network.link=slingshot-200g", logs), LARGE,
        "wrong results");
    const shell_result run =
        shell(CHECK "%s/sharp_off_on_two_runs.txt --set network.link=ib-ndr", logs);
    assert_int_equal(run.status, 1);
    for (size_t row = 0; row < 3; row++) {
        assert_string_equal(csv_text(run.out, row, "id"), "sharp_off_on_two_runs.txt#1");
        assert_string_equal(csv_text(run.out, row, "verdict"), "fail");
    }
    shell_ok(CHECK "%s/slurm_rank_prefix.txt", logs);
    shell_ok(CHECK "%s/ten_collectives_one_file.txt", logs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_healthy_sweep_passes_in_every_band),
        cmocka_unit_test(a_missing_nic_is_named),
        cmocka_unit_test(half_the_link_rate_is_named),
        cmocka_unit_test(inactive_sharp_is_named),
        cmocka_unit_test(high_latency_is_named),
        cmocka_unit_test(no_cause_is_invented),
        cmocka_unit_test(the_tolerance_sets_the_verdict),
        cmocka_unit_test(a_failed_check_still_writes_its_results),
        cmocka_unit_test(wrong_results_fail_at_any_speed),
        cmocka_unit_test(a_link_test_is_judged_against_the_link),
        cmocka_unit_test(what_cannot_be_judged_never_passes),
        cmocka_unit_test(real_faulty_runs_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
