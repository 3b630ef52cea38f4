/* The topology study against published designs. */
#include "studies/topology/study.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

#define COLUMN(name, ...) study_number(&fc_topology_study, name, __VA_ARGS__)
#define assert_column(name, expected, ...) \
    assert_near(COLUMN(name, __VA_ARGS__), (double)(expected), 1e-12)

TEST(superpod_counts_are_exact) {
    static const struct {
        const char *hardware;
        int gpus, leaf, spine, core, leaf_spine, spine_core;
    } designs[] = {
        {"cluster.gpu=b200 network.link=ib-ndr", 512, 16, 8, 0, 512, 0},
        {"cluster.gpu=b200 network.link=ib-ndr", 1024, 32, 16, 0, 1024, 0},
        {"cluster.gpu=b200 network.link=ib-ndr", 2048, 64, 32, 0, 2048, 0},
        {"cluster.gpu=b200 network.link=ib-ndr", 4096, 128, 128, 64, 4096, 4096},
        {"cluster.gpu=b200 network.link=ib-ndr", 8192, 256, 256, 128, 8192, 8192},
        {"cluster.gpu=b200 network.link=ib-ndr", 16384, 512, 512, 256, 16384, 16384},
        {"cluster.gpu=b300 network.link=ib-xdr", 576, 8, 4, 0, 576, 0},
        {"cluster.gpu=b300 network.link=ib-xdr", 1152, 16, 8, 0, 1152, 0},
        {"cluster.gpu=b300 network.link=ib-xdr", 2304, 32, 18, 0, 2304, 0},
        {"cluster.gpu=b300 network.link=ib-xdr", 4608, 64, 36, 0, 4608, 0},
        {"cluster.gpu=b300 network.link=ib-xdr", 10368, 144, 72, 0, 10368, 0},
        {"cluster.gpu=h100", 248, 8, 4, 0, 256, 0},
        {"cluster.gpu=h100", 504, 16, 8, 0, 512, 0},
        {"cluster.gpu=h100", 760, 24, 16, 0, 768, 0},
        {"cluster.gpu=h100", 1016, 32, 16, 0, 1024, 0},
    };
    for (size_t i = 0; i < FC_COUNT_OF(designs); i++) {
        fc_case input;
        fc_topology_result result;
        load_case(&input, "%s cluster.gpus=%d", designs[i].hardware, designs[i].gpus);
        assert_int_equal(fc_study_evaluate(&fc_topology_study, &input, &result, NULL), FC_OK);
        assert_int_equal(result.tier_switches[0], designs[i].leaf);
        assert_int_equal(result.tier_switches[1], designs[i].spine);
        assert_int_equal(result.tier_switches[2], designs[i].core);
        assert_int_equal(result.tier_links[0], designs[i].gpus);
        assert_int_equal(result.tier_links[1], designs[i].leaf_spine);
        assert_int_equal(result.tier_links[2], designs[i].spine_core);
    }
}

/* Table 3 of arXiv:2505.09343. Its costs fit $83,000 a switch and $503 a link between switches. */
TEST(deepseek_counts_are_exact) {
    static const struct {
        const char *settings;
        int switches, links;
        double cost_usd;
    } designs[] = {
        {"network.topology=fat-tree cluster.gpus=2048", 96, 2048, 9e6},
        {"network.topology=fat-tree cluster.gpus=16384 network.planes=8", 768, 16384, 72e6},
        {"cluster.gpus=16384 network.planes=8", 768, 16384, 72e6},
        {"network.topology=fat-tree cluster.gpus=65536", 5120, 131072, 491e6},
        {"network.topology=dragonfly cluster.gpus=261632", 16352, 384272, 1522e6},
    };
    const char *prices = "network.switch_price=83000 network.medium=fibre network.fibre_price=3 "
                         "network.transceiver_price=250";
    for (size_t i = 0; i < FC_COUNT_OF(designs); i++) {
        const char *settings = designs[i].settings;
        assert_column("switches", designs[i].switches, "network.radix=64 %s", settings);
        assert_column("links", designs[i].links, "network.radix=64 %s", settings);
        assert_near(COLUMN("network_cost_usd", "%s %s", settings, prices) -
                        503 * COLUMN("node_leaf_links", "%s", settings),
                    designs[i].cost_usd, 0.02);
    }
}

