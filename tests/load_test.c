/* Loads through the program: reading `jobs`, reaching one of them, and planning for all. */
#include <stdio.h>

#include "tests/support/shell.h"

#define RUN                                                                                       \
    "{\"name\": \"run\", \"model\": {\"preset\": \"llama-3.1-70b\"}, \"training\": {\"tokens\": " \
    "\"1T\"}, \"goal\": {\"deadline\": \"30 days\"}}"
#define STREAM                                                                              \
    "{\"name\": \"v1.5 tuning\", \"model\": {\"preset\": \"llama-3.1-8b\"}, \"training\": " \
    "{\"tokens\": \"1B\"}, \"job\": {\"gpus\": 16, \"arrivals_per_day\": 60}, \"goal\": "   \
    "{\"wait\": \"10 min\"}}"
#define SERVICE                                                                      \
    "{\"name\": \"chat\", \"model\": {\"preset\": \"llama-3.1-70b\"}, \"serving\": " \
    "{\"request_rate\": 300, \"tpot_target\": \"50 ms\"}}"

#define PLAN_RANGE "fabricast plan %s --range jobs.chat.serving.request_rate=%s --format csv"

enum { ALL, RUN_ROW, STREAM_ROW, SERVICE_ROW };

static const char *load_file(const char *name, const char *jobs) {
    char text[2048];
    snprintf(text, sizeof text, "{\"cluster\": {\"gpu\": \"h100\"}, \"jobs\": [%s]}", jobs);
    return scratch_file(name, text);
}

static const char *site(void) {
    return load_file("site.json", RUN "," STREAM "," SERVICE);
}

/* A sweep of one row leaves out the frontier and the ranges. */
static const char *planned(const char *file, const char *options) {
    return shell_ok("fabricast plan %s %s --sweep goal.confidence=0.9 --format csv --columns "
                    "gpus,cost_usd,power_watts,days,load_share,wait_s,verdict",
                    file, options);
}

static double gpus_for(const char *file, const char *options) {
    return csv_number(planned(file, options), 0, "gpus");
}

TEST(a_load_of_one_job_is_sized_as_that_job_is) {
    assert_near(gpus_for(load_file("run.json", RUN), ""), gpus_for(site(), "--set job.name=run"),
                0.03);
    assert_near(gpus_for(load_file("chat.json", SERVICE), ""),
                gpus_for(site(), "--set job.name=chat"), 0.03);
}

TEST(each_job_meets_its_target_on_its_share_by_its_own_study) {
    const double gpus = gpus_for(site(), "");
    const char *jobs =
        shell_ok("fabricast load %s --set cluster.gpus=%.0f --format csv", site(), gpus);
    assert_int_equal(csv_row_count(jobs), 4);
    assert_near(csv_number(jobs, RUN_ROW, "gpus") + csv_number(jobs, STREAM_ROW, "gpus") +
                    csv_number(jobs, SERVICE_ROW, "gpus"),
                gpus, 0);
    const char *run = shell_ok("fabricast train %s --set job.name=run --set job.placement=packed "
                               "--set cluster.gpus=%.0f --set job.gpus=%.0f --format csv",
                               site(), gpus, csv_number(jobs, RUN_ROW, "gpus"));
    assert_between(csv_number(run, 0, "days"), 27, 30.1);
    assert_near(csv_number(jobs, RUN_ROW, "usd_per_million_tokens"),
                csv_number(run, 0, "usd_per_million_tokens"), 0.01);
    const char *chat = shell_ok("fabricast serve %s --set job.name=chat --set job.placement=packed "
                                "--set cluster.gpus=%.0f --set job.gpus=%.0f --format csv",
                                site(), gpus, csv_number(jobs, SERVICE_ROW, "gpus"));
    assert_string_equal(csv_text(chat, 0, "meets_targets"), "yes");
    assert_between(csv_number(jobs, STREAM_ROW, "wait_s"), 1, 600);
    assert_string_equal(csv_text(jobs, STREAM_ROW, "placement"), "scheduled");
}

TEST(the_jobs_costs_add_up_to_no_more_than_the_clusters) {
    const char *jobs = shell_ok("fabricast load examples/mixed-site.json --set cluster.gpu=b200 "
                                "--format csv");
    double share = 0;
    double usd = 0;
    for (size_t row = 1; row < csv_row_count(jobs); row++) {
        share += csv_number(jobs, row, "share");
        usd += csv_number(jobs, row, "usd_per_million_tokens") *
               csv_number(jobs, row, "tokens_per_day");
    }
    assert_between(share, 0.9, 1 + 1e-6);
    assert_near(usd,
                share * csv_number(jobs, ALL, "usd_per_million_tokens") *
                    csv_number(jobs, ALL, "tokens_per_day"),
                1e-6);
}

