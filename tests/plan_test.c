/* The plan search against brute force, and its answers against `train`. */
#include "core/text.h"
#include "studies/plan/study.h"
#include "studies/train/study.h"
#include "tests/support/cases.h"

static fc_plan_result result;

static const fc_plan *plan_for(const char *job, const char *goal) {
    fc_case loaded;
    fc_error error;
    load_case(&loaded, "%s %s", job, goal);
    loaded.with_ranges = loaded.with_details = true;
    if (fc_study_run(&fc_plan_study, &loaded, &result, &error) != FC_OK) {
        fail_msg("%s", error.message);
    }
    return &result.ranked[0];
}

typedef struct {
    const char *job;
    const char *candidates;
    const char *designs[5]; /* the same, one by one */
    int64_t unit, most_gpus;
    int64_t least_batch, most_batch;
} space;

typedef struct {
    double days, cost_usd, watts;
} point;

enum { MAX_POINTS = 512 };

static point best_point(fc_case *loaded, const space *searched) {
    loaded->scenario.goal.min_batch = searched->least_batch;
    loaded->scenario.goal.max_batch = searched->most_batch;
    fc_train_result run;
    return fc_study_run(&fc_train_study, loaded, &run, NULL) == FC_OK
               ? (point){run.days, run.purchase_usd, run.power_watts}
               : (point){INFINITY, INFINITY, INFINITY};
}

static size_t brute_force(const space *searched, point *points) {
    size_t count = 0;
    for (const char *const *design = searched->designs; *design != NULL; design++) {
        fc_case loaded;
        load_case(&loaded, "%s %s", searched->job, *design);
        for (int64_t gpus = searched->unit; gpus <= searched->most_gpus; gpus += searched->unit) {
            loaded.scenario.hardware.gpus = gpus;
            points[count] = best_point(&loaded, searched);
            count += isfinite(points[count].days) ? 1 : 0;
            assert_true(count < MAX_POINTS);
        }
    }
    return count;
}

static const fc_plan *plan_in(const space *searched, const char *limit, double value,
                              const char *unit) {
    char goal[400] = "";
    fc_text_append(goal, sizeof goal,
                   "%s goal.max_gpus=%lld goal.min_batch=%lld goal.max_batch=%lld goal.%s=%.17g%s",
                   searched->candidates, (long long)searched->most_gpus,
                   (long long)searched->least_batch, (long long)searched->most_batch, limit, value,
                   unit);
    return plan_for(searched->job, goal);
}

/* Each goal is set just past a random feasible point. The plan drops idle nodes, which can shift
 * the days by their share of the switches' failures. */
static void compare_with_brute_force(const space *searched) {
    static point points[MAX_POINTS];
    const size_t count = brute_force(searched, points);
    assert_true(count > 10);
    test_random random = {11};
    for (int trial = 0; trial < 4; trial++) {
        const point near = points[random_count(&random, 0, (int64_t)count - 1)];
        const point goal = {near.days * 1.001, near.cost_usd * 1.001, near.watts * 1.001};
        double cheapest_usd = INFINITY;
        double days_in_budget = INFINITY;
        double days_in_power = INFINITY;
        for (const point *p = points; p < points + count; p++) {
            cheapest_usd = p->days <= goal.days ? fc_min(cheapest_usd, p->cost_usd) : cheapest_usd;
            days_in_budget =
                p->cost_usd <= goal.cost_usd ? fc_min(days_in_budget, p->days) : days_in_budget;
            days_in_power = p->watts <= goal.watts ? fc_min(days_in_power, p->days) : days_in_power;
        }
        assert_near(plan_in(searched, "deadline", goal.days, "d")->proposal.cost_usd, cheapest_usd,
                    1e-12);
        assert_near(plan_in(searched, "budget", goal.cost_usd, "")->job.days, days_in_budget, 1e-3);
        assert_near(plan_in(searched, "power", goal.watts, "W")->job.days, days_in_power, 1e-3);
    }
}

TEST(a_dense_search_matches_brute_force) {
    compare_with_brute_force(&(space){
        "model.preset=llama-3.1-8b training.tokens=100B",
        "goal.candidate_gpus=a100-40gb,mi300x goal.candidate_links=roce-100g,ib-ndr",
        {"cluster.gpu=a100-40gb network.link=roce-100g",
         "cluster.gpu=a100-40gb network.link=ib-ndr", "cluster.gpu=mi300x network.link=roce-100g",
         "cluster.gpu=mi300x network.link=ib-ndr"},
        8,
        96,
        24,
        48});
}

