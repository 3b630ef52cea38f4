/* The MoE exchange against simulated routing and DeepSeek's published figures. */
#include "model/moe.h"
#include "studies/collective/study.h"
#include "tests/support/cases.h"
#include "tests/support/ideal_path.h"

enum { EXPERTS = 256, TOKENS = 20000 };

static fc_moe_exchange exchange_of(fc_algorithm algorithm, int64_t top_k, int64_t max_nodes) {
    return (fc_moe_exchange){.op = FC_OP_DISPATCH,
                             .algorithm = algorithm,
                             .tokens = 32,
                             .token_bytes = 7000,
                             .experts = EXPERTS,
                             .top_k = top_k,
                             .max_nodes_per_token = max_nodes,
                             .imbalance = 1};
}

static fc_collective_time run(const ideal_path *ideal, const fc_moe_exchange *exchange) {
    fc_collective_time time;
    assert_int_equal(fc_moe_evaluate(&ideal->path, exchange, &time, NULL), FC_OK);
    return time;
}

/* The ranks that one token reaches, as bits; its nodes start anywhere and follow each other. */
static uint64_t route_token(test_random *random, int nodes, int open_nodes, int top_k) {
    bool taken[EXPERTS] = {false};
    const int64_t first = random_count(random, 0, nodes - 1) * EXPERTS / nodes;
    uint64_t ranks = 0;
    for (int drawn = 0; drawn < top_k;) {
        const int64_t expert =
            (first + random_count(random, 0, open_nodes * EXPERTS / nodes - 1)) % EXPERTS;
        drawn += !taken[expert];
        taken[expert] = true;
        ranks |= 1ULL << (expert * 8 * nodes / EXPERTS);
    }
    return ranks;
}

static void check_copies(int nodes, int open_nodes, int top_k) {
    test_random random = {7};
    double ranks = 0, remote_ranks = 0, remote_nodes = 0;
    for (int token = 0; token < TOKENS; token++) {
        const uint64_t reached = route_token(&random, nodes, open_nodes, top_k);
        ranks += __builtin_popcountll(reached);
        remote_ranks += __builtin_popcountll(reached >> 8);
        for (int node = 1; node < nodes; node++) {
            remote_nodes += (reached >> 8 * node & 0xFF) != 0;
        }
    }
    ideal_path ideal;
    ideal_path_open(&ideal, 8, nodes);
    const fc_moe_exchange exchange = exchange_of(FC_ALGORITHM_AUTO, top_k, open_nodes);
    const fc_moe_copies fanned =
        fc_moe_copies_of(&ideal.path, &exchange, FC_ALGORITHM_HIERARCHICAL);
    assert_near(fanned.scale_up, ranks / TOKENS, 0.015);
    assert_near(fanned.network, remote_nodes / TOKENS, 0.015);
    assert_near(fc_moe_copies_of(&ideal.path, &exchange, FC_ALGORITHM_PER_RANK).network,
                remote_ranks / TOKENS, 0.015);
}

TEST(a_round_trip_is_a_dispatch_and_a_combine) {
    fc_case loaded;
    fc_group_path path;
    load_case(&loaded, "cluster.gpus=64");
    fc_system_place(&loaded.system, &loaded.allocation, (fc_group){64, 1}, &path);
    fc_moe_exchange exchange = exchange_of(FC_ALGORITHM_AUTO, 8, 4);
    fc_collective_time both[2], one;
    assert_int_equal(fc_moe_round_trip(&path, &exchange, 14000, both, NULL), FC_OK);
    assert_int_equal(fc_moe_evaluate(&path, &exchange, &one, NULL), FC_OK);
    assert_near(both[0].time_s, one.time_s, 1e-12);
    exchange.op = FC_OP_COMBINE;
    exchange.token_bytes = 14000;
    assert_int_equal(fc_moe_evaluate(&path, &exchange, &one, NULL), FC_OK);
    assert_near(both[1].time_s, one.time_s, 1e-12);
}

TEST(copies_match_simulated_routing) {
    for (int top_k = 1; top_k <= 16; top_k *= 2) {
        check_copies(1, 1, top_k);
        check_copies(2, 2, top_k);
        check_copies(8, 8, top_k);
        check_copies(8, 4, top_k);
        check_copies(8, 1, top_k);
    }
}

/* arXiv:2505.09343, 2.3.2: (1 B + 2 B) x 32 tokens x 9 experts x 7,000 / 50 GB/s. */
TEST(the_transfer_meets_deepseeks_bound) {
    ideal_path ideal;
    ideal_path_open(&ideal, 1, 1 << 20);
    fc_moe_exchange exchange = exchange_of(FC_ALGORITHM_DIRECT, 9, 0);
    const fc_collective_time dispatch = run(&ideal, &exchange);
    exchange.op = FC_OP_COMBINE;
    exchange.token_bytes *= 2;
    const fc_collective_time combine = run(&ideal, &exchange);
    assert_near(dispatch.time_s - dispatch.latency_s + combine.time_s - combine.latency_s,
                120.96e-6, 1e-5);
}

