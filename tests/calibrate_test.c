#include <stdio.h>

#include "calibration/calibrate/calibrate.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

#define TRIAL "examples/trial.json examples/trial-synthetic.txt"
#define HEADER "cluster.gpus,collective.op,collective.size,measured_s\n"

static double random_normal(test_random *random) {
    return sqrt(-2 * log(random_uniform(random))) * cos(2 * M_PI * random_uniform(random));
}

static fc_setting setting(const char *name, double value) {
    fc_setting made = {.value = {value}};
    assert_int_equal(fc_key_find(name, &made.key, NULL), FC_OK);
    return made;
}

typedef struct {
    const char *planted; /* assignments, as load_case takes them */
    double noise;
    double smallest_bytes, largest_bytes;
} cluster;

/* AllReduce sweeps on 2 and 4 nodes. */
static void run_sweeps(cluster truth, test_random *random, fc_measurements *set) {
    fc_case planted;
    load_case(&planted, "%s", truth.planted);
    for (int gpus = 16; gpus <= 32; gpus *= 2) {
        for (int step = 0; ldexp(truth.smallest_bytes, step) <= truth.largest_bytes; step++) {
            const fc_setting settings[] = {
                setting("cluster.gpus", gpus),
                setting("collective.size", ldexp(truth.smallest_bytes, step))};
            fc_measurement row = {.settings = settings, .setting_count = 2};
            fc_reading reading;
            assert_int_equal(fc_measurement_predict(&row, &planted, &reading, NULL), FC_OK);
            row.measured_s = reading.time_s * exp(truth.noise * random_normal(random));
            assert_int_equal(fc_measurements_add(set, &row, NULL), FC_OK);
        }
    }
}

typedef struct {
    fc_measurements set;
    fc_calibration calibration;
} outcome;

static void calibrate(outcome *self, const char *wanted) {
    static const fc_inputs defaults;
    fc_error error;
    if (fc_calibrate(&self->set, &defaults, &wanted, wanted != NULL, &self->calibration, &error) !=
        FC_OK) {
        fail_msg("%s", error.message);
    }
}

static void release(outcome *self) {
    fc_calibration_free(&self->calibration);
    fc_arena_free(&self->set.arena);
}

static fc_estimate estimate_of(const outcome *self, const char *name) {
    for (size_t j = 0; j < self->calibration.estimate_count; j++) {
        if (fc_key_equal(self->calibration.estimates[j].constant.key, setting(name, 0).key)) {
            return self->calibration.estimates[j];
        }
    }
    fail_msg("%s was not considered", name);
    return (fc_estimate){0};
}

static double forecast_s(const fc_inputs *inputs, fc_op op, double gpus, double size_bytes) {
    const fc_setting settings[] = {setting("cluster.gpus", gpus), setting("collective.op", op),
                                   setting("collective.size", size_bytes)};
    fc_case input = {.inputs = inputs};
    fc_reading reading;
    assert_int_equal(
        fc_measurement_predict(&(fc_measurement){.settings = settings, .setting_count = 3}, &input,
                               &reading, NULL),
        FC_OK);
    return reading.time_s;
}

/* Above 80% efficiency the copy channels are the limit, and the link leaves no trace.
 * Of 40 intervals of 95%, five or more miss less than one time in twenty. */
static void check_planted_values_come_back(const char *wanted) {
    test_random random = {11};
    int held = 0;
    for (int trial = 0; trial < 20; trial++) {
        const double efficiency = 0.4 + 0.35 * random_uniform(&random);
        const double hop_s = random_log_uniform(&random, 2e-6, 12e-6);
        char planted[128];
        snprintf(planted, sizeof planted,
                 "network.transport_efficiency=%.6f network.hop_overhead=%.6gs", efficiency, hop_s);
        outcome fit = {0};
        run_sweeps((cluster){planted, 0.03, 8, 8e9}, &random, &fit.set);
        calibrate(&fit, wanted);
        const fc_estimate wire = estimate_of(&fit, "network.transport_efficiency");
        const fc_estimate hop = estimate_of(&fit, "network.hop_overhead");
        held += (wire.low <= efficiency && efficiency <= wire.high) +
                (hop.low <= hop_s && hop_s <= hop.high);
        assert_between(wire.high / wire.low, 1, 1.3);
        assert_between(hop.high / hop.low, 1, 1.5);
        release(&fit);
    }
    assert_between(held, 36, 40);
}

TEST(named_parameters_come_back_within_their_intervals) {
    check_planted_values_come_back("network.transport_efficiency,network.hop_overhead");
}

