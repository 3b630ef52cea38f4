#include <stdio.h>

#include "calibration/validate/accuracy.h"
#include "studies/collective/study.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

#define HEADER "id,group,cluster.gpus,collective.op,collective.size,measured_s"

static double allreduce_s(const char *size) {
    return study_number(&fc_collective_study, "time_s", "cluster.gpus=16 collective.size=%s", size);
}

TEST(rows_come_back_in_order_with_their_labels_and_errors) {
    char table[512];
    snprintf(table, sizeof table,
             HEADER ",rack\nb,one,16,allreduce,1GiB,%.9g,R7\na,two,16,allreduce,1MiB,%.9g,\n",
             allreduce_s("1GiB") / 1.25, allreduce_s("1MiB") * 2);
    const char *csv = shell_ok("fabricast validate %s --format csv", scratch_file("t.csv", table));
    assert_int_equal(csv_row_count(csv), 2);
    assert_string_equal(csv_text(csv, 0, "id"), "b");
    assert_string_equal(csv_text(csv, 0, "rack"), "R7");
    assert_string_equal(csv_text(csv, 1, "group"), "two");
    assert_near(csv_number(csv, 0, "predicted_s"), allreduce_s("1GiB"), 1e-8);
    assert_near(csv_number(csv, 0, "error_pct"), 25, 1e-6);
    assert_near(csv_number(csv, 1, "error_pct"), -50, 1e-6);
    assert_contains(shell_ok("fabricast validate $SCRATCH/t.csv"), "median error is 37.5%");
    assert_string_equal(shell_ok("fabricast validate $SCRATCH/t.csv --format csv | "
                                 "fabricast validate - --format csv"),
                        csv);
}

TEST(labels_and_measured_values_do_not_move_a_prediction) {
    const char *csv = shell_ok(
        "fabricast validate %s --format csv",
        scratch_file("t.csv",
                     HEADER "\nx,alps-gh200,64,allgather,4MiB,1\ny,mine,64,allgather,4MiB,1e-5\n"));
    assert_string_equal(csv_text(csv, 0, "predicted_s"), csv_text(csv, 1, "predicted_s"));
}

TEST(a_run_that_seems_not_to_fit_is_predicted_and_an_impossible_one_keeps_its_row) {
    const char *csv = shell_ok(
        "fabricast validate %s --set model.preset=llama-3.1-405b --format csv",
        scratch_file("t.csv",
                     "cluster.gpus,training.tp,training.pp,measured_s,measured_memory_bytes\n"
                     "8,8,1,100,80e9\n8,3,1,100,\n"));
    assert_string_equal(csv_text(csv, 0, "status"), "ok");
    assert_true(csv_number(csv, 0, "predicted_memory_bytes") > 405e9 * 2 / 8);
    assert_contains(csv_text(csv, 1, "status"), "tp");
    assert_string_equal(csv_text(csv, 1, "predicted_s"), "");
}

TEST(logs_are_read_from_files_and_pipes) {
    const char *direct = shell_ok("fabricast validate examples/trial-synthetic.txt --columns "
                                  "predicted_s --format csv");
    assert_int_equal(csv_row_count(direct), 39);
    assert_string_equal(
        shell_ok("cat examples/trial-synthetic.txt | fabricast validate - --columns "
                 "predicted_s --format csv"),
        direct);
}

TEST(bad_tables_are_refused_with_the_place) {
    static const char *const cases[][2] = {
        {HEADER "\n", "no measurements"},
        {HEADER "\na,g,16,allreduce,1MiB,0\n", "t.csv:2: measured_s"},
        {HEADER "\na,g,16,allreduce,1MiB,-1\n", "t.csv:2: measured_s"},
        {HEADER "\na,g,16,allreduce,1MiB,\n", "t.csv:2: measured_s is empty"},
        {HEADER "\na,g,16,allreduce,1MiB,fast\n", "fast"},
        {HEADER "\na,g,1,allreduce,1MiB,1\n", "no row can be predicted"},
        {"cluster.gpus,collective.size,measured_s\n16,1MiB,1\n", "no collective.op"},
        {"cluster.gpus,collective.op\n16,allreduce\n", "needs a measured_s column"}};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        assert_contains(shell_refused("fabricast validate %s", scratch_file("t.csv", cases[i][0])),
                        cases[i][1]);
    }
    assert_contains(shell_refused("fabricast validate"), "no measurements given");
    assert_contains(shell_refused("fabricast validate --left-out examples/trial-synthetic.txt"),
                    "needs 2 to");
}

