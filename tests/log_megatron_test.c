/* Megatron's logs, as a layer of the scenario and as a measured step. */
#include "tests/support/shell.h"

#define EXAMPLE "examples/megatron-70b.txt"
#define VALIDATE "fabricast validate --format csv --set cluster.gpu=h100 "
#define TRAIN "fabricast train --format csv --set training.log="

/* The example with further arguments, which win by coming first. */
static const char *with_arguments(const char *arguments) {
    return shell_ok("(head -2 " EXAMPLE
                    "; printf '%%s\\n' %s | sed 's/=/ ....... /'; tail -n +3 " EXAMPLE
                    ") > $SCRATCH/job.log; " VALIDATE "$SCRATCH/job.log",
                    arguments);
}

TEST(the_step_is_the_median_after_the_first) {
    static const struct {
        const char *edit;
        double step_s;
    } cases[] = {{"", 9.1013},
                 {"s/^/\033[32m[default7]:\033[0m/; s/$/\r/", 9.1013},
                 {"s/^/ 63: /", 9.1013},
                 {"s/(ms): \\([0-9.]*\\)/(ms): \\1\\/12345.6/", 9.1013},
                 {"s/(ms): \\([0-9]*\\)\\([0-9][0-9][0-9]\\)\\./(s): \\1.\\2/", 9.1013},
                 {"/iteration *[1234]0\\//s/size:   512/size:   256/", (9.1013 + 9.0776) / 2},
                 {"$a elapsed time per iteration: nan", 9.1013}};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        const char *csv = shell_ok("sed '%s' " EXAMPLE " | " VALIDATE "-", cases[i].edit);
        assert_int_equal(csv_row_count(csv), 1);
        assert_near(csv_number(csv, 0, "measured_s"), cases[i].step_s, 1e-9);
        assert_near(csv_number(csv, 0, "training.global_batch"), 512, 0);
    }
    assert_int_equal(csv_row_count(shell_ok("cat " EXAMPLE " " EXAMPLE " | " VALIDATE "-")), 2);
    assert_contains(shell_refused("head -n -5 " EXAMPLE " | " VALIDATE "-"), "warms up");
    assert_contains(shell_refused("fabricast validate " EXAMPLE), "--set cluster.gpu=");
    assert_contains(shell_refused("grep elapsed " EXAMPLE " | " VALIDATE "-"), "cluster.gpus");
}

TEST(arguments_become_parameters) {
    static const char *const cases[][3] = {
        {"seed=1", "model.kv_heads", "8"},
        {"group_query_attention=False", "model.kv_heads", "64"},
        {"seed=1", "model.vocab", "128512"},
        {"seed=1", "training.zero", "1"},
        {"use_distributed_optimizer=False", "training.zero", "0"},
        {"use_megatron_fsdp=True data_parallel_sharding_strategy=optim_grads", "training.zero",
         "2"},
        {"deepspeed=True zero_stage=0", "training.zero", "0"},
        {"fp8=hybrid", "training.precision", "fp8"},
        {"checkpoint_activations=True", "training.recompute", "full"},
        {"recompute_granularity=full recompute_method=block recompute_num_layers=1",
         "training.recompute", "selective"},
        {"num_experts=8", "model.top_k", "2"},
        {"num_experts=8", "training.etp", "4"},
        {"num_experts=8 moe_layer_freq=2", "model.dense_layers", "40"},
        {"num_experts=8 num_layers=20 'moe_layer_freq=[0, 0, 0, 1, 1]'", "model.dense_layers",
         "18"},
        {"num_experts=8 moe_ffn_hidden_size=2048 moe_shared_expert_intermediate_size=4096",
         "model.shared_experts", "2"},
        {"'window_size=(128, 0)' window_attn_skip_freq=2", "model.sliding_layers", "40"},
        {"multi_latent_attention=True kv_lora_rank=512 qk_head_dim=128 qk_pos_emb_head_dim=64",
         "model.kv_lora_rank", "512"}};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        assert_string_equal(csv_text(with_arguments(cases[i][0]), 0, cases[i][1]), cases[i][2]);
    }
    assert_null(strstr(with_arguments("'num_experts=[1]' kv_lora_rank=32"), "model.top_k"));
}