TEST(an_expert_search_matches_brute_force) {
    compare_with_brute_force(&(space){"model.preset=qwen3-30b-a3b training.tokens=100B",
                                      "goal.candidate_sharp=off,on",
                                      {"network.sharp=off", "network.sharp=on"},
                                      8,
                                      128,
                                      48,
                                      64});
}

TEST(a_search_over_many_blocks_matches_brute_force) {
    compare_with_brute_force(&(space){"model.preset=llama-3.1-70b training.tokens=1T",
                                      "goal.candidate_oversubscription=1,4",
                                      {"network.oversubscription=1", "network.oversubscription=4"},
                                      8,
                                      1600,
                                      716,
                                      720});
}

#define JOB "model.preset=llama-3.1-8b training.tokens=1T goal.max_gpus=2048"

TEST(what_the_user_fixed_stays_fixed) {
    const fc_plan *plan =
        plan_for(JOB, "goal.deadline=10d training.tp=4 training.zero=2 training.global_batch=384 "
                      "training.recompute=full network.link=ib-hdr goal.candidate_links=roce-100g");
    assert_near(plan->job.tp, 4, 0);
    assert_near(plan->job.zero, 2, 0);
    assert_string_equal(plan->job.recompute, "full");
    assert_near(plan->job.global_batch, 384, 0);
    assert_string_equal(fc_preset_of(plan->design.link)->name, "ib-hdr");
    assert_int_equal(plan_for(JOB, "cluster.gpus=96 goal.candidate_gpus=h100,b200")->proposal.gpus,
                     96);
    assert_between(plan_for(JOB, "goal.deadline=10d training.seq_len=4096 "
                                 "training.batch_tokens=4096000")
                       ->job.global_batch,
                   707, 1414);
}

TEST(train_on_auto_finds_no_smaller_cluster) {
    const int64_t planned = plan_for(JOB, "goal.deadline=2d")->proposal.gpus;
    for (int64_t gpus = planned - 8; gpus >= planned - 80; gpus -= 8) {
        assert_true(
            study_number(&fc_train_study, "days", JOB " cluster.gpus=%lld", (long long)gpus) > 2);
    }
}

TEST(long_sequences_are_split) {
    const char *const job = "model.preset=llama-3.1-70b training.seq_len=131072 cluster.gpus=1024";
    const double split_days = plan_for(job, "")->job.days;
    assert_true(result.ranked[0].job.cp > 1);
    assert_true(plan_for(job, "training.cp=1")->job.days > split_days);
}

TEST(a_packed_rack_pays_for_its_idle_gpus) {
    const fc_plan *plan =
        plan_for("model.preset=deepseek-v3 training.tokens=1T cluster.gpu=gb200",
                 "goal.deadline=10d training.ep=64 goal.max_gpus=2000 costs.server_price=3e6");
    const int64_t racks = plan->costs.paid_gpus / 72;
    assert_int_equal((int64_t)plan->job.used_gpus % 64, 0);
    assert_true(plan->job.used_gpus <= 64 * (double)racks);
    assert_near(plan->costs.servers_usd, (double)racks * 3e6, 1e-12);
    assert_near(plan->proposal.cost_usd, plan->costs.purchase_usd, 0);
}

TEST(hardware_without_a_price_is_not_ranked_by_cost) {
    plan_for(JOB, "goal.deadline=20d goal.candidate_gpus=gh200,a100-80gb");
    assert_string_equal(fc_preset_of(result.ranked[0].design.gpu)->name, "a100-80gb");
    assert_true(fc_is_absent(result.ranked[1].proposal.cost_usd));
    assert_string_equal(result.ranked[1].verdict, "no price");
    plan_for(JOB, "goal.budget=5M goal.candidate_gpus=gh200,a100-80gb");
    assert_int_equal(result.ranked_count, 1);
    assert_contains(result.rejected[0].reason, "no price");
    const fc_plan *fastest = plan_for(JOB, "goal.power=200kW goal.candidate_gpus=gh200,a100-80gb");
    assert_string_equal(fc_preset_of(fastest->design.gpu)->name, "a100-80gb");
    assert_true(result.ranked[1].job.days < fastest->job.days);
    assert_string_equal(plan_for(JOB, "goal.deadline=20d cluster.gpu=gh200")->verdict,
                        "smallest; no price");
}

TEST(the_goal_chooses_between_purchase_and_ownership) {
    const char *const job = JOB " goal.deadline=20d goal.candidate_gpus=a100-80gb,h100,mi355x,b200 "
                                "costs.electricity_price=10";
    plan_for(job, "");
    fc_plan frugal = result.ranked[0];
    for (size_t i = 1; i < result.ranked_count; i++) {
        assert_true(result.ranked[i].costs.purchase_usd >= result.ranked[0].costs.purchase_usd);
        frugal = result.ranked[i].costs.ownership_usd < frugal.costs.ownership_usd
                     ? result.ranked[i]
                     : frugal;
    }
    const fc_plan *owned = plan_for(job, "goal.cost=ownership");
    assert_int_equal(owned->design.gpu, frugal.design.gpu);
    assert_near(owned->proposal.cost_usd, frugal.costs.ownership_usd, 0);
}

