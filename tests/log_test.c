/* The log readers, on the forms that the tools print. */
#include <stdio.h>

#include "calibration/logs/log.h"
#include "tests/support/shell.h"

#define FIXTURE(name) "tests/fixtures/logs/" name ".txt"
#define HEADER "# size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n"
#define OLD_HEADER(columns) "# size count type " columns " time algbw busbw error\n"
#define RANK(rank, host) "# Rank " #rank " Group 0 Pid 7 on " host " device 0 [0x1] NVIDIA B200\n"
/* 1 GB in 10 ms is 100 GB/s. */
#define WHOLE "1000000000 250000000 float "
#define EIGHTH "1000000000 31250000 float "
#define TIMING(busbw, check) " 10000 100.00 " #busbw " " check
#define ROW(start, busbw) start TIMING(busbw, "0") TIMING(busbw, "0") "\n"
#define ALLREDUCE_ROW ROW(WHOLE "sum -1", 175.00)

static fc_log parsed;
static fc_error error;

static fc_status parse(const char *text) {
    fc_arena_free(&parsed.arena);
    parsed = (fc_log){0};
    return fc_log_parse(fc_arena_copy(&parsed.arena, text), "log", &parsed, &error);
}

static const fc_log_run *run_of(const char *text) {
    if (parse(text) != FC_OK) {
        fail_msg("%s", error.message);
    }
    return parsed.runs;
}

static const fc_log_run *run_in(const char *path) {
    return run_of(shell_ok("cat '%s'", path));
}

static void assert_ranks(const fc_log_run *run, int64_t ranks, int64_t per_node) {
    assert_int_equal(run->fewest_ranks, ranks);
    assert_int_equal(run->most_ranks, ranks);
    assert_int_equal(run->ranks_per_node, per_node);
}

static void assert_one_row(const fc_log_run *run, double size_bytes, double time_s) {
    assert_int_equal(run->row_count, 1);
    assert_int_equal(run->damaged_rows, 0);
    assert_near(run->rows[0].size_bytes, size_bytes, 0);
    assert_near(run->rows[0].time_s, time_s, 1e-9);
}

TEST(several_runs_keep_their_own_facts) {
    const fc_log_run *runs = run_in(FIXTURE("nccl_two_runs"));
    assert_int_equal(parsed.run_count, 2);
    assert_int_equal(runs[0].ops, FC_OP_BIT(FC_OP_ALLREDUCE));
    assert_int_equal(runs[1].ops, FC_OP_BIT(FC_OP_ALLTOALL));
    assert_ranks(&runs[1], 16, 8);
    assert_string_equal(runs[1].gpu_name, "NVIDIA H100 80GB HBM3");
    assert_near(runs[0].rows[4].time_s, 4700e-6, 1e-9);
    assert_near(runs[1].rows[0].time_s, 42.1e-6, 1e-9);
}

TEST(torn_rows_are_joined) {
    const double times_us[] = {18.5, 22.75, 70.2, 640, 17500};
    const fc_log_run *run = run_in(FIXTURE("nccl_torn_rows"));
    assert_ranks(run, 4, 2);
    assert_int_equal(run->row_count, 5);
    assert_int_equal(run->damaged_rows, 0);
    for (size_t i = 0; i < 5; i++) {
        assert_near(run->rows[i].time_s, times_us[i] * 1e-6, 1e-9);
    }
    run =
        run_of(HEADER WHOLE "sum -13f2a:7:9 [0] NCCL INFO x\n3f2a:7:9 [0] NCCL INFO 1 2 3\n" TIMING(
            175.00, "03f2a:7:9 [0] NCCL INFO y\n") TIMING(175.00, "0\n"));
    assert_one_row(run, 1e9, 0.01);
    assert_int_equal(run->notes.outcome, FC_RUN_SOUND);
}

TEST(labels_may_touch_a_cell) {
    const fc_log_run *run =
        run_of(" 0: " HEADER " 0: " WHOLE "sum -10: " TIMING(175.00, "00: ") TIMING(175.00, "0\n"));
    assert_one_row(run, 1e9, 0.01);
    assert_int_equal(run->ops, FC_OP_BIT(FC_OP_ALLREDUCE));
}

TEST(bracketed_labels_may_touch_a_cell) {
    assert_one_row(run_of("[0] " HEADER "[0] " WHOLE "sum -1[0] " TIMING(175.00, "0[0] ")
                              TIMING(175.00, "0\n")),
                   1e9, 0.01);
}