TEST(a_limit_gives_the_most_of_the_load_that_fits) {
    const char *whole = planned(site(), "--set goal.budget=1B");
    assert_near(csv_number(whole, 0, "load_share"), 1, 0);
    char options[80];
    const double watts = csv_number(whole, 0, "power_watts") / 2;
    snprintf(options, sizeof options, "--set goal.power=%.0f", watts);
    const char *half = planned(site(), options);
    assert_string_equal(csv_text(half, 0, "verdict"), "most that fits");
    assert_between(csv_number(half, 0, "power_watts"), 0.9 * watts, watts);
    assert_between(csv_number(half, 0, "load_share"), 0.42, 0.53);
    assert_between(csv_number(half, 0, "days"), 0, 30.1);
    assert_between(csv_number(half, 0, "wait_s"), 0, 600);
    assert_contains(shell_ok("fabricast plan %s %s", site(), options), "Not all of the load fits");
}

TEST(a_daily_peak_is_lent_compared_and_priced) {
    const char *peak = "--set jobs.chat.job.off_peak=30% --set jobs.chat.job.peak_time=8h";
    char unlent[160];
    snprintf(unlent, sizeof unlent, "%s --set goal.lending=off", peak);
    const double flat = gpus_for(site(), "");
    assert_near(gpus_for(site(), unlent), flat, 0.02);
    assert_between(gpus_for(site(), peak), 0.7 * flat, 0.93 * flat);
    const char *words = shell_ok("fabricast plan %s %s", site(), peak);
    assert_contains(words, "One pool or two");
    assert_contains(words, "Renting the services' daily peak");
    assert_contains(words, "The limit that binds is that of \"");
}

/* Serving alone holds weights and writes no checkpoints. */
TEST(storage_is_bought_for_every_job) {
    const char *sized = "--set cluster.gpus=2048 --set costs.kept_checkpoints=100";
    const double one = csv_number(planned(load_file("run.json", RUN), sized), 0, "cost_usd");
    assert_true(csv_number(planned(site(), sized), 0, "cost_usd") > one);
    assert_true(csv_number(planned(load_file("chat.json", SERVICE), sized), 0, "cost_usd") < one);
}

TEST(every_way_of_setting_a_key_reaches_one_job) {
    const double doubled = gpus_for(site(), "--set jobs.chat.serving.request_rate=600");
    assert_true(doubled > gpus_for(site(), ""));
    const char *const ways[] = {
        "--set serving.request_rate=600", "--sweep serving.request_rate=600",
        "--sweep jobs.CHAT.serving.request_rate=600",
        "--set jobs.chat.serving.request_rate=600 --set serving.request_rate=5",
        scratch_file("more.json",
                     "{\"jobs\": [{\"name\": \"chat\", \"serving.request_rate\": 600}]}")};
    for (size_t i = 0; i < FC_COUNT_OF(ways); i++) {
        assert_near(gpus_for(site(), ways[i]), doubled, 0);
    }
    const char *cases =
        shell_ok("fabricast plan %s --cases %s --format csv", site(),
                 scratch_file("cases.csv", "jobs.chat.serving.request_rate\n600\n"));
    assert_near(csv_number(cases, 0, "gpus"), doubled, 0);
    assert_near(csv_number(cases, 0, "jobs.chat.serving.request_rate"), 600, 0);
    const char *versus = "--versus 'jobs.v1.5 tuning.job.arrivals_per_day=200'";
    const char *rows = shell_ok("fabricast load %s %s --format csv", site(), versus);
    assert_true(csv_number(rows, 1, "gpus") > csv_number(rows, 0, "gpus"));
    assert_contains(shell_ok("fabricast load %s %s | grep -A1 Input", site(), versus),
                    "jobs.v1.5 tuning.job.arrivals_per_day");
}

/* Wherever it stands in the file. */
TEST(a_job_wins_over_the_rest_of_its_file) {
    const char *file =
        scratch_file("shared.json", "{\"jobs\": [" RUN
                                    "], \"training\": {\"tokens\": \"9T\", \"seq_len\": 2048}}");
    const char *run = shell_ok("fabricast train %s --set job.name=run --set cluster.gpus=512 "
                               "--format csv --columns training.tokens,training.seq_len",
                               file);
    assert_near(csv_number(run, 0, "training.tokens"), 1e12, 0);
    assert_near(csv_number(run, 0, "training.seq_len"), 2048, 0);
}

TEST(a_saved_plan_gives_the_same_answer) {
    const char *first = shell_ok("fabricast plan %s --set jobs.chat.job.off_peak=50%% --save "
                                 "$SCRATCH/saved.json --format csv",
                                 site());
    const char *again = planned("$SCRATCH/saved.json", "");
    assert_near(csv_number(again, 0, "load_share"), 1, 0);
    assert_near(csv_number(again, 0, "cost_usd"), csv_number(first, 0, "cost_usd"), 0);
    assert_near(csv_number(again, 0, "days"), csv_number(first, 0, "days"), 0.01);
    assert_contains(shell_ok("fabricast topology $SCRATCH/saved.json"), "witches");
}

