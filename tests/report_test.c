/* fabricast report, as a user runs it. */
#include "tests/support/gnuplot.h"

#define DENSE_JOB "--set model.preset=llama-3.1-70b --set cluster.gpus=1024"

static const char *report_of(const char *arguments) {
    return shell_ok("fabricast report %s", arguments);
}

TEST(a_plan_report_has_every_part_in_order) {
    const char *html = report_of("--set model.preset=llama-3.1-8b --set training.tokens=1T "
                                 "--set goal.deadline=20days --set goal.max_gpus=1024");
    const char *const parts[] = {"<h2>Summary",
                                 "cheapest cluster",
                                 "Not counted",
                                 "<h2>In pictures",
                                 "<img alt=\"",
                                 "alt=\"The fabric by tier\"",
                                 "Parts list",
                                 "<h2>Evidence",
                                 "nearest to this design",
                                 "alt=\"Measured against predicted\"",
                                 "<pre>fabricast report",
                                 "<h2>Assumptions",
                                 "deadline=20 days",
                                 "<h3>Assumed",
                                 "<h3>Published",
                                 "config.json",
                                 "</html>"};
    for (size_t i = 0; i < FC_COUNT_OF(parts); i++) {
        assert_contains(html, parts[i]);
        html = strstr(html, parts[i]);
    }
}

/* 1,024 GPUs need 15 racks of 72. */
TEST(idle_gpus_count_among_those_to_buy) {
    const char *html =
        report_of("--set model.preset=deepseek-v3 --set cluster.gpu=gb200 --set training.ep=64 "
                  "--set goal.max_gpus=1152 --set cluster.gpus=1024");
    assert_contains(html, "1,080 GPUs to buy, running as 1,024 x");
}

TEST(a_report_takes_a_sweep_or_a_case_table) {
    const char *html = report_of("--cases examples/cases.csv");
    assert_contains(html, "alt=\"Time to train of each case\"");
    assert_contains(html, "<td>Main run on B200</td>");
    assert_contains(html, "Too small has no answer");
    html = report_of("--set model.preset=llama-3.1-70b --sweep cluster.gpus=1,512,1024");
    assert_contains(html, "alt=\"Time to train by GPUs\"");
    assert_contains(html, "In detail: GPUs 512");
    assert_contains(shell_refused("fabricast report " DENSE_JOB " --sweep network.load=0,0.1 "
                                  "--versus cluster.gpus=8"),
                    "one of");
}

TEST(the_evidence_is_the_runs_nearest_to_the_design) {
    static const char *const cases[][3] = {
        {"--set model.preset=llama-3.1-70b --set cluster.gpu=mi300x --set cluster.gpus=64",
         "dense training", "MI325X"}, /* its sibling: the tables have no training on MI300X */
        {"--set model.preset=deepseek-v3 --set cluster.gpu=gb200 --set cluster.gpus=256",
         "MoE training", "GB200"}};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        const char *first =
            shell_ok("fabricast report %s | grep -A2 '<th>Series' | tail -n 1", cases[i][0]);
        assert_contains(first, cases[i][1]);
        assert_contains(first, cases[i][2]);
    }
}

TEST(the_scenario_chooses_the_study) {
    assert_contains(report_of(DENSE_JOB), "<h1>Training Llama 3.1 70B");
    assert_contains(report_of("examples/moe-decode.json"), "One run of the job");
    assert_contains(report_of(DENSE_JOB " --study link"), "alt=\"Latency budget\"");
    assert_contains(shell_refused("fabricast report"), "--study");
    assert_contains(shell_refused("fabricast report --study trian"), "train");
}

TEST(every_study_of_hardware_has_a_report) {
    const char *const studies[] = {"topology", "collective", "optical"};
    for (size_t i = 0; i < FC_COUNT_OF(studies); i++) {
        assert_contains(shell_ok("fabricast report --study %s --set cluster.gpus=256", studies[i]),
                        "<img ");
    }
}

TEST(it_loads_nothing_from_outside) {
    shell_ok("fabricast report " DENSE_JOB " -o $SCRATCH/r.html");
    assert_string_equal(shell_ok("grep -oE '(src|href)=\"[^\":0-9]*|url\\(|@import|<(script|link)' "
                                 "$SCRATCH/r.html | sort -u"),
                        "href=\"#section\nsrc=\"data\n");
}

