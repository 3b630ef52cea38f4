/* `check` on what logs say: how a run ended, what it ran on, and where. The bandwidths are those of
 * public reports, or follow from the links' rates. */
#include "tests/support/nccl_log.h"
#include "tests/support/shell.h"

#define CHECK "fabricast check --format csv "
#define LOGS "tests/fixtures/logs/"
#define A100 .gpu = "NVIDIA A100-SXM4-80GB"
#define LOG(...) fresh_log((nccl_log){__VA_ARGS__})

static const char *fresh_log(nccl_log log) {
    shell_ok("rm -f $SCRATCH/run.log");
    return append_nccl_log("run.log", log);
}

static const char *last_cell(shell_result run, const char *column) {
    return csv_text(run.out, csv_row_count(run.out) - 1, column);
}

/* The cause starts with these words, and is the same in every band that fails. */
static void assert_blames(shell_result run, const char *first) {
    assert_int_equal(run.status, 1);
    const char *cause = last_cell(run, "cause");
    if (strncmp(cause, first, strlen(first)) != 0) {
        fail_msg("\"%s\" is not first in \"%s\"", first, cause);
    }
    for (size_t row = 0; row < csv_row_count(run.out); row++) {
        if (strcmp(csv_text(run.out, row, "verdict"), "fail") == 0) {
            assert_string_equal(csv_text(run.out, row, "cause"), cause);
        }
    }
}

TEST(a_run_that_did_not_finish_fails) {
    static const char *const endings[][2] = {
        {"b: Test NCCL failure common.cu:303 'remote process exited'\n", "the benchmark died"},
        {"[b:77] Signal: Segmentation fault (11)\n", "the benchmark died"},
        {"srun: error: b: task 9: Exited with exit code 3\n", "the benchmark died"},
        {"slurmstepd: error: *** JOB 5 ON a CANCELLED AT 10:00 DUE TO TIME LIMIT ***\n",
         "the benchmark hung"},
        {"^C\n", "the benchmark hung"},
        {"  4294967296 1073741824 float sum -1", "the benchmark stopped early"},
        {"", "the benchmark stopped early"}};
    for (size_t i = 0; i < FC_COUNT_OF(endings); i++) {
        for (long long cut = 1LL << 30; cut <= 4LL << 30; cut *= 4) {
            assert_blames(shell(CHECK "%s", LOG(.busbw_gb_per_s = 470, .cut_bytes = cut,
                                                .after = endings[i][0])),
                          endings[i][1]);
        }
    }
    const char *no_table = scratch_file("init.log", "a: Test CUDA failure common.cu:9 'x'\n");
    assert_blames(shell(CHECK "%s", no_table), "the benchmark died");
    assert_contains(shell_refused("fabricast validate %s", no_table), "CUDA failure");
    assert_blames(shell("head -5 %s | " CHECK "-", LOG(.busbw_gb_per_s = 470)),
                  "the benchmark stopped");
}

TEST(a_whole_run_passes_whatever_follows_it) {
    shell_ok(CHECK "%s", LOG(.busbw_gb_per_s = 470, .after = "*** JOB 5 CANCELLED AT 10:00 ***\n"));
    shell_ok("grep -v bounds %s | " CHECK "-", LOG(.busbw_gb_per_s = 470));
    shell_ok(CHECK "%s", LOG(.busbw_gb_per_s = 470, .cut_bytes = 4LL << 30, .after = "...\n"));
    shell_ok(CHECK "%s",
             LOG(.busbw_gb_per_s = 470, .cut_bytes = 4LL << 30,
                 .options = "\n# Reducing maxBytes to 3000000000 due to memory limitation"));
}

TEST(one_dead_run_among_whole_ones_fails) {
    LOG(.busbw_gb_per_s = 470, .cut_bytes = 2LL << 30);
    const shell_result run =
        shell(CHECK "%s", append_nccl_log("run.log", (nccl_log){.busbw_gb_per_s = 470}));
    assert_int_equal(run.status, 1);
    assert_string_equal(csv_text(run.out, 0, "verdict"), "fail");
    assert_string_equal(csv_text(run.out, 1, "verdict"), "pass");
}

