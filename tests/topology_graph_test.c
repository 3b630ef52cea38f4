/* Each topology's closed forms against its graph, cabled link by link and searched. */

#include "studies/topology/study.h"
#include "tests/support/cases.h"
#include "tests/support/graph.h"

static test_graph graph;
static fc_case input;
static fc_topology_result result;
static const fc_graph_measures *const measures = &result.network.graph;
static const double exact = 1e-9;

static void evaluate(void) {
    assert_int_equal(fc_study_evaluate(&fc_topology_study, &input, &result, NULL), FC_OK);
}

static graph_facts check_distances(void) {
    const graph_facts facts = graph_search(&graph);
    assert_int_equal(measures->diameter_hops, facts.diameter);
    assert_near(measures->mean_hops, facts.mean_hops, exact);
    return facts;
}

static void cable_grid(const int *extent, int axes, bool wraps) {
    int routers = 1;
    for (int axis = 0; axis < axes; axis++) {
        routers *= extent[axis];
    }
    graph_reset(&graph, routers, routers);
    for (int at = 0; at < routers; at++) {
        for (int axis = 0, step = 1; axis < axes; step *= extent[axis++]) {
            const int place = at / step % extent[axis];
            if (place + 1 < extent[axis]) {
                graph_join(&graph, at, at + step);
            } else if (wraps && place > 0) {
                graph_join(&graph, at, at - place * step);
            }
        }
    }
}

/* Routes every pair in dimension order, halving the traffic where both ways round are as short. */
static double busiest_ordered_load(const int *extent, int axes, bool wraps) {
    static double load[GRAPH_VERTICES][FC_MAX_DIMENSIONS][2];
    memset(load, 0, sizeof load);
    double busiest = 0;
    for (int pair = 0; pair < graph.vertices * graph.vertices; pair++) {
        int at = pair / graph.vertices;
        for (int axis = 0, step = 1; axis < axes; step *= extent[axis++]) {
            const int size = extent[axis];
            const int from = at / step % size;
            const int to = pair % graph.vertices / step % size;
            const int hops[] = {(to - from + size) % size, (from - to + size) % size};
            const double forward = !wraps               ? to > from
                                   : hops[0] == hops[1] ? 0.5
                                                        : hops[0] < hops[1];
            for (int way = 0; way < 2; way++) {
                for (int hop = 0; hop < hops[way]; hop++) {
                    const int place = (from + (way == 0 ? hop : size - hop)) % size;
                    double *link = &load[at + (place - from) * step][axis][way];
                    *link += (way == 0 ? forward : 1 - forward) / (graph.vertices - 1);
                    busiest = fc_max(busiest, *link);
                }
            }
            at += (to - from) * step;
        }
    }
    return busiest;
}

static void check_direct(double busiest_load) {
    evaluate();
    const graph_facts facts = check_distances();
    assert_int_equal(measures->degree, facts.degree);
    assert_int_equal(result.network.parts.trunk_links, graph.link_count);
    assert_near(measures->all_to_all_share, fc_min(1, 1 / (busiest_load * facts.degree)), exact);
    if (graph.vertices <= 18) {
        assert_int_equal(measures->bisection_links, graph_bisection(&graph));
    }
}

TEST(meshes_and_tori) {
    for (int shape = 1; shape < 7 * 5 * 3; shape++) {
        const int extent[] = {1 + shape % 7, 1 + shape / 7 % 5, 1 + shape / 35};
        for (int wraps = 0; wraps < 2; wraps++) {
            load_case(&input, "network.topology=%s network.dims=%dx%dx%d", wraps ? "torus" : "mesh",
                      extent[0], extent[1], extent[2]);
            cable_grid(extent, 3, wraps);
            check_direct(busiest_ordered_load(extent, 3, wraps));
        }
    }
}