TEST(its_pictures_are_those_of_plot) {
    shell_ok("cd $SCRATCH && fabricast train " DENSE_JOB
             " --plot step.svg && fabricast report " DENSE_JOB
             " | grep -m 1 -o 'base64,[^\"]*' | cut -d, -f2 | base64 -d | cmp - step.svg");
}

TEST(alternatives_get_a_verdict) {
    const char *html = report_of(DENSE_JOB " --versus cluster.gpus=2048 --versus cluster.gpus=1");
    assert_contains(html, "B (GPUs 2048) is the fastest");
    assert_contains(html, "C (GPUs 1) has no answer");
    assert_contains(html, "B vs A");
    assert_contains(report_of(DENSE_JOB " --versus costs.pue=2"), "are equally fast");
    assert_contains(report_of(DENSE_JOB " --versus costs.pue=2"), "A (As given) is the cheapest");
}

TEST(hardware_without_a_price_is_not_called_cheapest) {
    const char *html = report_of(DENSE_JOB " --versus cluster.gpu=gh200");
    assert_contains(html, "Which is the cheapest is not known");
}

TEST(ranges_add_the_sensitivity) {
    assert_contains(report_of(DENSE_JOB " --range training.tokens=10T..20T"), "alt=\"Sensitivity");
}

TEST(its_command_reproduces_it_and_names_stay_text) {
    scratch_file("it's $HOME `id`.json",
                 "{\"model\": {\"preset\": \"llama-3.1-8b\", \"name\": \"<script>\\\"&集群\"}}");
    const char *html =
        shell_ok("cd $SCRATCH && fabricast report it*.json --set 'training.tokens=1 T' "
                 "-o odd.html && cat odd.html");
    assert_contains(html, "Training &lt;script&gt;&quot;&amp;集群");
    assert_null(strstr(html, "<script"));
    shell_ok("cd $SCRATCH && mv odd.html first.html && sed -n 's|^<pre>\\(fabricast "
             "report.*\\)</pre>|\\1|p' first.html | "
             "sed \"s/&#39;/'/g\" | sh && cmp odd.html first.html");
}

TEST(without_gnuplot_it_is_written_and_says_so) {
    const shell_result result = with_gnuplot(NULL, "report " DENSE_JOB " -o $SCRATCH/plain.html");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "gnuplot-nox");
    const char *html = shell_ok("cat $SCRATCH/plain.html");
    assert_contains(html, "no pictures");
    assert_contains(html, "</html>");
    assert_null(strstr(html, "<img"));
}

TEST(a_failure_leaves_the_old_report) {
    scratch_file("old.html", "old");
    assert_int_equal(
        with_gnuplot("#!/bin/sh\nexit 1", "report " DENSE_JOB " -o $SCRATCH/old.html").status, 1);
    assert_int_equal(
        shell("fabricast report --set model.preset=llama-3.1-70b --set goal.deadline=1h "
              "--set goal.max_gpus=256 -o $SCRATCH/old.html")
            .status,
        1);
    assert_string_equal(shell_ok("cat $SCRATCH/old.html"), "old");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_report_has_every_part_in_order),
        cmocka_unit_test(idle_gpus_count_among_those_to_buy),
        cmocka_unit_test(a_report_takes_a_sweep_or_a_case_table),
        cmocka_unit_test(the_evidence_is_the_runs_nearest_to_the_design),
        cmocka_unit_test(the_scenario_chooses_the_study),
        cmocka_unit_test(every_study_of_hardware_has_a_report),
        cmocka_unit_test(it_loads_nothing_from_outside),
        cmocka_unit_test(its_pictures_are_those_of_plot),
        cmocka_unit_test(alternatives_get_a_verdict),
        cmocka_unit_test(hardware_without_a_price_is_not_called_cheapest),
        cmocka_unit_test(ranges_add_the_sensitivity),
        cmocka_unit_test(its_command_reproduces_it_and_names_stay_text),
        cmocka_unit_test(without_gnuplot_it_is_written_and_says_so),
        cmocka_unit_test(a_failure_leaves_the_old_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