TEST(copies_that_never_joined_fail) {
    const char *node = LOG(.busbw_gb_per_s = 470);
    shell_ok("sed -i 's/nGpus 1/nGpus 8/' %s", node);
    assert_blames(
        shell("(echo mpirun -np 2 all_reduce_perf -b 1G -g 8; cat %s) | " CHECK "-", node),
        "copies");
    assert_blames(shell("(head -11 %s; cat %s; tail -4 %s) | " CHECK "-", node, node, node),
                  "copies");
    shell_ok("cat %s %s | " CHECK "-", node, node);
    const char *lone = scratch_file(
        "lone.log", "# nThread 1 nGpus 1 minBytes 1024 maxBytes 1024 step: 2(factor)\n"
                    "# Rank 0 Group 0 Pid 7 on a device 0 [0x1] NVIDIA H100 80GB HBM3\n"
                    "# size count type redop root time algbw busbw #wrong\n"
                    "1024 256 float sum -1 4.00 0.26 0.00 0\n# Out of bounds values : 0 OK\n");
    shell_ok(
        "sed -i 's/1024 256 float sum -1 4.00 0.26/4096000 1024000 float sum -1 8.00 512.00/' %s",
        lone);
    assert_blames(shell("cat %s %s | " CHECK "-", lone, lone), "copies");
}

TEST(a_plateau_is_bandwidth_and_never_latency) {
    const shell_result roce = shell(CHECK "%s --set network.link=roce-100g",
                                    LOG(A100, .hosts = "abcdef", .busbw_gb_per_s = 40));
    assert_blames(roce, "");
    assert_null(strstr(roce.out, "latency"));
    assert_contains(roce.out, "RoCE flow control");
    assert_blames(shell(CHECK "%s", LOG(.gpu = "NVIDIA GeForce RTX 4090", .per_node = 2,
                                        .busbw_gb_per_s = 2.2, .from_bytes = 32 << 20)),
                  "peer-to-peer off");
    for (int busbw = 10; busbw < 250; busbw += 17) {
        const shell_result run = shell(CHECK "%s", LOG(.hosts = "abcd", .busbw_gb_per_s = busbw,
                                                       .latency_us = 60, .from_bytes = 1 << 20));
        assert_blames(run, "");
        assert_null(strstr(run.out, "latency"));
    }
}

TEST(what_the_log_states_is_the_cause) {
    static const char *const lines[][2] = {
        {"a:1:1 [0] NCCL INFO Using network Socket\n", "socket fallback"},
        {"a:1:1 [0] NCCL INFO NET/OFI Selected Provider is tcp;ofi_rxm\n", "socket fallback"},
        {"export NCCL_IB_DISABLE=1\n", "socket fallback"},
        {"a:1:1 [0] NCCL INFO NCCL_P2P_DISABLE set by environment to 1.\n", "peer-to-peer off"},
        {"a:1:1 [0] NCCL INFO Channel 00 : 0[0] -> 1[1] via SHM/direct/direct\n",
         "peer-to-peer off"},
        {"a:1:1 [0] NCCL INFO Channel 00/0 : 0[0] -> 8[0] [send] via NET/IB/0\n", "GPUDirect RDMA"},
        {"a:1:1 [0] NCCL INFO GPU Direct RDMA Disabled for GPU 0 / HCA 0 (distance 7 > 4)\n",
         "the GPU's PCIe path"},
        {"a:1:1 [0] NCCL INFO NET/IB : Using [0]mlx5_0:1/IB [1]mlx5_1:1/IB [RO]; OOB e:1<0>\n",
         "a missing NIC"}};
    for (size_t i = 0; i < FC_COUNT_OF(lines); i++) {
        const shell_result run =
            shell(CHECK "%s --set network.nics_per_node=8",
                  LOG(.hosts = "abcd", .busbw_gb_per_s = 94, .before = lines[i][0]));
        assert_blames(run, lines[i][1]);
        assert_null(strstr(last_cell(run, "cause"), " or "));
    }
}

TEST(sockets_fail_only_where_rdma_was_ordered) {
    const char *log = LOG(.hosts = "ab", .busbw_gb_per_s = 11.5,
                          .before = "a:1:1 [0] NCCL INFO Using network Socket\n");
    assert_blames(shell(CHECK "%s --set network.link=roce-100g --set network.nics_per_node=1", log),
                  "socket fallback");
    shell_ok(CHECK "%s --set network.link=tcp-100g --set network.nics_per_node=1", log);
    shell_ok(CHECK "%s", LOG(.hosts = "ab", .busbw_gb_per_s = 470,
                             .before = "# export NCCL_IB_DISABLE=1\n"
                                       "a:1:1 [0] NCCL INFO NET/Socket : Using [0]eth0:1<0>\n"));
    shell_ok(CHECK "%s --set network.link=efa-100g --set network.nics_per_node=32",
             LOG(.hosts = "ab", .busbw_gb_per_s = 470, .before = "export NCCL_IB_DISABLE=1\n"));
}

