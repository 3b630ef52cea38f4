/* Logs as measurements: what comes from the log, what from the scenario, and what is refused. */
#include "calibration/logs/devices.h"
#include "tests/support/shell.h"

#define LOGS "tests/fixtures/logs/"
#define VALIDATE "fabricast validate --format csv "
#define BARE_TABLE                                                                   \
    "# size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n" \
    "1000000000 250000000 float sum -1 10000 100.00 199.80 N/A 10000 100.00 199.80 N/A\n"

TEST(device_names_find_their_presets) {
    static const char *const names[][2] = {{"NVIDIA H100 80GB HBM3", "h100"},
                                           {"NVIDIA GH200 120GB", "gh200"},
                                           {"NVIDIA H200", "h200"},
                                           {"A100-SXM4-40GB", "a100-40gb"},
                                           {"NVIDIA A100-SXM4-80GB", "a100-80gb"},
                                           {"Tesla V100-SXM2-16GB", "v100"},
                                           {"AMD Instinct MI300X VF", "mi300x"},
                                           {"NVIDIA GB200", "gb200"},
                                           {"NVIDIA B300 SXM6 AC", "b300"},
                                           {"NVIDIA H100 PCIe", "h100-pcie"},
                                           {"NVIDIA H200 NVL", "none"},
                                           {"NVIDIA A100-PCIE-40GB", "a100-pcie"},
                                           {"NVIDIA A100 80GB PCIe", "a100-pcie"},
                                           {"NVIDIA H100 NVL", "h100-nvl"},
                                           {"NVIDIA GeForce RTX 4090", "rtx-4090"},
                                           {"AMD Instinct MI250X/MI250", "mi250x"},
                                           {"Tesla V100-PCIE-32GB", "none"},
                                           {"NVIDIA H20", "h20"},
                                           {"NVIDIA RTX PRO 6000 Blackwell", "rtx-pro-6000"}};
    for (size_t i = 0; i < FC_COUNT_OF(names); i++) {
        assert_int_equal(fc_gpu_of_device(names[i][0]), fc_preset_find(FC_PRESET_GPU, names[i][1]));
    }
}

TEST(the_log_overrides_the_scenario_and_says_so) {
    const shell_result run =
        shell(VALIDATE LOGS "nccl_torn_rows.txt --set cluster.gpu=b200 "
                            "--set cluster.gpus=4096 --set collective.op=reduce");
    assert_int_equal(run.status, 0);
    assert_int_equal(csv_row_count(run.out), 5);
    assert_string_equal(csv_text(run.out, 4, "cluster.gpu"), "h100");
    assert_string_equal(csv_text(run.out, 4, "collective.op"), "allreduce");
    assert_near(csv_number(run.out, 4, "cluster.gpus"), 4, 0);
    assert_near(csv_number(run.out, 4, "cluster.gpus_per_node"), 2, 0);
    assert_near(csv_number(run.out, 4, "measured_s"), 0.0175, 1e-9);
    assert_contains(run.err, "not the scenario's b200");
    assert_contains(run.err, "the GPU's usual network.link");
    assert_contains(run.err, "read 5 rows in 1 run, skipped 0");
}

TEST(a_job_on_part_of_each_node_gets_that_part_of_its_fabrics) {
    const char *csv = shell_ok(
        VALIDATE LOGS "nccl_torn_rows.txt --set scale_up.domain=8 --set network.nics_per_node=32");
    assert_near(csv_number(csv, 0, "scale_up.domain"), 2, 0);
    assert_near(csv_number(csv, 0, "network.nics_per_node"), 8, 0);
    csv = shell_ok(VALIDATE LOGS "nccl_torn_rows.txt --set network.nics_per_node=2");
    assert_near(csv_number(csv, 0, "network.nics_per_node"), 2, 0);
}

TEST(what_neither_gives_is_asked_for_by_name) {
    const char *path = scratch_file("bare.log", BARE_TABLE);
    assert_contains(shell_refused(VALIDATE "%s", path), "--set cluster.gpus=");
    assert_contains(shell_refused(VALIDATE "%s --set cluster.gpus=512", path), "ranks fit the log");
    assert_contains(shell_refused(VALIDATE "%s --set cluster.gpus=1000", path),
                    "--set cluster.gpu=");
    assert_contains(shell(VALIDATE "%s --set cluster.gpus=1000 --set cluster.gpu=h100", path).err,
                    "1000 ranks (from the scenario)");
    assert_contains(shell_refused(VALIDATE LOGS "osu_latency.txt"), "--set network.link=");

    shell_ok("sed 's/199.80/100.00/g' %s > $SCRATCH/pair.log", path);
    assert_contains(shell_refused(VALIDATE "$SCRATCH/pair.log"), "--set collective.op=sendrecv");
}

