#include <gsl/gsl_sort.h>

#include "analysis/evidence/spread.h"
#include "analysis/sampling.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

#define NO_MODEL_ERROR "uncertainty.domain_large_error=0"
#define EVEN "uncertainty.domain_large_slow_share=0.5"
#define SLOW_NETWORK \
    "--set network.link=roce-100g --set network.nics_per_node=4 --set training.zero=3"

/* A stand-in forecast: the square of one input, so its width is twice the input's. */
static double launch_squared(const fc_case *input, const fc_forecast *self) {
    (void)self;
    const double launch_s = input->scenario.hardware.library.launch_s;
    return launch_s * launch_s;
}

static const fc_forecast stand_in = {.kind = FC_FORECAST_COLLECTIVE, .repeat = launch_squared};

static fc_spread spread_of(const fc_case *input) {
    fc_spread spread;
    fc_spread_of(input, &stand_in, &spread);
    return spread;
}

static void check_ends(const fc_case *input, double low, double high) {
    const fc_spread spread = spread_of(input);
    assert_near(fc_spread_quantile(&spread, 0.1), low, 0.002);
    assert_near(fc_spread_quantile(&spread, 0.9), high, 0.002);
    assert_near(fc_spread_chance(&spread, high), 0.9, 0.01);
}

TEST(the_models_error_alone_gives_its_own_width) {
    fc_case input;
    load_case(&input, "collective.launch_time=5us uncertainty.domain_large_error=0.2 " EVEN);
    check_ends(&input, exp(-0.2), exp(0.2));
    input.scenario.uncertainty.slow_share[FC_BAND_DOMAIN_LARGE] = 0.75;
    check_ends(&input, exp(-0.1), exp(0.3));
}

TEST(an_uncertain_constant_adds_in_quadrature) {
    fc_inputs inputs = {0};
    fc_constant launch = {.value = 5e-6, .log_sd = 0.15 / FC_NORMAL_P90};
    assert_int_equal(fc_key_find("collective.launch_time", &launch.key, NULL), FC_OK);
    assert_int_equal(fc_inputs_add_constant(&inputs, launch, NULL), FC_OK);
    assert_int_equal(fc_inputs_assign(&inputs, "uncertainty.domain_large_error=0.4", "test", NULL),
                     FC_OK);
    assert_int_equal(fc_inputs_assign(&inputs, EVEN, "test", NULL), FC_OK);
    fc_case input = {.inputs = &inputs};
    assert_int_equal(fc_case_load(&input, NULL, 0, NULL), FC_OK);
    check_ends(&input, exp(-0.5), exp(0.5));
    fc_arena_free(&inputs.arena);
}

TEST(an_input_range_runs_through_the_forecast) {
    fc_case input;
    load_case(&input, "collective.launch_time=4us " NO_MODEL_ERROR);
    fc_inputs ranged;
    assert_int_equal(fc_inputs_branch(input.inputs, &ranged, NULL), FC_OK);
    assert_int_equal(fc_inputs_assign_range(&ranged, "collective.launch_time=2us..12us", NULL),
                     FC_OK);
    input.inputs = &ranged;
    check_ends(&input, 0.25, 9);

    input.scenario.uncertainty.band_width[FC_BAND_DOMAIN_LARGE] = 0.5;
    const fc_spread first = spread_of(&input);
    assert_memory_equal(first.factors, spread_of(&input).factors, sizeof first.factors);
    input.scenario.uncertainty.seed++;
    assert_memory_not_equal(first.factors, spread_of(&input).factors, sizeof first.factors);
    fc_arena_free(&ranged.arena);
}

TEST(no_outcome_is_under_the_least_share) {
    fc_case input;
    load_case(&input, "uncertainty.domain_large_error=0.5 " EVEN);
    fc_forecast bounded = stand_in;
    bounded.least_share = 0.9;
    fc_spread spread;
    fc_spread_of(&input, &bounded, &spread);
    assert_near(fc_spread_quantile(&spread, 0.1), 0.9, 1e-12);
    assert_near(fc_spread_quantile(&spread, 0.9), exp(0.5), 1e-9);
    assert_true(fc_spread_chance(&spread, 0.89) == 0);
}

/* 8 MiB at 200 Gb/s take 335.5 us. */
TEST(no_range_beats_the_wire) {
    const char *csv = shell_ok(
        "fabricast collective --set cluster.gpu=a100-80gb --set cluster.gpus=1024 --set "
        "collective.op=sendrecv --set collective.size=8MiB --columns time_p10_s --format csv");
    assert_between(csv_number(csv, 0, "time_p10_s"), 8.0 * (8 << 20) / 200e9, 1e-3);
}

static double gpus_if_even(fc_case *drawn, void *context) {
    const int64_t gpus = drawn->scenario.hardware.gpus;
    return gpus % *(const int64_t *)context == 0 ? (double)gpus : FC_ABSENT;
}