TEST(rows_need_no_header) {
    static const char *const rows[] = {
        ALLREDUCE_ROW, "> " ALLREDUCE_ROW,
        WHOLE "sum" TIMING(175.00, "2e-07") TIMING(175.00, "2e-07\n"),
        "| 1000000000 | 250000000 | float | sum | -1 | 10000 | 100.00 | 175.00 | 0 |\n"};
    for (size_t i = 0; i < FC_COUNT_OF(rows); i++) {
        const fc_log_run *run = run_of(rows[i]);
        assert_one_row(run, 1e9, 0.01);
        assert_ranks(run, 8, 0);
        assert_int_equal(run->notes.outcome, FC_RUN_SOUND);
    }
    assert_int_equal(run_of(ROW(WHOLE "0", 100.00))->ops, FC_OP_BIT(FC_OP_BROADCAST));
    assert_ranks(
        &run_of(ALLREDUCE_ROW "500000000 125000000 float sum -1 5000 100.00 150.00 0\n")[1], 4, 0);
}

TEST(exported_variables_outlast_a_run) {
    const fc_log_run *runs = run_of(
        "export NCCL_ALGO=Tree NCCL_IB_HCA==mlx5_0:1,mlx5_1:1\n"
        "mpirun -x NCCL_PROTO=LL128 all_reduce_perf -b 1G\n" HEADER ALLREDUCE_ROW
        "mpirun all_reduce_perf -b 1G\n" HEADER ALLREDUCE_ROW "# Out of bounds values : 0 OK\n"
        "unset NCCL_ALGO\nexport NCCL_IB_HCA=mlx5\n" HEADER ALLREDUCE_ROW);
    assert_int_equal(runs[0].forced_protocol, FC_PROTOCOL_LL128);
    assert_int_equal(runs[1].forced_protocol, FC_PROTOCOL_AUTO);
    assert_int_equal(runs[1].forced_algorithm, FC_ALGORITHM_TREE);
    assert_int_equal(runs[1].notes.named_nics, 2);
    assert_int_equal(runs[2].forced_algorithm, FC_ALGORITHM_AUTO);
    assert_int_equal(runs[2].notes.named_nics, 0);
}

TEST(link_tests_that_broke_are_noticed) {
    assert_int_equal(run_of("# OSU MPI Latency Test\n# Size Latency (us)\n8 1.70\n"
                            "[a:1] *** Process received signal ***\n")
                         ->notes.outcome,
                     FC_RUN_DIED);
    assert_int_equal(
        run_of("RDMA_Write BW Test\n Completion with error at client\n")->notes.outcome,
        FC_RUN_DIED);
}

TEST(line_decorations_change_nothing) {
    static const char *const edits[] = {
        "s/^/12: /",
        "s/^/[1,0]<stdout>:/",
        "s/^/[job-1@1,0]<stdout>: /",
        "s/^/[0] /",
        "s/^/[default0]:/",
        "s/^/trial01: /",
        "s/^/2026-03-01T10:00:00.123Z /",
        "s/^/Mar 01 10:00:00 /",
        "s/^/1772359200.5 /",
        "s/^/(head, rank=0, pid=12) /",
        "s/^/\033[1;32m/; s/$/\033[0m/",
        "s/$/\r/",
        "s/  */\t/g",
        "s/ /\xC2\xA0/g",
        "s/^# //",
    };
    static const char *const files[] = {FIXTURE("nccl_torn_rows"), FIXTURE("osu_alltoall"),
                                        FIXTURE("osu_latency"), FIXTURE("perftest_write_bw")};
    for (size_t f = 0; f < FC_COUNT_OF(files); f++) {
        const fc_log_run plain = *run_in(files[f]);
        const fc_log_row last = plain.rows[plain.row_count - 1];
        for (size_t i = 0; i < FC_COUNT_OF(edits); i++) {
            const fc_log_run *run = run_of(shell_ok("LC_ALL=C sed '%s' %s", edits[i], files[f]));
            if (run->row_count != plain.row_count || run->damaged_rows > 0) {
                fail_msg("%s after %s has %zu rows", files[f], edits[i], run->row_count);
            }
            assert_memory_equal(&run->rows[run->row_count - 1], &last, sizeof last);
            assert_ranks(run, plain.most_ranks, plain.ranks_per_node);
        }
    }
}

