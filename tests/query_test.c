#include "api/fabricast.h"
#include "tests/support/shell.h"

TEST(the_library_agrees_with_the_program) {
    fc_query *query = fc_query_new("collective");
    const int size = fc_query_parameter(query, "collective.size");
    const int time = fc_query_column(query, "time_s");
    const int algorithm = fc_query_column(query, "algorithm");
    assert_int_equal(fc_query_read_json(query, "{\"cluster\": {\"gpus\": 64}}"), FC_QUERY_OK);
    assert_int_equal(fc_query_run(query), FC_QUERY_OK);
    assert_int_equal(fc_query_set_number(query, size, 4096), FC_QUERY_OK);
    assert_int_equal(fc_query_set(query, "cluster.gpu", "b200"), FC_QUERY_OK);
    assert_int_equal(fc_query_run(query), FC_QUERY_OK);
    const char *csv = shell_ok("fabricast collective --set cluster.gpus=64 --set cluster.gpu=b200 "
                               "--set collective.size=4096 --format csv");
    assert_near(fc_query_number(query, time), csv_number(csv, 0, "time_s"), 1e-8);
    assert_string_equal(fc_query_text(query, algorithm), csv_text(csv, 0, "algorithm"));
    assert_true(isnan(fc_query_number(query, fc_query_column(query, "time_p90_s"))));
    assert_int_equal(fc_query_run(query), FC_QUERY_OK);
    assert_near(fc_query_number(query, fc_query_column(query, "time_p90_s")),
                csv_number(csv, 0, "time_p90_s"), 1e-8);
    fc_query_free(query);
}

TEST(the_library_refuses_with_a_message) {
    assert_null(fc_query_new("trian"));
    fc_query *query = fc_query_new("train");
    assert_int_equal(fc_query_set(query, "cluster.gpuz", "8"), FC_QUERY_REFUSED);
    assert_contains(fc_query_message(query), "cluster.gpu");
    assert_int_equal(fc_query_set_number(query, fc_query_parameter(query, "cluster.gpus"), 2.5),
                     FC_QUERY_REFUSED);
    assert_int_equal(fc_query_set_number(query, fc_query_parameter(query, "cluster.gpu"), 1),
                     FC_QUERY_REFUSED);
    assert_int_equal(fc_query_set_number(query, -1, 1), FC_QUERY_REFUSED);
    assert_int_equal(fc_query_run(query), FC_QUERY_REFUSED);
    assert_contains(fc_query_message(query), "model.preset");
    assert_true(isnan(fc_query_number(query, fc_query_column(query, "days"))));
    fc_query_free(query);
}

TEST(the_library_gives_every_row_of_a_plan_at_a_buyers_prices) {
    const char *prices = scratch_file("prices.csv", "item,price\nh100 server,100000\n");
    const char *scenario =
        scratch_file("goal.json", "{\"model.preset\": \"llama-3.1-8b\", \"training.tokens\": "
                                  "\"1T\", \"goal.deadline\": \"30 days\", "
                                  "\"goal.candidate_gpus\": [\"h100\", \"h200\", \"b200\"]}");
    const char *csv = shell_ok("fabricast plan %s --prices %s --format csv", scenario, prices);
    fc_query *query = fc_query_new("plan");
    const int cost = fc_query_column(query, "cost_usd");
    const int gpu = fc_query_column(query, "gpu");
    assert_int_equal(fc_query_rows(query), 0);
    assert_int_equal(fc_query_read_file(query, scenario), FC_QUERY_OK);
    assert_int_equal(fc_query_read_prices(query, prices), FC_QUERY_OK);
    assert_int_equal(fc_query_run(query), FC_QUERY_OK);
    assert_true(csv_row_count(csv) >= 3);
    assert_int_equal(fc_query_rows(query), csv_row_count(csv));
    for (int row = 0; row < fc_query_rows(query); row++) {
        assert_near(fc_query_row_number(query, row, cost), csv_number(csv, (size_t)row, "cost_usd"),
                    1e-8);
        assert_string_equal(fc_query_row_text(query, row, gpu), csv_text(csv, (size_t)row, "gpu"));
    }
    assert_true(isnan(fc_query_row_number(query, fc_query_rows(query), cost)));
    fc_query_free(query);
}

