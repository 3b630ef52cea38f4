#include "studies/train/study.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

#define JOB "model.preset=llama-3.1-70b training.tp=8 training.pp=2 "

static double train(const char *column, const char *sizes) {
    return study_number(&fc_train_study, column, JOB "%s", sizes);
}

TEST(the_price_follows_the_cluster_and_the_layout_follows_the_job) {
    const char *const shared = "cluster.gpus=4096 job.gpus=256";
    assert_near(train("gpus", shared), 256, 0);
    assert_near(train("dp", shared), 256.0 / 16, 0);
    assert_near(train("purchase_usd", shared), train("purchase_usd", "cluster.gpus=4096"), 0);
    assert_near(train("goodput", shared), train("goodput", "cluster.gpus=256"), 0.002);
    assert_near(
        train("job_cost_usd", shared) / train("days", shared),
        train("job_cost_usd", "cluster.gpus=4096") / train("days", "cluster.gpus=4096") / 16, 1e-9);
}

TEST(a_cluster_on_auto_grows_to_hold_the_job) {
    assert_near(train("days", "job.gpus=512"), train("days", "cluster.gpus=512"), 0);
}

TEST(a_job_larger_than_its_cluster_is_refused) {
    assert_contains(shell_refused("fabricast collective --set cluster.gpus=64 --set job.gpus=128"),
                    "job.gpus = 128 is more than the cluster's 64 GPUs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_price_follows_the_cluster_and_the_layout_follows_the_job),
        cmocka_unit_test(a_cluster_on_auto_grows_to_hold_the_job),
        cmocka_unit_test(a_job_larger_than_its_cluster_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