TEST(confidence_takes_a_larger_cluster) {
    const fc_plan *plan = plan_for(JOB, "goal.deadline=10d");
    assert_between(plan->chance, 0.45, 0.8);
    assert_true(result.has_confident);
    assert_true(result.confident.proposal.gpus > plan->proposal.gpus);
    assert_between(result.confident.chance, 0.9, 0.97);
    assert_between(result.confident.job.days_p90, 8, 10.05);
}

TEST(runners_up_and_the_frontier_are_in_order) {
    plan_for(JOB,
             "goal.deadline=10d goal.candidate_gpus=h100,b200,mi355x goal.candidate_sharp=off,on "
             "goal.candidate_links=ib-ndr,roce-400g,roce-200g goal.candidate_oversubscription=1,3");
    assert_int_equal(result.design_count, 36);
    assert_int_equal(result.infeasible_count, 12);
    assert_int_equal(result.rejected_count, 1);
    unsigned gpus_seen = 0;
    for (size_t i = 0; i < result.ranked_count; i++) {
        const fc_plan *plan = &result.ranked[i];
        assert_between(plan->job.days, 0, 10);
        assert_true(i == 0 || plan->proposal.cost_usd >= plan[-1].proposal.cost_usd);
        gpus_seen |= 1U << plan->proposal.design_index / 12;
    }
    assert_int_equal(gpus_seen, 7);
    size_t recommended = 0;
    for (size_t i = 0; i < result.frontier_count; i++) {
        const fc_plan *plan = &result.frontier[i];
        assert_true(i == 0 || (plan->proposal.cost_usd > plan[-1].proposal.cost_usd &&
                               plan->job.days < plan[-1].job.days));
        recommended += plan->proposal.cost_usd == result.ranked[0].proposal.cost_usd ? 1 : 0;
    }
    assert_true(result.frontier_count >= 8);
    assert_int_equal(recommended, 1);
}

/* PCIe 5 carries 63 GB/s, and an 800G NIC would take 100. */
TEST(a_design_that_wastes_its_nics_is_listed_so_and_never_recommended) {
    const fc_plan *best = plan_for("model.preset=deepseek-v3 cluster.gpus=1024",
                                   "goal.candidate_links=ib-xdr,ib-ndr");
    assert_string_equal(fc_preset_of(best->design.link)->name, "ib-ndr");
    assert_true(result.ranked[1].job.days < best->job.days);
    assert_string_equal(result.ranked[1].verdict, "wastes its NICs");
    assert_between(result.ranked[1].proposal.nic_use, 0.5, 0.63);
    assert_int_equal(result.wasteful_count, 1);
    best = plan_for("model.preset=deepseek-v3 cluster.gpus=1024 cluster.gpu=b300",
                    "goal.candidate_links=ib-xdr,ib-ndr");
    assert_string_equal(best->verdict, "fastest");
    assert_int_equal(result.wasteful_count, 0);
}

/* The winner's design is planned alone at a price just either side of its break-even. */
TEST(the_next_design_wins_just_past_the_break_even_price) {
    const char *const goals[] = {"goal.deadline=10d", "goal.budget=12M"};
    for (size_t i = 0; i < FC_COUNT_OF(goals); i++) {
        char goal[200] = "";
        fc_text_append(goal, sizeof goal, "%s goal.candidate_gpus=h100,b200", goals[i]);
        const char *winner = fc_preset_of(plan_for(JOB, goal)->design.gpu)->name;
        const fc_plan next = result.ranked[1];
        for (int side = -1; side <= 1; side += 2) {
            goal[0] = '\0';
            fc_text_append(goal, sizeof goal, "%s cluster.gpu=%s costs.server_price=%.17g",
                           goals[i], winner, next.break_even_server_usd * (1 + side * 1e-6));
            const fc_plan *repriced = plan_for(JOB, goal);
            const bool loses = i == 0 ? repriced->proposal.cost_usd > next.proposal.cost_usd
                                      : repriced->job.days > next.job.days;
            assert_int_equal(loses, side > 0);
        }
    }
}

