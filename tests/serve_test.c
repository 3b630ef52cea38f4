/* One replica and one deployment, against hand derivations and published figures. */
#include "studies/serve/study.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

#define SERVE(column, ...) study_number(&fc_serve_study, column, __VA_ARGS__)
#define ONE_REPLICA " serving.pp=1 serving.attention_dp=1 serving.ep=1 "
#define LLAMA_70B \
    "model.preset=llama-3.1-70b cluster.gpu=h100 cluster.gpus=8 serving.tp=8" ONE_REPLICA
#define DEEPSEEK "model.preset=deepseek-v3 cluster.gpu=h200 cluster.gpus=8 serving.pp=1 "
#define FIXED " serving.input_spread=0 serving.output_spread=0 "
#define WIDE_EP                                                                            \
    "model.preset=deepseek-v3 cluster.gpu=h100 cluster.gpus=32 serving.tp=1 serving.pp=1 " \
    "serving.attention_dp=32 serving.ep=32 serving.prefill_gpus=0 "

/* With no answer to speak of, a request holds its prompt. */
static double cache_bytes_per_token(const char *settings) {
    const char *lengths =
        FIXED "serving.input_tokens=100000 serving.output_tokens=1 serving.concurrency=1";
    return SERVE("kv_cache_bytes", "%s %s", settings, lengths) /
           SERVE("kv_cache_sequences", "%s %s", settings, lengths) / 1e5;
}

TEST(the_cache_of_a_token_follows_the_attention) {
    assert_near(cache_bytes_per_token(LLAMA_70B), 320 * 1024 / 8.0, 1e-9);
    assert_near(cache_bytes_per_token(LLAMA_70B "serving.kv_precision=fp8"), 160 * 1024 / 8.0,
                1e-9);
    assert_near(cache_bytes_per_token(LLAMA_70B "cluster.gpus=16 serving.tp=16"), 320 * 1024 / 8.0,
                1e-9);
    assert_near(cache_bytes_per_token(DEEPSEEK "serving.tp=8" ONE_REPLICA), 2 * 61 * 576, 1e-9);
    assert_near(cache_bytes_per_token("model.preset=gpt-oss-120b cluster.gpu=h200 cluster.gpus=1"),
                36 * 1024, 0.002);
}

/* An SGLang log of DeepSeek-R1 in FP8 at TP 8 shows 79.8 GiB of weights on each GPU. */
TEST(weights_follow_the_precision) {
    assert_near(SERVE("weights_bytes", DEEPSEEK "serving.tp=8" ONE_REPLICA), 79.8 * (1 << 30),
                0.02);
    assert_near(SERVE("weights_bytes", LLAMA_70B), 2 * 70.55e9 / 8, 0.005);
    const double tables = 2 * 128256.0 * 8192;
    assert_near(SERVE("weights_bytes", LLAMA_70B "serving.precision=int4"),
                ((70.55e9 - tables) * 0.5625 + 2 * tables) / 8, 0.005);
}

TEST(nothing_beats_the_memory_or_the_arithmetic) {
    assert_between(SERVE("tpot_s", LLAMA_70B "serving.concurrency=1"), 139e9 / 8 / 3.35e12, 0.015);
    const double prefill_s = 2 * 68e9 * 8000 / (8 * 989e12);
    assert_between(SERVE("ttft_s", LLAMA_70B "serving.concurrency=1 serving.input_tokens=8000"),
                   prefill_s, 3 * prefill_s);
}

TEST(the_parts_sum_to_the_time_per_token) {
    static const char *const parts[] = {"weights_s",    "experts_s",    "attention_s",  "kernels_s",
                                        "exposed_tp_s", "exposed_ep_s", "exposed_pp_s", "drafts_s",
                                        "host_s",       "stalls_s"};
    static const char *const cases[] = {LLAMA_70B "serving.concurrency=64",
                                        LLAMA_70B
                                        "serving.tp=4 serving.pp=2 serving.request_rate=2",
                                        WIDE_EP "serving.concurrency=2048 serving.draft_tokens=2"};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        double sum_s = 0;
        for (size_t j = 0; j < FC_COUNT_OF(parts); j++) {
            sum_s += SERVE(parts[j], "%s", cases[i]);
        }
        assert_near(sum_s, SERVE("tpot_s", "%s", cases[i]), 1e-4);
    }
}

