#include <cjson/cJSON.h>

#include <stdlib.h>

#include "tests/support/shell.h"

#define SIZES "fabricast collective --set cluster.gpus=64 --sweep collective.size=1KiB..8GiB:x2"
#define LONG_SWEEP                                                 \
    "fabricast collective --sweep cluster.gpus=8..800:+8 --sweep " \
    "collective.size=1KiB..200KiB:+1KiB"
#define ENDLESS_SWEEP "fabricast collective --sweep collective.size=1..900000000:+1 --format csv"

TEST(sweeps_multiply_with_the_last_fastest) {
    const char *csv = shell_ok(SIZES " --sweep network.sharp=off,on --format csv");
    assert_int_equal(csv_row_count(csv), 48);
    assert_string_equal(csv_text(csv, 1, "collective.size"), "1024");
    assert_string_equal(csv_text(csv, 1, "network.sharp"), "on");
    assert_string_equal(csv_text(csv, 47, "collective.size"), "8589934592");
    assert_int_equal(
        csv_row_count(shell_ok("fabricast link --sweep network.load=0.1..0.7:+0.1 --format csv")),
        7);
    assert_int_equal(
        csv_row_count(shell_ok("fabricast link --sweep network.ber=1e-12..1e-5:x10 --format csv")),
        8);
    assert_int_equal(
        csv_row_count(shell_ok("fabricast collective --sweep cluster.gpus=1..8 --format csv")), 8);
}

TEST(a_swept_preset_brings_its_own_values) {
    const char *swept =
        shell_ok("fabricast collective --set cluster.gpus=64 --sweep collective.size=1M,1G --sweep "
                 "cluster.gpu=h100,b200 --format csv");
    const char *single = shell_ok("fabricast collective --set cluster.gpus=64 --set "
                                  "collective.size=1G --set cluster.gpu=b200 --format csv");
    assert_string_equal(csv_text(swept, 3, "time_s"), csv_text(single, 0, "time_s"));
}

TEST(bad_sweeps_are_refused_at_once) {
    assert_contains(
        shell_refused(
            "fabricast link --sweep cluster.gpus=1..100000 --sweep training.seq_len=1..100000"),
        "10,000,000,000 rows");
    assert_contains(shell_refused("fabricast link --sweep cluster.gpus=64..8"), "backwards");
    assert_contains(shell_refused("fabricast link --sweep cluster.gpus=8..64:x1"), "step");
    assert_contains(shell_refused("fabricast link --sweep network.load=0.1..0.9"), "needs a step");
    assert_contains(shell_refused("fabricast link --sweep cluster.gpus=1,024"), "thousands");
    assert_contains(shell_refused("fabricast link --sweep cluster.gpus=8 --sweep cluster.gpus=16"),
                    "twice");
}

TEST(an_infeasible_row_stays_with_its_reason) {
    const char *csv = shell_ok(
        "fabricast train examples/llama-405b.json --sweep cluster.gpus=8,8192 --format csv");
    assert_contains(csv_text(csv, 0, "status"), "memory");
    assert_string_equal(csv_text(csv, 0, "step_time_s"), "");
    assert_near(csv_number(csv, 0, "parameters"), 405.85e9, 0.001);
    assert_string_equal(csv_text(csv, 1, "status"), "ok");
}

TEST(threads_and_shards_change_nothing) {
    static const char *const formats[] = {"csv", "json"};
    for (size_t i = 0; i < FC_COUNT_OF(formats); i++) {
        const char *whole = shell_ok(LONG_SWEEP " --format %s --threads 1 | cksum", formats[i]);
        assert_string_equal(shell_ok(LONG_SWEEP " --format %s --threads 3 | cksum", formats[i]),
                            whole);
        assert_string_equal(shell_ok("for i in 1 2 3; do " LONG_SWEEP
                                     " --format %s --shard $i/3; done | cksum",
                                     formats[i]),
                            whole);
    }
    assert_string_equal(shell_ok("for i in 1 2 3; do fabricast link --sweep network.load=0.5 "
                                 "--format csv --shard $i/3; done"),
                        shell_ok("fabricast link --sweep network.load=0.5 --format csv"));
}

TEST(json_holds_the_same_numbers_as_csv) {
    cJSON *rows = cJSON_Parse(shell_ok(SIZES " --format json"));
    assert_int_equal(cJSON_GetArraySize(rows), 24);
    const double time_s =
        cJSON_GetNumberValue(cJSON_GetObjectItem(cJSON_GetArrayItem(rows, 5), "time_s"));
    cJSON_Delete(rows);
    assert_near(time_s, csv_number(shell_ok(SIZES " --format csv"), 5, "time_s"), 0);
}