TEST(one_nic_of_four_leaves_a_next_suspect) {
    const char *log = LOG(A100, .hosts = "ab", .busbw_gb_per_s = 9.8,
                          .before = "mpirun -np 16 -x NCCL_IB_HCA=mlx5_0 all_reduce_perf -b 1G\n");
    const char *order = "--set network.link=roce-200g --set network.nics_per_node=4";
    assert_blames(shell(CHECK "%s %s", log, order), "a missing NIC; then ACS");
    assert_contains(shell("fabricast check %s %s", log, order).out, "names 1 NIC of 4");
    assert_contains(shell(CHECK "%s", log).err, "on the 1 NIC that the log names");
}

#define PERFTEST(banner, gbits)                                             \
    "RDMA_Write " banner "BW Test\n"                                        \
    "#bytes #iterations BW peak[Gb/sec] BW average[Gb/sec] MsgRate[Mpps]\n" \
    "8388608 2000 " #gbits " " #gbits " 0.005\n"

TEST(runs_at_full_rate_clear_the_link) {
    const char *slow = "ib_write_bw --use_cuda=0 -b\n" PERFTEST("Bidirectional ", 400.00);
    const char *full = PERFTEST("", 380.00)
        PERFTEST("Bidirectional ", 760.00) "ib_write_bw --use_cuda=0\n" PERFTEST("", 380.00);
    scratch_file("full.log", full);
    scratch_file("slow.log", slow);
    assert_blames(shell(CHECK "$SCRATCH/slow.log --set network.link=ib-ndr"), "half the link rate");
    const shell_result run =
        shell(CHECK "$SCRATCH/full.log $SCRATCH/slow.log --set network.link=ib-ndr");
    assert_blames(run, "the GPU's PCIe path");
    assert_null(strstr(run.out, "half"));
}

TEST(all_logs_together_tell_the_fabrics_apart) {
    append_nccl_log("node.log", (nccl_log){.busbw_gb_per_s = 475});
    append_nccl_log("pair.log", (nccl_log){.hosts = "ab", .busbw_gb_per_s = 470});
    append_nccl_log("all.log", (nccl_log){.hosts = "abcdefghijklmnop", .busbw_gb_per_s = 130});
    assert_blames(shell(CHECK "$SCRATCH/node.log $SCRATCH/pair.log $SCRATCH/all.log"),
                  "a congested spine");
}

TEST(any_reasonable_algorithm_passes) {
    /* A ring over eight 100 Gb/s NICs gives at most 100 GB/s, and a tree on two nodes nearly twice
     * that. */
    const char *edr = "--set network.link=ib-edr";
    shell_result run = shell(
        CHECK "%s %s",
        LOG(A100, .hosts = "ab", .busbw_gb_per_s = 96, .before = "export NCCL_ALGO=RING\n"), edr);
    assert_int_equal(run.status, 0);
    assert_between(csv_number(run.out, 0, "predicted_busbw_bytes_per_s"), 88e9, 100e9);
    run = shell(CHECK "%s %s", LOG(A100, .hosts = "ab", .busbw_gb_per_s = 96), edr);
    assert_int_equal(run.status, 0);
    assert_string_equal(last_cell(run, "remark"), "passes as a ring");
    assert_int_equal(
        shell(CHECK "%s %s", LOG(A100, .hosts = "ab", .busbw_gb_per_s = 75), edr).status, 1);

    const char *ring = LOG(.busbw_gb_per_s = 365);
    shell_ok(CHECK "%s", ring);
    assert_blames(shell(CHECK "%s --set scale_up.nvls=on", ring), "NVLS not active");
}

TEST(a_run_may_be_part_of_a_larger_cluster) {
    const char *log = LOG(.hosts = "abcdefgh", .busbw_gb_per_s = 125);
    const char *order = "--set cluster.gpus=2048 --set network.oversubscription=4";
    assert_int_equal(shell(CHECK "%s %s", log, order).status, 1);
    shell_ok(CHECK "%s %s --set job.placement=scattered", log, order);
    shell_ok(CHECK "--suggest %s --set sites.count=2", order);
    shell_ok(CHECK LOGS "perftest_write_bw.txt --set network.link=ib-ndr --set "
                        "network.topology=torus --set network.dims=4x4");
    shell_ok(CHECK LOGS "perftest_read_lat.txt --set network.link=ib-ndr %s --set sites.count=2",
             order);
}