TEST(rings_hypercubes_and_full_meshes) {
    static const int twos[] = {2, 2, 2, 2, 2, 2};
    for (int count = 2; count <= 40; count++) {
        load_case(&input, "network.topology=ring cluster.gpus=%d", count);
        cable_grid(&count, 1, true);
        check_direct(graph_search(&graph).busiest_load);

        load_case(&input, "network.topology=hypercube cluster.gpus=%d", count);
        cable_grid(twos, (int)ceil(log2(count)), false);
        check_direct(graph_search(&graph).busiest_load);

        load_case(&input, "network.topology=full-mesh cluster.gpus=%d", count);
        graph_reset(&graph, count, count);
        for (int pair = 0; pair < count * count; pair++) {
            if (pair / count < pair % count) {
                graph_join(&graph, pair / count, pair % count);
            }
        }
        check_direct(graph_search(&graph).busiest_load);
    }
}

/* Channel i of a ring waits for channel i + 1 if some shortest route takes both. A dateline moves a
 * route to the second virtual channel where it passes router 0. */
static bool ring_can_deadlock(int routers, bool dateline) {
    enum { MOST_CHANNELS = 32 };
    bool waits[MOST_CHANNELS][MOST_CHANNELS] = {{false}};
    for (int from = 0; from < routers; from++) {
        for (int at = from; at + 1 < from + routers / 2; at++) {
            const int channels = dateline ? 2 * routers : routers;
            waits[at % channels][(at + 1) % channels] = true;
        }
    }
    bool has_cycle = false;
    for (int via = 0; via < MOST_CHANNELS; via++) {
        for (int pair = 0; pair < MOST_CHANNELS * MOST_CHANNELS; pair++) {
            const int from = pair / MOST_CHANNELS;
            const int to = pair % MOST_CHANNELS;
            waits[from][to] |= waits[from][via] && waits[via][to];
            has_cycle |= from == to && waits[from][to];
        }
    }
    return has_cycle;
}

TEST(virtual_channels_break_every_cycle) {
    for (int routers = 2; routers <= 16; routers++) {
        load_case(&input, "network.topology=ring cluster.gpus=%d", routers);
        evaluate();
        assert_int_equal(measures->virtual_channels, ring_can_deadlock(routers, false) ? 2 : 1);
        assert_false(ring_can_deadlock(routers, true));
    }
    static const struct {
        const char *topology;
        int deterministic, adaptive;
    } published[] = {{"fat-tree", 1, 1},
                     {"mesh", 1, 2},
                     {"hypercube", 1, 2},
                     {"torus", 2, 3},
                     {"dragonfly", 2, 3}};
    for (size_t i = 0; i < 2 * FC_COUNT_OF(published); i++) {
        load_case(&input, "cluster.gpus=4096 network.topology=%s network.routing=%s",
                  published[i / 2].topology, i % 2 ? "adaptive" : "deterministic");
        evaluate();
        assert_int_equal(measures->virtual_channels,
                         i % 2 ? published[i / 2].adaptive : published[i / 2].deterministic);
    }
}

/* Cables one plane from its counts alone. Each switch of a subtree has a set of switches above it,
 * and its uplinks go round them in turn. `first_half` marks the endpoints of the first leaves. */
static void cable_tree(const fc_tree *tree, bool *first_half) {
    const int endpoints = (int)(tree->rails * tree->rail_endpoints);
    int first[FC_MAX_TIERS + 1] = {endpoints};
    for (int t = 0; t < tree->tiers; t++) {
        first[t + 1] = first[t] + (int)tree->tier[t].switches;
    }
    graph_reset(&graph, endpoints, first[tree->tiers]);
    for (int at = 0; at < endpoints; at++) {
        const int64_t node = at / tree->rails;
        const int64_t rail = at % tree->rails;
        const int64_t leaf = tree->tiers == 1 || tree->rails_per_leaf > 1
                                 ? rail / tree->rails_per_leaf
                                 : node / tree->tier[0].children * tree->rails + rail;
        graph_join(&graph, at, first[0] + (int)leaf);
    }
    for (int leaf = 0, marked = 0; leaf < tree->tier[0].switches; leaf++) {
        for (int i = 0; i < graph.neighbour_count[first[0] + leaf]; i++) {
            first_half[graph.neighbours[first[0] + leaf][i]] = marked++ < endpoints / 2;
        }
    }
    for (int t = 0; t + 1 < tree->tiers; t++) {
        const fc_tree_tier *below = &tree->tier[t];
        const fc_tree_tier *above = &tree->tier[t + 1];
        const int64_t width = below->switches / below->subtrees;
        const int64_t uplinks = below->uplinks / width;
        const int64_t width_above = above->switches / above->subtrees;
        const int64_t set = width_above / width;
        for (int64_t link = 0; link < below->switches * uplinks; link++) {
            const int64_t from = link / uplinks;
            const int64_t subtree = from / width;
            const int64_t to =
                subtree / above->children * width_above + from % width * set + link % set;
            graph_join(&graph, first[t] + (int)from, first[t + 1] + (int)to);
        }
    }
}

