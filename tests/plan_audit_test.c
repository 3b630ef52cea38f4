/* Seeded plans, audited against rules that are written here from their sources, apart from the
 * search: Megatron-LM d98e8a6 and PyTorch 2.13 for the schedules, nvidia-smi for the memory, and
 * PCIe's rates for the host links. */
#include <stdio.h>

#include "core/text.h"
#include "studies/plan/study.h"
#include "studies/train/study.h"
#include "tests/support/cases.h"

enum { PLANS = 320 };

static const struct {
    const char *name;
    double device_bytes, host_bytes_per_s;
    int64_t unit; /* GPUs that are sold together */
    bool is_priced;
} gpus[] = {
    {"a100-80gb", 85.9e9, 31.5e9, 8, true}, {"h100", 85.5e9, 63e9, 8, true},
    {"h200", 150.8e9, 63e9, 8, true},       {"b200", 192.3e9, 63e9, 8, true},
    {"b300", 287.4e9, 121e9, 8, true},      {"gb200", 198.7e9, 63e9, 72, true},
    {"gb300", 298.0e9, 121e9, 72, true},    {"mi300x", 206.1e9, 63e9, 8, true},
    {"gh200", 102.6e9, 63e9, 0, false},
};

static const struct {
    const char *name;
    double bytes_per_s;
} links[] = {{"ib-hdr", 25e9},    {"roce-200g", 25e9}, {"ib-ndr", 50e9},
             {"roce-400g", 50e9}, {"ib-xdr", 100e9},   {"roce-800g", 100e9}};

/* The usual batch, from each model's paper or else Llama 3's. */
static const struct {
    const char *name;
    double batch_tokens;
} models[] = {{"llama-3.1-8b", 16777216},   {"llama-3.1-70b", 16777216},
              {"llama-3.1-405b", 16777216}, {"gpt-3-175b", 3.2e6},
              {"qwen3-32b", 16777216},      {"mixtral-8x7b", 16777216},
              {"qwen3-30b-a3b", 16777216},  {"deepseek-v3", 62914560}};

static const char *const stacks[] = {"megatron", "megatron", "megatron",
                                     "fsdp",     "nanotron", "custom"};

typedef struct {
    char job[240], goal[240];
    const char *stack;
    double batch_tokens;
} question;

#define ANY(random, array) ((size_t)random_count((random), 0, (int64_t)FC_COUNT_OF(array) - 1))

/* The first GPU has a price, and can feed the first link. */
static question draw_question(test_random *random) {
    question asked = {.stack = stacks[ANY(random, stacks)]};
    const size_t model = ANY(random, models);
    asked.batch_tokens = models[model].batch_tokens;
    fc_text_append(asked.job, sizeof asked.job,
                   "model.preset=%s training.stack=%s training.tokens=1T", models[model].name,
                   asked.stack);
    if (random_count(random, 0, 3) == 0) {
        const int lengths[] = {2050, 8194, 12288, 32768, 131072};
        fc_text_append(asked.job, sizeof asked.job, " training.seq_len=%d",
                       lengths[ANY(random, lengths)]);
    }
    const size_t gpu = (size_t)random_count(random, 0, FC_COUNT_OF(gpus) - 2);
    const size_t other_gpu =
        (gpu + (size_t)random_count(random, 1, FC_COUNT_OF(gpus) - 1)) % FC_COUNT_OF(gpus);
    const size_t link = (size_t)random_count(random, 0, gpu == 0 ? 1 : 3);
    const size_t other_link =
        (size_t)random_count(random, (int64_t)link + 1, FC_COUNT_OF(links) - 1);
    fc_text_append(asked.goal, sizeof asked.goal,
                   "goal.max_gpus=8192 goal.candidate_gpus=%s,%s goal.candidate_links=%s,%s ",
                   gpus[gpu].name, gpus[other_gpu].name, links[link].name, links[other_link].name);
    const double scale = random_log_uniform(random, 1, 10);
    switch (random_count(random, 0, 2)) {
    case 0:
        fc_text_append(asked.goal, sizeof asked.goal, "goal.deadline=%.0fd", 30 * scale);
        break;
    case 1:
        fc_text_append(asked.goal, sizeof asked.goal, "goal.budget=%.0fM", 15 * scale);
        break;
    default:
        fc_text_append(asked.goal, sizeof asked.goal, "goal.power=%.0fkW", 600 * scale);
    }
    return asked;
}

