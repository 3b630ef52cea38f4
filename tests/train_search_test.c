/* The layout search against brute force, and the properties of `auto`. The brute force tries every
 * number for every setting and lets the step model refuse, so it shares none of the search's
 * limits. Its rules are Megatron's and PyTorch's as their sources state them. */
#include <stdio.h>

#include "studies/train/study.h"
#include "tests/support/cases.h"
#include "workloads/training/step/footprint.h"

typedef struct {
    const fc_case *input;
    fc_train_setup setup;
    double fastest_days;
    fc_layout fastest;
    double plain_days; /* without cp, etp, virtual stages, or a ZeRO stage but 1 */
} brute_force;

static bool stack_runs(const fc_case *input, const fc_step *step) {
    const char *stack = fc_preset_of(input->scenario.training.stack)->name;
    const fc_layout *layout = &step->layout;
    const int64_t batches = step->micro_batches;
    if (layout->cp > 1 && input->scenario.training.seq_len % (2 * layout->cp) != 0) {
        return false;
    }
    if (strcmp(stack, "megatron") == 0) {
        return (layout->vpp == 1 || batches % layout->pp == 0) &&
               (layout->pp == 1 || layout->zero <= 1);
    }
    if (strcmp(stack, "nanotron") == 0) {
        return layout->vpp == 1 && layout->zero <= 1;
    }
    return strcmp(stack, "fsdp") != 0 || layout->vpp == 1 || batches % (batches / layout->pp) == 0;
}

/* Returns false if the step model refuses it. */
static bool try_layout(brute_force *self, const fc_layout *layout) {
    const fc_job *job = &self->setup.job;
    fc_split split;
    if (fc_split_prepare(job, layout, &split, NULL) != FC_OK) {
        return false;
    }
    fc_slice slice;
    fc_slice_prepare(job, layout, &slice);
    const fc_footprint footprint = fc_footprint_of(job, &slice, layout->recompute);
    fc_memory memory;
    fc_memory_evaluate(job, &split, &footprint, &memory);
    fc_layout_choice run;
    if (!fc_memory_fits(&memory) ||
        fc_layout_evaluate(&self->setup.request, layout, &run, NULL) != FC_OK) {
        return true;
    }
    const int64_t usable = self->input->system.scale_up_domain - run.step.idle_gpus;
    if (!stack_runs(self->input, &run.step) ||
        fc_layout_gpus(layout) > usable * self->input->allocation.domains) {
        return true;
    }
    if (run.days < self->fastest_days) {
        self->fastest_days = run.days;
        self->fastest = *layout;
    }
    if (layout->cp * layout->etp * layout->vpp * layout->zero == 1) {
        self->plain_days = fc_min(self->plain_days, run.days);
    }
    return true;
}

static void try_schedules(brute_force *self, fc_layout layout) {
    bool is_accepted = true;
    for (layout.vpp = 1; is_accepted; layout.vpp++) {
        is_accepted = false;
        for (int i = 0; i < 12 && (i < 2 || is_accepted); i++) {
            layout.zero = i % 4;
            layout.recompute = (fc_recompute)(FC_RECOMPUTE_NONE + i / 4);
            is_accepted |= try_layout(self, &layout);
        }
    }
}

static void try_batches(brute_force *self, fc_layout layout) {
    const fc_batch_window window = self->setup.request.batches;
    for (layout.global_batch = window.least; layout.global_batch <= window.most;
         layout.global_batch++) {
        for (layout.micro_batch = 1; layout.dp * layout.micro_batch <= layout.global_batch;
             layout.micro_batch++) {
            if (layout.global_batch % (layout.dp * layout.micro_batch) == 0) {
                try_schedules(self, layout);
            }
        }
    }
}