TEST(textbook_figures_at_1024_nodes) {
    static const struct {
        const char *settings;
        int diameter, degree, bisection, switches;
    } designs[] = {
        {"mesh network.dims=32x32", 62, 4, 32, 0},
        {"mesh cluster.gpus=1024", 62, 4, 32, 0},
        {"torus network.dims=32x32", 32, 4, 64, 0},
        {"torus network.dims=32x32 cluster.gpus=1024", 32, 4, 64, 0},
        {"torus network.dims=32x32 cluster.gpus=8192", 32, 4, 64, 0},
        {"hypercube cluster.gpus=1024", 10, 10, 512, 0},
        {"ring cluster.gpus=1024", 512, 2, 2, 0},
        {"fat-tree cluster.gpus=1024", 4, 64, 512, 48},
        {"fat-tree cluster.gpus=1024 network.radix=16", 6, 16, 512, 320},
    };
    for (size_t i = 0; i < FC_COUNT_OF(designs); i++) {
        const char *settings = designs[i].settings;
        assert_column("diameter_hops", designs[i].diameter, "network.topology=%s", settings);
        assert_column("degree", designs[i].degree, "network.topology=%s", settings);
        assert_column("bisection_links", designs[i].bisection, "network.topology=%s", settings);
        assert_column("switches", designs[i].switches, "network.topology=%s", settings);
    }
}

/* The abstract of arXiv:2307.12169 gives 38 to 77% less cost and 37 to 75% less power. */
TEST(rail_only_saves_what_its_paper_says) {
    static const struct {
        int radix, full_switches, rail_switches;
        double cost_saved, power_saved;
    } designs[] = {{64, 2560, 1536, 0.383, 0.375}, {128, 1280, 256, 0.766, 0.75}};
    const char *format = "cluster.gpus=32768 scale_up.domain=256 network.medium=fibre "
                         "network.switch_port_price=694 network.transceiver_price=199 "
                         "network.fibre_price=0.01 network.switch_port_power=18W "
                         "network.transceiver_power=9W";
    for (size_t i = 0; i < FC_COUNT_OF(designs); i++) {
#define FULL "%s network.radix=%d network.topology=rail-optimized", format, designs[i].radix
#define RAILS "%s network.radix=%d network.topology=rail-only", format, designs[i].radix
        assert_column("switches", designs[i].full_switches, FULL);
        assert_column("switches", designs[i].rail_switches, RAILS);
        assert_near(1 - COLUMN("network_cost_usd", RAILS) / COLUMN("network_cost_usd", FULL),
                    designs[i].cost_saved, 0.002);
        assert_near(1 - COLUMN("network_power_watts", RAILS) / COLUMN("network_power_watts", FULL),
                    designs[i].power_saved, 0.002);
    }
}

TEST(scale_up_pods_have_their_published_switches) {
    assert_column("scale_up_switches", 4, "cluster.gpu=h100");
    assert_column("scale_up_switches", 6, "cluster.gpu=a100-80gb");
    assert_column("scale_up_switches", 18, "cluster.gpu=gb200");
    assert_column("scale_up_cables", 72 * 18, "cluster.gpu=gb200");
    assert_column("scale_up_switches", 8, "scale_up.link=oisa-1.0");
    assert_column("scale_up_switches", 4,
                  "scale_up.link=ualink-200g scale_up.domain=1024 scale_up.ports=4");
    assert_column("scale_up_links", 28, "cluster.gpu=mi300x");
    assert_column("scale_up_links", 120, "scale_up.topology=full-mesh scale_up.domain=16");
    assert_column("scale_up_diameter_hops", 6, "scale_up.topology=torus scale_up.dims=4x4x4");
}

TEST(cables_follow_their_reach) {
    const char *pod = "cluster.gpus=1024 network.copper_reach=2m network.active_copper_reach=5m";
    assert_column("transceivers", 4096, "%s network.cable_length=20m", pod);
    assert_column("transceivers", 2048, "%s network.cable_length=2m", pod);
    assert_column("transceivers", 0, "%s network.cable_length=2m network.trunk_length=4m", pod);
    assert_column("network_cost_usd", 48 * 1000 + 1024 * 10 + 1024 * 100,
                  "%s network.cable_length=2m network.trunk_length=4m network.switch_price=1000 "
                  "network.copper_cable_price=10 network.active_cable_price=100",
                  pod);
    assert_column("racks", 32 + 3, "%s", pod);
    assert_column("racks", 2 + 1, "cluster.gpu=gb200 cluster.gpus=144");
}