TEST(faulty_loads_are_refused_with_the_cause) {
    static const char *const faults[][2] = {
        {"", "at least one job"},
        {"3", "job 1: each job is an object"},
        {RUN "," RUN, "two jobs are named \"run\""},
        {"{\"name\": \"a,b\"}", "without , or ="},
        {"{\"cluster\": {\"gpus\": 8}}", "cluster.gpus cannot differ between jobs"},
        {"{\"goal\": {\"budget\": 8}}", "goal.budget cannot differ between jobs"},
        {"{\"trainng\": {}}", "a job has no \"trainng\""},
        {"{\"training\": {\"token\": 1}}", "the nearest is training.tokens"},
        {"{\"model.preset\": \"llama-3.1-8b\"}", "job \"job1\": give goal.deadline"},
        {"{\"goal.deadline\": \"9d\"}", "job \"job1\": model.layers is not set"},
        {"{\"job.arrivals_per_day\": 3}", "a stream needs job.gpus"},
        {"{\"goal.wait\": \"1h\"}", "goal.wait is for a stream"},
        {"{\"serving.tpot_target\": \"1s\"}", "a service needs serving.request_rate"},
        {"{\"serving.request_rate\": 1, \"training.tokens\": 9000}", "make it two jobs"},
        {"{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},"
         "{},{},{},{}",
         "at most 32 jobs"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(faults); i++) {
        assert_contains(shell_refused("fabricast plan %s", load_file("bad.json", faults[i][0])),
                        faults[i][1]);
    }
    assert_contains(shell_refused("fabricast train %s", site()),
                    "--set job.name=NAME (run, v1.5 tuning, chat)");
    assert_contains(shell_refused("fabricast plan %s --set jobs.cat.job.gpus=8", site()),
                    "no job is named \"cat\"");
}

/* A rate of 100 to 225 has its median at 150, well under the 300 that the cluster is bought for. */
TEST(a_range_on_a_rate_moves_the_chance) {
    const char *chat = load_file("chat.json", SERVICE);
    assert_between(csv_number(shell_ok(PLAN_RANGE, chat, "100..225"), 0, "deadline_chance"), 0.6,
                   1);
    assert_between(csv_number(shell_ok(PLAN_RANGE, chat, "400..900"), 0, "deadline_chance"), 0,
                   0.3);
}

TEST(a_load_past_any_cluster_still_has_a_part_that_fits) {
    const char *part = planned(site(), "--set goal.power=20MW --set serving.request_rate=1e6");
    assert_between(csv_number(part, 0, "load_share"), 1e-3, 0.1);
}

TEST(the_report_gives_each_jobs_keys_and_evidence_of_both_kinds) {
    const char *page = shell("fabricast report %s", site()).out;
    assert_contains(page, "serving.request_rate=300");
    assert_contains(page, "Training steps, all");
    const char *const evidence = "These published runs are the nearest";
    assert_non_null(strstr(strstr(page, evidence) + 1, evidence));
}

/* 100B tokens a day for three days end the long run ten days later. */
TEST(the_run_with_the_tight_deadline_sets_the_size) {
    const char *file = load_file(
        "two.json",
        RUN ", {\"name\": \"rush\", \"model.preset\": "
            "\"llama-3.1-70b\", \"training.tokens\": \"300B\", \"goal.deadline\": \"3 days\"}");
    const char *words = shell_ok("fabricast load %s", file);
    assert_contains(words, "The size is set by \"rush\"");
    assert_contains(words, "take turns");
}

TEST(a_job_that_no_cluster_carries_is_named) {
    const shell_result late = shell("fabricast plan %s --set jobs.run.goal.deadline=10min", site());
    assert_int_equal(late.status, 1);
    assert_contains(late.err, "job \"run\" misses the deadline");
    const shell_result poor = shell("fabricast plan %s --set goal.budget=400000", site());
    assert_int_equal(poor.status, 1);
    assert_contains(poor.err, "goal.budget = $400,000 binds");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_load_of_one_job_is_sized_as_that_job_is),
        cmocka_unit_test(each_job_meets_its_target_on_its_share_by_its_own_study),
        cmocka_unit_test(the_jobs_costs_add_up_to_no_more_than_the_clusters),
        cmocka_unit_test(a_limit_gives_the_most_of_the_load_that_fits),
        cmocka_unit_test(a_daily_peak_is_lent_compared_and_priced),
        cmocka_unit_test(storage_is_bought_for_every_job),
        cmocka_unit_test(every_way_of_setting_a_key_reaches_one_job),
        cmocka_unit_test(a_job_wins_over_the_rest_of_its_file),
        cmocka_unit_test(a_saved_plan_gives_the_same_answer),
        cmocka_unit_test(faulty_loads_are_refused_with_the_cause),
        cmocka_unit_test(a_range_on_a_rate_moves_the_chance),
        cmocka_unit_test(a_load_past_any_cluster_still_has_a_part_that_fits),
        cmocka_unit_test(the_report_gives_each_jobs_keys_and_evidence_of_both_kinds),
        cmocka_unit_test(the_run_with_the_tight_deadline_sets_the_size),
        cmocka_unit_test(a_job_that_no_cluster_carries_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
