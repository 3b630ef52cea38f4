/* The formulas for the fullest link, against flows placed one by one on a simulated tree. */
#include "tests/support/cases.h"
#include "topologies/routing.h"

enum { LEAVES = 16, MOST_UPLINKS = 32, FLOWS_SIMULATED = 300000, LEAST_TRIALS = 40 };

typedef struct {
    double stretch;
    double collisions;
} observed;

static double fullest_of(int links[LEAVES][MOST_UPLINKS]) {
    int most = 0;
    for (int i = 0; i < LEAVES * MOST_UPLINKS; i++) {
        const int flows = links[i / MOST_UPLINKS][i % MOST_UPLINKS];
        most = flows > most ? flows : most;
    }
    return most;
}

/* Each sender has one partner on another leaf, and ECMP hashes each of its flows to a spine. */
static observed hash_flows(int flows_each, int senders, int uplinks) {
    test_random random = {.state = 20240607};
    const int flows = LEAVES * senders * flows_each;
    const int trials = (int)fc_max_count(fc_min_count(FLOWS_SIMULATED / flows, 1000), LEAST_TRIALS);
    observed mean = {0};
    for (int trial = 0; trial < trials; trial++) {
        int up[LEAVES][MOST_UPLINKS] = {{0}};
        int down[LEAVES][MOST_UPLINKS] = {{0}};
        for (int flow = 0; flow < flows; flow++) {
            const int from = flow % LEAVES;
            const int sender = flow / LEAVES / flows_each;
            const int64_t spine = random_count(&random, 0, uplinks - 1);
            mean.collisions += 2.0 * up[from][spine]++ / flows / trials;
            down[(from + 1 + sender % (LEAVES - 1)) % LEAVES][spine]++;
        }
        mean.stretch += fc_max(1, fc_max(fullest_of(up), fullest_of(down)) / flows_each) / trials;
    }
    return mean;
}

TEST(ecmp_ends_with_the_fullest_hashed_link) {
    static const int flows[] = {1, 2, 4, 16, 64};
    static const double loads[] = {0.25, 0.5, 0.75, 0.9, 1, 2};
    for (int uplinks = 8; uplinks <= MOST_UPLINKS; uplinks *= 4) {
        for (size_t i = 0; i < FC_COUNT_OF(flows) * FC_COUNT_OF(loads); i++) {
            const int senders = (int)lround(loads[i % FC_COUNT_OF(loads)] * uplinks);
            const fc_topology_spec spec = {.routing = FC_ROUTING_ECMP,
                                           .flows = flows[i / FC_COUNT_OF(loads)]};
            const fc_crossing crossing = {
                .senders = {.sure = senders}, .peers = 1, .uplinks = uplinks, .subtrees = LEAVES};
            const observed seen = hash_flows((int)spec.flows, senders, uplinks);
            assert_near(fc_routing_stretch(&spec, &crossing), seen.stretch, 0.05);
            assert_near(fc_routing_collisions(&spec, &crossing), seen.collisions, 0.03);
        }
    }
}

TEST(the_largest_count_agrees_with_counts_drawn) {
    enum { TRIALS = 400 };
    test_random random = {.state = 7};
    for (int i = 0; i < 60; i++) {
        const fc_binomial count = {round(random_log_uniform(&random, 2, 100)),
                                   0.02 + 0.96 * random_uniform(&random)};
        const double copies = round(random_log_uniform(&random, 2, 40));
        const double least = random_uniform(&random) * count.trials;
        double mean = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            double largest = least;
            for (int copy = 0; copy < copies; copy++) {
                int drawn = 0;
                for (int k = 0; k < count.trials; k++) {
                    drawn += random_uniform(&random) < count.chance;
                }
                largest = fc_max(largest, drawn);
            }
            mean += largest / TRIALS;
        }
        assert_near(fc_largest_count(count, copies, least), mean, 0.04);
    }
}

/* Consecutive destinations take the uplinks in turn, and a flow cannot be split. */
TEST(fixed_routes_spread_a_shift_as_evenly_as_whole_flows_go) {
    const fc_topology_spec spec = {.routing = FC_ROUTING_DETERMINISTIC};
    for (int senders = 1; senders <= 64; senders++) {
        int flows[12] = {0};
        for (int destination = 0; destination < senders; destination++) {
            flows[destination % 12]++;
        }
        const fc_crossing shift = {
            .senders = {.sure = senders}, .peers = 1, .uplinks = 12, .subtrees = 8, .addressed = 1};
        assert_near(fc_routing_stretch(&spec, &shift), flows[0], 1e-12);
    }
}

TEST(the_worst_leaf_keeps_what_random_failures_leave_it) {
    enum { UPLINKS = 32, TRIALS = 300 };
    static const double shares[] = {0.001, 0.01, 0.05, 0.1, 0.2};
    test_random random = {.state = 5};
    for (size_t i = 0; i < FC_COUNT_OF(shares); i++) {
        for (int leaves = 1; leaves <= 64; leaves *= 4) {
            double kept = 0;
            for (int trial = 0; trial < TRIALS; trial++) {
                double fewest = UPLINKS;
                for (int leaf = 0; leaf < leaves; leaf++) {
                    int working = 0;
                    for (int link = 0; link < UPLINKS; link++) {
                        working += random_uniform(&random) > shares[i];
                    }
                    fewest = fc_min(fewest, working);
                }
                kept += fewest / UPLINKS / TRIALS;
            }
            const fc_topology_spec spec = {.failed_links = shares[i]};
            assert_near(fc_worst_working_share(&spec, UPLINKS, leaves), kept, 0.03);
        }
    }
}

TEST(more_links_or_flows_never_slow_the_last_flow) {
    test_random random = {.state = 11};
    for (int i = 0; i < 20000; i++) {
        fc_topology_spec spec = {.routing =
                                     (fc_routing)random_count(&random, 0, FC_ROUTING_SPRAYED),
                                 .flows = random_count(&random, 1, 64)};
        fc_crossing crossing = {.senders = {.sure = random_log_uniform(&random, 0.5, 1000)},
                                .peers = (double)random_count(&random, 1, 8),
                                .uplinks = random_log_uniform(&random, 1, 1000),
                                .subtrees = random_log_uniform(&random, 2, 1000)};
        const double stretch = fc_routing_stretch(&spec, &crossing);
        const double balanced = fc_max(1, crossing.senders.sure / crossing.uplinks);
        assert_true(stretch >= balanced);
        spec.flows *= 2;
        const double with_more_flows = fc_routing_stretch(&spec, &crossing);
        assert_between(with_more_flows, balanced, stretch * 1.001);
        crossing.uplinks *= 2;
        assert_between(fc_routing_stretch(&spec, &crossing), 1, with_more_flows);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ecmp_ends_with_the_fullest_hashed_link),
        cmocka_unit_test(the_largest_count_agrees_with_counts_drawn),
        cmocka_unit_test(fixed_routes_spread_a_shift_as_evenly_as_whole_flows_go),
        cmocka_unit_test(the_worst_leaf_keeps_what_random_failures_leave_it),
        cmocka_unit_test(more_links_or_flows_never_slow_the_last_flow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
