/* GPU presets, and what an override makes of them. */
#include "scenario/gpu_name.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

static fc_gpu_spec gpu_of(const char *assignments) {
    fc_case loaded;
    load_case(&loaded, "%s", assignments);
    return loaded.scenario.hardware.gpu;
}

/* The H20 is an H100 cut to 148 TFLOP/s in BF16 and 296 in FP8. */
TEST(derived_peaks_follow_an_override) {
    assert_near(gpu_of("cluster.bf16_flops=148TFLOP/s").fp8_flops_per_s, 296e12, 1e-3);
    const fc_gpu_spec halved = gpu_of("cluster.gpu=b200 cluster.bf16_flops=1125TFLOP/s");
    assert_near(halved.fp4_flops_per_s, 4500e12, 1e-12);
    assert_near(halved.fp32_flops_per_s, 562.5e12, 1e-12);
    assert_near(gpu_of("cluster.gpu=b200 cluster.fp8_flops=none").fp4_flops_per_s, 0, 0);
    assert_near(gpu_of("cluster.gpu=a100-80gb cluster.bf16_flops=1PFLOP/s").fp8_flops_per_s, 0, 0);
}

TEST(a_peak_that_is_set_stays_in_any_order) {
    assert_near(gpu_of("cluster.fp8_flops=1PFLOP/s cluster.bf16_flops=148TFLOP/s").fp8_flops_per_s,
                1e15, 0);
    assert_near(gpu_of("cluster.bf16_flops=148TFLOP/s cluster.fp8_flops=1PFLOP/s").fp8_flops_per_s,
                1e15, 0);
}

TEST(each_row_of_a_sweep_follows_its_own_peak) {
    const char *csv =
        shell_ok("fabricast train --set model.preset=llama-3.1-8b --set training.precision=fp8 "
                 "--sweep cluster.bf16_flops=148TFLOP/s,989TFLOP/s --columns days --format csv");
    const char *usual = shell_ok("fabricast train --set model.preset=llama-3.1-8b --set "
                                 "training.precision=fp8 --columns days --format csv");
    assert_near(csv_number(csv, 1, "days"), csv_number(usual, 0, "days"), 1e-9);
    assert_between(csv_number(csv, 0, "days") / csv_number(csv, 1, "days"), 3, 989.0 / 148);
}

TEST(an_overridden_gpu_is_not_its_preset) {
    static const char *const cases[][3] = {
        {"cluster.gpu=h100", "NVIDIA H100 SXM", "h100"},
        {"cluster.bf16_flops=989.4TFLOP/s cluster.matmul_ceiling=70%", "NVIDIA H100 SXM", "h100"},
        {"cluster.memory=94GB", "custom GPU (from h100)", "custom-h100"},
        {"cluster.gpu=b200 cluster.fp4_flops=none", "custom GPU (from b200)", "custom-b200"},
        {"cluster.memory=94GB cluster.gpu_name=Acme", "Acme", "Acme"}};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        const fc_gpu_spec gpu = gpu_of(cases[i][0]);
        assert_string_equal(fc_gpu_title(&gpu).text, cases[i][1]);
        assert_string_equal(fc_gpu_name(&gpu).text, cases[i][2]);
    }
}

/* nvidia-smi reports these MiB; every other NVIDIA preset leaves about 7% of them aside. */
TEST(memory_is_within_what_the_driver_reports) {
    assert_between(275040.0 * (1 << 20) / gpu_of("cluster.gpu=b300").memory_bytes, 1.06, 1.08);
    assert_between(284208.0 * (1 << 20) / gpu_of("cluster.gpu=gb300").memory_bytes, 1.06, 1.08);
    assert_between(46068.0 * (1 << 20) / gpu_of("cluster.gpu=l40s").memory_bytes, 1.06, 1.08);
}

/* The table's defaults are an H100's, which no other GPU may take unawares. */
static void assert_has_own_data_sheet(const fc_case *loaded) {
    const fc_scenario *scenario = &loaded->scenario;
    const fc_gpu_spec *gpu = &scenario->hardware.gpu;
    const void *const members[] = {&gpu->bf16_flops_per_s,
                                   &gpu->fp32_flops_per_s,
                                   &gpu->matmul_ceiling,
                                   &gpu->memory_bytes,
                                   &gpu->memory_bytes_per_s,
                                   &gpu->host_bytes_per_s,
                                   &gpu->sms,
                                   &gpu->power_watts};
    for (size_t i = 0; i < FC_COUNT_OF(members); i++) {
        const fc_key key = fc_scenario_key_of(scenario, members[i]);
        assert_string_not_equal(fc_origin_of(loaded->inputs, scenario, key).layer, "default");
    }
}

/* Its host feeds its usual NICs, and its price and power include those and its scale-up fabric. */
TEST(every_preset_is_a_server_that_can_be_built) {
    const fc_catalog *catalog = fc_builtin_catalog();
    for (const fc_preset *preset = catalog->presets;
         preset < catalog->presets + catalog->preset_count; preset++) {
        if (preset->kind != FC_PRESET_GPU || preset->is_family) {
            continue;
        }
        fc_case loaded;
        load_case(&loaded, "cluster.gpu=%s cluster.gpus=18432", preset->name);
        assert_has_own_data_sheet(&loaded);
        const fc_system *system = &loaded.system;
        const double nics_bytes_per_s = fc_max(system->nics_per_gpu, 1) *
                                        system->spec.network.link.rate_bits_per_s /
                                        FC_BITS_PER_BYTE;
        assert_true(fc_gpu_host_goodput(&system->spec.gpu) >= nics_bytes_per_s);
        fc_costs costs;
        fc_case_costs(&loaded, FC_STORES_CHECKPOINTS, 0, &costs);
        assert_false(costs.has_own_scale_up);
        assert_between(costs.nics_usd, -1e-3, 1e-3);
    }
}

TEST(an_unknown_gpu_is_told_how_to_be_defined) {
    const char *refusal = shell_refused("fabricast train --set cluster.gpu=h300");
    const char *advice = strstr(refusal, "--set cluster.gpu=h100");
    assert_non_null(advice);
    shell_ok("fabricast train --set model.preset=llama-3.1-8b %s", advice);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(derived_peaks_follow_an_override),
        cmocka_unit_test(a_peak_that_is_set_stays_in_any_order),
        cmocka_unit_test(each_row_of_a_sweep_follows_its_own_peak),
        cmocka_unit_test(an_overridden_gpu_is_not_its_preset),
        cmocka_unit_test(memory_is_within_what_the_driver_reports),
        cmocka_unit_test(every_preset_is_a_server_that_can_be_built),
        cmocka_unit_test(an_unknown_gpu_is_told_how_to_be_defined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