static void try_experts(brute_force *self, fc_layout layout) {
    const fc_model_spec *model = &self->input->scenario.model;
    const int64_t stage = layout.tp * layout.cp * layout.dp;
    for (layout.ep = 1; layout.ep <= fc_max_count(model->experts, 1); layout.ep++) {
        for (layout.etp = 1; layout.etp <= (model->experts > 0 ? stage : 1); layout.etp++) {
            if (stage % (layout.ep * layout.etp) == 0 && model->experts % layout.ep == 0 &&
                model->expert_ffn_hidden % layout.etp == 0) {
                try_batches(self, layout);
            }
        }
    }
}

static void try_all(const fc_case *input, brute_force *self) {
    *self = (brute_force){.input = input, .fastest_days = INFINITY, .plain_days = INFINITY};
    assert_int_equal(fc_train_setup_prepare(input, &self->setup, NULL), FC_OK);
    const int64_t gpus = input->allocation.gpus;
    fc_layout layout = {0};
    for (layout.tp = 1; layout.tp <= gpus; layout.tp++) {
        for (layout.cp = 1; layout.tp * layout.cp <= gpus; layout.cp++) {
            for (layout.pp = 1; layout.tp * layout.cp * layout.pp <= gpus; layout.pp++) {
                for (layout.dp = 1; fc_layout_gpus(&layout) <= gpus; layout.dp++) {
                    try_experts(self, layout);
                }
            }
        }
    }
}

static void fail_with(const brute_force *self, const char *scenario, double days) {
    const fc_layout *best = &self->fastest;
    fail_msg("%s, %s on %ld GPUs: %g days, but tp %ld cp %ld pp %ld dp %ld ep %ld etp %ld vpp %ld "
             "micro-batch "
             "%ld batch %ld zero %ld recompute %d takes %g",
             scenario, fc_model_title(&self->input->scenario.model),
             (long)self->input->allocation.gpus, days, (long)best->tp, (long)best->cp,
             (long)best->pp, (long)best->dp, (long)best->ep, (long)best->etp, (long)best->vpp,
             (long)best->micro_batch, (long)best->global_batch, (long)best->zero,
             (int)best->recompute, self->fastest_days);
}

static void check_against_brute_force(const char *scenario) {
    fc_case input;
    load_case(&input, "%s", scenario);
    brute_force all;
    try_all(&input, &all);
    fc_layout_choice choice;
    fc_search_request *request = &all.setup.request;
    const fc_status status = fc_layout_search(request, &choice, NULL);
    if (isinf(all.fastest_days)) {
        assert_int_equal(status, FC_BAD_INPUT);
        return;
    }
    if (status != FC_OK || !fc_is_within(choice.fastest_days, all.fastest_days, 1e-9)) {
        fail_with(&all, scenario, status == FC_OK ? choice.fastest_days : 0);
    }
    assert_between(choice.days / all.fastest_days, 1 - 1e-9, 1.02 + 1e-9);
    assert_true(fc_memory_fits(&choice.step.memory) && stack_runs(&input, &choice.step));
    const fc_layout *chosen = &choice.step.layout;
    assert_true(request->batches.least < request->batches.most ||
                all.plain_days > 1.02 * all.fastest_days || chosen->cp * chosen->etp == 1);

    request->most_days = all.fastest_days * 1.001;
    fc_layout_choice again;
    assert_int_equal(fc_layout_search(request, &again, NULL), FC_OK);
    assert_near(again.days, choice.days, 1e-12);
    request->most_days = all.fastest_days * 0.999;
    assert_int_equal(fc_layout_search(request, &again, NULL), FC_INFEASIBLE);
}

