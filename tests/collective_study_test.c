/* `fabricast collective` as a user runs it, and its accuracy on the published measurements. */
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>

#include "tests/support/shell.h"

#define COLLECTIVE "fabricast collective --set cluster.gpu=h100 --set cluster.gpus=1024 "

TEST(a_sweep_gives_one_row_for_each_case) {
    const char *csv =
        shell_ok(COLLECTIVE "--set collective.op=allreduce --sweep collective.size=1KiB..8GiB:x2 "
                            "--sweep network.sharp=off,on --format csv");
    assert_int_equal(csv_row_count(csv), 48);
    assert_string_equal(csv_text(csv, 0, "algorithm"), "tree");
    assert_string_equal(csv_text(csv, 1, "algorithm"), "sharp-llt");
    assert_contains(csv_text(csv, 1, "basis"), "unmeasured");
    assert_near(csv_number(csv, 47, "busbw_bytes_per_s") * csv_number(csv, 47, "time_s"),
                8589934592.0 * 2 * 1023 / 1024, 1e-4);
}

TEST(no_range_starts_below_the_wire) {
    const char *csv = shell_ok(
        "fabricast collective --set cluster.gpu=a100-80gb --set cluster.gpus=1024 --sweep "
        "collective.op=sendrecv,allreduce,alltoall --sweep collective.size=1MiB..4GiB:x8 --columns "
        "time_p10_s,network_bytes --format csv");
    const double hdr_bytes_per_s = 25e9;
    for (size_t row = 0; row < csv_row_count(csv); row++) {
        assert_true(csv_number(csv, row, "time_p10_s") >=
                    csv_number(csv, row, "network_bytes") / hdr_bytes_per_s);
    }
}

TEST(the_default_output_compares_algorithms_and_gives_crossovers) {
    const char *text = shell_ok(COLLECTIVE "--set network.sharp=on --explain");
    static const char *const parts[] = {
        "80% range",         "halving-doubling",     "nvls-sharp",
        "What auto chooses", "Streaming takes over", "specifications",
        "Pipeline fill"};
    for (size_t i = 0; i < FC_COUNT_OF(parts); i++) {
        assert_contains(text, parts[i]);
    }
}

TEST(every_operation_is_described_and_explained) {
    static const char *const ops[] = {"allgather", "reducescatter", "alltoall",
                                      "broadcast", "reduce",        "barrier",
                                      "sendrecv",  "dispatch",      "combine"};
    for (size_t i = 0; i < FC_COUNT_OF(ops); i++) {
        assert_contains(shell_ok(COLLECTIVE
                                 "--set model.preset=deepseek-v3 --set collective.op=%s --explain",
                                 ops[i]),
                        ops[i]);
    }
}

TEST(a_link_without_measurements_says_so) {
    assert_contains(shell_ok("fabricast collective --set scale_up.link=ualink-200g"),
                    "No public sweep");
    assert_contains(shell_ok("fabricast collective --set scale_up.link=oisa-1.0 --format csv"),
                    "unmeasured");
}

static double forecast(const char *column, const char *options) {
    return csv_number(shell_ok("fabricast collective %s --format csv", options), 0, column);
}

/* However 9 ranks sit on two nodes, one of them sends at least 5/9 of S through its 50 GB/s NIC.
 * The mean of the two nodes, S / 2, is the bound here. */
TEST(uneven_nodes_do_not_beat_the_wire) {
    assert_true(forecast("time_s", "--set cluster.gpus=9 --set collective.op=alltoall "
                                   "--set collective.size=1GB") > 0.5e9 / 50e9);
}

TEST(a_faster_nic_speeds_a_send_between_many_nodes) {
#define SEND                                                                                   \
    "--set cluster.gpus=64 --set cluster.host_bandwidth=121GB/s --set collective.op=sendrecv " \
    "--set collective.size=8GiB "
    assert_true(forecast("time_s", SEND "--set network.link=ib-xdr") <
                0.55 * forecast("time_s", SEND "--set network.link=ib-ndr"));
}

TEST(a_barrier_is_no_slower_than_a_small_allreduce) {
#define RACKS "--set cluster.gpu=gb200 --set cluster.gpus=144 "
    assert_true(forecast("time_s", RACKS "--set collective.op=barrier") <=
                forecast("time_s", RACKS "--set collective.size=8"));
}

