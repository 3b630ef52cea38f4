/* The conclusions that docs/examples.md draws. */
#include "tests/support/shell.h"

static double ratio(const char *csv, size_t row, const char *column) {
    return csv_number(csv, row, column) / csv_number(csv, 0, column);
}

static const char *compare(const char *scenario, const char *options) {
    return shell_ok("fabricast train examples/%s.json %s --columns days,purchase_usd,job_cost_usd "
                    "--format csv",
                    scenario, options);
}

TEST(the_gpu_decides_the_cheapest_cluster) {
    const char *plans = shell_ok("fabricast plan examples/cheapest-70b.json --format csv");
    assert_between(csv_number(plans, 0, "deadline_chance"), 0.45, 0.7);
    for (size_t row = 1; row < csv_row_count(plans); row++) {
        const bool same_gpu = strcmp(csv_text(plans, row, "gpu"), csv_text(plans, 0, "gpu")) == 0;
        assert_between(ratio(plans, row, "cost_usd"), 1, same_gpu ? 1.15 : 2.6);
    }
}

TEST(the_fabrics_price_decides_between_the_quotes) {
    const char *plans = shell_ok(
        "fabricast plan examples/two-quotes.json --prices examples/two-quotes.csv --format csv");
    assert_string_equal(csv_text(plans, 0, "link"), "roce-400g");
    assert_near(ratio(plans, 1, "gpus"), 1, 0.03);
}

TEST(sharp_pays_where_the_reduction_is_exposed) {
    const double dense =
        ratio(compare("sharp-dense", "--versus network.sharp=on"), 1, "job_cost_usd");
    const double moe = ratio(compare("sharp-moe", "--versus network.sharp=on"), 1, "job_cost_usd");
    assert_between(moe, dense, 1);
    const char *sharded =
        compare("sharp-dense", "--set training.gradient_collective=auto "
                               "--versus network.sharp=on "
                               "--versus network.sharp=on,training.gradient_collective=allreduce");
    assert_true(ratio(sharded, 1, "days") < 0.98);
    assert_near(ratio(sharded, 2, "days"), 1, 0.05);
}

TEST(deepseek_tolerates_a_thinner_fabric) {
    const char *fabrics = compare("deepseek-fabric",
                                  "--versus network.oversubscription=2 --versus "
                                  "network.topology=rail-only --versus network.oversubscription=8");
    for (size_t row = 1; row <= 2; row++) {
        assert_between(ratio(fabrics, row, "days"), 0.98, 1.02);
        assert_between(ratio(fabrics, row, "purchase_usd"), 0.93, 0.97);
    }
    assert_true(ratio(fabrics, 3, "days") > 1.02);
}

TEST(pods_follow_their_bandwidth) {
    const char *pods = compare(
        "scale-up-pods", "--versus scale_up.link=ualink-200g --versus scale_up.link=oisa-1.0");
    assert_between(ratio(pods, 1, "days"), 0.96, 1.04);
    assert_true(ratio(pods, 2, "days") > ratio(pods, 1, "days"));
}

TEST(alternation_is_slower_than_nvlink_with_a_fat_tree) {
    const char *fabrics = compare("optical-alternation",
                                  "--versus network.topology=optical-alternating,network.ports=8");
    assert_true(ratio(fabrics, 1, "days") > 1);
}

TEST(every_case_but_the_last_has_an_answer) {
    const char *answers = shell_ok("fabricast train --cases examples/cases.csv --format csv");
    const size_t last = csv_row_count(answers) - 1;
    for (size_t row = 0; row < last; row++) {
        assert_string_equal(csv_text(answers, row, "status"), "ok");
    }
    assert_string_equal(csv_text(answers, last, "label"), "Too small");
    assert_contains(csv_text(answers, last, "status"), "does not fit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gpu_decides_the_cheapest_cluster),
        cmocka_unit_test(the_fabrics_price_decides_between_the_quotes),
        cmocka_unit_test(sharp_pays_where_the_reduction_is_exposed),
        cmocka_unit_test(deepseek_tolerates_a_thinner_fabric),
        cmocka_unit_test(pods_follow_their_bandwidth),
        cmocka_unit_test(alternation_is_slower_than_nvlink_with_a_fat_tree),
        cmocka_unit_test(every_case_but_the_last_has_an_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