TEST(a_steady_closed_loop_obeys_littles_law) {
    static const char *const cases[] = {
        LLAMA_70B "serving.concurrency=32", LLAMA_70B "serving.concurrency=4000",
        LLAMA_70B
        "cluster.gpus=24 serving.prefill_gpus=8 serving.prefill_tp=8 serving.concurrency=500"};
    const double users[] = {32, 4000, 500};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        assert_near(SERVE("requests_per_s", "%s serving.requests=1e7", cases[i]) *
                        SERVE("latency_s", "%s serving.requests=1e7", cases[i]),
                    users[i], 0.01);
    }
}

TEST(the_fabric_reaches_the_time_per_token) {
    static const char *const slower[][2] = {
        {LLAMA_70B "serving.concurrency=512", "scale_up.nvls=off"},
        {LLAMA_70B "serving.concurrency=1", "scale_up.cable_length=50m"},
        {LLAMA_70B "cluster.gpus=16 serving.tp=16 serving.concurrency=64 network.sharp=on",
         "network.sharp=off"},
        {WIDE_EP "serving.concurrency=2048", "network.link=ib-hdr"},
        {WIDE_EP "serving.concurrency=2048", "network.ber=2e-4"},
        {WIDE_EP "serving.concurrency=2048 cluster.gpus=4096 job.gpus=32",
         "job.placement=scattered"}};
    for (size_t i = 0; i < FC_COUNT_OF(slower); i++) {
        assert_true(SERVE("tpot_s", "%s %s", slower[i][0], slower[i][1]) >
                    SERVE("tpot_s", "%s", slower[i][0]));
    }
}

/* LMSYS measured a gain at 256 tokens on each GPU, and a loss at 32. */
TEST(two_batches_pay_only_when_they_are_large) {
    const char *large = WIDE_EP "serving.input_tokens=200 serving.output_tokens=100 "
                                "serving.concurrency=8192 serving.two_batch_overlap=";
    const char *small = WIDE_EP "serving.concurrency=1024 serving.two_batch_overlap=";
    assert_true(SERVE("tpot_s", "%son", large) < SERVE("tpot_s", "%soff", large));
    assert_true(SERVE("tpot_s", "%son", small) > SERVE("tpot_s", "%soff", small));
    assert_near(SERVE("tpot_s", "%sauto", small), SERVE("tpot_s", "%soff", small), 1e-9);
}

TEST(drafts_and_prefix_hits_help_as_far_as_they_are_kept) {
    const char *lone =
        DEEPSEEK "serving.tp=8" ONE_REPLICA "serving.concurrency=2 serving.input_tokens=8000";
    const double plain_s = SERVE("tpot_s", "%s", lone);
    assert_between(plain_s / SERVE("tpot_s", "%s serving.draft_tokens=2", lone), 1.2, 2.19);
    assert_true(SERVE("tpot_s", "%s serving.draft_tokens=2 serving.accepted_tokens=0", lone) >
                plain_s);
    assert_true(SERVE("ttft_s", "%s serving.prefix_hits=0.75", lone) <
                0.6 * SERVE("ttft_s", "%s", lone));
}

/* Each GPU sends 32,768 x 40 KiB over its own 50 GB/s NIC. */
TEST(the_cache_crosses_the_network_at_its_rate) {
    const double wire_s = 32768 * 40960.0 / 50e9;
    assert_between(SERVE("kv_transfer_s",
                         LLAMA_70B "cluster.gpus=16 serving.prefill_gpus=8 serving.prefill_tp=8 "
                                   "serving.input_tokens=32768 serving.concurrency=1"),
                   wire_s, 1.5 * wire_s);
}

TEST(eviction_costs_a_full_cache_its_prefill_again) {
    const char *full = LLAMA_70B "serving.concurrency=4000 serving.input_tokens=4000 "
                                 "serving.output_tokens=4000 serving.admission=";
    assert_true(SERVE("batch", "%sevict", full) > SERVE("batch", "%sreserve", full));
    assert_true(SERVE("stalls_s", "%sevict", full) / SERVE("batch", "%sevict", full) >
                1.3 * SERVE("stalls_s", "%sreserve", full) / SERVE("batch", "%sreserve", full));
}