static const char *broken_stack_rule(const char *stack, const fc_plan_figures_row *job,
                                     int64_t seq_len) {
    const int64_t pp = (int64_t)job->pp;
    const int64_t batches = (int64_t)(job->global_batch / (job->dp * job->micro_batch));
    const bool is_megatron = strcmp(stack, "megatron") == 0;
    if (job->cp > 1 && seq_len % (2 * (int64_t)job->cp) != 0) {
        return "the sequence is no multiple of 2 x cp";
    }
    if (job->vpp > 1 &&
        (batches < pp || strcmp(stack, "nanotron") == 0 || (is_megatron && batches % pp != 0) ||
         (strcmp(stack, "fsdp") == 0 && batches % (batches / pp) != 0))) {
        return "the stack cannot interleave these micro-batches";
    }
    return is_megatron && pp > 1 && job->zero > 1 ? "Megatron has no FSDP beside a pipeline" : NULL;
}

/* A weight takes 2 bytes, its gradient at least 2, and its Adam state 12 (Rajbhandari et al.). */
static double least_state_bytes(const fc_train_result *run) {
    const fc_layout *layout = &run->step.layout;
    const double all = (double)run->used_gpus;
    const double whole = (double)(layout->pp * fc_max_count(layout->tp, layout->ep * layout->etp));
    return run->parameters *
           (2 / (layout->zero >= 3 ? all : whole) + 2 / (layout->zero >= 2 ? all : whole) +
            12 / (layout->zero >= 1 ? all : whole));
}

static const char *fault_of(const question *asked, const fc_plan *plan, bool is_recommended) {
    size_t gpu = 0;
    while (strcmp(gpus[gpu].name, fc_preset_of(plan->design.gpu)->name) != 0) {
        gpu++;
    }
    size_t link = 0;
    while (strcmp(links[link].name, fc_preset_of(plan->design.link)->name) != 0) {
        link++;
    }
    const bool wastes = links[link].bytes_per_s > gpus[gpu].host_bytes_per_s && plan->cables > 0;
    if (!gpus[gpu].is_priced || wastes) {
        const bool is_listed_so =
            strstr(plan->verdict, gpus[gpu].is_priced ? "wastes" : "no price") != NULL;
        if (is_recommended || !is_listed_so) {
            return "it has no price, or exceeds its host link";
        }
    } else if (!(plan->proposal.cost_usd > 0) || plan->costs.paid_gpus != plan->proposal.gpus ||
               plan->proposal.gpus % gpus[gpu].unit != 0) {
        return "it is not whole, priced servers";
    }
    fc_case input;
    load_case(&input, "%s cluster.gpu=%s network.link=%s cluster.gpus=%ld", asked->job,
              gpus[gpu].name, links[link].name, (long)plan->proposal.gpus);
    fc_train_result run;
    if (fc_study_evaluate(&fc_train_study, &input, &run, NULL) != FC_OK ||
        run.days != plan->job.days || run.step.time_s != plan->job.step_time_s ||
        run.paid_gpus != plan->costs.paid_gpus) {
        return "it differs from train";
    }
    if (plan->job.memory_bytes > 0.95 * gpus[gpu].device_bytes ||
        plan->job.memory_bytes < least_state_bytes(&run)) {
        return "its memory is too large, or too small to be true";
    }
    const double batch_share = plan->job.global_batch * (double)run.seq_len / asked->batch_tokens;
    return batch_share < 0.7 || batch_share > 1.42
               ? "its batch is outside the window"
               : broken_stack_rule(asked->stack, &plan->job, run.seq_len);
}

TEST(no_plan_breaks_a_rule) {
    static fc_plan_result result;
    test_random random = {7};
    int interleaved = 0;
    int flawed = 0;
    for (int plans = 0, trial = 0; plans < PLANS; trial++) {
        assert_true(trial < 2 * PLANS);
        const question asked = draw_question(&random);
        fc_case input;
        load_case(&input, "%s %s", asked.job, asked.goal);
        if (fc_study_run(&fc_plan_study, &input, &result, NULL) != FC_OK) {
            continue;
        }
        /* A flawed plan leads only where no sound one meets the goal, and then says so. */
        const bool has_sound = strchr(result.ranked[0].verdict, ';') == NULL;
        for (size_t i = 0; i < result.ranked_count; i++) {
            const char *fault = fault_of(&asked, &result.ranked[i], i == 0 && has_sound);
            if (fault != NULL) {
                fail_msg("%s %s, plan %zu: %s", asked.job, asked.goal, i, fault);
            }
            flawed += strstr(result.ranked[i].verdict, "wastes") != NULL;
        }
        plans += has_sound;
        interleaved += result.ranked[0].job.vpp > 1;
    }
    assert_true(interleaved > PLANS / 10 && flawed > PLANS / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_plan_breaks_a_rule)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