TEST(the_premium_is_paid_only_for_reduction) {
    const char *pod =
        "cluster.gpus=1024 network.reduction_premium=1000 network.switch_reduction=generic";
    assert_near(COLUMN("network_cost_usd", "%s network.sharp=on", pod) -
                    COLUMN("network_cost_usd", "%s", pod),
                48000.0, 1e-9);
}

TEST(a_part_without_a_price_leaves_the_cost_empty) {
    assert_true(
        fc_is_absent(COLUMN("network_cost_usd", "cluster.gpus=1024 network.fibre_price=unknown")));
    assert_column("network_cost_usd", 0, "cluster.gpus=8");
}

TEST(alternation_shares_its_transceivers) {
    const char *pod = "cluster.gpus=64 network.topology=optical-alternating network.ports=14";
    assert_column("transceivers", 64 * 14, "%s", pod);
    assert_column("cables", 64 * 14, "%s", pod);
    assert_column("switches", 0, "%s", pod);
    assert_column("scale_up_switches", 0, "%s", pod);
}

TEST(taper_and_failures_cut_all_to_all) {
    const char *pod = "cluster.gpus=1536 network.topology=fat-tree";
    const double leaving = (1536.0 - 48) / 1535;
    assert_column("switches", 32 + 8, "%s network.oversubscription=3", pod);
    assert_column("bisection_links", 256, "%s network.oversubscription=3", pod);
    assert_column("all_to_all_share", 1 / (3 * leaving), "%s network.oversubscription=3", pod);
    assert_between(
        COLUMN("all_to_all_share", "%s network.oversubscription=3 network.failed_links=10%%", pod),
        0.7 / (3 * leaving), 0.9 / (3 * leaving));
    assert_column("bisection_links", 512,
                  "cluster.gpus=3072 network.radix=64 network.spine_oversubscription=3 "
                  "network.topology=fat-tree network.tiers=3");
}

TEST(roce_and_infiniband_differ_through_routing) {
    const char *pod = "cluster.gpus=2048 network.radix=64";
    assert_column("permutation_share", 1, "%s network.link=ib-ndr", pod);
    assert_column("permutation_share", 1, "%s network.link=roce-400g network.routing=adaptive",
                  pod);
    assert_column("permutation_share",
                  COLUMN("permutation_share", "%s network.link=roce-400g", pod),
                  "%s network.link=ib-ndr network.routing=ecmp", pod);
    /* Of 4,096 links with one flow on average, ten expect five flows or more, and a fifth seven. */
    assert_between(COLUMN("permutation_share", "%s network.link=roce-400g network.flows=1", pod),
                   1.0 / 7, 1.0 / 5);
}