TEST(an_unmeasured_link_has_a_wider_tolerance) {
    const char *out = shell_ok("fabricast check %s", LOG(.gpu = "NVIDIA GeForce RTX 4090",
                                                         .per_node = 4, .busbw_gb_per_s = 25.3));
    assert_contains(out, "tolerance is wider");
    shell_ok(CHECK "%s", LOG(.gpu = "NVIDIA GeForce RTX 5090", .busbw_gb_per_s = 28));
    const char *log = LOG(.hosts = "abcd", .busbw_gb_per_s = 350);
    assert_true(
        csv_number(shell_ok(CHECK "%s --set network.measured=off", log), 0, "tolerance_pct") >
        csv_number(shell_ok(CHECK "%s", log), 0, "tolerance_pct") + 4);
}

TEST(repeated_devices_are_further_nodes) {
    const shell_result run =
        shell(CHECK "%s --set network.link=roce-400g --set network.nics_per_node=4",
              LOG(.hosts = "xx", .busbw_gb_per_s = 300));
    assert_int_equal(run.status, 0);
    assert_contains(run.err, "8 in each of 2 nodes");
}

TEST(one_bad_table_leaves_the_others) {
    LOG(.per_node = 4, .busbw_gb_per_s = 360);
    shell_ok("sed -i 's/ 268435456 / 26843545 /' $SCRATCH/run.log");
    const shell_result run =
        shell(CHECK "%s", append_nccl_log("run.log", (nccl_log){.busbw_gb_per_s = 470}));
    assert_int_equal(run.status, 0);
    assert_string_equal(csv_text(run.out, 0, "verdict"), "pass");
    assert_string_equal(csv_text(run.out, 1, "verdict"), "skipped");
}

TEST(mpi_may_use_the_rails_that_the_scenario_has) {
    const char *log = scratch_file("osu.log", "# OSU MPI Bi-Directional Bandwidth Test v7\n"
                                              "# Size Bandwidth (MB/s)\n4194304 170000.00\n");
    const char *csv =
        shell_ok(CHECK "%s --set network.link=ib-ndr --set network.nics_per_node=2", log);
    assert_between(csv_number(csv, 0, "predicted_busbw_bytes_per_s"), 95e9, 100e9);
    assert_near(csv_number(csv, 0, "measured_busbw_bytes_per_s"), 85e9, 1e-6);
    assert_contains(shell_refused(CHECK "%s --set network.link=ib-ndr", log),
                    "network.nics_per_node");
}

static shell_result check_pairs(const char *pairs, const char *slow, double slow_gb_per_s) {
    shell_ok("rm -f $SCRATCH/pairs.log");
    for (const char *at = pairs; *at != '\0'; at += 2 + (at[2] != '\0')) {
        const char hosts[] = {at[0], at[1], '\0'};
        append_nccl_log(
            "pairs.log",
            (nccl_log){.hosts = hosts,
                       .busbw_gb_per_s = strpbrk(hosts, slow) != NULL ? slow_gb_per_s : 475});
    }
    return shell(CHECK "$SCRATCH/pairs.log");
}

TEST(pairs_name_the_slow_nodes) {
    static const char ring[] = "ab bc cd de ef fg gh ha";
    static const char *const blamed[] = {"", "node-c", "node-c", "", "node-f", "node-f", "", ""};
    /* 380 GB/s would pass alone, as a ring. */
    for (int busbw = 120; busbw <= 380; busbw += 260) {
        const shell_result run = check_pairs(ring, "cf", busbw);
        assert_int_equal(run.status, 1);
        for (size_t row = 0; row < FC_COUNT_OF(blamed); row++) {
            assert_string_equal(csv_text(run.out, row, "slow_nodes"), blamed[row]);
        }
    }
    assert_string_equal(csv_text(check_pairs("ab cd ef", "c", 120).out, 1, "slow_nodes"),
                        "node-c or node-d");
    assert_null(strstr(check_pairs("ab bc ca", "abc", 120).out, "node-"));
    assert_int_equal(check_pairs(ring, "abcdefgh", 380).status, 0);
}

