/* The deployment search and the fleet plan, over seeded jobs. */
#include <stdio.h>

#include "studies/serve/result.h"
#include "studies/serve/study.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"
#include "workloads/serving/layouts.h"

enum { JOBS = 40 };

typedef struct {
    char text[400];
} job_settings;

static job_settings random_job(test_random *random) {
    static const char *const models[] = {"llama-3.1-8b", "llama-3.1-70b", "deepseek-v3",
                                         "gpt-oss-120b", "qwen3-235b-a22b"};
    static const char *const gpus[] = {"h200", "b200", "gb200", "mi355x"};
    static const char *const engines[] = {"vllm", "sglang", "trtllm"};
    const char *model = models[random_count(random, 0, FC_COUNT_OF(models) - 1)];
    const char *gpu = gpus[random_count(random, 0, FC_COUNT_OF(gpus) - 1)];
    const char *engine = engines[random_count(random, 0, FC_COUNT_OF(engines) - 1)];
    const double input_tokens = random_log_uniform(random, 200, 8000);
    const double output_tokens = random_log_uniform(random, 100, 2000);
    job_settings job;
    snprintf(job.text, sizeof job.text,
             "model.preset=%s cluster.gpu=%s serving.engine=%s serving.input_tokens=%.0f "
             "serving.output_tokens=%.0f serving.ttft_target=8s serving.tpot_target=%.0fms",
             model, gpu, engine, input_tokens, output_tokens, random_log_uniform(random, 25, 100));
    return job;
}

/* The rate is 0 where there is no answer. */
static fc_serve_result serve(const job_settings *job, const char *more, int64_t gpus) {
    fc_case input;
    fc_serve_result result;
    load_case(&input, "%s %s cluster.gpus=%lld", job->text, more, (long long)gpus);
    input.with_details = true;
    return fc_study_run(&fc_serve_study, &input, &result, NULL) == FC_OK ? result
                                                                         : (fc_serve_result){0};
}

TEST(the_highest_rate_meets_the_targets_and_no_higher_one_does) {
    test_random random = {1};
    for (int i = 0; i < JOBS; i++) {
        const job_settings job = random_job(&random);
        const fc_serve_result most = serve(&job, "", 8 * random_count(&random, 1, 18));
        assert_true(most.max_requests_per_s > 0);
        assert_string_equal(most.meets_targets, "yes");
        assert_true(most.used_gpus <= most.gpus);
        assert_true(most.ttft.p50_s <= most.ttft.p90_s && most.ttft.p90_s <= most.ttft.p99_s);
        assert_true(most.tpot.p50_s <= most.tpot.p90_s && most.tpot.p90_s <= most.tpot.p99_s);
        char rate[60];
        snprintf(rate, sizeof rate, "serving.request_rate=%.9g", 1.02 * most.max_requests_per_s);
        const fc_serve_result over = serve(&job, rate, most.gpus);
        if (over.max_requests_per_s > 0) {
            assert_string_equal(over.meets_targets, "no");
        }
    }
}

/* A simpler deployment wins within 2% for each of its three complications. */
TEST(no_given_layout_beats_auto_and_more_gpus_never_serve_less) {
    test_random random = {2};
    for (int i = 0; i < JOBS; i++) {
        const job_settings job = random_job(&random);
        const int64_t gpus = 8 * random_count(&random, 2, 18);
        const double chosen = serve(&job, "", gpus).max_requests_per_s;
        assert_true(serve(&job, "", gpus + 8).max_requests_per_s >= 0.96 * chosen);
        for (int j = 0; j < 10; j++) {
            char layout[200];
            const int64_t prefill_gpus = 4 * random_count(&random, 1, gpus / 4 - 1);
            snprintf(layout, sizeof layout, "serving.tp=%d serving.pools=%s", 1 << j % 4,
                     j < 4 ? "together" : "separate");
            if (j >= 6) {
                snprintf(layout, sizeof layout, "serving.prefill_gpus=%lld",
                         (long long)prefill_gpus);
            }
            assert_between(serve(&job, layout, gpus).max_requests_per_s, 0, 1.05 * chosen);
        }
    }
}