/* Bisection takes every subtree to be as full as the fullest, and the cut to pass between them. It
 * is exact where that holds, and otherwise below the real cut. */
static bool check_tree(void) {
    const fc_tree *tree = &input.system.network.shape.tree;
    bool first_half[GRAPH_VERTICES] = {false};
    evaluate();
    cable_tree(tree, first_half);
    const graph_facts facts = check_distances();
    assert_in_range(facts.degree, 1, input.scenario.hardware.network.topology.radix);
    assert_near(measures->all_to_all_share, 1 / facts.busiest_load, exact);
    if (tree->tiers > 1) {
        assert_int_equal(measures->degree, facts.degree);
        assert_int_equal(result.network.parts.cables, tree->planes * graph.link_count);
        assert_int_equal(result.network.parts.switches,
                         tree->planes * (graph.vertices - graph.endpoints));
    }
    bool is_even = true;
    for (int t = 0; t + 1 < tree->tiers; t++) {
        const fc_tree_tier *tier = &tree->tier[t];
        is_even = is_even && tier->subtrees % 2 == 0 &&
                  tier->endpoints * (double)tier->subtrees == graph.endpoints;
    }
    const double cut = (double)tree->planes * graph_cut(&graph, first_half);
    assert_between((double)measures->bisection_links, is_even ? cut : cut / 2, cut);
    return is_even;
}

TEST(trees_of_every_kind) {
    static const char *const kinds[] = {"fat-tree cluster.gpus_per_node=1",
                                        "rail-optimized cluster.gpus_per_node=2",
                                        "rail-optimized cluster.gpus_per_node=4",
                                        "rail-optimized cluster.gpus_per_node=4 network.planes=2",
                                        "rail-only cluster.gpus_per_node=2"};
    static const char *const tapers[] = {"", "network.oversubscription=2",
                                         "network.oversubscription=3",
                                         "network.spine_oversubscription=3"};
    int even_trees = 0;
    for (size_t kind = 0; kind < FC_COUNT_OF(kinds); kind++) {
        for (size_t taper = 0; taper < FC_COUNT_OF(tapers); taper++) {
            for (int radix = 8; radix <= 12; radix += 4) {
                for (int gpus = 4; gpus <= 128; gpus += kind == 0 && gpus < 48 ? 1 : 4) {
                    load_case(&input, "network.topology=%s %s network.radix=%d cluster.gpus=%d",
                              kinds[kind], tapers[taper], radix, gpus);
                    even_trees += check_tree();
                }
            }
        }
    }
    assert_true(even_trees > 200);
}

TEST(single_stages) {
    for (int gpus = 2; gpus <= 64; gpus++) {
        load_case(&input, "network.topology=switch cluster.gpus_per_node=1 cluster.gpus=%d", gpus);
        assert_true(check_tree());
        assert_int_equal(measures->degree, gpus);
        assert_int_equal(result.network.parts.switches, 1);
    }
}

typedef struct {
    int per_switch, switches, ports, groups;
} dragonfly;

/* Global port j of a group goes to the group 1 + j mod (g - 1) further on. The ports to one group
 * lie on different switches as far as they can. */