/* Scaling one group's times must move the other groups' predictions, and not its own. */
TEST(a_left_out_group_takes_no_part_in_its_own_fit) {
    static const char command[] =
        "awk -F, -v OFS=, '$2 == \"nvidia-dgxc-h100\" {$3 *= %g} NR <= 8' "
        "calibration/published.csv | fabricast validate --left-out - --format csv";
    const char *plain = shell_ok(command, 1.0);
    const char *slowed = shell_ok(command, 1.2);
    assert_string_equal(csv_text(plain, 1, "group"), "nvidia-dgxc-h100");
    assert_string_equal(csv_text(plain, 1, "predicted_s"), csv_text(slowed, 1, "predicted_s"));
    assert_string_equal(csv_text(plain, 5, "group"), "aws-p5-awsome");
    assert_true(csv_number(slowed, 5, "predicted_s") > csv_number(plain, 5, "predicted_s"));
}

/* Scaling one group's times must not move its publisher's other group. */
TEST(a_publisher_is_left_out_whole) {
    static const char command[] =
        "awk -F, -v OFS=, 'NR == 2 || NR == 3 {$2 = \"nvidia-other\"; $3 *= %g} NR <= 8' "
        "calibration/published.csv | fabricast validate --left-out - --format csv";
    const char *plain = shell_ok(command, 1.0);
    const char *slowed = shell_ok(command, 1.2);
    assert_string_equal(csv_text(plain, 2, "group"), "nvidia-dgxc-h100");
    assert_string_equal(csv_text(plain, 2, "predicted_s"), csv_text(slowed, 2, "predicted_s"));
    assert_true(csv_number(slowed, 5, "predicted_s") > csv_number(plain, 5, "predicted_s"));
}

/* Ranks 1 2 3 4 against 1 3 2 4: rho = 1 - 6 x 2 / (4 x 15), and one pair of the six is swapped. */
TEST(the_order_of_runs_matches_a_hand_count) {
    static const double predicted_s[] = {1, 3, 2, 4};
    fc_measurement rows[4];
    fc_prediction runs[4];
    for (size_t i = 0; i < 4; i++) {
        rows[i] = (fc_measurement){
            .kind = FC_MEASURED_TRAINING, .group = "g", .measured_s = (double)i + 1};
        runs[i] = (fc_prediction){.row = &rows[i],
                                  .reading = {.time_s = predicted_s[i],
                                              .job = {.tokens_per_step = 1, .flops_per_gpu = 1}}};
    }
    fc_ordering ordering;
    assert_int_equal(fc_ordering_of(runs, 4, (fc_row_filter){NULL, "g"}, &ordering, NULL), FC_OK);
    assert_near(ordering.rank_correlation, 0.8, 1e-12);
    assert_int_equal(ordering.pairs, 6);
    assert_int_equal(ordering.pairs_in_order, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_come_back_in_order_with_their_labels_and_errors),
        cmocka_unit_test(labels_and_measured_values_do_not_move_a_prediction),
        cmocka_unit_test(
            a_run_that_seems_not_to_fit_is_predicted_and_an_impossible_one_keeps_its_row),
        cmocka_unit_test(logs_are_read_from_files_and_pipes),
        cmocka_unit_test(bad_tables_are_refused_with_the_place),
        cmocka_unit_test(a_left_out_group_takes_no_part_in_its_own_fit),
        cmocka_unit_test(a_publisher_is_left_out_whole),
        cmocka_unit_test(the_order_of_runs_matches_a_hand_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
