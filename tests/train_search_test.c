/* The layout search against brute force. */
#include "studies/train/study.h"
#include "tests/support/cases.h"

typedef struct {
    double fastest_s; /* of those that fit; 0 if none does */
    double leanest_bytes;
} extremes;

static void try_layout(const fc_job *job, const fc_layout *layout, extremes *found) {
    fc_step step;
    if (fc_step_evaluate(job, layout, &step, NULL) != FC_OK || step.idle_gpus > 0) {
        return;
    }
    if (fc_memory_fits(&step.memory) && (found->fastest_s == 0 || step.time_s < found->fastest_s)) {
        found->fastest_s = step.time_s;
    }
    found->leanest_bytes = fc_min(found->leanest_bytes, step.memory.total_bytes);
}

static void try_batches(const fc_job *job, fc_layout layout, bool any_zero, extremes *found) {
    const int64_t stage_layers = fc_ceil_div(job->model.shape.layers, layout.pp);
    for (layout.vpp = 1; layout.vpp <= FC_MOST_AUTO_VPP; layout.vpp++) {
        for (layout.micro_batch = 1;
             stage_layers % layout.vpp == 0 && layout.micro_batch <= FC_MOST_AUTO_MICRO_BATCH;
             layout.micro_batch++) {
            for (layout.zero = any_zero ? 0 : 1; layout.zero <= (any_zero ? 3 : 1); layout.zero++) {
                for (layout.recompute = FC_RECOMPUTE_NONE; layout.recompute <= FC_RECOMPUTE_FULL;
                     layout.recompute++) {
                    try_layout(job, &layout, found);
                }
            }
        }
    }
}

static extremes brute_force(const fc_job *job, bool any_zero) {
    const int64_t gpus = job->allocation.gpus;
    const int64_t most_ep = fc_max_count(job->model.shape.experts, 1);
    extremes found = {.leanest_bytes = INFINITY};
    fc_layout layout = job->training->layout;
    for (layout.tp = 1; layout.tp <= FC_MOST_AUTO_TP; layout.tp++) {
        for (layout.pp = 1; layout.tp * layout.pp <= gpus; layout.pp++) {
            for (layout.ep = 1; gpus % (layout.tp * layout.pp) == 0 && layout.ep <= most_ep;
                 layout.ep++) {
                if (most_ep % layout.ep == 0) {
                    try_batches(job, layout, any_zero, &found);
                }
            }
        }
    }
    return found;
}

static const char *const scenarios[] = {
    "model.preset=llama-3.1-8b cluster.gpus=8 training.global_batch=32",
    "model.preset=llama-3.1-70b cluster.gpus=32 training.global_batch=96",
    "model.preset=llama-3.1-70b cluster.gpus=48 training.global_batch=48 network.rate=50Gb/s",
    "model.preset=llama-3.1-70b cluster.gpus=128 training.cp=2 training.schedule=zero-bubble",
    "model.preset=gpt-3-175b cluster.gpus=96 cluster.gpu=a100-80gb training.flash_attention=off",
    "model.preset=bert-large cluster.gpus=64 training.global_batch=1024 network.sharp=on",
    "model.preset=mixtral-8x7b cluster.gpus=64 training.global_batch=256 training.stack=fsdp",
    "model.preset=gpt-oss-20b cluster.gpus=16 training.schedule=dualpipe training.precision=fp8",
    "model.preset=deepseek-v3 cluster.gpus=256 cluster.gpu=b200 training.global_batch=512",
};

TEST(the_search_finds_what_brute_force_finds) {
    for (size_t i = 0; i < 2 * FC_COUNT_OF(scenarios); i++) {
        fc_case input;
        load_case(&input, "%s", scenarios[i / 2]);
        fc_job job;
        assert_int_equal(fc_train_job(&input, &job, NULL), FC_OK);
        fc_search_options options = {.choose_zero = i % 2 == 1};
        const double fastest_s = brute_force(&job, options.choose_zero).fastest_s;
        fc_step best;
        assert_int_equal(fc_layout_search(&job, options, &best, NULL), FC_OK);
        assert_near(best.time_s, fastest_s, 1e-12);
        assert_true(fc_memory_fits(&best.memory));

        options.beat_s = fastest_s * 1.001;
        assert_int_equal(fc_layout_search(&job, options, &best, NULL), FC_OK);
        assert_near(best.time_s, fastest_s, 1e-12);
        options.beat_s = fastest_s * 0.999;
        assert_int_equal(fc_layout_search(&job, options, &best, NULL), FC_INFEASIBLE);
    }
}

