/* The queueing forms against a seeded simulation of the batching loop: means within 5% and the 99th
 * percentiles within 15%, up to 90% of the capacity. */
#include "analysis/serving_case.h"
#include "tests/support/batching_loop.h"
#include "tests/support/cases.h"
#include "workloads/serving/open_loop.h"

/* Delays outside the loop, which the simulation leaves out. */
#define LOOP_ALONE                                                                  \
    "serving.tokenize_time=0s serving.intake_steps=0 serving.handoff_steps=0.5 "    \
    "serving.handoff_time=0s serving.cold_prompt_time=0s serving.request_time=2ms " \
    "serving.admission=reserve serving.pp=1 serving.attention_dp=1 serving.ep=1"

/* The fitted constants that shape a step, held still so that a refit does not change the cases. */
#define KERNELS                                                                              \
    "serving.matmul_efficiency=1 serving.expert_efficiency=0.7 "                             \
    "serving.expert_read_efficiency=0.79 "                                                   \
    "serving.expert_tile_width=100 serving.attention_efficiency=0.75 "                       \
    "serving.memory_efficiency=0.92 "                                                        \
    "serving.cache_efficiency=0.93 serving.memory_exposure=0.29 serving.routing_bytes=9 "    \
    "serving.kernel_time=7.3us serving.sequence_time=8.6us serving.eager_layer_time=0.43ms " \
    "serving.eager_routing_time=0.4ms serving.draft_time=0.5ms serving.routing_time=9us "    \
    "serving.step_time=0.5ms "

#define LLAMA_8B "model.preset=llama-3.1-8b cluster.gpus=1 serving.tp=1 "
#define LLAMA_70B "model.preset=llama-3.1-70b cluster.gpus=4 serving.tp=4 serving.precision=fp8 "
#define DEEPSEEK "model.preset=deepseek-v3 cluster.gpu=b200 cluster.gpus=8 serving.tp=8 "
#define TWO_POOLS "serving.prefill_tp=4 serving.prefill_gpus=4 cluster.gpus=8 "
#define LENGTHS(in, out) "serving.input_tokens=" #in " serving.output_tokens=" #out " "
#define SPREADS(in, out) "serving.input_spread=" #in " serving.output_spread=" #out " "

static const double mean_tolerance = 0.05;
static const double tail_tolerance = 0.15;

static void assert_agree(const fc_service *form, const simulated_run *simulated) {
    assert_near(fc_delay_mean_s(&form->ttft), simulated->ttft.mean_s, mean_tolerance);
    assert_near(fc_delay_mean_s(&form->tpot), simulated->tpot.mean_s, mean_tolerance);
    assert_near(fc_delay_at(&form->ttft, FC_P99), simulated->ttft.p99_s, tail_tolerance);
    assert_near(fc_delay_at(&form->tpot, FC_P99), simulated->tpot.p99_s, tail_tolerance);
}

/* A queue forgets its past in about 1 / (1 - load)^2 requests. */
static void check_open_loop(const char *settings) {
    static const double loads[] = {0.2, 0.5, 0.75, 0.9};
    fc_case input;
    fc_serving_forecast forecast;
    load_case(&input, "%s %s", KERNELS LOOP_ALONE, settings);
    assert_int_equal(fc_serving_case_forecast(&input, NULL, true, &forecast, NULL), FC_OK);
    for (size_t i = 0; i < FC_COUNT_OF(loads); i++) {
        const double rate = loads[i] * forecast.capacity.requests_per_s;
        const size_t requests = (size_t)(8000 / (1.05 - loads[i]) / (1.05 - loads[i]));
        fc_service form;
        fc_open_loop(&forecast.deployment, &forecast.capacity, rate, &form);
        const simulated_run simulated = simulate_open_loop(&forecast.deployment, rate, requests);
        assert_agree(&form, &simulated);
    }
}

TEST(mixed_steps_with_fixed_lengths) {
    check_open_loop(LLAMA_8B LENGTHS(1000, 100) SPREADS(0, 0));
}

TEST(mixed_steps_with_production_lengths) {
    check_open_loop(LLAMA_8B LENGTHS(1000, 200));
}

