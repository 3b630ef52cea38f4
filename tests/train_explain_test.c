/* Works each term of `train --explain` out from the numbers printed in its formula. */
#include "tests/support/formula.h"
#include "tests/support/shell.h"

static int count_of(const char *text, const char *part) {
    int count = 0;
    for (text = strstr(text, part); text != NULL; text = strstr(text + 1, part)) {
        count++;
    }
    return count;
}

TEST(each_term_follows_from_its_printed_inputs) {
    const struct {
        const char *options;
        int kinds_of_traffic;
    } jobs[] = {
        {"--set model.preset=llama-3.1-405b --set cluster.gpus=4096 --set training.tp=8 "
         "--set training.cp=2 --set training.pp=16 --set training.stack_year=2024 "
         "--set training.stack_slowdown=1.3",
         4},
        {"examples/deepseek-v3-as-trained.json --set training.tuning=stock", 3},
        {"--set model.preset=llama-3.1-8b --set cluster.gpus=256 --set training.tp=8 "
         "--set training.cp=1 --set network.topology=optical-alternating",
         2},
        {"--set model.preset=llama-3.1-8b --set cluster.gpus=16 --set network.link=tcp-100g "
         "--set training.tp=1 --set training.cp=1 --set training.pp=1 --set training.zero=3 "
         "--set training.stack=fsdp --set training.lora_rank=16",
         1},
    };
    for (size_t i = 0; i < FC_COUNT_OF(jobs); i++) {
        const char *output = shell_ok(
            "fabricast train %s --set training.network_slowdown=1.5 --explain", jobs[i].options);
        assert_true(assert_terms_work_out(output, "") > 15);
        assert_int_equal(count_of(output, "network slowdown 1.5 "), jobs[i].kinds_of_traffic);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_term_follows_from_its_printed_inputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