TEST(the_search_finds_what_brute_force_finds) {
    const char *const scenarios[] = {
        "model.preset=llama-3.1-8b cluster.gpus=8 training.global_batch=32",
        "model.preset=llama-3.1-70b cluster.gpus=48 training.global_batch=48 network.rate=50Gb/s",
        "model.preset=llama-3.1-70b cluster.gpus=56 training.batch_tokens=100k",
        "model.preset=llama-3.1-70b cluster.gpus=64 training.seq_len=131072 "
        "training.global_batch=8",
        "model.preset=llama-3.1-70b cluster.gpus=64 training.global_batch=60 "
        "training.schedule=zero-bubble training.stack=custom",
        "model.preset=gpt-3-175b cluster.gpus=96 cluster.gpu=a100-80gb "
        "training.flash_attention=off "
        "training.global_batch=96",
        "model.preset=bert-large cluster.gpus=24 training.global_batch=1024 network.sharp=on",
        "model.preset=mixtral-8x7b cluster.gpus=32 training.global_batch=64 training.stack=fsdp",
        "model.preset=gpt-oss-20b cluster.gpus=16 training.schedule=dualpipe "
        "training.precision=fp8 "
        "training.global_batch=64",
        "model.preset=deepseek-v3 cluster.gpus=100 cluster.gpu=gb300 training.global_batch=16",
        "model.preset=llama-3.1-8b cluster.gpus=16 training.schedule=gpipe "
        "training.batch_tokens=200k",
        "model.preset=llama-3.1-405b cluster.gpus=32 training.global_batch=16",
        "model.preset=llama-3.1-8b cluster.gpus=48 sites.count=2 sites.rate=100Gb/s "
        "training.batch_tokens=200k",
        "model.preset=llama-3.1-8b cluster.gpus=64 sites.count=2 training.sync_steps=10 "
        "training.global_batch=48",
        "model.preset=qwen3-32b cluster.gpus=1024 job.gpus=48 job.placement=scattered "
        "network.oversubscription=4 training.global_batch=48",
        "model.preset=llama-3.1-8b cluster.gpus=64 training.stack=nanotron "
        "training.global_batch=64",
        "model.preset=llama-3.1-70b cluster.gpus=24 training.lora_rank=16 training.global_batch=24",
    };
    for (size_t i = 0; i < FC_COUNT_OF(scenarios); i++) {
        check_against_brute_force(scenarios[i]);
    }
}

#define PICK(random, ...)                         \
    ((const char *[]){__VA_ARGS__})[random_count( \
        (random), 0, (int64_t)(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)) - 1)]

static void word_hardware(test_random *random, char *text, size_t capacity) {
    const char *gpu = PICK(random, "h100", "h200", "b200", "gb200", "a100-80gb", "mi300x");
    const char *link = PICK(random, "ib-ndr", "ib-hdr", "roce-100g");
    const char *taper = PICK(random, "1", "1", "4");
    snprintf(text, capacity,
             "cluster.gpu=%s network.link=%s network.oversubscription=%s training.stack=%s", gpu,
             link, taper, PICK(random, "megatron", "megatron", "fsdp", "custom"));
}

TEST(the_search_is_exact_on_random_jobs) {
    test_random random = {11};
    for (int trial = 0; trial < 30; trial++) {
        char hardware[160];
        char scenario[320];
        word_hardware(&random, hardware, sizeof hardware);
        const char *model =
            PICK(&random, "llama-3.1-8b", "qwen3-32b", "gpt-oss-20b", "mixtral-8x7b");
        const long gpus = (long)random_count(&random, 3, 28);
        const long seq_len = 1024L << random_count(&random, 0, 5);
        const long batch = (long)random_count(&random, 2, 24);
        snprintf(scenario, sizeof scenario,
                 "%s model.preset=%s cluster.gpus=%ld training.seq_len=%ld training.%s=%ld",
                 hardware, model, gpus, seq_len, trial % 2 == 0 ? "batch_tokens" : "global_batch",
                 trial % 2 == 0 ? batch * seq_len : 4 * batch);
        check_against_brute_force(scenario);
    }
}

static fc_train_result train(const char *job, const char *more) {
    fc_case input;
    load_case(&input, "%s %s", job, more);
    fc_train_result result;
    fc_error error;
    if (fc_study_evaluate(&fc_train_study, &input, &result, &error) != FC_OK) {
        fail_msg("%s %s: %s", job, more, error.message);
    }
    return result;
}