TEST(prefill_in_steps_of_its_own) {
    check_open_loop(LLAMA_70B LENGTHS(2000, 200) SPREADS(0.5, 0.5) "serving.engine=sglang");
}

TEST(prompts_of_several_chunks) {
    check_open_loop(LLAMA_8B LENGTHS(6000, 100) SPREADS(0.2, 0.2) "serving.token_budget=2048");
}

TEST(experts_and_drafts) {
    check_open_loop(DEEPSEEK LENGTHS(4000, 200) "serving.draft_tokens=2");
}

TEST(bursty_arrivals) {
    check_open_loop(LLAMA_70B LENGTHS(1000, 300) SPREADS(0.5, 0.5) "serving.burstiness=1.5");
}

TEST(a_prefill_pool_near_its_capacity) {
    check_open_loop(LLAMA_70B TWO_POOLS LENGTHS(2000, 100) SPREADS(0.5, 0.5));
}

TEST(a_decode_pool_that_runs_out_of_slots) {
    check_open_loop(LLAMA_70B TWO_POOLS LENGTHS(2000, 400)
                        SPREADS(0.2, 0.2) "serving.max_batch=64");
}

static void check_closed_loop(const char *settings, size_t users, size_t requests) {
    fc_case input;
    fc_serving_forecast forecast;
    load_case(&input, "%s %s serving.concurrency=%zu serving.requests=%zu", KERNELS LOOP_ALONE,
              settings, users, requests);
    assert_int_equal(fc_serving_case_forecast(&input, NULL, false, &forecast, NULL), FC_OK);
    const simulated_run simulated = simulate_closed_loop(&forecast.deployment, users, requests);
    assert_agree(&forecast.service, &simulated);
    assert_near(forecast.service.requests_per_s, simulated.requests_per_s, mean_tolerance);
}

TEST(closed_loops_as_benchmarks_run_them) {
    check_closed_loop(LLAMA_70B LENGTHS(1000, 500), 1, 400);
    check_closed_loop(LLAMA_70B LENGTHS(1000, 500), 64, 640);
    check_closed_loop(LLAMA_70B LENGTHS(7000, 500), 64, 640);
    check_closed_loop(DEEPSEEK LENGTHS(1000, 500) "serving.engine=sglang", 400, 4000);
}

TEST(closed_loops_in_their_steady_state) {
    check_closed_loop(LLAMA_70B LENGTHS(1000, 500), 64, 12800);
    check_closed_loop(LLAMA_8B LENGTHS(1000, 200) SPREADS(0.5, 0.5), 8, 4000);
}

TEST(closed_loops_through_two_pools) {
    check_closed_loop(LLAMA_70B TWO_POOLS LENGTHS(1000, 1000), 64, 640);
    check_closed_loop(LLAMA_70B TWO_POOLS LENGTHS(7000, 200), 64, 640);
    check_closed_loop(LLAMA_70B TWO_POOLS LENGTHS(1000, 1000), 256, 256);
}

TEST(bursts) {
    check_closed_loop(LLAMA_70B LENGTHS(7000, 500), 64, 64);
    check_closed_loop(DEEPSEEK LENGTHS(1000, 500) "serving.engine=sglang", 400, 400);
}

TEST(more_users_than_slots) {
    check_closed_loop(LLAMA_70B LENGTHS(7000, 500), 400, 400);
    check_closed_loop(LLAMA_8B LENGTHS(1000, 200) SPREADS(0.5, 0.5) "serving.max_batch=100", 400,
                      4000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mixed_steps_with_fixed_lengths),
        cmocka_unit_test(mixed_steps_with_production_lengths),
        cmocka_unit_test(prefill_in_steps_of_its_own),
        cmocka_unit_test(prompts_of_several_chunks),
        cmocka_unit_test(experts_and_drafts),
        cmocka_unit_test(bursty_arrivals),
        cmocka_unit_test(a_prefill_pool_near_its_capacity),
        cmocka_unit_test(a_decode_pool_that_runs_out_of_slots),
        cmocka_unit_test(closed_loops_as_benchmarks_run_them),
        cmocka_unit_test(closed_loops_in_their_steady_state),
        cmocka_unit_test(closed_loops_through_two_pools),
        cmocka_unit_test(bursts),
        cmocka_unit_test(more_users_than_slots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