TEST(the_layer_gives_the_job_that_was_logged) {
    const char *csv = shell_ok(TRAIN EXAMPLE);
    assert_near(csv_number(csv, 0, "parameters"), 70.55e9, 0.001);
    assert_near(csv_number(csv, 0, "dp"), 32, 0);
    assert_near(csv_number(csv, 0, "step_time_s"),
                csv_number(shell_ok(VALIDATE EXAMPLE), 0, "predicted_s"), 1e-6);
    assert_near(csv_number(shell_ok(TRAIN EXAMPLE " --set cluster.gpus=1024"), 0, "dp"), 64, 0);
    assert_near(
        csv_number(shell_ok(TRAIN EXAMPLE " --set model.preset=llama-3.1-8b --set training.vpp=1"),
                   0, "parameters"),
        8.03e9, 0.001);
    assert_contains(shell_refused(TRAIN "examples/acceptance.txt"), "no Megatron arguments");
    assert_contains(shell_refused(TRAIN "%s", scratch_file("empty.log", "")),
                    "no Megatron arguments");
    assert_contains(shell_refused("sed 's/fp8 /hybrid_override_pattern /; s/None/M-M/' " EXAMPLE
                                  " > $SCRATCH/a.log; " TRAIN "$SCRATCH/a.log"),
                    "model.hf_config");
    assert_contains(
        shell_refused("sed 's/ 80$/ 99999/' " EXAMPLE " > $SCRATCH/a.log; " TRAIN "$SCRATCH/a.log"),
        "model.layers");
}

TEST(a_calibration_on_the_log_gives_its_step) {
    shell_ok("fabricast calibrate " EXAMPLE " --set cluster.gpu=h100 -o $SCRATCH/job.json");
    const char *csv = shell_ok(
        TRAIN EXAMPLE " --calibration $SCRATCH/job.json --sweep network.link=ib-ndr,ib-edr");
    assert_near(csv_number(csv, 0, "step_time_s"), 9.1013, 0.05);
    assert_true(csv_number(csv, 1, "step_time_s") > csv_number(csv, 0, "step_time_s"));
}

TEST(real_logs_read_as_their_sources_say) {
    static const char *const columns[][2] = {{"gpus", "cluster.gpus"},
                                             {"layers", "model.layers"},
                                             {"hidden", "model.hidden"},
                                             {"ffn", "model.ffn_hidden"},
                                             {"heads", "model.heads"},
                                             {"kv_heads", "model.kv_heads"},
                                             {"seq", "training.seq_len"},
                                             {"global_batch", "training.global_batch"},
                                             {"micro_batch", "training.micro_batch"},
                                             {"tp", "training.tp"},
                                             {"pp", "training.pp"},
                                             {"step_s", "measured_s"}};
    const char *folder = shared_path("samples/training-logs");
    const char *sources = shell_ok("cat '%s/sources.csv'", folder);
    for (size_t i = 0; i < csv_row_count(sources); i++) {
        const char *file = csv_text(sources, i, "file");
        const char *csv = shell_ok(VALIDATE "'%s/%s'", folder, file);
        assert_int_equal(csv_row_count(csv), 1);
        for (size_t c = 0; c < FC_COUNT_OF(columns); c++) {
            assert_near(csv_number(csv, 0, columns[c][1]), csv_number(sources, i, columns[c][0]),
                        1e-4);
        }
        assert_near(
            csv_number(shell_ok(TRAIN "'%s/%s' --set cluster.gpu=b200", folder, file), 0, "dp"),
            csv_number(sources, i, "dp"), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_step_is_the_median_after_the_first),
        cmocka_unit_test(arguments_become_parameters),
        cmocka_unit_test(the_layer_gives_the_job_that_was_logged),
        cmocka_unit_test(a_calibration_on_the_log_gives_its_step),
        cmocka_unit_test(real_logs_read_as_their_sources_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