TEST(planted_parameters_are_found_without_being_named) {
    check_planted_values_come_back(NULL);
}

TEST(a_physical_parameter_on_auto_is_fitted_from_a_first_guess) {
    outcome fit = {0};
    run_sweeps((cluster){"network.credit_window=12KiB", 0.01, 1 << 24, 8e9}, &(test_random){1},
               &fit.set);
    calibrate(&fit, "network.credit_window=20KiB");
    const fc_estimate window = estimate_of(&fit, "network.credit_window");
    assert_between(12 * 1024, window.low, window.high);
    assert_between(window.high / window.low, 1, 1.1);
    release(&fit);
}

TEST(outliers_are_named_and_do_not_move_the_fit) {
    outcome fit = {0};
    run_sweeps((cluster){"network.hop_overhead=6us", 0.02, 8, 8e9}, &(test_random){2}, &fit.set);
    for (size_t i = 3; i < fit.set.count; i += 10) {
        fit.set.rows[i].measured_s *= 10;
    }
    calibrate(&fit, "network.hop_overhead");
    assert_near(estimate_of(&fit, "network.hop_overhead").constant.value, 6e-6, 0.03);
    fc_document document = {0};
    assert_int_equal(fc_calibration_describe(&fit.calibration, &document, NULL), FC_OK);
    bool named = false;
    for (size_t i = 0; i < document.block_count; i++) {
        named = named || (document.blocks[i].kind == FC_BLOCK_PARAGRAPH &&
                          strstr(document.blocks[i].text, "6 rows lie far") != NULL);
    }
    assert_true(named);
    fc_arena_free(&document.arena);
    release(&fit);
}

TEST(small_messages_leave_bandwidth_alone_and_large_ones_latency) {
    static const fc_inputs defaults;
    outcome small = {0};
    run_sweeps((cluster){"network.hop_overhead=9us", 0.03, 8, 4096}, &(test_random){3}, &small.set);
    calibrate(&small, NULL);
    assert_int_equal(estimate_of(&small, "network.transport_efficiency").identification,
                     FC_UNIDENTIFIED);
    assert_near(forecast_s(&small.calibration.inputs, FC_OP_ALLREDUCE, 64, 8e9),
                forecast_s(&defaults, FC_OP_ALLREDUCE, 64, 8e9), 0.02);
    release(&small);

    outcome large = {0};
    run_sweeps((cluster){"network.transport_efficiency=0.6", 0.02, 1 << 29, 2e10},
               &(test_random){4}, &large.set);
    calibrate(&large, NULL);
    assert_near(forecast_s(&large.calibration.inputs, FC_OP_ALLREDUCE, 4096, 8),
                forecast_s(&defaults, FC_OP_ALLREDUCE, 4096, 8), 0.1);
    release(&large);
}

TEST(noise_alone_does_not_wreck_what_the_trial_never_ran) {
    static const fc_inputs defaults;
    test_random random = {5};
    for (int trial = 0; trial < 5; trial++) {
        outcome fit = {0};
        run_sweeps((cluster){"cluster.gpu=h100", 0.08, 8, 8e9}, &random, &fit.set);
        calibrate(&fit, NULL);
        for (int i = 0; i < 100; i++) {
            const fc_op op = (fc_op)random_count(&random, FC_OP_ALLREDUCE, FC_OP_REDUCE);
            const double gpus = ldexp(16, (int)random_count(&random, 0, 8));
            const double size_bytes = random_log_uniform(&random, 8, 1e10);
            assert_near(forecast_s(&fit.calibration.inputs, op, gpus, size_bytes),
                        forecast_s(&defaults, op, gpus, size_bytes), 0.25);
        }
        release(&fit);
    }
}

TEST(training_steps_are_calibrated_too) {
    shell_ok(
        "fabricast train --set model.preset=llama-3.1-8b --set training.matmul_efficiency=70%% "
        "--set training.tp=2 --set training.micro_batch=1 --sweep cluster.gpus=8,16,32 --sweep "
        "training.seq_len=2048,8192 "
        "--columns cluster.gpus,training.seq_len,step_time_s --format csv | sed "
        "1s/step_time_s/measured_s/ > $SCRATCH/steps.csv");
    shell_ok("fabricast calibrate $SCRATCH/steps.csv --set model.preset=llama-3.1-8b --set "
             "training.tp=2 --set training.micro_batch=1 -o $SCRATCH/steps.json");
    static const char forecast[] =
        "fabricast train examples/trial.json %s --columns days --format csv";
    assert_near(csv_number(shell_ok(forecast, "--calibration $SCRATCH/steps.json"), 0, "days"),
                csv_number(shell_ok(forecast, "--set training.matmul_efficiency=70%"), 0, "days"),
                0.04);
}