TEST(the_header_names_the_columns) {
    assert_one_row(
        run_of("# size count type redop root time algbw busbw #wrong i_min i_max time "
               "algbw busbw #wrong i_min i_max timestamp\n" WHOLE "sum -1" TIMING(
                   175.00, "0 9990 10020") " 9000 111.11 194.44 0 1 2 2026-01-01 10:00\n"),
        1e9, 0.01);
    assert_one_row(run_of(HEADER WHOLE "sum -1 1.0e+04 100.00 175.00 N/A\n"), 1e9, 0.01);
    assert_one_row(
        run_of("# bytes N type op time algbw busbw res\n" WHOLE "sum 10.000 100.00 175.00 2e-07\n"),
        1e9, 0.01);
    assert_contains(run_of("# size count type redop root cputime algbw busbw #wrong\n" WHOLE
                           "sum -1 9.10 100.00 175.00 0\n")
                        ->unmodelled,
                    "CPU");
}

TEST(unnamed_operations_show_in_the_table) {
    static const struct {
        const char *text;
        unsigned ops;
    } cases[] = {
        {HEADER ALLREDUCE_ROW, FC_OP_BIT(FC_OP_ALLREDUCE)},
        {HEADER ROW(WHOLE "sum -1", 100.00), FC_OP_BIT(FC_OP_ALLREDUCE)},
        {HEADER WHOLE "sum -1" TIMING(100.00, "0") TIMING(100.00, "N/A\n"),
         FC_OP_BIT(FC_OP_SENDRECV)},
        {HEADER WHOLE "sum -1" TIMING(100.00, "N/A") TIMING(100.00, "N/A\n"),
         FC_OP_BIT(FC_OP_ALLREDUCE) | FC_OP_BIT(FC_OP_SENDRECV)},
        {HEADER ROW(WHOLE "sum 0", 100.00), FC_OP_BIT(FC_OP_REDUCE)},
        {HEADER ROW(WHOLE "none 0", 100.00), FC_OP_BIT(FC_OP_BROADCAST)},
        {HEADER ROW(EIGHTH "sum -1", 87.50), FC_OP_BIT(FC_OP_REDUCESCATTER)},
        {HEADER ROW(EIGHTH "none -1", 87.50), FC_OP_BIT(FC_OP_ALLGATHER)},
        {HEADER EIGHTH "none -1" TIMING(87.50, "0") TIMING(87.50, "N/A\n"),
         FC_OP_BIT(FC_OP_ALLTOALL)},
        {HEADER EIGHTH "none -1" TIMING(87.50, "N/A") TIMING(87.50, "N/A\n"),
         FC_OP_BIT(FC_OP_ALLGATHER) | FC_OP_BIT(FC_OP_ALLTOALL)},
        {"srun bin/alltoall_perf -c 0\n" HEADER EIGHTH "none -1" TIMING(87.50, "N/A\n"),
         FC_OP_BIT(FC_OP_ALLTOALL)},
        {HEADER ROW(EIGHTH "none 0", 87.50), 0},       /* gather or scatter */
        {HEADER EIGHTH "-1 10000 87.50 87.50 0\n", 0}, /* hypercube */
        {OLD_HEADER("") EIGHTH "10000 87.50 87.50 0e+00\n", FC_OP_BIT(FC_OP_ALLGATHER)},
        {OLD_HEADER("redop") EIGHTH TIMING(87.50, "N/A\n"), FC_OP_BIT(FC_OP_ALLTOALL)},
        {OLD_HEADER("root") WHOLE "0" TIMING(100.00, "0e+00\n"), FC_OP_BIT(FC_OP_BROADCAST)},
        {OLD_HEADER("") WHOLE TIMING(100.00, "0e+00\n"), FC_OP_BIT(FC_OP_SENDRECV)},
    };
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        const fc_log_run *run = run_of(cases[i].text);
        if (run->ops != cases[i].ops || run->row_count != 1) {
            fail_msg("operations %#x in\n%s", run->ops, cases[i].text);
        }
    }
}