static const char *forecast_table(const char *op, const char *built) {
    return shell_ok("fabricast collective --set cluster.gpus=1024 --set collective.op=%s %s "
                    "--sweep collective.size=1KiB..8GiB:x2 --format csv --columns "
                    "cluster.gpus,collective.op,collective.size,time_s | sed s/time_s/measured_s/ "
                    "> $SCRATCH/%s.csv; printf %%s $SCRATCH/%s.csv",
                    op, built, op, op);
}

TEST(a_pass_says_what_went_untested) {
    const char *tapered = "--set network.oversubscription=8";
    const char *out = shell_ok("fabricast check %s", forecast_table("allreduce", tapered));
    assert_contains(out, "The spine went untested");
    assert_contains(out, "mpirun -np 1024 -N 8 alltoall_perf");
    assert_contains(
        shell(CHECK "$SCRATCH/allreduce.csv %s", forecast_table("alltoall", tapered)).out,
        "a congested spine");
    assert_null(
        strstr(shell_ok("fabricast check %s", forecast_table("alltoall", "")), "spine went"));
    out = shell_ok("fabricast check %s --set cluster.gpus=512", LOG(.busbw_gb_per_s = 470));
    assert_contains(out, "The network went untested");
    assert_contains(out, "8 of 512 GPUs");
}

TEST(the_suggested_figures_are_those_that_pass) {
    const char *order = "--set cluster.gpu=b200 --set cluster.gpus=1024";
    const char *csv = shell_ok(CHECK "--suggest %s", order);
    assert_int_equal(csv_row_count(csv), 4);
    assert_string_equal(csv_text(csv, 3, "command"),
                        "mpirun -np 1024 -N 8 alltoall_perf -b 8 -e 8G -f 2");
    for (size_t row = 0; row < 4; row++) {
        const double ranks = csv_number(csv, row, "gpus");
        const char *op = csv_text(csv, row, "op");
        const double bytes = csv_number(csv, row, "size_bytes");
        const double time_s = bytes * (strcmp(op, "allreduce") == 0 ? 2 : 1) * (ranks - 1) / ranks /
                              csv_number(csv, row, "required_busbw_bytes_per_s");
        for (int is_short = 0; is_short <= 1; is_short++) {
            assert_int_equal(
                shell("printf 'cluster.gpus,collective.op,collective.size,measured_s\\n"
                      "%.0f,%s,%.0f,%.9g\\n' | " CHECK "- %s",
                      ranks, op, bytes, time_s * (1 + 0.02 * is_short), order)
                    .status,
                is_short);
        }
    }
    assert_null(strstr(shell_ok("fabricast check --suggest %s", order), "untested"));
    assert_contains(shell_ok("fabricast check --suggest %s --set network.sharp=on", order),
                    "NCCL_COLLNET_ENABLE=1");
    assert_contains(shell_refused(CHECK "--suggest " LOGS "nccl_two_runs.txt"), "no logs");
}

TEST(timing_modes_are_named_and_not_fitted) {
    static const char *const modes[][2] = {{"\n# Blocking Enabled: wait for completion", "-z"},
                                           {"agg iters: 16 validation: 1 graph: 0", "-m"},
                                           {"agg iters: 1 validation: 1 graph: 50", "-G"}};
    for (size_t i = 0; i < FC_COUNT_OF(modes); i++) {
        const char *log = LOG(.busbw_gb_per_s = 470, .latency_us = i == 0 ? 70 : 3,
                              .from_bytes = 1024, .options = modes[i][0]);
        const char *csv = shell_ok("fabricast validate --format csv %s", log);
        assert_contains(csv_text(csv, 0, "remark"), modes[i][1]);
        assert_string_equal(csv_text(csv, csv_row_count(csv) - 1, "remark"), "");
        const shell_result fit = shell("fabricast calibrate %s -o $SCRATCH/fit.json", log);
        assert_int_equal(fit.status, 0);
        assert_contains(fit.err, modes[i][1]);
        const char *small = "fabricast collective --set collective.size=8 --format csv";
        assert_near(csv_number(shell_ok("%s --calibration $SCRATCH/fit.json", small), 0, "time_s"),
                    csv_number(shell_ok("%s", small), 0, "time_s"), 0.1);
        shell_ok(CHECK "%s", log);
    }
}