/* A larger cluster has a larger fabric, and so more of its parts to fail for each GPU in use. */
static const double fabric_growth = 1.005;

static void assert_days_never_rise(const char *job, int64_t first, int64_t last, double growth) {
    fc_case input;
    load_case(&input, "%s", job);
    double least_days = INFINITY;
    for (int64_t gpus = first; gpus <= last;
         gpus += 8 * (1 + (int64_t)((double)gpus * growth / 8))) {
        input.scenario.hardware.gpus = gpus;
        fc_train_result result;
        const fc_status status = fc_study_run(&fc_train_study, &input, &result, NULL);
        const double days = status == FC_OK ? result.days : (double)INFINITY;
        if (days > 1.02 * fabric_growth * least_days) {
            fail_msg("%s: %g days on %ld GPUs, but %g on fewer", job, days, (long)gpus, least_days);
        }
        least_days = fc_min(least_days, days);
        if (status == FC_OK) {
            const double tokens = (double)(result.global_batch * result.seq_len);
            assert_between(tokens / fc_batch_tokens(&input.scenario.training), 0.7, 1.42);
            assert_true(result.used_gpus <= gpus && result.paid_gpus < gpus + 72);
        }
    }
    assert_true(isfinite(least_days));
}

TEST(days_never_rise_with_gpus) {
    assert_days_never_rise("model.preset=deepseek-v3", 1920, 2048, 0);
    assert_days_never_rise("model.preset=kimi-k2 training.precision=fp8 cluster.gpu=b200", 5632,
                           11776, 0.02);
    assert_days_never_rise("model.preset=llama-3.1-70b", 4096, 1000000, 0.1);
    test_random random = {12};
    for (int trial = 0; trial < 8; trial++) {
        char hardware[160];
        char job[240];
        word_hardware(&random, hardware, sizeof hardware);
        snprintf(job, sizeof job, "%s model.preset=%s", hardware,
                 PICK(&random, "llama-3.1-8b", "llama-3.1-405b", "gpt-3-175b", "qwen3-235b-a22b",
                      "deepseek-v3", "gpt-oss-120b"));
        assert_days_never_rise(job, 64, 30000, 0.15);
    }
}

TEST(fixing_one_setting_never_beats_auto) {
    const char *const jobs[] = {
        "model.preset=gpt-oss-120b cluster.gpu=b200 cluster.gpus=1024",
        "model.preset=llama-3.1-70b cluster.gpus=1024 training.seq_len=131072",
        "model.preset=deepseek-v3 cluster.gpu=gb200 cluster.gpus=1152",
        "model.preset=llama-3.1-405b cluster.gpus=5000 training.stack=fsdp"};
    const char *const keys[] = {"tp", "cp", "pp", "vpp", "ep", "etp", "zero", "micro_batch"};
    for (size_t i = 0; i < FC_COUNT_OF(jobs); i++) {
        const double days = train(jobs[i], "").days;
        for (size_t choice = 0; choice < 17 * FC_COUNT_OF(keys); choice++) {
            fc_case input;
            fc_train_result fixed;
            if (try_case(&input, NULL, "%s training.%s=%zu", jobs[i], keys[choice / 17],
                         choice % 17) == FC_OK &&
                fc_study_evaluate(&fc_train_study, &input, &fixed, NULL) == FC_OK) {
                assert_between(days / fixed.days, 0, 1.02 + 1e-9);
            }
        }
    }
}

/* Too large for brute force. Random layouts are tried, each bettered by single changes for as long
 * as one helps, so that they come near the best. */