TEST(ranks_agree_with_the_bandwidth_ratio) {
    assert_ranks(run_of(HEADER ALLREDUCE_ROW), 8, 0);
    assert_ranks(run_in(FIXTURE("nccl_short_rank_list")), 64, 0);
    assert_ranks(run_in(FIXTURE("nccl_old_all_gather")), 8, 8);
    assert_ranks(
        run_of(RANK(0, "a") RANK(1, "a") RANK(2, "b") "...\n" RANK(7, "d") HEADER ALLREDUCE_ROW), 8,
        2);
    /* 2 (n - 1) / n is 1.998 for n = 1,000, which two decimals cannot tell from its neighbours. */
    const fc_log_run *run = run_of(HEADER ROW(WHOLE "sum -1", 199.80));
    assert_between((double)run->fewest_ranks, 900, 999);
    assert_between((double)run->most_ranks, 1001, 1100);

    assert_contains(
        run_of(RANK(0, "a") RANK(1, "a") RANK(2, "a") HEADER ROW(WHOLE "sum -1", 100.00))
            ->unmodelled,
        "lists 3 ranks");
    assert_contains(
        run_of("Collective test starting: broadcast_perf\n" HEADER ALLREDUCE_ROW)->unmodelled,
        "no count of ranks");
    assert_contains(run_of(HEADER ALLREDUCE_ROW ROW(WHOLE "sum -1", 150.00))->unmodelled,
                    "no count of ranks");
}

TEST(layouts_without_a_model_are_named) {
    assert_contains(
        run_of(RANK(0, "a") "# Rank 1 Group 1 Pid 7 on a device 1 [0x2] NVIDIA B200\n" HEADER
                   ALLREDUCE_ROW)
            ->unmodelled,
        "NCCL_TESTS_SPLIT");
    assert_contains(run_of(RANK(0, "a") RANK(1, "a") RANK(2, "b") RANK(3, "c")
                               HEADER ROW(WHOLE "sum -1", 150.00))
                        ->unmodelled,
                    "unevenly");
}

TEST(wrong_results_are_noticed) {
    assert_int_equal(
        run_of(OLD_HEADER("redop") WHOLE "sum" TIMING(175.00, "5e-07\n"))->notes.outcome,
        FC_RUN_SOUND);
    assert_int_equal(
        run_of(OLD_HEADER("redop") WHOLE "sum" TIMING(175.00, "1e+00*\n"))->notes.outcome,
        FC_RUN_WRONG);
    assert_int_equal(run_of(HEADER WHOLE "sum -1" TIMING(175.00, "0") TIMING(175.00, "3.5e+07\n"))
                         ->notes.outcome,
                     FC_RUN_WRONG);
    assert_int_equal(
        run_of(HEADER ALLREDUCE_ROW "# Out of bounds values : 2 FAILED\n")->notes.outcome,
        FC_RUN_WRONG);
    assert_int_equal(run_of("# OSU MPI Latency Test\n# Size Latency (us) Validation\n8 1.70 Fail\n")
                         ->notes.outcome,
                     FC_RUN_WRONG);
}

TEST(damaged_rows_are_counted_and_not_read) {
    static const char *const texts[] = {
        HEADER ALLREDUCE_ROW WHOLE "sum -1 100",
        HEADER ALLREDUCE_ROW "# Out of bounds values : 0 OK\n" WHOLE "sum -1 10000\n",
        HEADER ALLREDUCE_ROW WHOLE "sum -1 1000 100.00 175.00 0\n",
        HEADER ALLREDUCE_ROW WHOLE "sum -1 nan 100.00 175.00 0\n",
        HEADER ALLREDUCE_ROW WHOLE "sum -1 10000,0 100,00 175,00 0\n",
        HEADER ALLREDUCE_ROW "10000 100.00 175.00 0\n",
        "# OSU MPI Latency Test\n# Size Latency (us)\n8 1.70\n16 1",
        "# OSU MPI Latency Test\n# Size Latency (us)\n8 1.70\n16 0.00\n",
    };
    for (size_t i = 0; i < FC_COUNT_OF(texts); i++) {
        const fc_log_run *run = run_of(texts[i]);
        assert_int_equal(run->row_count, 1);
        assert_int_equal(run->damaged_rows, 1);
    }
    assert_int_equal(parse("nothing\nto see\n"), FC_BAD_INPUT);
    assert_int_equal(parse(""), FC_BAD_INPUT);
}