TEST(variables_are_never_echoed) {
    const char *log =
        LOG(.hosts = "ab", .busbw_gb_per_s = 50,
            .before = "export NCCL_ALGO=hunter2 NCCL_IB_HCA=hunter2_0 TOKEN=hunter2\n");
    static const char *const commands[] = {"check", "validate", "validate --format json"};
    for (size_t i = 0; i < FC_COUNT_OF(commands); i++) {
        const shell_result run =
            shell("fabricast %s %s " LOGS "nccl_json.json 2>&1", commands[i], log);
        assert_contains(run.out, "nccl_json.json");
        assert_null(strstr(run.out, "hunter2"));
    }
}

TEST(json_is_read_as_the_text_is) {
    const char *csv = shell_ok("fabricast validate --format csv " LOGS "nccl_json.json");
    assert_int_equal(csv_row_count(csv), 2);
    assert_near(csv_number(csv, 1, "measured_s"), 6100.5e-6, 1e-9);
    assert_near(csv_number(csv, 1, "cluster.gpus"), 2, 0);
    assert_string_equal(csv_text(csv, 1, "collective.algorithm"), "ring");
    shell_ok(CHECK LOGS "nccl_json.json %s",
             scratch_file("order.json", "{\"cluster\": {\"gpu\": \"h100\"}}"));
    assert_blames(shell("sed '/2147483648, \"count/,$d' " LOGS
                        "nccl_json.json > $SCRATCH/cut.json; " CHECK "$SCRATCH/cut.json"),
                  "the benchmark stopped early");
}

TEST(deepep_counts_its_own_bytes) {
    const char *cluster = "--set cluster.gpu=h800 --set cluster.gpus=16";
    const char *csv = shell_ok("fabricast validate --format csv " LOGS "deepep.txt %s", cluster);
    /* Each of 4,096 tokens of 7,168 elements goes to both nodes, but for 1 in 128. */
    const double elements = 4096 * 7168 * (2 - 1 / 128.0);
    assert_near(csv_number(csv, 0, "measured_s"), elements * (1 + 4 / 128.0) / 43e9, 1e-6);
    assert_near(csv_number(csv, 1, "measured_s"), elements * 2 / 44e9, 1e-6);
    assert_near(csv_number(csv, 2, "measured_s"), 120e-6, 1e-9);
    assert_near(csv_number(csv, 3, "measured_s"), 200e-6, 1e-9);
    assert_string_equal(csv_text(csv, 3, "collective.op"), "combine");
    assert_string_equal(
        csv_text(shell_ok(CHECK LOGS "deepep.txt %s", cluster), 0, "measured_busbw_bytes_per_s"),
        "");
    assert_int_equal(shell("sed s/43.00/9.00/ " LOGS "deepep.txt | " CHECK "- %s", cluster).status,
                     1);
    assert_contains(shell_refused(CHECK LOGS "deepep.txt"), "cluster.gpus");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_that_did_not_finish_fails),
        cmocka_unit_test(a_whole_run_passes_whatever_follows_it),
        cmocka_unit_test(one_dead_run_among_whole_ones_fails),
        cmocka_unit_test(copies_that_never_joined_fail),
        cmocka_unit_test(a_plateau_is_bandwidth_and_never_latency),
        cmocka_unit_test(what_the_log_states_is_the_cause),
        cmocka_unit_test(sockets_fail_only_where_rdma_was_ordered),
        cmocka_unit_test(one_nic_of_four_leaves_a_next_suspect),
        cmocka_unit_test(runs_at_full_rate_clear_the_link),
        cmocka_unit_test(all_logs_together_tell_the_fabrics_apart),
        cmocka_unit_test(any_reasonable_algorithm_passes),
        cmocka_unit_test(a_run_may_be_part_of_a_larger_cluster),
        cmocka_unit_test(an_unmeasured_link_has_a_wider_tolerance),
        cmocka_unit_test(repeated_devices_are_further_nodes),
        cmocka_unit_test(one_bad_table_leaves_the_others),
        cmocka_unit_test(mpi_may_use_the_rails_that_the_scenario_has),
        cmocka_unit_test(pairs_name_the_slow_nodes),
        cmocka_unit_test(a_pass_says_what_went_untested),
        cmocka_unit_test(the_suggested_figures_are_those_that_pass),
        cmocka_unit_test(timing_modes_are_named_and_not_fitted),
        cmocka_unit_test(variables_are_never_echoed),
        cmocka_unit_test(json_is_read_as_the_text_is),
        cmocka_unit_test(deepep_counts_its_own_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