TEST(the_library_words_and_saves_an_answer_as_the_program_does) {
    fc_query *query = fc_query_new("train");
    assert_null(fc_query_describe(query));
    assert_int_equal(fc_query_read_file(query, "examples/llama-405b.json"), FC_QUERY_OK);
    assert_contains(shell_ok("fabricast train examples/llama-405b.json"), fc_query_describe(query));
    assert_string_equal(fc_query_save(query),
                        shell_ok("fabricast train examples/llama-405b.json --save $SCRATCH/s.json "
                                 ">/dev/null; cat $SCRATCH/s.json"));
    assert_string_equal(fc_query_unread(query), "");
    assert_int_equal(fc_query_set(query, "link.hops", "3"), FC_QUERY_OK);
    assert_contains(fc_query_unread(query), "link.hops has no effect");
    fc_query_free(query);
}

TEST(the_library_calibrates_and_validates) {
    const char *const log[] = {"examples/trial-synthetic.txt"};
    const char *csv = shell_ok(
        "fabricast calibrate examples/trial.json %s -o $SCRATCH/fit.json >/dev/null; "
        "fabricast validate examples/trial.json %s --calibration $SCRATCH/fit.json --format csv",
        log[0], log[0]);
    fc_query *query = fc_query_new("collective");
    assert_int_equal(fc_query_read_file(query, "examples/trial.json"), FC_QUERY_OK);
    assert_string_equal(fc_query_calibrate(query, log, 1), shell_ok("cat $SCRATCH/fit.json"));
    fc_table *rows = fc_query_validate(query, log, 1);
    assert_null(fc_query_validate(query, (const char *[]){"missing.csv"}, 1));
    assert_contains(fc_query_message(query), "missing.csv");
    fc_query_free(query);
    assert_int_equal(fc_table_rows(rows), csv_row_count(csv));
    for (int row = 0; row < fc_table_rows(rows); row++) {
        assert_near(fc_table_number(rows, row, fc_table_column(rows, "predicted_s")),
                    csv_number(csv, (size_t)row, "predicted_s"), 1e-8);
    }
    fc_table_free(rows);
}

static int failed_bands(const char *log) {
    fc_query *query = fc_query_new("collective");
    assert_int_equal(fc_query_read_file(query, "examples/trial.json"), FC_QUERY_OK);
    fc_table *rows = fc_query_check(query, &log, 1);
    fc_query_free(query);
    assert_true(fc_table_rows(rows) > 0);
    int failed = 0;
    for (int row = 0; row < fc_table_rows(rows); row++) {
        failed += strcmp(fc_table_text(rows, row, fc_table_column(rows, "verdict")), "pass") != 0;
    }
    fc_table_free(rows);
    return failed;
}

TEST(the_library_passes_a_whole_log_and_fails_a_cut_one) {
    assert_int_equal(failed_bands("examples/acceptance.txt"), 0);
    assert_true(
        failed_bands(scratch_file("cut.txt", shell_ok("head -28 examples/acceptance.txt"))) > 0);
}

TEST(the_library_lists_parameters_and_columns) {
    fc_table *parameters = fc_list("parameters", NULL);
    assert_int_equal(fc_table_rows(parameters),
                     csv_row_count(shell_ok("fabricast list parameters --format csv")));
    assert_string_equal(fc_table_name(parameters, 0), "name");
    assert_string_equal(fc_table_text(parameters, 0, 0), "cluster.gpu");
    assert_null(fc_table_text(parameters, 0, fc_table_columns(parameters)));
    fc_table_free(parameters);
    fc_table *columns = fc_list("columns", "train");
    assert_string_equal(fc_table_text(columns, 0, fc_table_column(columns, "study")), "train");
    fc_table_free(columns);
    assert_null(fc_list("columns", "trian"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_agrees_with_the_program),
        cmocka_unit_test(the_library_refuses_with_a_message),
        cmocka_unit_test(the_library_gives_every_row_of_a_plan_at_a_buyers_prices),
        cmocka_unit_test(the_library_words_and_saves_an_answer_as_the_program_does),
        cmocka_unit_test(the_library_calibrates_and_validates),
        cmocka_unit_test(the_library_passes_a_whole_log_and_fails_a_cut_one),
        cmocka_unit_test(the_library_lists_parameters_and_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