/* Whatever is still read from a damaged log must be what the whole log says. */
static void assert_nothing_misread(const fc_log *whole, const char *text) {
    if (parse(text) != FC_OK) {
        return;
    }
    for (const fc_log_run *run = parsed.runs; run < parsed.runs + parsed.run_count; run++) {
        for (size_t i = 0; i < run->row_count && run->unmodelled == NULL; i++) {
            bool is_true = false;
            for (const fc_log_run *real = whole->runs; real < whole->runs + whole->run_count;
                 real++) {
                const bool is_same_run =
                    (run->ops & real->ops) == real->ops && run->probe == real->probe &&
                    run->fewest_ranks <= real->fewest_ranks &&
                    (run->most_ranks == 0 || run->most_ranks >= real->most_ranks) &&
                    (run->ranks_per_node == 0 || run->ranks_per_node == real->ranks_per_node);
                for (size_t k = 0; k < real->row_count && is_same_run; k++) {
                    is_true |= run->rows[i].size_bytes == real->rows[k].size_bytes &&
                               run->rows[i].time_s == real->rows[k].time_s;
                }
            }
            if (!is_true) {
                fail_msg("line %zu is misread in\n%s", run->rows[i].line, text);
            }
        }
    }
}

TEST(a_cut_or_a_lost_line_misreads_nothing) {
    static const char *const files[] = {
        FIXTURE("nccl_two_runs"),       FIXTURE("nccl_torn_rows"),
        FIXTURE("nccl_old_all_gather"), FIXTURE("nccl_short_rank_list"),
        FIXTURE("osu_latency"),         FIXTURE("osu_alltoall"),
        FIXTURE("perftest_write_bw"),   FIXTURE("perftest_read_lat")};
    for (size_t f = 0; f < FC_COUNT_OF(files); f++) {
        const char *text = shell_ok("cat %s", files[f]);
        fc_log whole = {0};
        assert_int_equal(fc_log_read(files[f], NULL, &whole, NULL), FC_OK);
        for (int at = 0; text[at] != '\0'; at++) {
            assert_nothing_misread(&whole, fc_arena_format(&whole.arena, "%.*s", at, text));
            if (at == 0 || text[at - 1] == '\n') {
                assert_nothing_misread(&whole, text + at);
                assert_nothing_misread(&whole, fc_arena_format(&whole.arena, "%.*s%s", at, text,
                                                               strchr(text + at, '\n') + 1));
            }
        }
        fc_arena_free(&whole.arena);
    }
}

TEST(osu_numbers_mean_what_each_test_measures) {
    const fc_log_run *run =
        run_of("# OSU MPI Bandwidth Test\n# Size Bandwidth (MB/s)\n1000 500.00\n");
    assert_int_equal(run->probe, FC_PROBE_STREAM);
    assert_one_row(run, 1000, 2e-6);
    assert_one_row(run_of("# OSU MPI-CUDA Bi-Directional Bandwidth Test v5\n# Size Bandwidth "
                          "(MB/s)\n1000 500.00\n"),
                   1000, 4e-6);
    assert_one_row(run_of("# OSU MPI Barrier Latency Test\n# Avg Latency(us)\n 6.50\n"), 0, 6.5e-6);
    run = run_in(FIXTURE("osu_alltoall"));
    assert_true(run->size_is_per_rank);
    assert_ranks(run, 16, 8);
    assert_near(run->rows[0].time_s, 48.2e-6, 1e-9);
    assert_non_null(run_of("# OSU MPI Gather Latency Test\n# Size Avg Latency(us)\n")->unmodelled);
    assert_non_null(run_of("# OSU MPI_Get latency Test\n# Size Latency (us)\n")->unmodelled);
    assert_contains(run_of("# OSU MPI Multiple Bandwidth / Message Rate Test\n# [ pairs: 4 ]\n"
                           "# Size MB/s Messages/s\n")
                        ->unmodelled,
                    "pairs");
}

#define GBIT_TABLE \
    "#bytes #iterations BW peak[Gb/sec] BW average[Gb/sec] MsgRate[Mpps]\n1000 5 9.00 8.00 1.0\n"
#define LATENCY_TABLE \
    "#bytes #iterations t_min[usec] t_max[usec] t_typical[usec]\n2 9 1.1 5.0 1.2\n"