static double climb(brute_force *self, test_random *random, fc_layout layout) {
    int64_t *const settings[] = {&layout.tp, &layout.cp,  &layout.pp,
                                 &layout.ep, &layout.vpp, &layout.micro_batch};
    const int64_t most = self->setup.request.batches.most;
    for (int turn = 0; turn < 1500; turn++) {
        layout = isinf(self->fastest_days) ? layout : self->fastest;
        for (int64_t changes = random_count(random, 1, 3); changes > 0; changes--) {
            int64_t *setting = settings[random_count(random, 0, FC_COUNT_OF(settings) - 1)];
            const int64_t near[] = {*setting + 1, *setting - 1, *setting * 2, *setting / 2};
            *setting = fc_max_count(near[random_count(random, 0, 3)], 1);
        }
        const int64_t room = self->input->allocation.gpus / (layout.tp * layout.cp * layout.pp);
        const int64_t unit = random_count(random, 0, 1) == 0 ? layout.ep : 8 * layout.ep;
        layout.dp =
            (room - random_count(random, 0, 1) * random_count(random, 0, room / 8)) / unit * unit;
        const int64_t round = layout.dp * layout.micro_batch * (layout.vpp > 1 ? layout.pp : 1);
        layout.global_batch = round > 0 ? most / round * round : 0;
        for (int i = 0; i < 12 && layout.global_batch > 0; i++) {
            layout.zero = i % 4;
            layout.recompute = (fc_recompute)(FC_RECOMPUTE_NONE + i / 4);
            try_layout(self, &layout);
        }
    }
    return self->fastest_days;
}

TEST(no_nearby_layout_beats_the_search_on_large_clusters) {
    test_random random = {13};
    for (int trial = 0; trial < 24; trial++) {
        char hardware[160];
        word_hardware(&random, hardware, sizeof hardware);
        const char *model = PICK(&random, "llama-3.1-8b", "llama-3.1-70b", "llama-3.1-405b",
                                 "qwen3-235b-a22b", "deepseek-v3");
        const long gpus = 8 * (long)random_log_uniform(&random, 64, 2048);
        const bool is_shared = trial % 4 == 0;
        fc_case input;
        load_case(&input, "%s model.preset=%s job.gpus=%ld cluster.gpus=%ld", hardware, model, gpus,
                  is_shared ? 2 * gpus : gpus);
        brute_force near = {.input = &input, .fastest_days = INFINITY, .plain_days = INFINITY};
        assert_int_equal(fc_train_setup_prepare(&input, &near.setup, NULL), FC_OK);
        fc_layout_choice choice;
        assert_int_equal(fc_layout_search(&near.setup.request, &choice, NULL), FC_OK);
        const double days = climb(&near, &random, choice.fastest);
        if (days < choice.fastest_days * (1 - 1e-3)) {
            fail_with(&near, hardware, choice.fastest_days);
        }
    }
}

TEST(within_the_tie_the_simpler_layout_wins) {
    const char *job = "model.preset=llama-3.1-70b cluster.gpus=512";
    const fc_train_result fastest = train(job, "training.layout_tie=0");
    const fc_train_result chosen = train(job, "");
    assert_between(chosen.days / fastest.days, 1, 1.02);
    assert_true(chosen.step.layout.cp == 1 && chosen.step.layout.zero == 1);
    const fc_train_result plainest = train(job, "training.layout_tie=50%");
    assert_true(plainest.step.layout.pp == 1 && plainest.step.layout.zero == 1);
    assert_true(plainest.used_gpus == 512 && plainest.days > fastest.days);
}

/* 16,777,216 tokens are 2,048 sequences. On 64 GPUs a larger batch gains next to nothing, and on
 * 16,384 it shrinks the bubble. */
TEST(the_batch_leaves_its_usual_size_only_for_more_than_a_tie) {
    assert_int_equal(train("model.preset=llama-3.1-8b", "cluster.gpus=64").global_batch, 2048);
    const char *given = "model.preset=llama-3.1-70b training.tp=8 training.pp=8 training.vpp=1 "
                        "training.micro_batch=1 training.recompute=none";
    assert_int_equal(train(given, "cluster.gpus=64").global_batch, 2048);
    assert_true(train(given, "cluster.gpus=16384").global_batch > 2560);
}