TEST(replicas_do_not_straddle_racks) {
    fc_case input;
    load_case(&input, "cluster.gpu=gb200 cluster.gpus=144");
    const fc_serving_job job = {.system = &input.system, .allocation = input.allocation};
    assert_int_equal(fc_replicas_beside(&job, 48, 0, 1), 2);
    assert_int_equal(fc_replicas_beside(&job, 32, 0, 1), 4);
    assert_int_equal(fc_replicas_beside(&job, 8, 2, 48), 6);
    assert_int_equal(fc_replicas_beside(&job, 32, 2, 48), 0);
    assert_int_equal(fc_replicas_beside(&job, 32, 1, 48), 2);
}

TEST(spares_cover_the_poisson_tail) {
    const fc_spare_policy policy = fc_spare_policy_of(1e-4, 0.999);
    for (int64_t replicas = 1; replicas < 100000; replicas *= 3) {
        const double mean = 8e-4 * (double)replicas;
        int64_t exact = 0;
        double term = exp(-mean);
        double held = term;
        while (held < 0.999) {
            exact++;
            term *= mean / (double)exact;
            held += term;
        }
        assert_between((double)fc_spares_among(&policy, replicas, 8), (double)exact,
                       (double)exact + 1);
    }
}

TEST(a_planned_fleet_holds_its_rate_with_room_for_failures) {
    const char *job =
        "--set model.preset=llama-3.1-70b --set cluster.gpu=h200 --set serving.request_rate=400 "
        "--set serving.tpot_target=40ms --set serving.ttft_target=3s "
        "--set serving.repair_time=48h --format csv";
    const char *plan = shell_ok("fabricast plan %s", job);
    const double gpus = csv_number(plan, 0, "gpus");
    const double bare =
        csv_number(shell_ok("fabricast plan %s --set reliability.failures=off", job), 0, "gpus");
    assert_between(bare, 0.8 * gpus, gpus - 1);
    assert_true(csv_number(plan, 0, "tpot_p99_s") <= 0.04 &&
                csv_number(plan, 0, "ttft_p99_s") <= 3);
    assert_true(csv_number(shell_ok("fabricast serve %s --set cluster.gpus=%.0f", job, bare), 0,
                           "max_requests_per_s") >= 400);
    assert_true(
        csv_number(
            shell("fabricast serve %s --set cluster.gpus=%.0f --sweep serving.output_tokens=1024",
                  job, bare - 8)
                .out,
            0, "max_requests_per_s") < 400);
}

TEST(a_saved_deployment_gives_the_same_answer) {
    const char *chosen = shell_ok(
        "fabricast serve examples/scale-up-serving.json --format csv --save $SCRATCH/saved.json");
    const char *again = shell_ok("fabricast serve $SCRATCH/saved.json --format csv");
    assert_string_equal(csv_text(again, 0, "prefill_gpus"), csv_text(chosen, 0, "prefill_gpus"));
    assert_near(csv_number(again, 0, "max_requests_per_s"),
                csv_number(chosen, 0, "max_requests_per_s"), 1e-9);
    assert_contains(shell_ok("fabricast report examples/scale-up-serving.json"),
                    "Serving DeepSeek-V3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_highest_rate_meets_the_targets_and_no_higher_one_does),
        cmocka_unit_test(no_given_layout_beats_auto_and_more_gpus_never_serve_less),
        cmocka_unit_test(replicas_do_not_straddle_racks),
        cmocka_unit_test(spares_cover_the_poisson_tail),
        cmocka_unit_test(a_planned_fleet_holds_its_rate_with_room_for_failures),
        cmocka_unit_test(a_saved_deployment_gives_the_same_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
