/* Properties of the step over seeded random jobs. */
#include <stdio.h>

#include "studies/train/study.h"
#include "tests/support/cases.h"

enum { JOBS = 3000 };

#define PICK(random, ...)                         \
    ((const char *[]){__VA_ARGS__})[random_count( \
        (random), 0, (int64_t)(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)) - 1)]

static int power_of_two(test_random *random, int64_t low, int64_t high) {
    return 1 << random_count(random, low, high);
}

typedef struct {
    char text[640];
    fc_case input;
    fc_train_result result;
} random_job;

static void add(random_job *job, const char *key, const char *value) {
    const size_t used = strlen(job->text);
    snprintf(job->text + used, sizeof job->text - used, " %s=%s", key, value);
}

static void add_count(random_job *job, const char *key, int value) {
    char text[16];
    snprintf(text, sizeof text, "%d", value);
    add(job, key, text);
}

static void word_job(test_random *random, random_job *job) {
    const bool has_experts = random_count(random, 0, 1) == 1;
    job->text[0] = '\0';
    add(job, "model.preset",
        has_experts ? PICK(random, "mixtral-8x7b", "deepseek-v3", "gpt-oss-120b", "qwen3-30b-a3b")
                    : PICK(random, "bert-large", "llama-3.1-8b", "llama-3.1-405b", "gpt-3-175b"));
    add(job, "cluster.gpu", PICK(random, "h100", "h800", "b200", "gb200", "a100-80gb", "mi300x"));
    add(job, "network.link", PICK(random, "ib-hdr", "ib-ndr", "ib-xdr"));
    add(job, "network.oversubscription", PICK(random, "1", "1", "3"));
    add_count(job, "cluster.gpus", power_of_two(random, 3, 13));
    add_count(job, "training.global_batch", power_of_two(random, 6, 13));
    add_count(job, "training.seq_len", power_of_two(random, 8, 14));
    add_count(job, "training.tp", power_of_two(random, 0, 4));
    add_count(job, "training.pp", power_of_two(random, 0, 3));
    add_count(job, "training.ep", has_experts ? power_of_two(random, 0, 5) : 1);
    add(job, "training.etp", has_experts ? PICK(random, "1", "1", "2") : "1");
    add(job, "training.cp", PICK(random, "1", "1", "4"));
    add(job, "training.vpp", PICK(random, "1", "1", "2"));
    add(job, "training.micro_batch", PICK(random, "1", "2"));
    add(job, "training.zero", PICK(random, "0", "1", "2", "3"));
    add(job, "training.recompute", PICK(random, "none", "selective", "full"));
    add(job, "training.schedule", PICK(random, "auto", "auto", "gpipe", "zero-bubble", "dualpipe"));
    add(job, "training.precision", PICK(random, "bf16", "fp8"));
    add(job, "training.stack", PICK(random, "megatron", "fsdp", "nanotron", "custom"));
    add(job, "training.sequence_parallel", PICK(random, "on", "off"));
    add(job, "training.flash_attention", PICK(random, "on", "on", "off"));
    add(job, "training.overlap", PICK(random, "on", "on", "off"));
    add(job, "training.context_exchange", PICK(random, "ring", "alltoall"));
    add(job, "training.gradient_collective", PICK(random, "auto", "allreduce"));
}

static random_job jobs[JOBS];

static int draw_jobs(__attribute__((unused)) void **state) {
    test_random random = {5};
    for (random_job *job = jobs; job < jobs + JOBS;) {
        word_job(&random, job);
        if (try_case(&job->input, NULL, "%s", job->text) == FC_OK) {
            job->input.really_ran = true;
            job += fc_study_evaluate(&fc_train_study, &job->input, &job->result, NULL) == FC_OK;
        }
    }
    return 0;
}

TEST(the_parts_sum_to_the_whole) {
    for (const random_job *job = jobs; job < jobs + JOBS; job++) {
        const fc_step *step = &job->result.step;
        double sum_s = 0;
        for (size_t part = 0; part < FC_STEP_PARTS; part++) {
            assert_between(step->part_s[part], 0, step->time_s);
            sum_s += step->part_s[part];
        }
        assert_near(sum_s, step->time_s, 1e-12);
        const fc_memory *memory = &step->memory;
        assert_near(memory->weights_bytes + memory->gradients_bytes + memory->optimizer_bytes +
                        memory->activations_bytes + memory->workspace_bytes,
                    memory->total_bytes, 1e-12);
        assert_true(job->result.days >= job->result.failure_free_days);
    }
}

TEST(mfu_stays_under_the_achievable_matmul_rate) {
    for (const random_job *job = jobs; job < jobs + JOBS; job++) {
        const fc_gpu_spec *gpu = &job->input.system.spec.gpu;
        const bool is_fp8 = job->input.scenario.training.precision == FC_PRECISION_FP8;
        assert_between(job->result.mfu, 0, is_fp8 ? gpu->fp8_matmul_ceiling : gpu->matmul_ceiling);
    }
}

static void assert_never_slower(void (*improve)(fc_scenario *)) {
    int faster = 0;
    for (const random_job *job = jobs; job < jobs + JOBS; job++) {
        fc_case better = job->input;
        improve(&better.scenario);
        assert_int_equal(fc_case_refresh(&better, NULL), FC_OK);
        const double before_s = job->result.step.time_s;
        const double after_s = fc_train_forecast_s(&better, &job->result.step.layout);
        if (after_s == 0 || after_s > before_s * (1 + 1e-12)) {
            fail_msg("%g s became %g s for%s", before_s, after_s, job->text);
        }
        faster += after_s < before_s;
    }
    assert_true(faster > JOBS / 20);
}

static void widen_network(fc_scenario *scenario) {
    scenario->hardware.network.link.rate_bits_per_s *= 1.1;
}

static void widen_scale_up(fc_scenario *scenario) {
    scenario->hardware.scale_up.link.rate_bits_per_s *= 1.1;
}

static void hasten_switches(fc_scenario *scenario) {
    scenario->hardware.network.link.switch_s *= 0.5;
    scenario->hardware.scale_up.link.switch_s *= 0.5;
}

static void enable_sharp(fc_scenario *scenario) {
    scenario->hardware.network.reduction.use = FC_REDUCTION_AUTO;
}

static void enable_overlap(fc_scenario *scenario) {
    scenario->training.overlap = true;
}

static void offload_alltoall(fc_scenario *scenario) {
    scenario->training.alltoall_offload = true;
}

TEST(more_bandwidth_never_slows_the_step) {
    assert_never_slower(widen_network);
    assert_never_slower(widen_scale_up);
}

TEST(less_latency_never_slows_the_step) {
    assert_never_slower(hasten_switches);
}

TEST(sharp_never_slows_the_step) {
    assert_never_slower(enable_sharp);
}

TEST(overlap_and_offload_never_slow_the_step) {
    assert_never_slower(enable_overlap);
    assert_never_slower(offload_alltoall);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_parts_sum_to_the_whole),
        cmocka_unit_test(mfu_stays_under_the_achievable_matmul_rate),
        cmocka_unit_test(more_bandwidth_never_slows_the_step),
        cmocka_unit_test(less_latency_never_slows_the_step),
        cmocka_unit_test(sharp_never_slows_the_step),
        cmocka_unit_test(overlap_and_offload_never_slow_the_step),
    };
    return cmocka_run_group_tests(tests, draw_jobs, NULL);
}
