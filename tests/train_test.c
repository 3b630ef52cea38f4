/* The `train` command as a user runs it, and its accuracy on published runs. */
#include <stdlib.h>

#include "tests/support/shell.h"

#define LLAMA "fabricast train --set model.preset=llama-3.1-70b --set cluster.gpus=512 "
#define OPTICAL "--set network.topology=optical-alternating "

static double number(const char *command, const char *column) {
    return csv_number(shell_ok("%s --format csv --columns %s", command, column), 0, column);
}

TEST(the_answer_comes_first_then_where_the_time_goes) {
    const char *text = shell_ok(
        "fabricast train --set model.preset=llama-3.1-405b --set cluster.gpus=8192 --explain");
    const char *const in_order[] = {"Llama 3.1 405B trains on 15T tokens in",
                                    "sequences of 8,192 tokens",
                                    "80% range",
                                    "(auto)",
                                    "Pipeline bubble",
                                    "The largest loss",
                                    "Activations",
                                    "The gain is small"};
    for (size_t i = 0; i < FC_COUNT_OF(in_order); i++) {
        assert_contains(text, in_order[i]);
        text = strstr(text, in_order[i]);
    }
    assert_contains(shell_ok(LLAMA "--explain"), "Without failures");
}

TEST(days_follow_from_the_step_and_the_goodput) {
    const double step_s = number(LLAMA, "step_time_s");
    const double failure_free = 15e12 / (number(LLAMA, "global_batch") * 8192) * step_s / 86400;
    assert_near(number(LLAMA, "failure_free_days"), failure_free, 1e-6);
    assert_near(number(LLAMA, "days"), failure_free / number(LLAMA, "goodput"), 1e-6);
    assert_between(step_s, number(LLAMA, "step_time_p10_s"), number(LLAMA, "step_time_p90_s"));
    assert_between(number(LLAMA, "days"), number(LLAMA, "days_p10"), number(LLAMA, "days_p90"));
}

TEST(a_worse_network_lengthens_the_days) {
    const double days = number(LLAMA, "days");
    assert_true(number(LLAMA "--set network.credit_window=4KiB", "days") > 1.02 * days);
    const char *experts = "fabricast train --set model.preset=deepseek-v3 --set cluster.gpus=2048";
    const char *csv = shell_ok("%s --sweep network.oversubscription=1,8 --format csv", experts);
    assert_true(csv_number(csv, 1, "days") > csv_number(csv, 0, "days"));
}

