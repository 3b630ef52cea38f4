/* Request traces and the results of serving benchmarks. */
#include "scenario/sheet.h"
#include "scenario/trace.h"
#include "tests/support/shell.h"

#define SERVER "--set model.preset=gpt-oss-120b --set cluster.gpu=h200 --set cluster.gpus=8"

static fc_request_mix mix_of(const char *name, const char *text) {
    fc_request_mix mix = {0};
    assert_int_equal(fc_trace_read(scratch_file(name, text), NULL, &mix, NULL), FC_OK);
    return mix;
}

/* Gaps of 1, 1 and 4 have a mean of 2 and a deviation of sqrt 2. */
static void assert_usual_mix(fc_request_mix mix) {
    assert_near(mix.input_tokens, 200, 1e-12);
    assert_near(mix.input_spread, 0.5, 1e-12);
    assert_near(mix.output_tokens, 40, 1e-12);
    assert_near(mix.output_spread, 0.25, 1e-12);
    assert_near(mix.burstiness, sqrt(0.5), 1e-4);
}

TEST(each_kind_of_trace_gives_the_same_mix) {
    assert_usual_mix(mix_of("azure.csv",
                            "TIMESTAMP,ContextTokens,GeneratedTokens\n"
                            "2024-02-29 23:59:58.5,100,30\n2024-02-29 23:59:59.5,300,50\n"
                            "2024-03-01 00:00:00.5,100,50\n2024-03-01T00:00:04.5+00:00,300,30\n"));
    assert_usual_mix(mix_of(
        "burst.csv", "Timestamp;Model;Request tokens;Response tokens;Total tokens;Log Type\r\n"
                     "6;GPT-4;100;30;130;API log\r\n5;GPT-4;300;50;350;API log\r\n"
                     "6,5;GPT-4;900;0;900;API log\r\n7;GPT-4;100;50;150;API log\r\n"
                     "11;GPT-4;300;30;330;API log\r\n"));
    const fc_request_mix mooncake = mix_of(
        "mooncake.jsonl",
        "{\"timestamp\": 0, \"input_length\": 100, \"output_length\": 30, \"hash_ids\": [0]}\n"
        "{\"timestamp\": 1000, \"input_length\": 300, \"output_length\": 50, \"hash_ids\": [0, 1, "
        "2]}\n\n"
        "{\"timestamp\": 2000, \"input_length\": 100, \"output_length\": 50, \"hash_ids\": [3]}\n"
        "{\"timestamp\": 6000, \"input_length\": 300, \"output_length\": 30, \"hash_ids\": [0, 1, "
        "4]}");
    assert_usual_mix(mooncake);
    assert_near(mooncake.prefix_hits, 3.0 / 8, 1e-12);
}

/* Under a target every design has the same time per token. */
TEST(alternatives_under_a_target_are_compared_by_their_rate) {
#define FIRST_LINE                                                           \
    "fabricast serve " SERVER " --set serving.tpot_target=30ms %s --versus " \
    "cluster.gpu=b200 | head -n 1"
    assert_contains(shell_ok(FIRST_LINE, ""), "Highest rate");
    assert_contains(shell_ok(FIRST_LINE, "--set serving.request_rate=1"), "Time per token");
}

TEST(a_bad_trace_is_refused_with_its_place) {
    static const char *const cases[][2] = {
        {"TIMESTAMP,ContextTokens\n1,2\n", "no column GeneratedTokens"},
        {"TIMESTAMP,ContextTokens,GeneratedTokens\n1,2,3\n11/16/2023 18:17,2,3\n",
         ":3: the timestamp"},
        {"TIMESTAMP,ContextTokens,GeneratedTokens\n1,2,3\n2,-5,3\n", ":3: a length of -5"},
        {"TIMESTAMP,ContextTokens,GeneratedTokens\n1,2,3\n", "at least 3 requests"},
        {"{\"timestamp\": 0, \"input_length\": 1}\n", "output_length"}};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        assert_contains(shell_refused("fabricast serve " SERVER " --set serving.trace=%s",
                                      scratch_file("bad.csv", cases[i][0])),
                        cases[i][1]);
    }
}

/* The whole Azure code trace has prompts of 2,047 tokens, answers of 27 and a gap variation of 13.
 */
TEST(a_real_trace_sets_what_the_user_leaves_open) {
    const char *csv =
        shell_ok("fabricast serve " SERVER
                 " --set serving.trace=%s --set serving.output_tokens=99 --format csv "
                 "--columns serving.input_tokens,serving.output_tokens,serving.burstiness",
                 shared_path("samples/traces/azure-2023-code.csv"));
    assert_near(csv_number(csv, 0, "serving.input_tokens"), 2047, 0.1);
    assert_near(csv_number(csv, 0, "serving.output_tokens"), 99, 0);
    assert_between(csv_number(csv, 0, "serving.burstiness"), 6, 26);
}