static const char *large_allreduce(const char *options) {
    return shell_ok(
        "fabricast collective examples/trial.json --set collective.size=8GiB %s --columns "
        "time_s,time_p10_s,time_p90_s,basis --format csv",
        options);
}

TEST(the_worked_example_forecasts_512_nodes_from_four) {
    const char *summary = shell_ok("fabricast calibrate " TRIAL " -o $SCRATCH/fit.json");
    assert_contains(summary, "95% interval");
    assert_contains(summary, "Left unchanged");
    assert_contains(summary, "_perf -b 8 -e 8G");
    const double truth_s = csv_number(
        large_allreduce("--set network.transport_efficiency=70% --set network.hop_overhead=6us"), 0,
        "time_s");
    const char *fitted = large_allreduce("--calibration $SCRATCH/fit.json");
    assert_near(csv_number(fitted, 0, "time_s"), truth_s, 0.03);
    assert_true(csv_number(large_allreduce(""), 0, "time_s") < 0.9 * truth_s);
    assert_between(truth_s, csv_number(fitted, 0, "time_p10_s"),
                   csv_number(fitted, 0, "time_p90_s"));
    assert_string_equal(csv_text(fitted, 0, "basis"), "calibrated at a smaller scale");
}

TEST(a_second_calibration_includes_the_first) {
    shell_ok("fabricast calibrate " TRIAL
             " --calibration tests/fixtures/calibration-v1.json -o $SCRATCH/both.json");
    shell_ok("grep -q training.matmul_efficiency $SCRATCH/both.json && grep -q megatron "
             "$SCRATCH/both.json");
    large_allreduce("--calibration $SCRATCH/both.json");
}

TEST(a_version_1_file_opens_and_applies_only_to_its_hardware) {
#define STORED "--calibration tests/fixtures/calibration-v1.json "
    static const char *const pairs[][2] = {
        {STORED, "--set collective.launch_time=8us --set network.hop_overhead=6us --set "
                 "network.transport_efficiency=85%"},
        {STORED "--set network.link=roce-400g",
         "--set network.link=roce-400g --set collective.launch_time=8us"},
        {STORED "--set cluster.gpu=mi300x --set network.link=roce-400g",
         "--set cluster.gpu=mi300x --set network.link=roce-400g"}};
    for (size_t i = 0; i < FC_COUNT_OF(pairs); i++) {
        assert_string_equal(csv_text(large_allreduce(pairs[i][0]), 0, "time_s"),
                            csv_text(large_allreduce(pairs[i][1]), 0, "time_s"));
    }
    const shell_result other =
        shell("fabricast collective " STORED
              "--set network.link=roce-400g --set cluster.gpus=16 --format csv");
    assert_contains(other.err, "other hardware");
    assert_contains(other.err, "network.hop_overhead");
}

TEST(bad_calibration_files_are_refused) {
    static const char *const cases[][2] = {
        {"{\"version\": 2, \"constants\": []}", "version 1"},
        {"{\"cluster\": {\"gpus\": 8}}", "not a calibration"},
        {"{\"version\": 1, \"constants\": [{\"key\": \"network.rate\", \"value\": 1e9, \"scop\": "
         "\"x\"}]}",
         "scop"},
        {"{\"version\": 1, \"constants\": [{\"key\": \"network.transport_efficiency\", \"value\": "
         "7}]}",
         "transport_efficiency"},
        {"{\"version\": 1, \"constants\": [], \"fitted_on\": [{\"gpu\": \"h100\"}]}", "needs gpu"},
        {"{\"version\": 1, \"constants\": [], \"fitted_on\": [7]}", "needs gpu"}};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        assert_contains(shell_refused("fabricast collective --calibration %s",
                                      scratch_file("bad.json", cases[i][0])),
                        cases[i][1]);
    }
}

TEST(one_measurement_gives_an_overall_level) {
#define JOB "--set model.preset=llama-3.1-8b --set cluster.gpus=16 --set training.global_batch=64 "
    static const char step[] = "fabricast train " JOB "%s --columns step_time_s --format csv";
    const double usual_s = csv_number(shell_ok(step, ""), 0, "step_time_s");
    shell_ok("printf 'measured_s\\n%g\\n' | fabricast calibrate - " JOB "-o $SCRATCH/one.json",
             1.4 * usual_s);
    assert_near(csv_number(shell_ok(step, "--calibration $SCRATCH/one.json"), 0, "step_time_s"),
                1.4 * usual_s, 0.02);
}

