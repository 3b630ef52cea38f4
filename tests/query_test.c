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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_agrees_with_the_program),
        cmocka_unit_test(the_library_refuses_with_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