TEST(a_load_past_capacity_is_saturated) {
    const char *command = "fabricast serve --set model.preset=llama-3.1-70b --set serving.tp=8";
    const shell_result over = shell("%s --set serving.request_rate=500", command);
    assert_int_equal(over.status, 1);
    assert_contains(over.err, "saturated");
    const char *rows = shell("%s --sweep serving.request_rate=1,500 --format csv", command).out;
    const double held = csv_number(rows, 1, "max_requests_per_s");
    assert_near(held, csv_number(rows, 0, "max_requests_per_s"), 1e-9);
    assert_string_equal(csv_text(rows, 1, "tpot_s"), "");
    shell_ok("%s --set serving.request_rate=%.6g", command, held);
}

TEST(a_model_that_does_not_fit_says_what_would) {
    const char *command =
        "fabricast serve --set model.preset=llama-3.1-405b --set cluster.gpu=h100";
    const shell_result result = shell("%s", command);
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "on 16 GPUs");
    assert_contains(result.err, "serving.precision=fp8");
    shell_ok("%s --set cluster.gpus=16", command);
    shell_ok("%s --set serving.precision=fp8", command);
}

TEST(contradictions_are_refused_by_name) {
    static const char *const cases[][2] = {
        {"serving.tp=3", "must divide model.heads"},
        {"serving.tp=16", "cluster.gpus is 8"},
        {"serving.ep=2", "experts"},
        {"serving.prefill_gpus=8", "must leave some"},
        {"serving.pools=together --set serving.prefill_tp=2", "no prefill pool"},
        {"serving.draft_tokens=1 --set serving.accepted_tokens=2", "at most serving.draft_tokens"}};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        assert_contains(
            shell_refused("fabricast serve --set model.preset=llama-3.1-70b --set %s", cases[i][0]),
            cases[i][1]);
    }
}

/* A sweep keeps its deployment from row to row; each row must be what it is alone. */
TEST(a_sweep_gives_each_row_its_own_answer) {
    const char *command =
        "fabricast serve --set model.preset=llama-3.1-70b --set serving.tp=4 --set serving.pp=1 "
        "--set serving.concurrency=8 --format csv --threads 1";
    const char *rows =
        shell("%s --sweep serving.kv_precision=bf16,fp8 --sweep scale_up.cable_length=1m,30m "
              "--sweep serving.input_tokens=1000,9000,3000000",
              command)
            .out;
    assert_int_equal(csv_row_count(rows), 12);
    for (size_t i = 0; i < csv_row_count(rows); i++) {
        const shell_result alone = shell("%s --set serving.kv_precision=%s --set "
                                         "scale_up.cable_length=%sm --set serving.input_tokens=%s",
                                         command, csv_text(rows, i, "serving.kv_precision"),
                                         csv_text(rows, i, "scale_up.cable_length"),
                                         csv_text(rows, i, "serving.input_tokens"));
        assert_int_equal(alone.status == 0, strcmp(csv_text(rows, i, "status"), "ok") == 0);
        if (alone.status == 0) {
            assert_string_equal(csv_text(rows, i, "tpot_s"), csv_text(alone.out, 0, "tpot_s"));
            assert_string_equal(csv_text(rows, i, "max_requests_per_s"),
                                csv_text(alone.out, 0, "max_requests_per_s"));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cache_of_a_token_follows_the_attention),
        cmocka_unit_test(weights_follow_the_precision),
        cmocka_unit_test(nothing_beats_the_memory_or_the_arithmetic),
        cmocka_unit_test(the_parts_sum_to_the_time_per_token),
        cmocka_unit_test(a_steady_closed_loop_obeys_littles_law),
        cmocka_unit_test(the_fabric_reaches_the_time_per_token),
        cmocka_unit_test(two_batches_pay_only_when_they_are_large),
        cmocka_unit_test(drafts_and_prefix_hits_help_as_far_as_they_are_kept),
        cmocka_unit_test(the_cache_crosses_the_network_at_its_rate),
        cmocka_unit_test(eviction_costs_a_full_cache_its_prefill_again),
        cmocka_unit_test(a_load_past_capacity_is_saturated),
        cmocka_unit_test(a_model_that_does_not_fit_says_what_would),
        cmocka_unit_test(contradictions_are_refused_by_name),
        cmocka_unit_test(a_sweep_gives_each_row_its_own_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