TEST(a_jobs_own_log_calibrates_it) {
    shell_ok("fabricast calibrate examples/megatron-70b.txt --set cluster.gpu=h100 -o "
             "$SCRATCH/job.json");
    const char *csv =
        shell_ok("fabricast validate examples/megatron-70b.txt --set cluster.gpu=h100 "
                 "--calibration $SCRATCH/job.json --format csv");
    assert_between(csv_number(csv, 0, "error_pct"), -2.5, 2.5);
    csv = shell_ok("fabricast train --set training.log=examples/megatron-70b.txt --calibration "
                   "$SCRATCH/job.json --columns basis --format csv");
    assert_string_equal(csv_text(csv, 0, "basis"), "calibrated");
}

TEST(a_slow_stack_is_slow_on_every_gpu) {
    shell_ok("fabricast train " JOB "--set training.stack_slowdown=1.3 --sweep training.tp=1,2,4 "
             "--columns training.tp,step_time_s --format csv | sed 1s/step_time_s/measured_s/ | "
             "fabricast calibrate - " JOB "-o $SCRATCH/slow.json");
    static const char days[] = "fabricast train " JOB "--sweep cluster.gpu=h100,h200,b200,mi300x "
                               "%s --columns days --format csv";
    const char *usual = shell_ok(days, "");
    const char *slow = shell_ok(days, "--calibration $SCRATCH/slow.json");
    for (size_t row = 0; row < 4; row++) {
        assert_near(csv_number(slow, row, "days"), 1.3 * csv_number(usual, row, "days"), 0.04);
    }
}

#define SWEEP(gpus)                                                                               \
    "fabricast collective --set network.transport_efficiency=50%% --sweep cluster.gpus=" gpus     \
    " --sweep collective.size=8..8GiB:x2 --columns cluster.gpus,collective.size,time_s --format " \
    "csv | sed 1s/time_s/measured_s/ | fabricast calibrate - --set collective.op=allreduce "

TEST(two_nodes_cannot_tell_the_fabrics_apart_until_one_node_is_run) {
    const char *said = shell_ok(SWEEP("16") "-o $SCRATCH/two.json");
    assert_contains(said, "Two explanations");
    assert_contains(said, "mpirun -np 8 all_reduce_perf");
    const double slow_network_s =
        csv_number(large_allreduce("--set network.transport_efficiency=50%"), 0, "time_s");
    const double slow_nodes_s = csv_number(large_allreduce(""), 0, "time_s");
    const char *open = large_allreduce("--calibration $SCRATCH/two.json");
    assert_near(csv_number(open, 0, "time_s"), slow_network_s, 0.05);
    assert_true(csv_number(open, 0, "time_p10_s") < 1.15 * slow_nodes_s);

    said = shell_ok(SWEEP("8,16") "--calibration $SCRATCH/two.json -o $SCRATCH/settled.json");
    assert_null(strstr(said, "Two explanations"));
    const char *settled = large_allreduce("--calibration $SCRATCH/settled.json");
    assert_true(csv_number(settled, 0, "time_p10_s") > 1.3 * slow_nodes_s);
}

TEST(slow_middle_sizes_leave_large_ones_alone) {
    static const fc_inputs defaults;
    outcome fit = {0};
    run_sweeps((cluster){"cluster.gpu=h100", 0.02, 8, 1 << 26}, &(test_random){6}, &fit.set);
    for (size_t i = 0; i < fit.set.count; i++) {
        fit.set.rows[i].measured_s *= fit.set.rows[i].settings[1].value.number > 1e6 ? 1.3 : 1;
    }
    calibrate(&fit, NULL);
    assert_near(forecast_s(&fit.calibration.inputs, FC_OP_ALLREDUCE, 32, 8e9),
                forecast_s(&defaults, FC_OP_ALLREDUCE, 32, 8e9), 0.03);
    release(&fit);
}

TEST(very_noisy_sweeps_give_a_fit_and_a_wide_range) {
    outcome fit = {0};
    run_sweeps((cluster){"cluster.gpu=h100", 0.6, 8, 8e9}, &(test_random){7}, &fit.set);
    calibrate(&fit, NULL);
    const fc_trial *trial = fit.calibration.inputs.trials;
    assert_true(trial != NULL && trial->error_share > 1);
    release(&fit);
}

