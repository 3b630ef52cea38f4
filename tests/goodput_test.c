/* Goodput against published runs and a simulation of failures. */
#include "studies/train/study.h"
#include "tests/support/cases.h"
#include "workloads/training/goodput.h"

static fc_job_goodput goodput_of(const char *assignments) {
    fc_case loaded;
    load_case(&loaded, "%s", assignments);
    fc_costs costs;
    fc_case_costs(&loaded, FC_STORES_CHECKPOINTS, 0, &costs);
    fc_job_goodput goodput;
    const fc_hazards hazards =
        fc_hazards_of(&loaded.scenario.reliability, &loaded.system, &costs, 405e9);
    fc_job_goodput_evaluate(&hazards, loaded.allocation.gpus, &goodput);
    return goodput;
}

static double fabric_failures_per_s(const fc_job_goodput *goodput) {
    return goodput->failures_per_s[FC_FAILURE_NIC] + goodput->failures_per_s[FC_FAILURE_CABLE] +
           goodput->failures_per_s[FC_FAILURE_SWITCH];
}

/* Llama 3 had 419 unexpected interruptions in 54 days, a tenth from the network, and trained for
 * over 90% of the time. The cable and switch rates come from another operator. */
TEST(the_defaults_give_llama_3s_run) {
    const fc_job_goodput goodput = goodput_of("cluster.gpus=16384");
    assert_near(54 * FC_SECONDS_PER_DAY / goodput.mtbf_s, 419, 0.06);
    assert_between(fabric_failures_per_s(&goodput) * goodput.mtbf_s, 0.08, 0.15);
    assert_between(goodput.useful, 0.89, 0.93);
}

TEST(a_fabric_with_fewer_parts_fails_less) {
    const fc_job_goodput full = goodput_of("cluster.gpus=16384");
    const fc_job_goodput rails = goodput_of("cluster.gpus=16384 network.topology=rail-only");
    assert_near(rails.failures_per_s[FC_FAILURE_CABLE] / full.failures_per_s[FC_FAILURE_CABLE],
                2.0 / 3, 1e-9);
    const fc_job_goodput node = goodput_of("cluster.gpus=8");
    assert_near(fabric_failures_per_s(&node), 0, 0);
}

TEST(the_formula_agrees_with_a_simulation) {
    static const char *const cases[] = {"cluster.gpus=16384",
                                        "cluster.gpus=131072 reliability.checkpoint_pause=5min",
                                        "cluster.gpus=16384 reliability.checkpoint_interval=4h"};
    test_random random = {3};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        const fc_job_goodput goodput = goodput_of(cases[i]);
        const double period_s = goodput.interval_s + goodput.checkpoint_s;
        double wall_s = 0;
        double kept_periods = 0;
        enum { FAILURES = 100000, RESTART_S = 600 };
        for (int failure = 0; failure < FAILURES; failure++) {
            const double up_s = -goodput.mtbf_s * log(random_uniform(&random));
            kept_periods += floor(up_s / period_s);
            wall_s += up_s + RESTART_S;
        }
        assert_near(goodput.useful, kept_periods * goodput.interval_s / wall_s, 0.01);
        assert_near(goodput.restarting, (double)FAILURES * RESTART_S / wall_s, 0.01);
        assert_near(goodput.useful + goodput.checkpointing + goodput.redoing + goodput.restarting,
                    1, 1e-12);
    }
}

TEST(no_interval_beats_the_automatic_one) {
    test_random random = {7};
    fc_case loaded;
    load_case(&loaded, "cluster.gpus=4096");
    fc_costs costs;
    fc_case_costs(&loaded, FC_STORES_CHECKPOINTS, 0, &costs);
    for (int trial = 0; trial < 500; trial++) {
        fc_reliability_spec spec = loaded.scenario.reliability;
        spec.mtbf_s[FC_FAILURE_GPU] = random_log_uniform(&random, 1e7, 1e10);
        spec.checkpoint_pause_s = random_log_uniform(&random, 0.1, 1000);
        const fc_hazards hazards = fc_hazards_of(&spec, &loaded.system, &costs, 70e9);
        fc_job_goodput best;
        fc_job_goodput_evaluate(&hazards, loaded.allocation.gpus, &best);
        spec.interval_s = best.interval_s * random_log_uniform(&random, 0.3, 3);
        fc_job_goodput other;
        fc_job_goodput_evaluate(&hazards, loaded.allocation.gpus, &other);
        assert_between(other.useful, 0, best.useful * 1.0001);
    }
}

TEST(failures_can_be_left_out) {
    const char *const job = "model.preset=llama-3.1-8b cluster.gpus=1024";
    assert_near(study_number(&fc_train_study, "days", "%s reliability.failures=off", job),
                study_number(&fc_train_study, "failure_free_days", "%s", job), 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults_give_llama_3s_run),
        cmocka_unit_test(a_fabric_with_fewer_parts_fails_less),
        cmocka_unit_test(the_formula_agrees_with_a_simulation),
        cmocka_unit_test(no_interval_beats_the_automatic_one),
        cmocka_unit_test(failures_can_be_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