TEST(the_study_prints_deepseeks_bound_and_stays_above_it) {
    static const char *const halves[] = {"collective.op=dispatch collective.dtype=fp8",
                                         "collective.op=combine collective.dtype=bf16"};
    static const char decode[] =
        "cluster.gpu=h800 cluster.gpus=320 model.hidden=7000 model.experts=256 model.top_k=9 "
        "collective.tokens=32 collective.algorithm=direct";
    double bound_s = 0, time_s = 0;
    for (size_t i = 0; i < FC_COUNT_OF(halves); i++) {
        bound_s += study_number(&fc_collective_study, "copies_bound_s", "%s %s", decode, halves[i]);
        time_s += study_number(&fc_collective_study, "time_s", "%s %s", decode, halves[i]);
    }
    assert_near(bound_s, 120.96e-6, 1e-9);
    assert_between(time_s, bound_s, 2 * bound_s);
}

/* DeepEP's table for 4,096 tokens on H800s, which is not among the fitted rows. Its rates count
 * each node that a token reaches (each rank, within one node), at 7,168 B and 224 B of scales. */
TEST(the_hierarchical_exchange_matches_deepep) {
    static const struct {
        int gpus;
        double copies, bytes_per_s;
    } rows[] = {{8, 5.30, 153e9}, {16, 1.99, 43e9}, {32, 3.61, 58e9}, {64, 3.63, 51e9}};
    for (size_t i = 0; i < FC_COUNT_OF(rows); i++) {
        assert_near(
            study_number(
                &fc_collective_study, "time_s",
                "cluster.gpu=h800 cluster.gpus=%d model.preset=deepseek-v3 collective.op=dispatch "
                "collective.dtype=fp8 collective.tokens=4096 collective.algorithm=hierarchical",
                rows[i].gpus),
            4096 * 7392 * rows[i].copies / rows[i].bytes_per_s, 0.1);
    }
}

TEST(every_rank_waits_for_the_busiest) {
    ideal_path ideal;
    ideal_path_open(&ideal, 8, 4);
    fc_moe_exchange exchange = exchange_of(FC_ALGORITHM_DIRECT, 8, 0);
    exchange.imbalance = 1.5;
    assert_near(run(&ideal, &exchange).time_s, 6e-6 + 1.5 * 32 * 7000 * 6 / 50e9, 1e-9);
}

TEST(multicast_helps_dispatch_and_not_combine) {
    ideal_path ideal;
    ideal_path_open(&ideal, 8, 1);
    fc_moe_exchange exchange = exchange_of(FC_ALGORITHM_DIRECT, 8, 0);
    const double unicast_s = run(&ideal, &exchange).time_s;
    ideal.reduction.multicast = true;
    assert_near((run(&ideal, &exchange).time_s - 1e-6) / (unicast_s - 1e-6), 5.30 / 8, 0.005);
    exchange.op = FC_OP_COMBINE;
    assert_near(run(&ideal, &exchange).time_s, unicast_s, 1e-9);
}

/* 64 ranks each route 32 tokens at random, and the busiest receiver is counted. */
TEST(chance_loads_the_busiest_rank_as_in_simulated_routing) {
    enum { RANKS = 64, ROUNDS = 50, TOP_K = 8 };
    const fc_moe_exchange exchange = exchange_of(FC_ALGORITHM_PER_RANK, TOP_K, 0);
    test_random random = {11};
    double busiest = 0, mean = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double received[RANKS] = {0};
        double most = 0;
        for (int token = 0; token < RANKS * (int)exchange.tokens; token++) {
            const uint64_t reached = route_token(&random, RANKS / 8, RANKS / 8, TOP_K);
            mean += __builtin_popcountll(reached) / (double)RANKS;
            for (int rank = 0; rank < RANKS; rank++) {
                received[rank] += (double)(reached >> rank & 1);
                most = fc_max(most, received[rank]);
            }
        }
        busiest += most;
    }
    ideal_path ideal;
    ideal_path_open(&ideal, RANKS, 1);
    const fc_collective_time even = run(&ideal, &exchange);
    ideal.library.moe.routing_scatter = 1;
    const fc_collective_time drawn = run(&ideal, &exchange);
    assert_near((drawn.time_s - drawn.latency_s) / (even.time_s - even.latency_s), busiest / mean,
                0.015);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_trip_is_a_dispatch_and_a_combine),
        cmocka_unit_test(copies_match_simulated_routing),
        cmocka_unit_test(the_transfer_meets_deepseeks_bound),
        cmocka_unit_test(the_study_prints_deepseeks_bound_and_stays_above_it),
        cmocka_unit_test(the_hierarchical_exchange_matches_deepep),
        cmocka_unit_test(every_rank_waits_for_the_busiest),
        cmocka_unit_test(chance_loads_the_busiest_rank_as_in_simulated_routing),
        cmocka_unit_test(multicast_helps_dispatch_and_not_combine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