TEST(perftest_numbers_mean_what_each_test_measures) {
    /* The table's own message rate, 0.005875 million a second, shows that its MB is 2^20 bytes. */
    const fc_log_run *run = run_in(FIXTURE("perftest_write_bw"));
    assert_near(run->rows[2].time_s, 1 / 5875.0, 1e-9);
    assert_false(run->is_loopback);
    assert_one_row(run_of(GBIT_TABLE), 1000, 1e-6);
    assert_one_row(run_of("RDMA_Write Bidirectional BW Test\n" GBIT_TABLE), 1000, 2e-6);

    run = run_in(FIXTURE("perftest_read_lat"));
    assert_int_equal(run->probe, FC_PROBE_ROUND_TRIP);
    assert_one_row(run, 2, 3.4e-6);
    assert_int_equal(run_of("$ ib_send_lat trial02\n" LATENCY_TABLE)->probe, FC_PROBE_ONE_WAY);
    assert_non_null(run_of(LATENCY_TABLE)->unmodelled);

    assert_true(
        run_of("local address: LID 0x5\nremote address: LID 0x5\n" GBIT_TABLE)->is_loopback);
    assert_false(run_of("local address: LID 0000\nGID: 00:01\nremote address: LID 0000\nGID: "
                        "00:02\n" GBIT_TABLE)
                     ->is_loopback);
    assert_true(run_of("local address: LID 0000\nGID: 00:01\nremote address: LID 0000\nGID: "
                       "00:01\n" GBIT_TABLE)
                    ->is_loopback);
}

/* As SOURCES.csv spells an operation, which has underscores where scenarios have none. */
static void append_operation(const fc_log_run *run, char *names, size_t capacity) {
    const char *name = run->probe != FC_PROBE_NONE ? "p2p"
                       : run->ops != 0             ? fc_op_names[__builtin_ctz(run->ops)]
                                                   : run->test;
    const size_t used = strlen(names);
    if (used == 0 || strcmp(names, name) != 0) {
        snprintf(names + used, capacity - used, "%s%s", used > 0 ? ";" : "", name);
    }
}

static void assert_published_row(const char *sources, size_t index, const char *size_column,
                                 const char *time_column, const fc_log_row *row) {
    assert_near(row->size_bytes, csv_number(sources, index, size_column), 0);
    if (csv_text(sources, index, time_column)[0] != '\0') {
        assert_near(row->time_s * 1e6, csv_number(sources, index, time_column), 1e-9);
    }
}

TEST(real_logs_read_as_their_sources_say) {
    const char *folder = shared_path("samples/logs");
    const char *sources = shell_ok("cat '%s/SOURCES.csv'", folder);
    for (size_t i = 0; i < csv_row_count(sources); i++) {
        const fc_log_run *runs =
            run_of(shell_ok("cat '%s/%s'", folder, csv_text(sources, i, "file")));
        char operations[256] = "";
        size_t rows = 0;
        for (const fc_log_run *run = runs; run < runs + parsed.run_count; run++) {
            rows += run->row_count;
            append_operation(run, operations, sizeof operations);
            assert_int_equal(run->damaged_rows, 0);
            if (strcmp(run->format->name, "nccl-tests") == 0 ? run->ops != 0
                                                             : run->most_ranks > 0) {
                assert_int_equal(run->fewest_ranks, csv_number(sources, i, "ranks"));
                assert_int_equal(run->most_ranks, run->fewest_ranks);
            }
        }
        assert_string_equal(
            operations, shell_ok("printf %%s '%s' | tr -d _", csv_text(sources, i, "collective")));
        assert_int_equal(parsed.run_count, csv_number(sources, i, "tables"));
        assert_int_equal(rows, csv_number(sources, i, "data_rows"));
        const fc_log_run *last = &runs[parsed.run_count - 1];
        assert_published_row(sources, i, "first_size", "first_time_us", &runs->rows[0]);
        assert_published_row(sources, i, "last_size", "last_time_us",
                             &last->rows[last->row_count - 1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(several_runs_keep_their_own_facts),
        cmocka_unit_test(torn_rows_are_joined),
        cmocka_unit_test(labels_may_touch_a_cell),
        cmocka_unit_test(bracketed_labels_may_touch_a_cell),
        cmocka_unit_test(rows_need_no_header),
        cmocka_unit_test(exported_variables_outlast_a_run),
        cmocka_unit_test(link_tests_that_broke_are_noticed),
        cmocka_unit_test(line_decorations_change_nothing),
        cmocka_unit_test(the_header_names_the_columns),
        cmocka_unit_test(unnamed_operations_show_in_the_table),
        cmocka_unit_test(ranks_agree_with_the_bandwidth_ratio),
        cmocka_unit_test(layouts_without_a_model_are_named),
        cmocka_unit_test(wrong_results_are_noticed),
        cmocka_unit_test(damaged_rows_are_counted_and_not_read),
        cmocka_unit_test(a_cut_or_a_lost_line_misreads_nothing),
        cmocka_unit_test(osu_numbers_mean_what_each_test_measures),
        cmocka_unit_test(perftest_numbers_mean_what_each_test_measures),
        cmocka_unit_test(real_logs_read_as_their_sources_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