TEST(a_free_batch_is_as_fast_as_the_best_fixed_one) {
    for (size_t i = 0; i < FC_COUNT_OF(scenarios); i++) {
        fc_case input;
        load_case(&input, "%s", scenarios[i]);
        fc_job job;
        assert_int_equal(fc_train_job(&input, &job, NULL), FC_OK);
        const int64_t most = job.global_batch - 1;
        const int64_t least = most / 2;
        fc_step step;
        double fastest_s = INFINITY;
        for (int64_t batch = least; batch <= most; batch++) {
            job.global_batch = batch;
            if (fc_layout_search(&job, (fc_search_options){0}, &step, NULL) == FC_OK) {
                fastest_s = fc_min(fastest_s, step.time_s / (double)batch);
            }
        }
        assert_int_equal(
            fc_layout_search(&job, (fc_search_options){.least_batch = least}, &step, NULL), FC_OK);
        assert_near(step.time_s / (double)fc_step_batch(&step), fastest_s, 1e-12);
    }
}

TEST(when_nothing_fits_it_reports_the_leanest) {
    fc_case input;
    load_case(&input, "model.preset=llama-3.1-405b cluster.gpus=32 training.global_batch=64");
    fc_job job;
    assert_int_equal(fc_train_job(&input, &job, NULL), FC_OK);
    const extremes found = brute_force(&job, false);
    assert_true(found.fastest_s == 0);
    fc_step best;
    assert_int_equal(fc_layout_search(&job, (fc_search_options){0}, &best, NULL), FC_BAD_INPUT);
    assert_near(best.memory.total_bytes, found.leanest_bytes, 1e-12);
    const fc_search_options anyway = {.allow_overflow = true};
    assert_int_equal(fc_layout_search(&job, anyway, &best, NULL), FC_OK);
    assert_true(best.time_s > 0);
}

TEST(what_the_user_fixed_stays_fixed) {
    const char *job = "model.preset=llama-3.1-70b cluster.gpus=512";
    assert_near(study_number(&fc_train_study, "tp", "%s training.tp=16", job), 16, 0);
    assert_near(study_number(&fc_train_study, "pp", "%s training.pp=32", job), 32, 0);
    assert_near(study_number(&fc_train_study, "vpp", "%s training.vpp=2", job), 2, 0);
    assert_near(study_number(&fc_train_study, "micro_batch", "%s training.micro_batch=3", job), 3,
                0);
}

TEST(every_preset_gets_a_recognisable_layout) {
    const char *const models[] = {"gpt-3-175b",      "mixtral-8x7b",   "llama-3.1-8b",
                                  "llama-3.1-70b",   "llama-3.1-405b", "mixtral-8x22b",
                                  "deepseek-v3",     "kimi-k2",        "qwen3-32b",
                                  "qwen3-235b-a22b", "gpt-oss-120b"};
    const int sizes[] = {1024, 1536, 2560, 8192};
    for (size_t i = 0; i < FC_COUNT_OF(models) * FC_COUNT_OF(sizes); i++) {
        fc_case input;
        load_case(&input, "model.preset=%s cluster.gpus=%d", models[i / FC_COUNT_OF(sizes)],
                  sizes[i % FC_COUNT_OF(sizes)]);
        fc_train_result result;
        assert_int_equal(fc_study_evaluate(&fc_train_study, &input, &result, NULL), FC_OK);
        assert_true(8 % result.step.layout.tp == 0);
        assert_between(result.mfu, 0.1, 0.62);
    }
}

TEST(groups_are_packed_whole_and_the_idle_gpus_paid_for) {
    const char *job = "model.preset=deepseek-v3 cluster.gpu=gb200 cluster.gpus=4096 training.ep=64";
    assert_near(study_number(&fc_train_study, "step_time_s", "%s", job),
                study_number(&fc_train_study, "step_time_s", "%s scale_up.domain=64", job), 0.02);
    assert_near(study_number(&fc_train_study, "power_watts", "%s", job),
                study_number(&fc_train_study, "power_watts", "%s scale_up.domain=64", job), 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_finds_what_brute_force_finds),
        cmocka_unit_test(a_free_batch_is_as_fast_as_the_best_fixed_one),
        cmocka_unit_test(when_nothing_fits_it_reports_the_leanest),
        cmocka_unit_test(what_the_user_fixed_stays_fixed),
        cmocka_unit_test(every_preset_gets_a_recognisable_layout),
        cmocka_unit_test(groups_are_packed_whole_and_the_idle_gpus_paid_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