TEST(contradictions_are_refused_by_name) {
    static const struct {
        const char *settings;
        const char *message;
    } cases[] = {
        {"network.topology=torus network.dims=32x32 cluster.gpus=1000", "network.dims makes 1024"},
        {"network.topology=torus network.dims=60000x60000", "at most 16777216"},
        {"network.topology=ring network.dims=4x4", "several axes"},
        {"network.topology=hypercube network.dims=4x4", "all 2"},
        {"network.dims=4x4", "network.dims does not apply"},
        {"network.topology=torus network.oversubscription=2", "network.oversubscription does not"},
        {"cluster.gpus=128 network.topology=switch", "network.radix = 64"},
        {"cluster.gpus=4096 network.tiers=2", "2 tiers"},
        {"cluster.gpus=1024 network.tiers=8", "at most 3"},
        {"cluster.gpus=4096 network.planes=3", "network.planes = 3 must divide"},
        {"cluster.gpus=300000 network.topology=dragonfly", "at most 513"},
        {"network.topology=dragonfly network.dims=32x32x32", "95 ports"},
        {"scale_up.domain=12", "scale_up.domain = 12"},
        {"scale_up.topology=optical-alternating", "network.topology"},
        {"cluster.gpus=64 network.topology=torus network.sharp=on", "network.sharp"},
        {"cluster.gpu=mi300x scale_up.nvls=on", "scale_up.nvls"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        fc_case input;
        fc_error error;
        assert_int_equal(try_case(&input, &error, "%s", cases[i].settings), FC_BAD_INPUT);
        assert_contains(error.message, cases[i].message);
    }
}

TEST(people_are_told_the_limit_and_the_default_prices) {
    const char *text = shell_ok("fabricast topology --set cluster.gpus=2048 --explain "
                                "--set network.oversubscription=3 --set network.switch_price=30000 "
                                "--set network.spine_oversubscription=2 | tr -s ' \\n' ' '");
    assert_contains(text, "limited by the oversubscribed links");
    assert_contains(text, "network.spine_oversubscription has no effect");
    assert_contains(text, "network.transceiver_price");
    assert_contains(text, "2 x tiers");
}

TEST(switches_never_fall_as_the_cluster_grows) {
    static const char *const kinds[] = {"rail-optimized", "fat-tree", "rail-only"};
    static const double tapers[] = {1, 1.5, 2, 3, 4, 7};
    static const int radices[] = {36, 40, 64, 128, 144};
    for (size_t i = 0; i < FC_COUNT_OF(kinds) * FC_COUNT_OF(tapers) * FC_COUNT_OF(radices); i++) {
        const double taper = tapers[i / FC_COUNT_OF(kinds) % FC_COUNT_OF(tapers)];
        const int radix = radices[i / FC_COUNT_OF(kinds) / FC_COUNT_OF(tapers)];
        fc_case input;
        load_case(&input, "network.topology=%s network.oversubscription=%g network.radix=%d",
                  kinds[i % FC_COUNT_OF(kinds)], taper, radix);
        int64_t before = 0;
        for (int64_t gpus = 16; gpus <= 20000; gpus += gpus < 4096 ? 8 : 72) {
            input.scenario.hardware.gpus = gpus;
            assert_int_equal(fc_case_refresh(&input, NULL), FC_OK);
            const fc_tree *tree = &input.system.network.shape.tree;
            const fc_tree_tier *leaf = &tree->tier[0];
            if (tree->switches < before) {
                fail_msg("%s, %g:1, radix %d: %lld switches for %lld GPUs, after %lld",
                         kinds[i % FC_COUNT_OF(kinds)], taper, radix, (long long)tree->switches,
                         (long long)gpus, (long long)before);
            }
            before = tree->switches;
            assert_true(leaf->children + leaf->uplinks <= radix);
            assert_true(tree->tiers == 1 ||
                        (double)leaf->children <= taper * (double)leaf->uplinks);
        }
    }
}

/* Eight leaves of 74 NICs, each with 13 links to each of three spines. */
TEST(a_prime_count_of_uplinks_is_rounded_up) {
    for (int gpus = 576; gpus <= 600; gpus += 8) {
        assert_column("switches", 8 + 3,
                      "network.link=roce-400g network.oversubscription=2 cluster.gpus=%d", gpus);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(superpod_counts_are_exact),
        cmocka_unit_test(switches_never_fall_as_the_cluster_grows),
        cmocka_unit_test(a_prime_count_of_uplinks_is_rounded_up),
        cmocka_unit_test(deepseek_counts_are_exact),
        cmocka_unit_test(textbook_figures_at_1024_nodes),
        cmocka_unit_test(rail_only_saves_what_its_paper_says),
        cmocka_unit_test(scale_up_pods_have_their_published_switches),
        cmocka_unit_test(cables_follow_their_reach),
        cmocka_unit_test(the_premium_is_paid_only_for_reduction),
        cmocka_unit_test(a_part_without_a_price_leaves_the_cost_empty),
        cmocka_unit_test(alternation_shares_its_transceivers),
        cmocka_unit_test(taper_and_failures_cut_all_to_all),
        cmocka_unit_test(roce_and_infiniband_differ_through_routing),
        cmocka_unit_test(contradictions_are_refused_by_name),
        cmocka_unit_test(people_are_told_the_limit_and_the_default_prices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
