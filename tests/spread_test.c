#include "analysis/evidence/spread.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

#define NO_MODEL_ERROR "uncertainty.domain_large_error=0"
#define SLOW_NETWORK "--set network.link=ib-edr --set network.nics_per_node=1 --set training.zero=3"

/* A stand-in forecast: the square of one input, so its width is twice the input's. */
static double launch_squared(const fc_case *input, const void *context) {
    (void)context;
    const double launch_s = input->scenario.hardware.library.launch_s;
    return launch_s * launch_s;
}

static fc_spread spread_of(const fc_case *input) {
    fc_spread spread;
    fc_spread_sample(input, FC_FORECAST_COLLECTIVE, launch_squared, NULL, &spread);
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
    load_case(&input, "collective.launch_time=5us uncertainty.domain_large_error=0.2");
    check_ends(&input, exp(-0.2), exp(0.2));
}

TEST(an_uncertain_constant_adds_in_quadrature) {
    fc_inputs inputs = {0};
    fc_constant launch = {.value = 5e-6, .log_sd = 0.15 / FC_NORMAL_P90};
    assert_int_equal(fc_key_find("collective.launch_time", &launch.key, NULL), FC_OK);
    assert_int_equal(fc_inputs_add_constant(&inputs, launch, NULL), FC_OK);
    assert_int_equal(fc_inputs_assign(&inputs, "uncertainty.domain_large_error=0.4", "test", NULL),
                     FC_OK);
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

TEST(the_basis_names_what_was_never_measured) {
    static const struct {
        fc_forecast_kind kind;
        const char *settings, *basis;
    } cases[] = {
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=64", "validated"},
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=8 network.link=uec-800g", "validated"},
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=64 network.link=uec-800g", "unmeasured link"},
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=8 scale_up.link=ualink-200g", "unmeasured link"},
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=65536", "beyond the measured scale"},
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=1024 cluster.gpu=a100-80gb",
         "beyond the measured scale"},
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=64 network.topology=full-mesh",
         "unmeasured topology"},
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=64 network.credit_window=4KiB",
         "unmeasured fabric setting"},
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=64 network.sharp=on collective.size=8",
         "unmeasured SHARP size"},
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=64 collective.op=barrier", "unmeasured operation"},
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=64 collective.buffers=host",
         "unmeasured library setting"},
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=64 network.rate=400Gb/s", "validated"},
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=64 network.rate=1600Gb/s", "unmeasured link"},
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=64 network.switch_latency=2us", "unmeasured link"},
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=64 network.ber=2e-4", "unmeasured link"},
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=64 network.cable_length=10km",
         "unmeasured fabric setting"},
        {FC_FORECAST_COLLECTIVE, "cluster.gpus=64 cluster.bf16_flops=4000TFLOP/s", "validated"},
        {FC_FORECAST_TRAINING, "cluster.gpus=64 cluster.bf16_flops=4000TFLOP/s", "unmeasured GPU"},
        {FC_FORECAST_TRAINING, "cluster.gpus=64 cluster.bf16_flops=990TFLOP/s", "validated"},
        {FC_FORECAST_TRAINING, "cluster.gpus=512 model.preset=deepseek-v3", "loosely validated"},
        {FC_FORECAST_TRAINING, "cluster.gpus=512 model.preset=deepseek-v3 cluster.gpu=gb200",
         "validated"},
        {FC_FORECAST_TRAINING, "cluster.gpus=8192", "validated"},
        {FC_FORECAST_TRAINING, "cluster.gpus=131072", "beyond the measured scale"},
        {FC_FORECAST_TRAINING, "cluster.gpus=64 cluster.gpu=mi300x", "unmeasured GPU"}};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        fc_case input;
        load_case(&input, "%s", cases[i].settings);
        assert_string_equal(fc_forecast_basis(&input, cases[i].kind), cases[i].basis);
    }
}