TEST(layouts_that_cannot_run_name_the_setting) {
    const struct {
        const char *options, *message;
    } rows[] = {
        {"--set training.tp=2 --set training.pp=3", "it must divide cluster.gpus, 512"},
        {"--set training.tp=3", "it must divide the 64 heads"},
        {"--set training.tp=128", "it must divide the 64 heads"},
        {"--set training.pp=128", "at most the 80 layers"},
        {"--set training.ep=2", "the model has no experts"},
        {"--set training.cp=2 --set training.seq_len=4097", "it must divide training.seq_len"},
        {"--set training.tp=8 --set training.pp=4 --set training.global_batch=100",
         "it must be a multiple of 16"},
        {"--set training.pp=1 --set training.vpp=2", "without a pipeline"},
        {"--set training.pp=8 --set training.vpp=16", "at most 82 virtual stages"},
        {"--set training.vpp=2 --set training.schedule=gpipe", "when training.schedule is gpipe"},
        {"--set training.pp=1 --set training.schedule=dualpipe", "even number"},
        {"--set training.shard_group=7 --set training.tp=8 --set training.pp=4 --set "
         "training.global_batch=2048",
         "training.shard_group is 7"},
        {"--set training.shard_group=8 --set training.zero=0", "shards nothing"},
        {"--set cluster.gpu=a100-80gb --set training.precision=fp8", "use bf16 or fp16"},
        {"--set model.preset=mixtral-8x7b --set training.ep=16", "must divide the 8 experts"},
        {OPTICAL "--set training.pp=2", "does not alternate"},
        {OPTICAL "--set training.zero=3", "does not alternate"},
        {OPTICAL "--set training.tp=16", "does not alternate"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(rows); i++) {
        assert_contains(shell_refused(LLAMA "%s", rows[i].options), rows[i].message);
    }
    assert_contains(shell_refused("fabricast train"), "model.preset");
}

TEST(a_model_that_does_not_fit_says_by_how_much_and_what_helps) {
    const char *message = shell_refused(LLAMA "--set training.tp=1 --set training.pp=1");
    assert_contains(message, "does not fit in memory by");
    assert_contains(message, "a larger training.tp");
    const char *csv = shell_ok(LLAMA "--set training.pp=1 --sweep training.tp=1,8 --format csv");
    assert_contains(csv_text(csv, 0, "status"), "does not fit");
    assert_string_equal(csv_text(csv, 0, "step_time_s"), "");
    assert_near(csv_number(csv, 0, "parameters"), 70.55e9, 0.001);
    assert_true(csv_number(csv, 0, "memory_bytes") > 6 * 70.55e9);
    assert_string_equal(csv_text(csv, 1, "status"), "ok");
}

TEST(a_change_that_is_said_to_fit_does) {
    const struct {
        const char *options, *cure;
    } rows[] = {
        {"--set training.tp=1 --set training.pp=1", "training.zero=3"},
        {"--set training.tp=8 --set training.pp=4 --set training.micro_batch=4 "
         "--set training.recompute=none",
         "training.micro_batch=2"},
        {"--set training.tp=8 --set training.pp=2 --set training.seq_len=1048576", "training.cp=8"},
        {"--set model.preset=llama-3.1-405b --set training.tp=8 --set training.pp=8 "
         "--set training.cp=2 --set training.vpp=8 --set training.recompute=none --set "
         "training.memory_savers=off --set training.global_batch=2048",
         "training.recompute=selective"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(rows); i++) {
        const char *cures = strstr(shell_refused(LLAMA "%s", rows[i].options), "it fits with");
        assert_non_null(cures);
        assert_contains(cures, rows[i].cure);
        shell_ok(LLAMA "%s --set %s", rows[i].options, rows[i].cure);
    }
    /* Sixteen bytes for each of 70 billion weights exceed eight GPUs however they are split. */
    assert_null(strstr(shell_refused(LLAMA "--set cluster.gpus=8"), "it fits with"));
}

/* 16,777,216 tokens are 128 sequences of 131,072, and the window is 0.71 to 1.41 times that. */
TEST(the_automatic_batch_keeps_to_its_window_and_says_when_that_binds) {
    assert_between(
        number("fabricast train --set model.preset=llama-3.1-405b --set cluster.gpus=16384 "
               "--set training.seq_len=131072 --set training.cp=16",
               "global_batch"),
        91, 181);
    assert_between(number(LLAMA "--set cluster.gpus=27648", "global_batch"), 1448, 2896);
    assert_contains(shell_ok(LLAMA "--set cluster.gpus=27648"), "The batch limit binds");
    assert_null(strstr(shell_ok(LLAMA), "The batch limit binds"));
    assert_between(number(LLAMA "--set goal.max_batch=600", "global_batch"), 300, 600);
}

/* DeepSeek-V3's embedding, 61 layers, prediction layer and output layer fill 64 chunks. */
TEST(a_prediction_layer_may_have_a_virtual_stage) {
    assert_near(number("fabricast train --set model.preset=deepseek-v3 --set cluster.gpus=2048 "
                       "--set training.pp=16 --set training.vpp=4",
                       "vpp"),
                4, 0);
}

#define STAGES                                                                                    \
    LLAMA "--set cluster.gpu=b200 --set cluster.gpus=96 --set training.tp=8 --set training.pp=3 " \
          "--set training.vpp=9 --set training.micro_batch=1 --set training.recompute=none "

/* Megatron's first stage holds min(2(p - 1) + (v - 1)n + 1, m x v) chunks. Six micro-batches go in
 * groups of 3, which is 29 chunks; five can only go all together, which is 45. */
TEST(a_given_layout_is_priced_as_its_stack_would_run_it_or_refused) {
    const char *const five = STAGES "--set training.global_batch=20";
    assert_near(number(five, "activations_bytes") /
                    number(STAGES "--set training.global_batch=24", "activations_bytes"),
                45.0 / 29, 1e-6);
    assert_contains(shell_ok("%s", five), "groups of 5");
    assert_contains(shell_refused("%s --set cluster.memory=40GB", five), "groups of 5");
    assert_contains(
        shell_refused(STAGES "--set training.global_batch=28 --set training.stack=fsdp"),
        "2 does not divide 7");
    assert_contains(shell_refused(LLAMA "--set training.cp=2 --set training.seq_len=8194"),
                    "a multiple of 4");
    assert_contains(shell_ok(LLAMA "--set training.pp=4 --set training.zero=2"), "at most ZeRO 1");
    assert_near(number(LLAMA "--set training.zero=2", "pp"), 1, 0);
}

TEST(megatron_does_not_hide_expert_traffic_under_full_recomputation) {
#define MIXTRAL                                                                                   \
    "fabricast train --set model.preset=mixtral-8x7b --set cluster.gpus=64 --set training.tp=1 "  \
    "--set training.pp=1 --set training.ep=8 --set training.micro_batch=1 --set training.zero=3 " \
    "--set training.global_batch=512 --set training.recompute=full "
    const double exposed_s = number(MIXTRAL, "exposed_ep_s");
    assert_near(exposed_s, number(MIXTRAL "--set training.overlap=off", "exposed_ep_s"), 1e-6);
    assert_true(number(MIXTRAL "--set training.overlaps_recomputed_experts=on", "exposed_ep_s") <
                0.9 * exposed_s);
}

TEST(a_layout_that_needs_more_racks_says_so_first) {
    const char *text =
        shell_ok("fabricast train --set model.preset=deepseek-v3 --set cluster.gpu=gb200 "
                 "--set cluster.gpus=1152 --set training.ep=64 --set training.tp=1 "
                 "--set training.pp=6 --set training.global_batch=18432 | head -3");
    assert_contains(text, "1,296");
}

/* Days go nearly as 1 / GPUs, so half to twice the GPUs is twice to half the days. */
TEST(a_range_of_sizes_lays_out_each_size) {
    const char *const ranged = LLAMA "--range cluster.gpus=256..1024";
    const double days = number(LLAMA, "days");
    assert_near(number(ranged, "days_p10"), days / 2, 0.1);
    assert_near(number(ranged, "days_p90"), days * 2, 0.1);
}

TEST(advice_and_notes_suit_the_case) {
    assert_contains(shell_ok(LLAMA), "expected: GPUs");
    assert_contains(shell_ok(LLAMA "--set training.alltoall_offload=on"),
                    "training.alltoall_offload changes nothing here");
    const char *one_node = shell_ok("fabricast train --set model.preset=qwen3-30b-a3b "
                                    "--set cluster.gpu=b300 --set cluster.gpus=8");
    assert_contains(one_node, "scale-up fabric");
    assert_contains(one_node, "training.tuning=stock");
    assert_null(strstr(one_node, "0.000"));
}

TEST(a_config_file_takes_the_presets_title_away) {
    assert_contains(shell_ok(LLAMA "--set model.hf_config=tests/fuzz/seeds/config/dense.json"),
                    "The model trains");
}

TEST(a_saved_scenario_holds_the_chosen_layout) {
    shell_ok(LLAMA "--save \"$SCRATCH/saved.json\"");
    const char *saved = "fabricast train \"$SCRATCH/saved.json\"";
    assert_near(number(saved, "days"), number(LLAMA, "days"), 0);
    assert_null(strstr(shell_ok("%s", saved), "(auto)"));
}

/* Amdahl's law: a gain of 17% from an AllReduce s times as fast needs an exposed share of
 * (1 - 1/1.17) / (1 - 1/s), which is 29% at s = 2 and 56% at s = 1.35. */
TEST(the_bert_gain_needs_a_large_exposed_allreduce) {
    const char *bert = "fabricast train examples/bert-sharp.json";
    assert_near(number(bert, "sharp_speedup"), 1.17, 0.04);
    assert_between(number(bert, "exposed_dp_share_off"), 0.29, 0.60);
}

enum { MAX_ROWS = 512 };

static int by_size(const void *left, const void *right) {
    const double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

/* Of the rows whose `key` cell is `value` (or is not, if `matches` is false). */
static double error_quantile(const char *csv, const char *column, const char *key,
                             const char *value, bool matches, double probability) {
    double errors[MAX_ROWS];
    size_t count = 0;
    const size_t rows = csv_row_count(csv);
    for (size_t row = 0; row < rows && count < MAX_ROWS; row++) {
        if ((strcmp(csv_text(csv, row, key), value) == 0) == matches) {
            errors[count++] = fabs(csv_number(csv, row, column));
        }
    }
    assert_true(count > 0);
    qsort(errors, count, sizeof errors[0], by_size);
    return errors[(size_t)ceil(probability * (double)(count - 1))];
}

TEST(published_runs_are_predicted_within_the_targets) {
    const char *csv =
        shell_ok("fabricast validate '%s' --format csv", shared_path("measured/training.csv"));
    assert_between(error_quantile(csv, "error_pct", "model.experts", "", true, 0.5), 0, 8);
    assert_between(error_quantile(csv, "error_pct", "model.experts", "", true, 0.9), 0, 22);
    assert_between(error_quantile(csv, "error_pct", "model.experts", "", false, 0.5), 0, 15);
    assert_between(error_quantile(csv, "error_pct", "group", "korthikanti22", true, 0.5), 0, 3.5);
    assert_between(error_quantile(csv, "error_pct", "group", "megatron-h100", true, 0.5), 0, 15);
    assert_between(error_quantile(csv, "error_pct", "group", "llama3-paper", true, 0.5), 0, 15);
    assert_between(error_quantile(csv, "memory_error_pct", "measured_memory_bytes", "", false, 0.5),
                   0, 5);
}

TEST(a_row_does_not_depend_on_the_rows_before_it) {
    const char *const questions[] = {
        "--set model.preset=llama-3.1-8b --set network.oversubscription=2",
        "--set model.preset=mixtral-8x7b --set cluster.gpu=gb200",
    };
    const int sizes[] = {72, 144, 216, 1152, 1224, 2304, 2232, 576, 504, 72};
    for (size_t i = 0; i < FC_COUNT_OF(questions); i++) {
        const char *csv = shell_ok("fabricast train %s --threads 1 --format csv --sweep "
                                   "cluster.gpus=72,144,216,1152,1224,2304,2232,576,504,72",
                                   questions[i]);
        for (size_t row = 0; row < FC_COUNT_OF(sizes); row++) {
            const char *alone = shell_ok("fabricast train %s --format csv --sweep cluster.gpus=%d",
                                         questions[i], sizes[row]);
            assert_contains(csv, strchr(alone, '\n'));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_answer_comes_first_then_where_the_time_goes),
        cmocka_unit_test(days_follow_from_the_step_and_the_goodput),
        cmocka_unit_test(a_worse_network_lengthens_the_days),
        cmocka_unit_test(layouts_that_cannot_run_name_the_setting),
        cmocka_unit_test(a_model_that_does_not_fit_says_by_how_much_and_what_helps),
        cmocka_unit_test(a_change_that_is_said_to_fit_does),
        cmocka_unit_test(the_automatic_batch_keeps_to_its_window_and_says_when_that_binds),
        cmocka_unit_test(a_prediction_layer_may_have_a_virtual_stage),
        cmocka_unit_test(advice_and_notes_suit_the_case),
        cmocka_unit_test(a_config_file_takes_the_presets_title_away),
        cmocka_unit_test(a_saved_scenario_holds_the_chosen_layout),
        cmocka_unit_test(the_bert_gain_needs_a_large_exposed_allreduce),
        cmocka_unit_test(published_runs_are_predicted_within_the_targets),
        cmocka_unit_test(a_given_layout_is_priced_as_its_stack_would_run_it_or_refused),
        cmocka_unit_test(megatron_does_not_hide_expert_traffic_under_full_recomputation),
        cmocka_unit_test(a_layout_that_needs_more_racks_says_so_first),
        cmocka_unit_test(a_range_of_sizes_lays_out_each_size),
        cmocka_unit_test(a_row_does_not_depend_on_the_rows_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
