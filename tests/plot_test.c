/* --plot, --figure and --keep-script, as a user runs them. */
#include <stdlib.h>

#include "studies/registry.h"
#include "tests/support/gnuplot.h"

#define SHARP_CLUSTER "--set cluster.gpu=h100 --set cluster.gpus=1024 --set network.sharp=on"
#define DENSE_JOB "--set model.preset=llama-3.1-70b --set cluster.gpus=1024"

static const char *svg_of(const char *arguments) {
    return shell_ok("fabricast %s --plot $SCRATCH/p.svg >/dev/null && cat $SCRATCH/p.svg",
                    arguments);
}

static const char *script_of(const char *arguments) {
    return shell_ok(
        "fabricast %s --plot $SCRATCH/p.svg --keep-script >/dev/null && cat $SCRATCH/p.gp",
        arguments);
}

TEST(every_figure_of_every_study_is_drawn) {
    static const struct {
        const char *study;
        const char *arguments;
    } cases[] = {
        {"link", ""},
        {"topology", "--set network.file=examples/fabric-delivered.txt"},
        {"collective", SHARP_CLUSTER},
        {"optical", ""},
        {"train", "--set model.preset=deepseek-v3 --set cluster.gpus=2048"},
        {"serve",
         "--set model.preset=llama-3.1-70b --set serving.request_rate=10 --set cluster.gpus=16"},
        {"workload", "examples/moe-decode.json"},
        {"load", "examples/mixed-site.json --set cluster.gpu=b200"},
        {"plan", "--set model.preset=deepseek-v3 --set training.ep=32 "
                 "--set goal.deadline=90days --set goal.max_gpus=4096"},
        {"quote", "examples/quote-aster.csv"},
    };
    assert_null(fc_study_at(FC_COUNT_OF(cases)));
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        for (const fc_figure_recipe *recipe =
                 fc_study_entry_of(fc_study_find(cases[i].study))->figures;
             recipe->name != NULL; recipe++) {
            const char *arguments = strcmp(recipe->name, "jobs") == 0
                                        ? "examples/mixed-site.json --set cluster.gpu=b200"
                                        : cases[i].arguments;
            assert_contains(shell_ok("fabricast %s %s --figure %s --plot $SCRATCH/p.svg >/dev/null "
                                     "&& cat $SCRATCH/p.svg",
                                     cases[i].study, arguments, recipe->name),
                            "</svg>");
        }
    }
}

TEST(every_topology_has_a_diagram_at_any_size) {
    static const char *const sizes[] = {"1", "24", "4096"};
    size_t drawn = 0;
    for (const char *const *name = fc_topology_names; *name != NULL; name++) {
        for (size_t i = 0; i < FC_COUNT_OF(sizes); i++) {
            const shell_result result =
                shell("fabricast topology --set cluster.gpus=%s --set network.topology=%s --plot "
                      "$SCRATCH/p.svg",
                      sizes[i], *name);
            assert_true(result.status == 0 || strstr(result.err, "--plot") == NULL);
            assert_in_range(result.status, 0, 2);
            drawn += result.status == 0;
        }
    }
    assert_true(drawn >= 25);
}

/* A full two-tier tree of 64-port switches has 64 leaves and 32 spines for 2,048 endpoints. */
TEST(the_diagram_gives_the_real_counts) {
    const char *svg = svg_of("topology --set cluster.gpu=h100 --set cluster.gpus=2048");
    assert_contains(svg, ">64 in all<");
    assert_contains(svg, ">32 in all<");
    assert_contains(svg, ">2,048 links of 400 Gb/s<");
}

TEST(the_bandwidth_figure_marks_the_crossovers) {
    const char *svg = svg_of("collective " SHARP_CLUSTER);
    assert_contains(svg, ">Bus bandwidth (GB/s)<");
    assert_contains(svg, ">ring<");
    assert_contains(svg, "sharp from ");
}

