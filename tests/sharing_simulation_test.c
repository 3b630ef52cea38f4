/* The closed forms for placement and neighbours, against jobs placed node by node on a tree whose
 * links are loaded flow by flow. A node is one GPU, and a leaf has 16. */
#include "tests/support/cases.h"

enum { LEAF = 16, MOST_NODES = 1024, MOST_LEAVES = MOST_NODES / LEAF, TRIALS = 150 };

typedef struct {
    const char *placement;
    int nodes, uplinks;
    int job, block;
    int ranks, stride;
    int busy_jobs; /* the other busy nodes, in jobs of this one's size */
    double duty;
    int flows; /* hashed, for each connection; 0 spreads packets evenly */
} setup;

typedef struct {
    double up[MOST_LEAVES][LEAF], down[MOST_LEAVES][LEAF];
    bool is_used[MOST_LEAVES]; /* by the job that is timed */
} loads;

static void shuffle(int *items, int count, test_random *random) {
    for (int i = 0; i < count; i++) {
        const int64_t j = random_count(random, 0, i);
        items[i] = items[j];
        items[j] = i;
    }
}

static void send(const setup *test, int from, int to, double bytes, loads *links,
                 test_random *random) {
    for (int flow = 0; flow < test->flows; flow++) {
        const int64_t spine = random_count(random, 0, test->uplinks - 1);
        links->up[from][spine] += bytes / test->flows;
        links->down[to][spine] += bytes / test->flows;
    }
    if (test->flows == 0) {
        links->up[from][0] += bytes / test->uplinks;
        links->down[to][0] += bytes / test->uplinks;
    }
}

/* Every rank sends one unit: to the next of its group, or spread over all the others. */
static void run_job(const setup *test, const int *node_of, bool is_ring, bool is_timed,
                    loads *links, test_random *random) {
    const int peers = is_ring ? 1 : test->ranks - 1;
    for (int rank = 0; rank < test->job; rank++) {
        const int member = rank / test->stride % test->ranks;
        for (int hop = 1; hop <= peers; hop++) {
            const int peer = rank + ((member + hop) % test->ranks - member) * test->stride;
            const int from = node_of[rank] / LEAF;
            const int to = node_of[peer] / LEAF;
            if (from != to) {
                send(test, from, to, 1.0 / peers, links, random);
                links->is_used[from] = links->is_used[from] || is_timed;
            }
        }
    }
}

static void scatter(const setup *test, int *node_of, test_random *random) {
    int runs[MOST_NODES] = {0};
    shuffle(runs, test->nodes / test->block, random);
    for (int i = 0; i < test->nodes; i++) {
        node_of[i] = runs[i / test->block] * test->block + i % test->block;
    }
}

/* The busy nodes lie at random, and the job takes the leaves with most idle ones first. */
static void schedule(const setup *test, int *node_of, test_random *random) {
    int idle[MOST_LEAVES] = {0};
    scatter(test, node_of, random);
    for (int i = test->busy_jobs * test->job; i < test->nodes; i++) {
        idle[node_of[i] / LEAF]++;
    }
    for (int rank = 0; rank < test->job;) {
        int best = 0;
        for (int leaf = 1; leaf < test->nodes / LEAF; leaf++) {
            best = idle[leaf] > idle[best] ? leaf : best;
        }
        for (; idle[best] > 0 && rank < test->job; idle[best]--) {
            node_of[rank++] = best * LEAF;
        }
    }
}

static double simulate(const setup *test, bool is_ring) {
    test_random random = {.state = 20241104};
    double mean = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        loads links = {0};
        int node_of[MOST_NODES] = {0};
        for (int i = 0; i < test->nodes; i++) {
            node_of[i] = i;
        }
        if (strcmp(test->placement, "packed") != 0) {
            (strcmp(test->placement, "scheduled") == 0 ? schedule : scatter)(test, node_of,
                                                                             &random);
        }
        run_job(test, node_of, is_ring, true, &links, &random);
        for (size_t other = 1; other <= (size_t)test->busy_jobs; other++) {
            if (random_uniform(&random) < test->duty) {
                run_job(test, node_of + other * (size_t)test->job, is_ring, false, &links, &random);
            }
        }
        double fullest = 1;
        for (int i = 0; i < MOST_LEAVES * LEAF; i++) {
            const int leaf = i / LEAF;
            const double load = fc_max(links.up[leaf][i % LEAF], links.down[leaf][i % LEAF]);
            fullest = links.is_used[leaf] ? fc_max(fullest, load) : fullest;
        }
        mean += fullest / TRIALS;
    }
    return mean;
}

static void compare(const setup *tests, size_t count, double tolerance) {
    for (const setup *test = tests; test < tests + count; test++) {
        const double others = test->nodes - test->job;
        fc_case input;
        load_case(&input,
                  "cluster.gpus_per_node=1 network.topology=fat-tree cluster.gpus=%d job.gpus=%d "
                  "job.placement=%s job.block=%d cluster.occupancy=%.9f network.routing=%s "
                  "network.flows=%d network.radix=%d network.oversubscription=%d",
                  test->nodes, test->job, test->placement, test->block,
                  others > 0 ? test->busy_jobs * test->job / others : 0,
                  test->flows > 0 ? "ecmp" : "adaptive", (int)fc_max_count(test->flows, 1),
                  LEAF + test->uplinks, LEAF / test->uplinks);
        const fc_tree_tier *leaf = &input.system.network.shape.tree.tier[0];
        assert_true(leaf->children == LEAF && leaf->uplinks == test->uplinks);
        input.allocation.neighbour_duty = test->duty;
        fc_group_path path;
        fc_system_place(&input.system, &input.allocation, (fc_group){test->ranks, test->stride},
                        &path);
        const double port = path.network.injection_bytes_per_s;
        assert_near(port / path.network.neighbour_bytes_per_s, simulate(test, true), tolerance);
        assert_near(port / path.network.exchange_bytes_per_s, simulate(test, false), tolerance);
    }
}

