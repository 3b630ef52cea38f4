/* --solve and --range. */
#include "tests/support/shell.h"

#define TRAIN                                                                                    \
    "fabricast train examples/llama-405b.json --set training.tp=8 --set training.pp=8 --format " \
    "csv "

/* Days are proportional to tokens, so the tokens that take 30 days follow from one forecast. */
TEST(solve_finds_the_input_for_a_target) {
    const double days = csv_number(shell_ok(TRAIN), 0, "days");
    const char *csv = shell_ok(TRAIN "--solve training.tokens --target 'days=30 days'");
    assert_near(csv_number(csv, 0, "value"), 15e12 * 30 / days, 1e-4);
    assert_near(csv_number(csv, 0, "result"), 30, 1e-4);
}

TEST(solve_finds_the_first_count_that_has_an_answer) {
    const double gpus = csv_number(
        shell_ok(TRAIN "--solve cluster.gpus=1024..16384 --target days=200"), 0, "value");
    const char *swept =
        shell_ok(TRAIN "--sweep cluster.gpus=1024..16384:+64 --columns cluster.gpus,days,status");
    size_t row = 0;
    while (strcmp(csv_text(swept, row, "status"), "ok") != 0 ||
           csv_number(swept, row, "days") > 200) {
        row++;
    }
    assert_near(gpus, csv_number(swept, row, "cluster.gpus"), 0);
}

/* A window fills a link at about the bandwidth-delay product, plus what credit batching holds. */
TEST(solve_finds_the_window_that_fills_the_link) {
    const char *link = shell_ok("fabricast link --set network.cable_length=2km --format csv");
    const double product_bytes = 50e9 * 2 * 2000 * 4.96e-9;
    const char *csv =
        shell_ok("fabricast link --set network.cable_length=2km --solve network.credit_window "
                 "--target goodput_bytes_per_s=max --format csv");
    assert_between(csv_number(csv, 0, "value"), product_bytes, 1.1 * product_bytes);
    assert_near(csv_number(csv, 0, "result"), csv_number(link, 0, "goodput_bytes_per_s"), 0.001);
}

TEST(solve_finds_a_tie) {
    const char *csv = shell_ok("fabricast collective --set cluster.gpus=64 --solve network.rate "
                               "--versus network.rate=123Gb/s --format csv");
    assert_near(csv_number(csv, 0, "value"), 123e9, 1e-6);
}

TEST(solve_says_when_there_is_no_answer) {
    const shell_result result = shell(TRAIN "--solve network.load=0..0.1 --target days=0.001");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "never crosses");
    assert_contains(shell_refused(TRAIN "--solve network.load"), "--target");
}

TEST(ranges_rank_their_inputs_and_repeat) {
    const char *command = TRAIN "--range network.cable_length=2m..3m --range "
                                "training.tokens=10T..20T --target days --sensitivity";
    const char *csv = shell_ok("%s", command);
    const double days_per_token = csv_number(shell_ok(TRAIN), 0, "days") / 15e12;
    assert_string_equal(csv_text(csv, 1, "input"), "training.tokens");
    assert_near(csv_number(csv, 1, "result_at_high"), 20e12 * days_per_token, 1e-4);
    assert_near(csv_number(csv, 0, "result_at_low"), 10e12 * days_per_token, 0.01);
    assert_near(csv_number(csv, 0, "result_at_high"), 20e12 * days_per_token, 0.01);
    assert_string_equal(shell_ok("%s", command), csv);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solve_finds_the_input_for_a_target),
        cmocka_unit_test(solve_finds_the_first_count_that_has_an_answer),
        cmocka_unit_test(solve_finds_the_window_that_fills_the_link),
        cmocka_unit_test(solve_finds_a_tie),
        cmocka_unit_test(solve_says_when_there_is_no_answer),
        cmocka_unit_test(ranges_rank_their_inputs_and_repeat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