TEST(a_plan_is_told_when_only_some_candidates_are_calibrated) {
    static const char plan[] =
        "fabricast plan --set model.preset=llama-3.1-8b --set goal.deadline=200d --set "
        "goal.candidate_links=%s --calibration tests/fixtures/calibration-v1.json --format csv";
    assert_contains(shell(plan, "ib-ndr,roce-400g").err, "reaches ib-ndr, but roce-400g only");
    assert_null(strstr(shell(plan, "roce-200g,roce-400g").err, "uneven"));
}

TEST(a_calibration_vouches_only_for_the_settings_that_it_saw) {
    shell_ok("fabricast calibrate " TRIAL " --set network.load=5%% -o $SCRATCH/busy.json");
#define BUSY "--calibration $SCRATCH/busy.json --set network.load=5% "
    assert_contains(csv_text(large_allreduce(BUSY), 0, "basis"), "calibrated");
    assert_string_equal(
        csv_text(large_allreduce(BUSY "--set network.trunk_length=80km"), 0, "basis"),
        "unmeasured network.trunk_length");
}

TEST(useless_data_gets_a_message_and_no_file) {
    static const char *const cases[][2] = {
        {HEADER, "no measurements"},
        {HEADER "16,allreduce,8,0.001\n16,allreduce,1MiB,0.001\n16,allreduce,1GiB,0.001\n",
         "constant"},
        {HEADER "16,allreduce,8,0.1\n16,allreduce,1MiB,0.001\n16,allreduce,1GiB,0.00001\n",
         "contradictory"},
        {HEADER "16,allreduce,1GiB,0.0004\n16,allreduce,2GiB,0.0008\n16,allreduce,4GiB,0.0016\n",
         "as fast as its links"},
        {HEADER "16,allreduce,1GiB,0.005\n16,allreduce,2GiB,0.01\n16,allreduce,4GiB,0.02\n"
                "16,allreduce,1GiB,0.05\n16,allreduce,2GiB,0.1\n16,allreduce,4GiB,0.2\n",
         "contradict"}};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        assert_contains(shell_refused("fabricast calibrate %s -o $SCRATCH/none.json",
                                      scratch_file("data.csv", cases[i][0])),
                        cases[i][1]);
        shell_ok("test ! -e $SCRATCH/none.json");
    }
}

TEST(parameters_that_cannot_be_fitted_are_refused_by_name) {
    static const char *const cases[][2] = {
        {"network.hop_overheat", "network.hop_overhead"},
        {"cluster.gpus", "not a continuous quantity"},
        {"network.credit_window", "first guess"},
        {"network.rate --set network.rate=400Gb/s", "set in the scenario"},
        {"training.matmul_efficiency", "cannot identify training.matmul_efficiency"}};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        assert_contains(shell_refused("fabricast calibrate " TRIAL " --fit %s", cases[i][0]),
                        cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(named_parameters_come_back_within_their_intervals),
        cmocka_unit_test(planted_parameters_are_found_without_being_named),
        cmocka_unit_test(a_physical_parameter_on_auto_is_fitted_from_a_first_guess),
        cmocka_unit_test(outliers_are_named_and_do_not_move_the_fit),
        cmocka_unit_test(small_messages_leave_bandwidth_alone_and_large_ones_latency),
        cmocka_unit_test(noise_alone_does_not_wreck_what_the_trial_never_ran),
        cmocka_unit_test(training_steps_are_calibrated_too),
        cmocka_unit_test(the_worked_example_forecasts_512_nodes_from_four),
        cmocka_unit_test(a_second_calibration_includes_the_first),
        cmocka_unit_test(a_version_1_file_opens_and_applies_only_to_its_hardware),
        cmocka_unit_test(bad_calibration_files_are_refused),
        cmocka_unit_test(one_measurement_gives_an_overall_level),
        cmocka_unit_test(a_jobs_own_log_calibrates_it),
        cmocka_unit_test(a_slow_stack_is_slow_on_every_gpu),
        cmocka_unit_test(two_nodes_cannot_tell_the_fabrics_apart_until_one_node_is_run),
        cmocka_unit_test(slow_middle_sizes_leave_large_ones_alone),
        cmocka_unit_test(very_noisy_sweeps_give_a_fit_and_a_wide_range),
        cmocka_unit_test(a_plan_is_told_when_only_some_candidates_are_calibrated),
        cmocka_unit_test(a_calibration_vouches_only_for_the_settings_that_it_saw),
        cmocka_unit_test(useless_data_gets_a_message_and_no_file),
        cmocka_unit_test(parameters_that_cannot_be_fitted_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