TEST(versus_shows_the_change) {
    const char *csv = shell_ok(SIZES " --sweep network.load=0.1 --versus "
                                     "network.load=0.5,network.oversubscription=2 --format csv");
    assert_string_equal(csv_text(csv, 47, "network.load"), "0.5");
    assert_near(csv_number(csv, 47, "change_pct"),
                100 * (csv_number(csv, 47, "time_s") / csv_number(csv, 46, "time_s") - 1), 1e-6);
    const char *table = shell_ok("fabricast collective --set cluster.gpus=64 --versus %s",
                                 scratch_file("hdr.json", "{\"network\": {\"link\": \"ib-hdr\"}}"));
    assert_contains(table, "ib-hdr");
    assert_contains(table, "B vs A");
}

TEST(explain_tells_where_each_input_came_from) {
    const char *text = shell_ok(
        "fabricast train examples/llama-405b.json --set network.load=0.1 --explain | tr -s ' '");
    assert_contains(text, "cluster.gpus 8192 yours examples/llama-405b.json");
    assert_contains(text, "network.load 10% yours --set");
    assert_contains(text, "network.rate 400 Gb/s published ib-ndr");
    assert_contains(text, "Formula");
}

TEST(mistyped_command_lines_get_advice) {
    assert_contains(shell_refused("fabricast trian"), "train");
    assert_contains(shell_refused("fabricast train --swep a=1"), "--sweep");
    assert_contains(shell_refused("fabricast train cluster.gpus=8"), "--set");
    assert_contains(shell_refused("fabricast train --columns step_time"), "step_time_s");
    assert_contains(shell_refused("fabricast train --format xlsx"), "csv");
    assert_contains(shell_refused("fabricast link --explain --sweep network.load=0.1"),
                    "cannot be combined");
    assert_contains(
        shell_refused("fabricast link %s -o $SCRATCH/in.json", scratch_file("in.json", "{}")),
        "overwrite an input");
    assert_contains(shell_ok("fabricast --version"), FC_VERSION);
}

static void assert_old_file_is_whole(void) {
    assert_string_equal(shell_ok("cat $SCRATCH/out/old.csv; ls $SCRATCH/out"), "old\nold.csv\n");
}

TEST(a_failed_write_leaves_the_old_file_whole) {
    shell_ok("mkdir $SCRATCH/out; echo old > $SCRATCH/out/old.csv");
    const shell_result too_large = shell("ulimit -f 8; " LONG_SWEEP " -o $SCRATCH/out/old.csv");
    assert_int_equal(too_large.status, 1);
    assert_contains(too_large.err, "cannot write");
    assert_old_file_is_whole();

    const shell_result stopped = shell(
        ENDLESS_SWEEP
        " -o $SCRATCH/out/old.csv &\n"
        "until ls $SCRATCH/out | grep -q part; do sleep 0.05; done; sleep 0.1; kill $!; wait $!");
    assert_int_equal(stopped.status, 128 + 15);
    assert_old_file_is_whole();

    assert_int_equal(shell("fabricast link > /dev/full").status, 1);
    assert_int_equal(shell("fabricast link -o $SCRATCH/none/out.csv").status, 1);
    assert_string_equal(shell("(" ENDLESS_SWEEP "; echo $? >&2) | head -n 1").err, "1\n");
}

TEST(an_answer_fits_a_screen_and_explain_has_the_rest) {
    static const char *const commands[] = {
        "link",
        "topology --set cluster.gpus=1024",
        "collective --set cluster.gpus=1024",
        "optical",
        "train examples/llama-405b.json",
        "workload examples/hpc-loop.json",
        "serve --set model.preset=llama-3.1-8b --set serving.request_rate=10",
        "plan examples/cheapest-70b.json"};
    for (size_t i = 0; i < FC_COUNT_OF(commands); i++) {
        assert_between(strtod(shell_ok("fabricast %s | wc -l", commands[i]), NULL), 5, 60);
    }
    assert_contains(shell_ok("fabricast link | tail -n 3"), "Fences");
    assert_contains(shell_ok("fabricast link --explain"), "Without switch help");
    assert_contains(shell_ok("fabricast link --set link.incast_senders=4"), "Peak queue");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_answer_fits_a_screen_and_explain_has_the_rest),
        cmocka_unit_test(sweeps_multiply_with_the_last_fastest),
        cmocka_unit_test(a_swept_preset_brings_its_own_values),
        cmocka_unit_test(bad_sweeps_are_refused_at_once),
        cmocka_unit_test(an_infeasible_row_stays_with_its_reason),
        cmocka_unit_test(threads_and_shards_change_nothing),
        cmocka_unit_test(json_holds_the_same_numbers_as_csv),
        cmocka_unit_test(versus_shows_the_change),
        cmocka_unit_test(explain_tells_where_each_input_came_from),
        cmocka_unit_test(mistyped_command_lines_get_advice),
        cmocka_unit_test(a_failed_write_leaves_the_old_file_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