TEST(many_experts_on_small_domains_have_a_longer_slow_end) {
    const char *csv =
        shell_ok("fabricast train --set model.preset=deepseek-v3 --set cluster.gpus=512 "
                 "--sweep cluster.gpu=b200,gb200 --columns days,days_p10,days_p90 --format csv");
    static const double slow_over_fast[] = {2, 1};
    for (size_t row = 0; row < FC_COUNT_OF(slow_over_fast); row++) {
        const double days = csv_number(csv, row, "days");
        assert_near(log(csv_number(csv, row, "days_p90") / days) /
                        log(days / csv_number(csv, row, "days_p10")),
                    slow_over_fast[row], 0.001);
    }
}

static double range_ratio(const char *options) {
    const char *csv = shell_ok(
        "fabricast collective %s --columns time_s,time_p10_s,time_p90_s --format csv", options);
    assert_between(csv_number(csv, 0, "time_s"), csv_number(csv, 0, "time_p10_s"),
                   csv_number(csv, 0, "time_p90_s"));
    return csv_number(csv, 0, "time_p90_s") / csv_number(csv, 0, "time_p10_s");
}

TEST(ranges_widen_with_extrapolation_and_narrow_with_a_calibration) {
#define STORED "--calibration tests/fixtures/calibration-v1.json "
    const double usual = range_ratio("--set cluster.gpus=32");
    assert_true(range_ratio("--set cluster.gpus=65536") > usual);
    assert_true(range_ratio("--set cluster.gpus=32 --set network.link=uec-400g") > usual);
    assert_true(range_ratio("--set cluster.gpus=32 --range network.rate=200Gb/s..400Gb/s") > usual);
    const double near = log(range_ratio(STORED "--set cluster.gpus=32")) / log(usual);
    const double far = log(range_ratio(STORED "--set cluster.gpus=512")) /
                       log(range_ratio("--set cluster.gpus=512"));
    assert_between(near, 0.4, 0.6);
    assert_between(far, near + 0.1, 0.95);
    assert_near(range_ratio(STORED "--set cluster.gpus=32 --set collective.op=alltoall"),
                range_ratio("--set cluster.gpus=32 --set collective.op=alltoall"), 0.02);
}

static double step_width(const char *options) {
    const char *csv = shell_ok("fabricast train examples/trial.json --set training.tp=4 --set "
                               "training.pp=4 %s --columns days,days_p90 --format csv",
                               options);
    return log(csv_number(csv, 0, "days_p90") / csv_number(csv, 0, "days"));
}

TEST(an_unmeasured_fabric_widens_a_step_only_as_far_as_the_step_needs_it) {
    assert_near(step_width("--set network.oversubscription=2"), step_width(""), 0.05);
    assert_true(step_width(SLOW_NETWORK " --set network.measured=off") >
                1.3 * step_width(SLOW_NETWORK));
}

TEST(a_range_has_no_step_between_size_bands) {
    fc_case input;
    load_case(&input, "cluster.gpus=64");
    double previous = 0;
    for (int step = 0; step < 500; step++) {
        input.scenario.collective.size_bytes = pow(1.05, step);
        const double width = fc_range_width(fc_forecast_exposure(&input, FC_FORECAST_COLLECTIVE),
                                            input.scenario.uncertainty.band_width, 0);
        assert_true(step == 0 || fabs(width - previous) < 0.01);
        previous = width;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_models_error_alone_gives_its_own_width),
        cmocka_unit_test(an_uncertain_constant_adds_in_quadrature),
        cmocka_unit_test(an_input_range_runs_through_the_forecast),
        cmocka_unit_test(the_basis_names_what_was_never_measured),
        cmocka_unit_test(many_experts_on_small_domains_have_a_longer_slow_end),
        cmocka_unit_test(ranges_widen_with_extrapolation_and_narrow_with_a_calibration),
        cmocka_unit_test(an_unmeasured_fabric_widens_a_step_only_as_far_as_the_step_needs_it),
        cmocka_unit_test(a_range_has_no_step_between_size_bands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
