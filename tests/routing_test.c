/* The collision formulas against flows hashed one by one onto a simulated tree. */
#include "tests/support/cases.h"
#include "topologies/routing.h"

enum { LEAVES = 16, MOST_UPLINKS = 32, MOST_FLOWS = 1 << 16, FLOWS_SIMULATED = 150000 };

typedef struct {
    double stretch;
    double collisions;
} observed;

typedef struct {
    int from, to, spine;
} flow;

static void shuffle(int *items, int count, test_random *random) {
    for (int i = 0; i < count; i++) {
        const int64_t j = random_count(random, 0, i);
        items[i] = items[j];
        items[j] = i;
    }
}

/* Each sender has one partner on another leaf. ECMP hashes each flow to a spine. Deterministic
 * routing picks the spine by the partner's port, which differs for each endpoint of a leaf. */
static observed simulate(fc_routing routing, int flows_each, int senders, int uplinks) {
    static flow flows[MOST_FLOWS];
    test_random random = {.state = 20240607};
    observed sum = {0};
    int total = 0;
    while (total < FLOWS_SIMULATED) {
        int up[LEAVES][MOST_UPLINKS] = {{0}};
        int down[LEAVES][MOST_UPLINKS] = {{0}};
        int ports[LEAVES][MOST_UPLINKS] = {{0}};
        int count = 0;
        for (int leaf = 0; leaf < LEAVES; leaf++) {
            shuffle(ports[leaf], uplinks, &random);
        }
        for (int sender = 0; sender < senders; sender++) {
            const int shift = 1 + sender % (LEAVES - 1);
            for (int i = 0; i < LEAVES * flows_each; i++) {
                flow *next = &flows[count++];
                next->from = i % LEAVES;
                next->to = (next->from + shift) % LEAVES;
                next->spine = routing == FC_ROUTING_ECMP
                                  ? (int)random_count(&random, 0, uplinks - 1)
                                  : ports[next->to][sender];
                up[next->from][next->spine]++;
                down[next->to][next->spine]++;
            }
        }
        for (const flow *each = flows; each < flows + count; each++) {
            const double crowd = fc_max(up[each->from][each->spine], down[each->to][each->spine]);
            sum.stretch += fc_max(1, crowd / flows_each);
            sum.collisions += up[each->from][each->spine] - 1;
        }
        total += count;
    }
    return (observed){sum.stretch / total, sum.collisions / total};
}

static void compare(fc_routing routing, int flows, int senders, int uplinks) {
    const fc_topology_spec spec = {.routing = routing, .flows = flows};
    const fc_crossing crossing = {.senders = senders, .peers = 1, .uplinks = uplinks, .tier = 1};
    const observed seen = simulate(routing, flows, senders, uplinks);
    assert_near(fc_routing_stretch(&spec, crossing), seen.stretch, 0.03);
    assert_near(fc_routing_collisions(&spec, crossing), seen.collisions, 0.03);
}

TEST(ecmp_agrees_with_hashed_flows) {
    static const int flows[] = {1, 2, 4, 16, 64};
    static const double loads[] = {0.125, 0.25, 0.5, 0.75, 0.9, 1, 2};
    for (int uplinks = 8; uplinks <= MOST_UPLINKS; uplinks *= 4) {
        for (size_t f = 0; f < FC_COUNT_OF(flows); f++) {
            for (size_t l = 0; l < FC_COUNT_OF(loads); l++) {
                compare(FC_ROUTING_ECMP, flows[f], (int)lround(loads[l] * uplinks), uplinks);
            }
        }
    }
}

TEST(fixed_routes_collide_on_the_way_up_only) {
    for (int senders = 3; senders < LEAVES; senders += 4) {
        compare(FC_ROUTING_DETERMINISTIC, 1, senders, 16);
    }
}

/* A flow's route in a three-tier tree has four hashed links, each shared with independent flows. */
TEST(three_tiers_have_four_chances_to_collide) {
    enum { LINKS = 4, UPLINKS = 16, TRIALS = 4000 };
    test_random random = {.state = 7};
    for (int flows = 1; flows <= 16; flows *= 4) {
        for (int senders = 4; senders <= UPLINKS; senders += 6) {
            double stretch = 0;
            for (int trial = 0; trial < TRIALS; trial++) {
                double crowd[LINKS] = {1, 1, 1, 1};
                for (int i = 0; i < LINKS * (senders * flows - 1); i++) {
                    crowd[i % LINKS] += random_count(&random, 1, UPLINKS) == 1;
                }
                const double worst = fc_max(fc_max(crowd[0], crowd[1]), fc_max(crowd[2], crowd[3]));
                stretch += fc_max(1, worst / flows) / TRIALS;
            }
            const fc_topology_spec spec = {.routing = FC_ROUTING_ECMP, .flows = flows};
            assert_near(fc_routing_stretch(&spec, (fc_crossing){senders, 1, UPLINKS, 2}), stretch,
                        0.03);
        }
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

TEST(more_links_or_flows_never_slow_a_flow) {
    test_random random = {.state = 11};
    for (int i = 0; i < 20000; i++) {
        fc_topology_spec spec = {.routing =
                                     (fc_routing)random_count(&random, 0, FC_ROUTING_SPRAYED),
                                 .flows = random_count(&random, 1, 64)};
        fc_crossing crossing = {.senders = random_log_uniform(&random, 0.5, 1000),
                                .peers = (double)random_count(&random, 1, 8),
                                .uplinks = random_log_uniform(&random, 1, 1000),
                                .tier = (double)random_count(&random, 1, 4)};
        const double stretch = fc_routing_stretch(&spec, crossing);
        const double balanced = fc_max(1, crossing.senders / crossing.uplinks);
        assert_true(stretch >= balanced);
        spec.flows *= 2;
        const double with_more_flows = fc_routing_stretch(&spec, crossing);
        assert_between(with_more_flows, balanced, stretch * 1.001);
        crossing.uplinks *= 2;
        assert_between(fc_routing_stretch(&spec, crossing), 1, with_more_flows);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ecmp_agrees_with_hashed_flows),
        cmocka_unit_test(fixed_routes_collide_on_the_way_up_only),
        cmocka_unit_test(three_tiers_have_four_chances_to_collide),
        cmocka_unit_test(the_worst_leaf_keeps_what_random_failures_leave_it),
        cmocka_unit_test(more_links_or_flows_never_slow_a_flow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
