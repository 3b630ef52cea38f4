/* What the user gave is used, refused, or named as having no effect. */
#include "tests/support/shell.h"

#define LLAMA "--set model.preset=llama-3.1-8b --set cluster.gpus=64"
#define MIXTRAL "--set model.preset=mixtral-8x7b --set cluster.gpus=64 --set training.ep=8"

static const char *remarks(const char *arguments) {
    const shell_result result = shell("fabricast %s", arguments);
    assert_int_equal(result.status, 0);
    return result.err;
}

TEST(a_key_of_another_study_is_named_with_its_counterpart) {
    static const char *const cases[][2] = {
        {"train " MIXTRAL " --versus collective.imbalance=3", "training.expert_imbalance?"},
        {"train " MIXTRAL " --versus collective.algorithm=direct", "training.dispatcher?"},
        {"train " MIXTRAL " --set collective.dtype=fp8", "training.precision?"},
        {"train " LLAMA " --sweep collective.tokens=8,16", "training.tokens?"},
        {"collective --set link.size=1MiB", "collective.size?"},
        {"link --set collective.size=1MiB", "link.size?"},
        {"topology " LLAMA, "model.preset has no effect on topology"},
        {"train " LLAMA " --set goal.deadline=30d", "goal.deadline has no effect"},
        {"report " LLAMA " --set link.hops=3 -o $SCRATCH/r.html", "link.hops has no effect"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        assert_contains(remarks(cases[i][0]), cases[i][1]);
    }
}

TEST(a_key_that_this_scenario_never_reaches_is_named) {
    assert_contains(remarks("collective --set cluster.memory=10GB"),
                    "cluster.memory has no effect");
    assert_contains(remarks("collective --sweep model.layers=2,4"), "model.layers has no effect");
    assert_contains(remarks("train " LLAMA " --set optical.relock_time=1ms"), "relock_time has no");
    assert_contains(remarks("train " LLAMA " --range training.routing_bytes=8..32"),
                    "has no effect");
}

TEST(a_key_that_is_read_draws_no_remark) {
    static const char *const commands[] = {
        "train " LLAMA " --set model.name=ours --set training.memory_reserve=1%",
        "train " LLAMA " --set network.ber=1e-9 --set costs.pue=1.4 --set training.tp=1",
        "topology --set network.oversubscription=2 --sweep cluster.gpus=8,2048",
        "topology --set cluster.gpus=8 --set network.oversubscription=2 --versus cluster.gpus=2048",
    };
    for (size_t i = 0; i < FC_COUNT_OF(commands); i++) {
        assert_string_equal(remarks(commands[i]), "");
    }
}

TEST(a_hint_prefers_the_keys_of_the_study) {
    assert_contains(shell_refused("fabricast train --set tokens=2T"), "is training.tokens");
    assert_contains(shell_refused("fabricast collective --sweep size=1,2"), "is collective.size");
    assert_contains(shell_refused("fabricast link --set size=64"), "is link.size");
    assert_contains(shell_refused("fabricast train --set training.gpus=4"), "is cluster.gpus");
}

TEST(a_column_that_plainly_means_a_parameter_is_refused) {
    static const char *const columns[][2] = {{"GPU count", "cluster.gpus"},
                                             {"# GPUs", "cluster.gpus"},
                                             {"num_gpus", "cluster.gpus"},
                                             {"Number of GPUs", "cluster.gpus"},
                                             {"gpuCount", "cluster.gpus"},
                                             {"ranks", "cluster.gpus"},
                                             {"Nodes", "cluster.gpus"},
                                             {"GPU type", "cluster.gpu?"},
                                             {"tokens", "training.tokens"},
                                             {"Batch size", "training.global_batch"},
                                             {"TP", "training.tp"},
                                             {"Sequence length", "training.seq_len"},
                                             {"Interconnect", "network.link"},
                                             {"GPUs per node", "cluster.gpus_per_node"}};
    for (size_t i = 0; i < FC_COUNT_OF(columns); i++) {
        assert_contains(
            shell_refused("printf 'model.preset,%s\\nllama-3.1-8b,8\\n' > $SCRATCH/c.csv "
                          "&& fabricast train --cases $SCRATCH/c.csv",
                          columns[i][0]),
            columns[i][1]);
    }
    const char *measured = scratch_file("m.csv", "collective.op,size,measured_s\nallreduce,1,1\n");
    assert_contains(shell_refused("fabricast validate %s", measured), "collective.size?");
    measured = scratch_file("m.csv", "collective.op,ranks,measured_s\nallreduce,32,1\n");
    assert_contains(shell_refused("fabricast calibrate %s", measured), "cluster.gpus?");
}

TEST(labels_pass_through_beside_their_parameters) {
    const char *path =
        scratch_file("c.csv", "Site,Vendor,Cost,Model,Nodes,model.preset,cluster.gpus\n"
                              "Oslo,Acme,5,ours,8,llama-3.1-8b,64\n");
    assert_string_equal(
        csv_text(shell_ok("fabricast train --cases %s --format csv", path), 0, "Nodes"), "8");
}

TEST(an_output_name_that_promises_another_format_is_refused) {
    assert_contains(shell_refused("fabricast link -o $SCRATCH/x.xlsx"), "CSV (.csv");
    assert_contains(shell_refused("fabricast link -o $SCRATCH/x.PNG"), "--plot");
    assert_contains(shell_refused("fabricast report " LLAMA " -o $SCRATCH/x.pdf"), "HTML");
    assert_contains(shell_refused("fabricast schema -o $SCRATCH/x.csv"), "JSON");
    assert_string_equal(shell_ok("ls $SCRATCH | grep -c '^x' || true"), "0\n");
}

/* A background job ignores SIGINT, so SIGTERM stands in for it. */
TEST(two_quick_signals_leave_no_unfinished_file) {
    for (int i = 0; i < 5; i++) {
        assert_string_equal(
            shell_ok(
                "mkdir -p $SCRATCH/out; fabricast collective --sweep collective.size=1..1e9:+1 "
                "--threads 4 -o $SCRATCH/out/s.csv & "
                "until test -s $SCRATCH/out/s.csv.part-* || ! kill -0 $!; do sleep 0.01; done; "
                "kill $!; kill $! 2>/dev/null; wait; ls $SCRATCH/out"),
            "");
    }
}

TEST(running_out_of_memory_is_not_called_bad_json) {
    if (shell("ulimit -v 150000; fabricast --version").status != 0) {
        skip(); /* a sanitizer reserves more than that */
    }
    const shell_result result = shell(
        "awk 'BEGIN { printf \"{\\\"note\\\":[\"; for (i = 0; i < 2000000; i++) printf \"0,\"; "
        "print \"0]}\" }' > $SCRATCH/big.json; ulimit -v 150000; fabricast link $SCRATCH/big.json");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "out of memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_of_another_study_is_named_with_its_counterpart),
        cmocka_unit_test(a_key_that_this_scenario_never_reaches_is_named),
        cmocka_unit_test(a_key_that_is_read_draws_no_remark),
        cmocka_unit_test(a_hint_prefers_the_keys_of_the_study),
        cmocka_unit_test(a_column_that_plainly_means_a_parameter_is_refused),
        cmocka_unit_test(labels_pass_through_beside_their_parameters),
        cmocka_unit_test(an_output_name_that_promises_another_format_is_refused),
        cmocka_unit_test(two_quick_signals_leave_no_unfinished_file),
        cmocka_unit_test(running_out_of_memory_is_not_called_bad_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