static void cable_dragonfly(dragonfly shape) {
    const int switches = shape.groups * shape.switches;
    const int endpoints = switches * shape.per_switch;
    const int others = shape.groups - 1;
    graph_reset(&graph, endpoints, endpoints + switches);
    for (int at = 0; at < endpoints; at++) {
        graph_join(&graph, at, endpoints + at / shape.per_switch);
    }
    for (int at = 0; at < switches; at++) {
        const int group = at / shape.switches;
        for (int other = at + 1; other < (group + 1) * shape.switches; other++) {
            graph_join(&graph, endpoints + at, endpoints + other);
        }
        for (int i = 0; i < shape.ports; i++) {
            const int port = at % shape.switches * shape.ports + i;
            const int far_group = group + 1 + port % others;
            const int far_port = port / others * others + others - 1 - port % others;
            const int far_switch = others == 1 ? (at + i) % shape.switches : far_port / shape.ports;
            if (far_group < shape.groups) {
                graph_join(&graph, endpoints + at,
                           endpoints + far_group * shape.switches + far_switch);
            }
        }
    }
}

/* The shortest route between two switches that takes at most one global link. */
static int minimal_hops(dragonfly shape, int from, int to) {
    if (from / shape.switches == to / shape.switches) {
        return from != to;
    }
    int best = GRAPH_VERTICES;
    for (int pair = 0; pair < shape.switches * shape.switches; pair++) {
        const int out = from - from % shape.switches + pair / shape.switches;
        const int in = to - to % shape.switches + pair % shape.switches;
        if (graph.links[graph.endpoints + out][graph.endpoints + in] > 0) {
            best = (int)fc_min_count(best, 1 + (out != from) + (in != to));
        }
    }
    return best;
}

static void check_dragonfly(dragonfly shape) {
    const int switches = shape.groups * shape.switches;
    load_case(&input,
              "network.topology=dragonfly network.routing=sprayed network.dims=%dx%dx%d "
              "cluster.gpus_per_node=1 cluster.gpus=%d",
              shape.per_switch, shape.switches, shape.ports, switches * shape.per_switch);
    evaluate();
    cable_dragonfly(shape);
    int diameter = 0;
    double hops = 0;
    for (int pair = 0; pair < switches * switches; pair++) {
        const int between = minimal_hops(shape, pair / switches, pair % switches);
        diameter = (int)fc_max_count(diameter, 2 + between);
        hops += between * shape.per_switch * shape.per_switch;
    }
    bool first_half[GRAPH_VERTICES] = {false};
    memset(first_half, true, (size_t)graph.endpoints / 2);
    const graph_facts facts = graph_search(&graph);
    assert_int_equal(result.network.parts.cables, graph.link_count);
    assert_int_equal(measures->degree, facts.degree);
    assert_int_equal(measures->diameter_hops, diameter);
    assert_int_equal(measures->diameter_hops, facts.diameter);
    assert_near(measures->mean_hops, 2 + hops / graph.endpoints / (graph.endpoints - 1), exact);
    assert_near(measures->mean_hops, facts.mean_hops, 0.01);
    /* With an odd count, the cut through the middle group depends on where its cables land. */
    assert_near((double)measures->bisection_links, graph_cut(&graph, first_half),
                shape.groups % 2 ? 0.2 : exact);

    const double pair_rate = shape.per_switch * shape.per_switch / (graph.endpoints - 1.0);
    const double global_hops = (double)switches * (switches - shape.switches);
    const double local_hops = hops / (shape.per_switch * shape.per_switch) - global_hops;
    const double load =
        pair_rate / switches * fc_max(global_hops / shape.ports, local_hops / (shape.switches - 1));
    assert_near(measures->all_to_all_share, fc_min(1, 1 / load), exact);
}

TEST(dragonflies) {
    static const dragonfly shapes[] = {{1, 2, 1, 0}, {2, 4, 2, 0}, {3, 6, 2, 0},
                                       {2, 4, 3, 0}, {4, 4, 1, 0}, {2, 6, 3, 0}};
    for (size_t i = 0; i < FC_COUNT_OF(shapes); i++) {
        dragonfly shape = shapes[i];
        const int ports = shape.switches * shape.ports;
        for (shape.groups = 2; shape.groups <= ports + 1; shape.groups++) {
            if (ports % (shape.groups - 1) == 0) {
                check_dragonfly(shape);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshes_and_tori),
        cmocka_unit_test(rings_hypercubes_and_full_meshes),
        cmocka_unit_test(virtual_channels_break_every_cycle),
        cmocka_unit_test(trees_of_every_kind),
        cmocka_unit_test(single_stages),
        cmocka_unit_test(dragonflies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