TEST(what_the_user_fixed_stays_fixed) {
    const char *job = "model.preset=llama-3.1-70b cluster.gpus=512";
    assert_int_equal(train(job, "training.tp=16").step.layout.tp, 16);
    assert_int_equal(train(job, "training.pp=32").step.layout.pp, 32);
    assert_int_equal(train(job, "training.vpp=2").step.layout.vpp, 2);
    assert_int_equal(train(job, "training.micro_batch=3").step.layout.micro_batch, 3);
    assert_int_equal(train(job, "training.zero=0").step.layout.zero, 0);
    assert_int_equal(train(job, "training.tp=8 training.pp=5 training.dp=12").used_gpus, 480);
}

TEST(cp_and_zero_are_searched_with_tp_and_pp_or_when_asked) {
    const char *job = "model.preset=llama-3.1-70b cluster.gpus=1024 training.seq_len=131072 "
                      "training.global_batch=128";
    assert_true(train(job, "").step.layout.cp > 1);
    assert_int_equal(train(job, "training.tp=16").step.layout.cp, 1);
    assert_true(train(job, "training.tp=8 training.cp=auto").step.layout.cp > 1);
    assert_int_equal(train("model.preset=llama-3.1-70b cluster.gpus=64",
                           "training.tp=1 training.pp=1 training.zero=auto")
                         .step.layout.zero,
                     3);
}

TEST(every_preset_gets_a_recognisable_layout) {
    const char *const models[] = {"gpt-3-175b",      "mixtral-8x7b",   "llama-3.1-8b",
                                  "llama-3.1-70b",   "llama-3.1-405b", "mixtral-8x22b",
                                  "deepseek-v3",     "kimi-k2",        "qwen3-32b",
                                  "qwen3-235b-a22b", "gpt-oss-120b"};
    const int sizes[] = {1024, 1536, 2560, 8192};
    for (size_t i = 0; i < FC_COUNT_OF(models) * FC_COUNT_OF(sizes); i++) {
        char job[80];
        snprintf(job, sizeof job, "model.preset=%s cluster.gpus=%d", models[i / FC_COUNT_OF(sizes)],
                 sizes[i % FC_COUNT_OF(sizes)]);
        const fc_train_result result = train(job, "");
        assert_true(8 % result.step.layout.tp == 0);
        assert_between(result.mfu, 0.1, 0.62);
    }
}

/* 1,152 GPUs are 16 racks of 72. Groups of 64 fill 1,024 of them, and 1,152 would take 18 racks. */
TEST(auto_buys_no_further_racks_and_a_given_layout_pays_for_them) {
    const char *job = "model.preset=deepseek-v3 cluster.gpu=gb200 cluster.gpus=1152";
    assert_int_equal(train(job, "").paid_gpus, 1152);
    const fc_train_result packed = train(job, "training.ep=64");
    assert_true(packed.paid_gpus == 1152 && packed.used_gpus <= 1024);
    const fc_train_result given =
        train(job, "training.ep=64 training.tp=1 training.pp=6 training.global_batch=18432");
    assert_true(given.used_gpus == 1152 && given.paid_gpus == 1296);
    assert_true(given.purchase_usd > 1.1 * packed.purchase_usd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_finds_what_brute_force_finds),
        cmocka_unit_test(the_search_is_exact_on_random_jobs),
        cmocka_unit_test(days_never_rise_with_gpus),
        cmocka_unit_test(fixing_one_setting_never_beats_auto),
        cmocka_unit_test(no_nearby_layout_beats_the_search_on_large_clusters),
        cmocka_unit_test(within_the_tie_the_simpler_layout_wins),
        cmocka_unit_test(the_batch_leaves_its_usual_size_only_for_more_than_a_tie),
        cmocka_unit_test(what_the_user_fixed_stays_fixed),
        cmocka_unit_test(cp_and_zero_are_searched_with_tp_and_pp_or_when_asked),
        cmocka_unit_test(every_preset_gets_a_recognisable_layout),
        cmocka_unit_test(auto_buys_no_further_racks_and_a_given_layout_pays_for_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