TEST(a_sweep_plots_the_numbers_that_it_prints) {
    const char *const sweep =
        "collective --set cluster.gpus=64 --sweep collective.size=1MiB,1KiB,1GiB";
    const char *csv = shell_ok("fabricast %s --format csv", sweep);
    const char *at = strstr(script_of(sweep), "<< END\n") + strlen("<< END");
    const size_t rows_by_size[] = {1, 0, 2};
    for (size_t i = 0; i < FC_COUNT_OF(rows_by_size); i++, at = strchr(at, '\n')) {
        char *end = NULL;
        assert_near(strtod(at, &end), csv_number(csv, rows_by_size[i], "collective.size"), 1e-8);
        assert_near(strtod(end, &end), csv_number(csv, rows_by_size[i], "time_s"), 1e-5);
        at = end;
    }
}

TEST(a_sweep_takes_the_shape_of_its_axes) {
    assert_contains(svg_of("collective --set cluster.gpus=64 --sweep collective.size=1KiB..1GiB:x4 "
                           "--sweep network.sharp=off,on"),
                    ">SHARP on<");
    const char *const grid =
        "collective --sweep cluster.gpus=8..128:x2 --sweep collective.size=1KiB..1GiB:x16";
    assert_contains(script_of(grid), "palette");
    assert_contains(
        shell_ok(
            "fabricast %s --figure lines --plot $SCRATCH/p.svg >/dev/null && cat $SCRATCH/p.svg",
            grid),
        ">GPUs 128<");
    assert_contains(svg_of("link --sweep network.link=ib-ndr,roce-400g"), ">RoCEv2 over 400GbE<");
}

TEST(rows_without_an_answer_are_gaps) {
    const char *svg = svg_of("link --sweep network.load=0..1:+0.25");
    assert_contains(svg, "Gaps are rows with no answer.");
    assert_contains(svg, ">100%<");
}

TEST(a_huge_sweep_is_sampled) {
    const char *svg = svg_of("link --sweep link.size=1..50000:+1 --format csv");
    assert_contains(svg, "400 of the 50,000 rows");
    assert_true(strlen(svg) < 100000);
}

TEST(ranges_and_alternatives_have_their_own_figures) {
    assert_contains(svg_of("train " DENSE_JOB " --range training.tokens=10T..20T"),
                    ">Training tokens<");
    assert_contains(svg_of("train " DENSE_JOB " --versus cluster.gpu=b200"), ">NVIDIA B200");
}

TEST(a_kept_script_draws_the_same_picture) {
    shell_ok("cd $SCRATCH && fabricast link --plot kept.svg --keep-script && "
             "gnuplot -d kept.gp | cmp - kept.svg");
}

TEST(the_ending_chooses_the_format) {
    assert_contains(
        shell_ok("fabricast link --plot $SCRATCH/p.PNG >/dev/null; head -c 4 $SCRATCH/p.PNG"),
        "PNG");
    assert_contains(
        shell_ok("fabricast link --plot $SCRATCH/p.pdf >/dev/null; head -c 4 $SCRATCH/p.pdf"),
        "%PDF");
}

TEST(pictures_use_words_and_show_what_is_small_or_missing) {
    const char *svg =
        svg_of("train --set model.preset=llama-3.1-70b --sweep cluster.gpus=512..4096:x2 "
               "--sweep network.oversubscription=1,2,3,4");
    assert_contains(svg, "Network oversubscription");
    assert_null(strstr(svg, "cluster.gpus"));
    assert_contains(svg, "Above the least of its column");
    svg = svg_of(
        "train --set model.preset=llama-3.1-70b --set cluster.gpus=32 --set training.tokens=100M "
        "--range cluster.memory=10GB..140GB");
    assert_contains(svg, "infeasible below");
    assert_null(strstr(svg, "days"));
    assert_contains(svg_of("train --cases examples/cases.csv"), "Pilot on Ethernet");
    assert_contains(svg_of("link --versus network.link=ib-hdr,network.load=0.5"),
                    "InfiniBand HDR, network load 50%");
}