TEST(skipped_rows_are_counted) {
    shell_result run = shell(VALIDATE LOGS "nccl_old_all_gather.txt");
    assert_int_equal(csv_row_count(run.out), 5);
    assert_contains(run.err, "read 6 rows in 1 run, skipped 1: 1 of size 0");
    run = shell("sed s/alltoall_perf/scatter_perf/ " LOGS
                "nccl_two_runs.txt > $SCRATCH/a.log; " VALIDATE "$SCRATCH/a.log");
    assert_int_equal(csv_row_count(run.out), 5);
    assert_contains(run.err, "scatter: this operation is not modelled");
    assert_contains(
        shell_refused(
            "sed s/all_reduce_perf/gather_perf/ $SCRATCH/a.log > $SCRATCH/b.log; " VALIDATE
            "$SCRATCH/b.log"),
        "read 10 rows and skipped them all");
}

TEST(osu_sizes_become_those_of_nccl_tests) {
    const char *csv = shell_ok(VALIDATE LOGS "osu_alltoall.txt --set cluster.gpu=h100");
    assert_near(csv_number(csv, 0, "collective.size"), 16 * 1024, 0);
}

static const char *on_ndr(const char *log, const char *options) {
    return shell_ok(VALIDATE LOGS "%s.txt --set network.link=ib-ndr %s", log, options);
}

TEST(link_tests_are_predicted_without_the_collective_library) {
    const char *write = on_ndr("perftest_write_bw", "");
    const char *read = on_ndr("perftest_read_lat", "");
    const char *ping = on_ndr("osu_latency", "");
    /* 8 MiB at 400 Gb/s, less framing. */
    assert_between(csv_number(write, 2, "predicted_s"), 167.8e-6, 175e-6);
    assert_between(csv_number(ping, 0, "predicted_s"), 1e-6, 4e-6);
    assert_between(csv_number(read, 0, "predicted_s") / csv_number(ping, 0, "predicted_s"), 1.2, 2);
    assert_string_equal(ping, on_ndr("osu_latency", "--set collective.launch_time=1ms"));
}

TEST(rows_that_measure_something_else_are_marked) {
    static const struct {
        const char *edit, *file;
        size_t row;
        const char *remark;
    } cases[] = {
        {"", "perftest_write_bw", 0, "the CPU"},
        {"s/LID 0x12/LID 0x11/", "perftest_write_bw", 2, "loopback"},
        {"s/47000.00/147000.00/", "perftest_write_bw", 1, "faster than network.rate"},
        {"", "osu_latency", 2, "MPI's protocols"},
        {"s/nGpus 1/nGpus 8/", "nccl_two_runs", 2, "several GPUs"},
        {"s/0 OK/3 FAILED/", "nccl_two_runs", 4, "wrong results"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        const char *csv = shell_ok("sed '%s' " LOGS "%s.txt > $SCRATCH/a.log; " VALIDATE
                                   "$SCRATCH/a.log --set network.link=ib-ndr",
                                   cases[i].edit, cases[i].file);
        assert_contains(csv_text(csv, cases[i].row, "remark"), cases[i].remark);
    }
    assert_contains(shell_refused("fabricast calibrate $SCRATCH/a.log -o $SCRATCH/fit.json"),
                    "wrong results");
    shell_ok("test ! -e $SCRATCH/fit.json");
}

TEST(every_real_log_is_predicted) {
    const char *folder = shared_path("samples/logs");
    const char *sources = shell_ok("cat '%s/SOURCES.csv'", folder);
    for (size_t i = 0; i < csv_row_count(sources); i++) {
        const char *csv = shell_ok(VALIDATE "'%s/%s' --set cluster.gpu=h100 --set cluster.gpus=16",
                                   folder, csv_text(sources, i, "file"));
        for (size_t row = 0; row < csv_row_count(csv); row++) {
            assert_string_equal(csv_text(csv, row, "status"), "ok");
        }
        assert_near(csv_number(csv, 0, "cluster.gpus"), csv_number(sources, i, "ranks"), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(device_names_find_their_presets),
        cmocka_unit_test(the_log_overrides_the_scenario_and_says_so),
        cmocka_unit_test(a_job_on_part_of_each_node_gets_that_part_of_its_fabrics),
        cmocka_unit_test(what_neither_gives_is_asked_for_by_name),
        cmocka_unit_test(skipped_rows_are_counted),
        cmocka_unit_test(osu_sizes_become_those_of_nccl_tests),
        cmocka_unit_test(link_tests_are_predicted_without_the_collective_library),
        cmocka_unit_test(rows_that_measure_something_else_are_marked),
        cmocka_unit_test(every_real_log_is_predicted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
