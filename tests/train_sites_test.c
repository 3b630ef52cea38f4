/* A training step across sites, and among neighbours. */
#include "tests/support/steps.h"

#define LLAMA                                                                              \
    "model.preset=llama-3.1-70b training.tp=8 training.pp=4 training.vpp=1 training.cp=1 " \
    "training.micro_batch=1 training.recompute=selective training.global_batch=2048 "      \
    "training.network_slowdown=1 "
#define TWO_SITES                                                                   \
    LLAMA "cluster.gpus=1024 sites.count=2 sites.link=ethernet sites.rate=400Gb/s " \
          "training.overlap=off "

static const double llama_weights = 70.55e9;

/* What 400 Gb/s carries, with room for framing, the transport and the traffic inside each site. */
static void assert_crosses(double time_s, double bytes) {
    assert_between(time_s / (bytes / 50e9), 1, 1.2);
}

/* Each site sends half of the 32-bit gradients, then half of the 16-bit weights. */
TEST(replicas_send_half_their_gradients_and_weights_across) {
    const fc_step step = forecast(TWO_SITES, "training.site_split=dp").step;
    assert_crosses(step.part_s[FC_PART_DATA], llama_weights * (4 + 2) / 2);
    assert_true(step.part_s[FC_PART_PIPELINE] < 0.2);
}

/* Every token's activation goes across, and its gradient comes back. */
TEST(stages_send_every_token_across) {
    const fc_step step = forecast(TWO_SITES, "training.site_split=pp").step;
    assert_crosses(step.part_s[FC_PART_PIPELINE], 2 * 2048.0 * 8192 * 8192 * 2);
    assert_true(step.part_s[FC_PART_DATA] < 0.5);
}

TEST(auto_sends_whichever_is_less) {
    assert_int_equal(forecast(TWO_SITES, "").step.site_split, FC_SITE_SPLIT_DP);
    const fc_step small = forecast(TWO_SITES, "training.global_batch=128").step;
    assert_int_equal(small.site_split, FC_SITE_SPLIT_PP);
    assert_near(small.time_s,
                forecast(TWO_SITES, "training.global_batch=128 training.site_split=pp").step.time_s,
                1e-12);
}

/* Each site is a job of half the size, and trades its 16-bit weights once in 10 steps. */
TEST(sites_that_train_alone_average_their_weights_rarely) {
    const fc_step alone = forecast(TWO_SITES, "training.sync_steps=10").step;
    const fc_step half =
        forecast(LLAMA, "cluster.gpus=512 training.global_batch=1024 training.overlap=off").step;
    assert_crosses(10 * (alone.part_s[FC_PART_DATA] - half.part_s[FC_PART_DATA]),
                   2 * llama_weights);
    assert_near(alone.memory.total_bytes, half.memory.total_bytes, 1e-12);
}

TEST(a_split_that_the_layout_cannot_make_is_refused) {
    const struct {
        const char *settings, *reason;
    } rows[] = {{"training.site_split=pp training.pp=1", "multiple of the 2 sites"},
                {"training.site_split=pp training.sync_steps=5", "train alone only"},
                {"training.site_split=dp cluster.gpus=32", "this layout has 1"}};
    for (size_t i = 0; i < FC_COUNT_OF(rows); i++) {
        fc_case input;
        load_case(&input, TWO_SITES "training.zero=1 %s", rows[i].settings);
        fc_train_result result;
        fc_error error;
        assert_int_not_equal(fc_study_evaluate(&fc_train_study, &input, &result, &error), FC_OK);
        assert_contains(error.message, rows[i].reason);
    }
}

TEST(neighbours_send_for_as_much_of_the_time_as_the_job) {
    const char *job = "model.preset=qwen3-235b-a22b cluster.gpus=4096 job.gpus=512 "
                      "job.placement=scattered network.oversubscription=4 training.tp=1 "
                      "training.pp=8 training.vpp=1 training.ep=32 training.micro_batch=1 "
                      "training.recompute=selective training.global_batch=4096";
    const fc_step step = forecast(job, "").step;
    const double busy_s = step.expert.network_busy_s + step.pipeline.network_busy_s +
                          step.gradients.network_busy_s + step.weights.network_busy_s;
    assert_near(step.neighbour_duty, busy_s / step.time_s, 0.01);
    assert_between(step.neighbour_duty, 0.1, 0.9);
    assert_true(forecast(job, "job.neighbours=idle").step.time_s < 0.95 * step.time_s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replicas_send_half_their_gradients_and_weights_across),
        cmocka_unit_test(stages_send_every_token_across),
        cmocka_unit_test(auto_sends_whichever_is_less),
        cmocka_unit_test(sites_that_train_alone_average_their_weights_rarely),
        cmocka_unit_test(a_split_that_the_layout_cannot_make_is_refused),
        cmocka_unit_test(neighbours_send_for_as_much_of_the_time_as_the_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