/* 2 log2(1024) hops of a microsecond or two, against the 2,046 of a chain. */
TEST(a_pod_with_its_own_library_does_not_chain_its_gpus) {
#define POD "--set scale_up.link=oisa-2.0 --set cluster.gpus=1024 --set collective.size=8 "
    assert_true(forecast("time_s", POD) < 60e-6);
    assert_true(forecast("time_s", POD "--set scale_up.own_library=off") > 1e-3);
}

TEST(the_range_holds_the_forecast) {
    const char *csv = shell_ok(COLLECTIVE "--format csv --columns time_p10_s,time_s,time_p90_s");
    assert_true(csv_number(csv, 0, "time_p10_s") < csv_number(csv, 0, "time_s"));
    assert_true(csv_number(csv, 0, "time_p90_s") > csv_number(csv, 0, "time_s"));
}

TEST(a_setting_that_cannot_apply_is_refused_or_noted) {
    assert_contains(shell_refused(COLLECTIVE "--set collective.op=dispatch"), "model.preset");
    assert_contains(shell_refused(COLLECTIVE "--set collective.tokens=128"), "collective.size");
    assert_contains(shell_refused(COLLECTIVE "--set model.preset=deepseek-v3 --set "
                                             "collective.op=combine --set collective.size=1MiB"),
                    "collective.tokens");
    assert_contains(shell_refused(COLLECTIVE "--set collective.algorithm=per-rank"),
                    "allowed: auto, ring");
    assert_contains(
        shell_refused(COLLECTIVE "--set scale_up.link=pcie5 --set collective.protocol=ll128"),
        "scale_up.ll128");
    assert_contains(shell_ok(COLLECTIVE "--set collective.op=barrier --set collective.size=1MiB"),
                    "collective.size has no effect");
}

/* A quantile of the absolute errors, in percent, over the rows of a table that pass an awk test. */
static double error_quantile(const char *table, const char *condition, double probability) {
    enum { MOST_ROWS = 4096 };
    static double errors[MOST_ROWS];
    const char *csv =
        shell_ok("awk -F, 'NR == 1 || %s' '%s' > $SCRATCH/rows.csv && "
                 "fabricast validate $SCRATCH/rows.csv --format csv --columns error_pct",
                 condition, shared_path(table));
    const size_t count = csv_row_count(csv);
    assert_in_range(count, 1, MOST_ROWS);
    for (size_t i = 0; i < count; i++) {
        errors[i] = fabs(csv_number(csv, i, "error_pct"));
    }
    gsl_sort(errors, 1, count);
    return gsl_stats_quantile_from_sorted_data(errors, 1, count, probability);
}

TEST(the_shipped_constants_meet_their_accuracy_targets) {
    static const char table[] = "measured/collectives.csv";
    assert_between(error_quantile(table, "1", 0.5), 0.1, 10);
    assert_between(error_quantile(table, "$14 >= 2^27", 0.5), 0.1, 4.5);
    assert_between(error_quantile(table, "$14 >= 2^27", 0.9), 0.1, 20);
    assert_between(error_quantile(table, "$11 == \"on\"", 0.5), 0.1, 8);
    assert_between(error_quantile("measured/moe.csv", "1", 0.5), 0.1, 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_gives_one_row_for_each_case),
        cmocka_unit_test(no_range_starts_below_the_wire),
        cmocka_unit_test(the_default_output_compares_algorithms_and_gives_crossovers),
        cmocka_unit_test(every_operation_is_described_and_explained),
        cmocka_unit_test(a_link_without_measurements_says_so),
        cmocka_unit_test(uneven_nodes_do_not_beat_the_wire),
        cmocka_unit_test(a_faster_nic_speeds_a_send_between_many_nodes),
        cmocka_unit_test(a_barrier_is_no_slower_than_a_small_allreduce),
        cmocka_unit_test(a_pod_with_its_own_library_does_not_chain_its_gpus),
        cmocka_unit_test(the_range_holds_the_forecast),
        cmocka_unit_test(a_setting_that_cannot_apply_is_refused_or_noted),
        cmocka_unit_test(the_shipped_constants_meet_their_accuracy_targets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
