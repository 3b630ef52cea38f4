/* `fabricast plan` as a buyer runs it. */
#include "tests/support/shell.h"

#define PLAN "fabricast plan --set model.preset=llama-3.1-8b --set training.tokens=1T "
#define CHOICES "--set goal.candidate_gpus=h100,gb200 --set goal.candidate_links=ib-ndr,roce-400g "

TEST(train_on_the_saved_plan_gives_the_same_figures) {
    static const char *const goals[] = {
        PLAN CHOICES "--set goal.deadline=10d --prices examples/two-quotes.csv",
        "fabricast plan --set model.preset=qwen3-235b-a22b --set cluster.gpu=gb200 "
        "--set training.ep=64 --set goal.budget=40M"};
    static const char *const columns[] = {"gpus",         "days",         "step_time_s",
                                          "memory_bytes", "purchase_usd", "job_cost_usd",
                                          "power_watts",  "days_p90"};
    for (size_t i = 0; i < FC_COUNT_OF(goals); i++) {
        const char *planned = shell_ok("%s --save $SCRATCH/plan.json --format csv", goals[i]);
        const char *trained = shell_ok("fabricast train $SCRATCH/plan.json --format csv");
        for (size_t j = 0; j < FC_COUNT_OF(columns); j++) {
            assert_string_equal(csv_text(trained, 0, columns[j]), csv_text(planned, 0, columns[j]));
        }
    }
}

TEST(threads_do_not_change_the_answer) {
    const char *const command =
        PLAN CHOICES "--set goal.budget=60M --set goal.rows=frontier --format csv";
    assert_string_equal(shell_ok("OMP_NUM_THREADS=1 %s", command),
                        shell_ok("OMP_NUM_THREADS=3 %s", command));
}

TEST(a_sweep_plans_each_row_with_its_own_values) {
    const char *swept = shell_ok(PLAN CHOICES "--sweep goal.deadline=20d,10d --format csv");
    const char *single = shell_ok(PLAN CHOICES "--set goal.deadline=10d --format csv");
    assert_int_equal(csv_row_count(swept), 2);
    assert_string_equal(csv_text(swept, 1, "cost_usd"), csv_text(single, 0, "cost_usd"));
    assert_true(csv_number(swept, 0, "gpus") < csv_number(swept, 1, "gpus"));
}

static const char *infeasible(const char *options) {
    const shell_result result = shell(PLAN "%s", options);
    assert_int_equal(result.status, 1);
    assert_string_equal(result.out, "");
    assert_contains(result.err, "nearest feasible plan");
    return result.err;
}

TEST(an_impossible_goal_names_the_limit_that_binds) {
    assert_contains(infeasible("--set goal.deadline=10d --set goal.budget=2M"),
                    "goal.budget = $2M binds");
    assert_contains(
        infeasible("--set goal.deadline=10d --set goal.budget=1B --set goal.power=100kW"),
        "goal.power = 100 kW binds");
    assert_contains(infeasible("--set goal.deadline=10d --set goal.max_gpus=64"),
                    "goal.max_gpus = 64 binds");
    assert_contains(infeasible("--set goal.deadline=10d --set cluster.gpus=64"),
                    "cluster.gpus = 64 binds");
    assert_contains(infeasible("--set goal.budget=1000"),
                    "the cheapest that holds the model, 8 GPUs");
    assert_contains(infeasible("--set goal.deadline=1min --set goal.max_gpus=64"),
                    "no cluster of up to");
    assert_contains(infeasible("--set goal.deadline=1min --set goal.max_batch=64"),
                    "at most 64 sequences in a step (goal.max_batch)");
}

TEST(it_says_what_it_left_aside) {
    assert_contains(shell_ok(PLAN "--set cluster.gpus=64 --prices %s",
                             scratch_file("prices.csv",
                                          "item,price\nB200 server,500000\nH100 server,250000\n")),
                    "Your prices for b200 are not used");
    assert_contains(shell_ok(PLAN "--set cluster.gpus=64"), "no other size was searched");
    assert_contains(shell_ok("fabricast plan --set model.preset=qwen3-30b-a3b --set "
                             "goal.budget=100M --set goal.max_batch=64"),
                    "No limit binds");
}

TEST(faulty_goals_are_refused) {
    static const char *const faults[][2] = {
        {"", "needs a goal"},
        {"--set goal.deadline=10d --set goal.candidate_gpus=h100,h101",
         "goal.candidate_gpus: \"h101\""},
        {"--set goal.deadline=10d --set goal.candidate_sharp=on,on", "listed twice"},
        {"--set goal.deadline=10d --set goal.candidate_oversubscription=1,0.5", "0.5"},
        {"--set goal.deadline=10d --set goal.min_batch=9 --set goal.max_batch=8",
         "goal.min_batch is 9"},
        {"--set goal.deadline=10d --set training.global_batch=64 --set goal.max_batch=8",
         "training.global_batch is 64"},
        {"--set goal.deadline=10d --set training.tp=7", "heads"},
        {"--set goal.deadline=10d --set training.tp=65536 --set training.cp=65536", "at most"},
        {"--set goal.deadline=10d --set network.link=roce-400g --set network.sharp=on",
         "cannot reduce"},
        {"--set goal.budget=10M --set cluster.gpu=h800", "costs.server_price"},
        {"--set goal.deadline=10d --set costs.server_price=1000 " CHOICES, "--prices"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(faults); i++) {
        assert_contains(shell_refused(PLAN "%s", faults[i][0]), faults[i][1]);
    }
}

TEST(the_answer_names_each_default_price_still_in_use) {
    const char *prices = scratch_file(
        "prices.csv", "item,hardware,price\nserver,h100,250000\nswitch,ib-ndr,30000\n");
    const char *text = shell_ok(PLAN CHOICES "--set goal.deadline=10d --prices %s --explain | "
                                             "sed -n '/^Default prices/,/^How it is/p' | tr -s ' '",
                                prices);
    assert_contains(text, "costs.server_price gb200");
    assert_contains(text, "network.transceiver_price ib-ndr");
    assert_contains(text, "network.switch_port_price roce-400g");
    assert_contains(text, "costs.electricity_price all");
    assert_null(strstr(text, "costs.server_price h100"));
    assert_null(strstr(text, "switch_port_price ib-ndr"));
}

TEST(the_answer_has_every_section) {
    const char *text =
        shell_ok(PLAN CHOICES "--set goal.deadline=10d --set cluster.gpu=h100 --explain");
    static const char *const parts[] = {"cheapest cluster",
                                        "chance that it meets",
                                        "Parts list",
                                        "expected: GPUs",
                                        "Purchase price",
                                        "Cost of ownership",
                                        "job's share",
                                        "Renting",
                                        "Why it lost",
                                        "Cost against time",
                                        "goal.candidate_gpus was not searched",
                                        "facility power"};
    for (size_t i = 0; i < FC_COUNT_OF(parts); i++) {
        assert_contains(text, parts[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(train_on_the_saved_plan_gives_the_same_figures),
        cmocka_unit_test(threads_do_not_change_the_answer),
        cmocka_unit_test(a_sweep_plans_each_row_with_its_own_values),
        cmocka_unit_test(an_impossible_goal_names_the_limit_that_binds),
        cmocka_unit_test(it_says_what_it_left_aside),
        cmocka_unit_test(faulty_goals_are_refused),
        cmocka_unit_test(the_answer_names_each_default_price_still_in_use),
        cmocka_unit_test(the_answer_has_every_section),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