TEST(a_scattered_job_alone) {
    static const setup tests[] = {
        {"scattered", 128, 4, 128, 1, 128, 1, 0, 0, 0},
        {"scattered", 256, 4, 256, 4, 64, 1, 0, 0, 0},
        {"scattered", 256, 2, 256, 2, 8, 1, 0, 0, 0},
        {"scattered", 256, 4, 256, 4, 4, 64, 0, 0, 0},
        {"scattered", 128, 4, 64, 1, 64, 1, 0, 0, 0},
        {"scattered", 256, 4, 64, 1, 16, 1, 0, 0, 0},
        {"scattered", 256, 2, 32, 1, 8, 4, 0, 0, 0},
        {"scattered", 256, 8, 128, 2, 2, 64, 0, 0, 0},
        {"scattered", 256, 2, 64, 4, 8, 1, 0, 0, 0},

        {"scattered", 64, 4, 32, 1, 32, 1, 0, 0, 0},
        {"scattered", 32, 4, 32, 1, 2, 1, 0, 0, 0},
    };
    compare(tests, FC_COUNT_OF(tests), 0.05);
}

/* Runs that groups do not divide are taken to send out their mean, though some send more. */
TEST(groups_that_straddle_scattered_runs) {
    compare(&(setup){"scattered", 256, 2, 96, 4, 6, 1, 0, 0, 0}, 1, 0.08);
}

TEST(a_scattered_job_among_neighbours) {
    static const setup tests[] = {
        {"scattered", 256, 4, 32, 1, 32, 1, 6, 1, 0},
        {"scattered", 256, 4, 16, 1, 16, 1, 12, 0.3, 0},
        {"scattered", 256, 8, 64, 1, 4, 16, 2, 1, 0},
        {"scattered", 256, 2, 32, 4, 32, 1, 5, 1, 0},
        {"scattered", 256, 4, 16, 2, 8, 2, 12, 0.5, 0},
        {"scattered", 256, 4, 4, 1, 4, 1, 50, 0.6, 0},
        {"scattered", 256, 4, 64, 1, 8, 1, 2, 0.5, 0},
        {"scattered", 128, 4, 64, 1, 4, 16, 1, 1, 0},
    };
    compare(tests, FC_COUNT_OF(tests), 0.05);
}

TEST(scattered_flows_under_ecmp) {
    static const setup tests[] = {
        {"scattered", 128, 16, 128, 1, 8, 1, 0, 0, 1}, {"scattered", 128, 4, 128, 1, 8, 1, 0, 0, 4},
        {"scattered", 256, 8, 32, 1, 4, 8, 6, 1, 16},  {"scattered", 256, 4, 64, 2, 8, 1, 0, 0, 4},
        {"scattered", 256, 8, 32, 1, 4, 1, 6, 0.5, 4},
    };
    compare(tests, FC_COUNT_OF(tests), 0.05);
}

TEST(a_scheduled_job) {
    static const setup tests[] = {
        {"scheduled", 256, 2, 32, 1, 32, 1, 6, 0, 0},
        {"scheduled", 256, 2, 32, 1, 4, 8, 6, 0, 0},
        {"scheduled", 256, 4, 64, 1, 2, 32, 2, 0, 0},
        {"scheduled", 256, 2, 64, 1, 16, 1, 2, 0, 0},
        {"scheduled", 256, 1, 64, 1, 8, 1, 2, 0, 0},
        {"scheduled", 256, 2, 128, 1, 32, 4, 0, 0, 0},
        {"scheduled", 256, 2, 16, 1, 16, 1, 12, 0, 0},
    };
    compare(tests, FC_COUNT_OF(tests), 0.05);
}

TEST(packed_groups_that_straddle_leaves) {
    static const setup tests[] = {
        {"packed", 120, 1, 120, 1, 12, 1, 0, 0, 0}, {"packed", 120, 2, 120, 1, 20, 2, 0, 0, 0},
        {"packed", 96, 2, 96, 1, 24, 1, 0, 0, 0},   {"packed", 100, 1, 100, 1, 5, 2, 0, 0, 0},
        {"packed", 72, 4, 72, 1, 3, 12, 0, 0, 0},   {"packed", 24, 2, 24, 1, 2, 12, 0, 0, 0},
    };
    compare(tests, FC_COUNT_OF(tests), 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scattered_job_alone),
        cmocka_unit_test(groups_that_straddle_scattered_runs),
        cmocka_unit_test(a_scattered_job_among_neighbours),
        cmocka_unit_test(scattered_flows_under_ecmp),
        cmocka_unit_test(a_scheduled_job),
        cmocka_unit_test(packed_groups_that_straddle_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