TEST(counts_are_drawn_round_and_rounder_where_they_must_be) {
    enum { DRAWS = 100 };
    fc_inputs inputs = {0};
    assert_int_equal(fc_inputs_assign_range(&inputs, "cluster.gpus=512..2048", NULL), FC_OK);
    for (int64_t needed = 1; needed <= 512; needed *= 512) {
        fc_case drawn = {.inputs = &inputs};
        double gpus[DRAWS];
        fc_draws_run(&drawn, DRAWS, gpus_if_even, &needed, gpus);
        gsl_sort(gpus, 1, DRAWS);
        for (size_t i = 0; i < DRAWS; i++) {
            assert_true(fmod(gpus[i], 128) == 0);
        }
        assert_near(gpus[9], 512, 0.01);
        assert_near(gpus[DRAWS / 2], 1024, 0.01);
        assert_near(gpus[90], 2048, 0.01);
    }
    fc_arena_free(&inputs.arena);
}

/* Days go nearly as 1 / GPUs, and a batch changes them little, if each draw gets its own layout. */
TEST(a_range_over_a_count_searches_each_layout_anew) {
    static const char days[] = "fabricast train --set model.preset=llama-3.1-70b --set "
                               "cluster.gpus=1024 --range %s --columns days,days_p10,days_p90 "
                               "--format csv";
    const char *csv = shell_ok(days, "cluster.gpus=512..2048");
    assert_near(csv_number(csv, 0, "days_p10"), csv_number(csv, 0, "days") / 2, 0.1);
    assert_near(csv_number(csv, 0, "days_p90"), csv_number(csv, 0, "days") * 2, 0.1);
    csv = shell_ok(days, "training.global_batch=1024..8192");
    assert_between(csv_number(csv, 0, "days_p10") / csv_number(csv, 0, "days"), 0.8, 1);
    assert_between(csv_number(csv, 0, "days_p90") / csv_number(csv, 0, "days"), 1, 1.3);
}

/* The slow half, which the wire does not cut short. */
static double slow_width(const char *options) {
    const char *csv = shell_ok(
        "fabricast collective %s --columns time_s,time_p10_s,time_p90_s --format csv", options);
    assert_between(csv_number(csv, 0, "time_s"), csv_number(csv, 0, "time_p10_s"),
                   csv_number(csv, 0, "time_p90_s"));
    return log(csv_number(csv, 0, "time_p90_s") / csv_number(csv, 0, "time_s"));
}

TEST(ranges_widen_with_extrapolation_and_narrow_with_a_calibration) {
#define STORED "--calibration tests/fixtures/calibration-v1.json "
    const double usual = slow_width("--set cluster.gpus=32");
    assert_true(slow_width("--set cluster.gpus=65536") > usual);
    assert_true(slow_width("--set cluster.gpus=32 --set network.link=uec-400g") > usual);
    assert_true(slow_width("--set cluster.gpus=32 --range network.rate=200Gb/s..400Gb/s") > usual);
    /* A calibration also centres the range, so these compare ranges that are centred already. */
#define CENTRED "--set uncertainty.network_large_slow_share=0.5 "
    const double near = slow_width(STORED CENTRED "--set cluster.gpus=32") /
                        slow_width(CENTRED "--set cluster.gpus=32");
    const double far = slow_width(STORED CENTRED "--set cluster.gpus=512") /
                       slow_width(CENTRED "--set cluster.gpus=512");
    assert_between(near, 0.4, 0.6);
    assert_between(far, near + 0.1, 0.95);
    assert_near(slow_width(STORED "--set cluster.gpus=32 --set collective.op=alltoall"),
                slow_width("--set cluster.gpus=32 --set collective.op=alltoall"), 0.02);
}

static double step_width(const char *options) {
    const char *csv = shell_ok("fabricast train examples/trial.json --set training.tp=4 --set "
                               "training.pp=4 %s --columns days,days_p90 --format csv",
                               options);
    return log(csv_number(csv, 0, "days_p90") / csv_number(csv, 0, "days"));
}

TEST(an_unmeasured_fabric_widens_a_step_only_as_far_as_the_step_needs_it) {
    assert_near(step_width("--set network.oversubscription=2"), step_width(""), 0.05);
    /* This step is mostly traffic, so it gains most of its links' error of 0.25, and no more. */
    const double added = sqrt(pow(step_width(SLOW_NETWORK " --set network.measured=off"), 2) -
                              pow(step_width(SLOW_NETWORK), 2));
    assert_between(added, 0.125, 0.251);
}

TEST(a_range_has_no_step_between_size_bands) {
    fc_case input;
    load_case(&input, "cluster.gpus=64");
    double previous = 0;
    for (int step = 0; step < 500; step++) {
        input.scenario.collective.size_bytes = pow(1.05, step);
        const double width = spread_of(&input).range.slow;
        assert_true(step == 0 || fabs(width - previous) < 0.02);
        previous = width;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_models_error_alone_gives_its_own_width),
        cmocka_unit_test(an_uncertain_constant_adds_in_quadrature),
        cmocka_unit_test(an_input_range_runs_through_the_forecast),
        cmocka_unit_test(no_outcome_is_under_the_least_share),
        cmocka_unit_test(no_range_beats_the_wire),
        cmocka_unit_test(a_range_over_a_count_searches_each_layout_anew),
        cmocka_unit_test(counts_are_drawn_round_and_rounder_where_they_must_be),
        cmocka_unit_test(ranges_widen_with_extrapolation_and_narrow_with_a_calibration),
        cmocka_unit_test(an_unmeasured_fabric_widens_a_step_only_as_far_as_the_step_needs_it),
        cmocka_unit_test(a_range_has_no_step_between_size_bands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