static void check_sample(const fc_sheet *sheet, const fc_sheet_row *row) {
    static const char *const columns[][2] = {
        {"requests", "serving.requests"},
        {"input_tokens", "serving.input_tokens"},
        {"output_tokens", "serving.output_tokens"},
        {"ttft_s", "measured_ttft_s"},
        {"tpot_s", "measured_tpot_s"},
        {"ttft_p99_s", "measured_ttft_p99_s"},
        {"output_tokens_per_s", "measured_output_tokens_per_s"},
        {"concurrency", "serving.concurrency"}};
    const char *file = row->cells[fc_sheet_find(sheet, "file")];
    const bool hides_users = strcmp(file, "aiperf.csv") == 0;
    const char *csv = shell_ok("fabricast validate %s/%s " SERVER " --format csv %s",
                               shared_path("samples/serving"), file,
                               hides_users ? "--set serving.concurrency=100" : "");
    assert_int_equal(csv_row_count(csv), 1);
    for (size_t i = 0; i < FC_COUNT_OF(columns) - hides_users; i++) {
        const size_t column = (size_t)fc_sheet_find(sheet, columns[i][0]);
        double expected = 0;
        if (fc_sheet_quantity(sheet, row, column, FC_UNIT_NONE, &expected, NULL) == FC_OK) {
            assert_near(csv_number(csv, 0, columns[i][1]), expected, 2e-4);
        }
    }
}

static bool is_any(const char *name) {
    return *name != '\0';
}

TEST(real_results_are_read_as_their_sources_say) {
    fc_sheet *sheet = NULL;
    assert_int_equal(fc_sheet_open(shared_path("samples/serving/sources.csv"),
                                   &(fc_sheet_options){is_any, .expected = ""}, &sheet, NULL),
                     FC_OK);
    fc_sheet_row row;
    while (fc_sheet_next(sheet, &row, NULL) == FC_OK && row.cells != NULL) {
        check_sample(sheet, &row);
    }
    fc_sheet_close(sheet);
}

TEST(each_printed_result_is_a_run_with_its_own_load) {
    const char *csv =
        shell_ok("fabricast validate examples/serving-synthetic.txt " SERVER " --format csv");
    assert_int_equal(csv_row_count(csv), 2);
    assert_string_equal(csv_text(csv, 0, "serving.request_rate"), "4 /s");
    assert_near(csv_number(csv, 0, "serving.input_tokens"), 1000, 0);
    assert_near(csv_number(csv, 1, "serving.concurrency"), 16, 0);
    assert_string_equal(csv_text(csv, 1, "serving.request_rate"), "");
    assert_near(csv_number(csv, 1, "measured_output_tokens_per_s"), 1000, 1e-9);
    assert_near(csv_number(csv, 1, "measured_tpot_s"), 0.015, 1e-9);
}

TEST(a_long_quoted_row_of_aiperf_is_read_whole) {
    const char *path =
        scratch_file("aiperf.csv", "Metric,avg,note,std\nInput Sequence Length "
                                   "(tokens),500,,0\nInter Token Latency (ms),9,,1\n"
                                   "\"Output Sequence Length (tokens)\",\"1,000\",\"a remark that "
                                   "is long enough to push the last cell of "
                                   "this row a long way to the right, and has a "
                                   "comma\",\"250\"\n\nMetric,Value\nRequest Count,20\n");
    const char *csv =
        shell_ok("fabricast validate %s " SERVER " --set serving.concurrency=4 --format csv", path);
    assert_near(csv_number(csv, 0, "serving.output_tokens"), 1000, 0);
    assert_near(csv_number(csv, 0, "serving.output_spread"), 0.25, 0);
}

TEST(calibrating_on_a_slow_engine_moves_the_forecast_to_it) {
    const char *server = SERVER
        " --set serving.tp=8 --set serving.ep=1 --set serving.pp=1 --set serving.attention_dp=1";
    shell_ok("fabricast calibrate examples/serving-synthetic.txt %s -o $SCRATCH/fit.json", server);
    const char *csv =
        shell_ok("fabricast serve %s --calibration $SCRATCH/fit.json --set serving.concurrency=16 "
                 "--set serving.input_tokens=1000 --set serving.output_tokens=200 --format csv",
                 server);
    assert_near(csv_number(csv, 0, "tpot_s"), 0.015, 0.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_trace_gives_the_same_mix),
        cmocka_unit_test(alternatives_under_a_target_are_compared_by_their_rate),
        cmocka_unit_test(a_bad_trace_is_refused_with_its_place),
        cmocka_unit_test(a_real_trace_sets_what_the_user_leaves_open),
        cmocka_unit_test(real_results_are_read_as_their_sources_say),
        cmocka_unit_test(each_printed_result_is_a_run_with_its_own_load),
        cmocka_unit_test(a_long_quoted_row_of_aiperf_is_read_whole),
        cmocka_unit_test(calibrating_on_a_slow_engine_moves_the_forecast_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