TEST(the_frontier_has_every_design_that_no_other_beats_and_the_winner_once) {
    const char *job =
        JOB " goal.candidate_gpus=h100,b200,mi355x goal.candidate_oversubscription=1,4";
    plan_for(job, "goal.budget=30M goal.power=1MW goal.rows=frontier");
    static fc_plan_result all;
    all = result;
    size_t rows = 0;
    for (const fc_plan *row; (row = fc_study_row(&fc_plan_study, &all, rows)) != NULL; rows++) {
        assert_true(rows == 0 || row->proposal.cost_usd != all.ranked[0].proposal.cost_usd);
    }
    assert_true(rows > 30);
    for (size_t i = 0; i < all.ranked_count; i++) {
        bool is_matched = false;
        for (size_t j = 0; j < all.frontier_count; j++) {
            is_matched |= all.frontier[j].proposal.cost_usd <= all.ranked[i].proposal.cost_usd &&
                          all.frontier[j].job.days <= all.ranked[i].job.days;
        }
        assert_true(is_matched);
    }
    for (size_t j = 0; j < all.frontier_count; j += 8) {
        char goal[80] = "";
        fc_text_append(goal, sizeof goal, "goal.budget=%.17g", all.frontier[j].proposal.cost_usd);
        assert_between(all.frontier[j].job.days / plan_for(job, goal)->job.days, 0.999, 1.02);
    }
}

TEST(a_taper_comes_with_its_cost_for_scattered_ranks) {
    const char *job = "model.preset=llama-3.1-70b cluster.gpus=2048";
    const fc_plan *tapered = plan_for(job, "network.oversubscription=8");
    assert_true(tapered->scattered_days > 1.02 * tapered->job.days);
    assert_true(fc_is_absent(plan_for(job, "")->scattered_days));
}

/* With no error but the shared one nothing ties, and with a large one between GPUs all do. */
TEST(a_tie_follows_the_errors_that_are_not_shared) {
    const char *job =
        JOB " goal.deadline=10d goal.candidate_gpus=h100,b200 uncertainty.traffic_step_error=0";
    plan_for(job, "goal.device_error=0 uncertainty.dense_step_error=2");
    assert_false(result.ranked[1].is_tied);
    plan_for(job, "goal.device_error=1");
    assert_true(result.ranked[1].is_tied);
}

TEST(the_best_value_saves_more_than_it_loses) {
    const fc_plan *fastest = plan_for("model.preset=llama-3.1-70b", "goal.budget=4B");
    assert_true(result.has_value);
    const double slower = result.value.job.days / fastest->job.days;
    assert_between(slower, 1, 1.1);
    assert_true(result.value.proposal.cost_usd * slower < fastest->proposal.cost_usd);
}

TEST(a_job_of_a_given_size_pays_for_its_part_of_the_cluster) {
    const char *job = "model.preset=llama-3.1-8b training.tokens=1T cluster.gpus=512";
    const fc_plan whole = *plan_for(job, "");
    const fc_plan *part = plan_for(job, "job.gpus=128");
    assert_near(part->costs.servers_usd, whole.costs.servers_usd, 0);
    assert_near(part->job.used_gpus, 128, 0);
    assert_near(part->job.job_cost_usd, part->costs.ownership_usd_per_day * part->job.days / 4,
                1e-12);
    assert_near(part->job.usd_per_million_tokens, part->job.job_cost_usd / 1e6, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dense_search_matches_brute_force),
        cmocka_unit_test(an_expert_search_matches_brute_force),
        cmocka_unit_test(a_search_over_many_blocks_matches_brute_force),
        cmocka_unit_test(what_the_user_fixed_stays_fixed),
        cmocka_unit_test(train_on_auto_finds_no_smaller_cluster),
        cmocka_unit_test(long_sequences_are_split),
        cmocka_unit_test(a_packed_rack_pays_for_its_idle_gpus),
        cmocka_unit_test(hardware_without_a_price_is_not_ranked_by_cost),
        cmocka_unit_test(the_goal_chooses_between_purchase_and_ownership),
        cmocka_unit_test(confidence_takes_a_larger_cluster),
        cmocka_unit_test(runners_up_and_the_frontier_are_in_order),
        cmocka_unit_test(a_design_that_wastes_its_nics_is_listed_so_and_never_recommended),
        cmocka_unit_test(the_next_design_wins_just_past_the_break_even_price),
        cmocka_unit_test(the_frontier_has_every_design_that_no_other_beats_and_the_winner_once),
        cmocka_unit_test(a_taper_comes_with_its_cost_for_scattered_ranks),
        cmocka_unit_test(a_tie_follows_the_errors_that_are_not_shared),
        cmocka_unit_test(the_best_value_saves_more_than_it_loses),
        cmocka_unit_test(a_job_of_a_given_size_pays_for_its_part_of_the_cluster),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
