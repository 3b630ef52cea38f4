/* The conclusions that docs/placement.md and docs/sites.md draw. */
#include "tests/support/shell.h"

static const char *teams(int taper, const char *placement) {
    return shell_ok("fabricast train examples/shared-cluster.json --cases "
                    "examples/shared-cluster.csv --set network.oversubscription=%d --set "
                    "job.placement=%s --columns days,job_cost_usd --format csv",
                    taper, placement);
}

TEST(a_taper_pays_only_with_a_scheduler) {
    const char *full = teams(1, "scheduled");
    for (int taper = 2; taper <= 4; taper *= 2) {
        const char *scheduled = teams(taper, "scheduled");
        for (size_t team = 0; team < csv_row_count(full); team++) {
            assert_near(csv_number(scheduled, team, "days"), csv_number(full, team, "days"), 0.03);
        }
        assert_between(csv_number(teams(taper, "scattered"), 0, "job_cost_usd"),
                       1.05 * csv_number(full, 0, "job_cost_usd"), INFINITY);
    }
}

static const char *buildings(const char *options) {
    return shell_ok("fabricast train examples/two-buildings.json %s --format csv", options);
}

static double days(const char *options) {
    return csv_number(buildings(options), 0, "days");
}

#define FAR "--set sites.distance=80km --set sites.link=ethernet "

TEST(the_rate_decides_and_the_distance_hardly_does) {
    const double in_one = days("--set sites.count=1");
    assert_between(days(""), in_one, 1.2 * in_one);
    assert_near(days(FAR), days(""), 0.02);
    assert_near(days(FAR "--set sites.rate=12.8Tb/s"), in_one, 0.03);
    assert_near(days(FAR "--set sites.rate=400Gb/s --set training.sync_steps=100"), in_one, 0.05);
    assert_near(
        csv_number(buildings("--set sites.distance=80km --columns used_gpus"), 0, "used_gpus"),
        4096, 0);
}

TEST(solve_finds_the_fibre_to_lease) {
    const double target = 1.1 * days(FAR);
    const double rate = csv_number(shell_ok("fabricast train examples/two-buildings.json " FAR
                                            "--solve sites.rate --target days=%.3f --format csv",
                                            target),
                                   0, "value");
    assert_between(rate, 0.4e12, 3.2e12);
    assert_near(csv_number(shell_ok("fabricast train examples/two-buildings.json " FAR
                                    "--set sites.rate=%.0fb/s --format csv",
                                    rate),
                           0, "days"),
                target, 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_taper_pays_only_with_a_scheduler),
        cmocka_unit_test(the_rate_decides_and_the_distance_hardly_does),
        cmocka_unit_test(solve_finds_the_fibre_to_lease),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