TEST(wrong_options_are_refused_before_any_output) {
    static const struct {
        const char *arguments, *message;
    } cases[] = {
        {"--plot $SCRATCH/p.jpg", ".svg, .png or .pdf"},
        {"--plot $SCRATCH/p.svg --figure nope", "credits"},
        {"--figure fec", "--figure needs --plot"},
        {"--keep-script", "--keep-script needs --plot"},
        {"--plot $SCRATCH/p.svg --figure sensitivity", "--range"},
        {"--plot $SCRATCH/p.svg -o $SCRATCH/p.svg", "pictures go to --plot"},
        {"--plot $SCRATCH/p.svg --sweep link.hops=1..4 --figure heat-map", "two swept"},
        {"--plot $SCRATCH/p.svg --sweep link.hops=1..9 --sweep link.size=1..9:+1 --figure lines",
         "9 lines"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        const shell_result result = shell("fabricast link %s", cases[i].arguments);
        assert_int_equal(result.status, 2);
        assert_string_equal(result.out, "");
        assert_contains(result.err, cases[i].message);
    }
}

TEST(without_gnuplot_the_numbers_still_print) {
    const shell_result result =
        with_gnuplot(NULL, "link --format csv --plot $SCRATCH/none.svg --keep-script");
    assert_int_equal(result.status, 1);
    assert_true(csv_number(result.out, 0, "latency_s") > 0);
    assert_contains(result.err, "gnuplot-nox");
    shell_ok("test ! -e $SCRATCH/none.svg && test -s $SCRATCH/none.gp");
}

TEST(a_failing_gnuplot_leaves_the_old_picture) {
    static const struct {
        const char *script, *message;
    } faults[] = {
        {"#!/bin/sh\necho '<svg></svg>'; echo no such terminal >&2; exit 3",
         "status 3: no such terminal"},
        {"#!/bin/sh\necho '<svg>'", "incomplete"},
        {"#!/bin/sh\nkill -9 $$", "signal 9"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(faults); i++) {
        scratch_file("old.svg", "old");
        const shell_result result = with_gnuplot(faults[i].script, "link --plot $SCRATCH/old.svg");
        assert_int_equal(result.status, 1);
        assert_contains(result.err, faults[i].message);
        assert_string_equal(shell_ok("cat $SCRATCH/old.svg"), "old");
    }
}

TEST(a_full_disk_is_reported) {
    const shell_result result =
        shell("ln -s /dev/full $SCRATCH/full.svg; fabricast link --plot $SCRATCH/full.svg");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "No space left");
}

TEST(a_users_names_stay_text) {
    scratch_file("odd.json", "{\"phases\": [{\"name\": \"`touch ran` \\\"a\\\" <b> 集群\", "
                             "\"op\": \"compute\", \"time\": \"1 ms\"}]}");
    assert_contains(
        shell_ok("cd $SCRATCH && fabricast workload odd.json --plot odd.svg >/dev/null && "
                 "test ! -e ran && cat odd.svg"),
        ">`touch ran` \"a\" &lt;b> 集群<");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_figure_of_every_study_is_drawn),
        cmocka_unit_test(every_topology_has_a_diagram_at_any_size),
        cmocka_unit_test(the_diagram_gives_the_real_counts),
        cmocka_unit_test(the_bandwidth_figure_marks_the_crossovers),
        cmocka_unit_test(a_sweep_plots_the_numbers_that_it_prints),
        cmocka_unit_test(a_sweep_takes_the_shape_of_its_axes),
        cmocka_unit_test(rows_without_an_answer_are_gaps),
        cmocka_unit_test(a_huge_sweep_is_sampled),
        cmocka_unit_test(ranges_and_alternatives_have_their_own_figures),
        cmocka_unit_test(a_kept_script_draws_the_same_picture),
        cmocka_unit_test(the_ending_chooses_the_format),
        cmocka_unit_test(pictures_use_words_and_show_what_is_small_or_missing),
        cmocka_unit_test(wrong_options_are_refused_before_any_output),
        cmocka_unit_test(without_gnuplot_the_numbers_still_print),
        cmocka_unit_test(a_failing_gnuplot_leaves_the_old_picture),
        cmocka_unit_test(a_full_disk_is_reported),
        cmocka_unit_test(a_users_names_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
