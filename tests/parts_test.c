/* The price and power of a fabric's parts, by rate, reach and the size of a pod. */
#include "scenario/catalog.h"
#include "tests/support/cases.h"

static fc_parts network_parts(const char *assignments) {
    fc_case loaded;
    load_case(&loaded, "cluster.gpus=1024 %s", assignments);
    return loaded.system.network_parts;
}

static fc_parts pod_parts(int domain) {
    fc_case loaded;
    load_case(&loaded,
              "cluster.gpu=gb200 cluster.gpus=2048 scale_up.link=ualink-200g scale_up.domain=%d",
              domain);
    return loaded.system.scale_up_parts;
}

/* No price at all counts as dearer than any. */
static void assert_no_cheaper(double usd, double before_usd) {
    assert_true(fc_is_absent(usd) ||
                (!fc_is_absent(before_usd) && usd >= before_usd * (1 - 1e-12)));
}

static fc_preset_id random_link(test_random *random) {
    const fc_catalog *catalog = fc_builtin_catalog();
    for (;;) {
        const int64_t id = random_count(random, 1, (int64_t)catalog->preset_count - 1);
        const fc_preset *preset = &catalog->presets[id];
        if (preset->kind == FC_PRESET_LINK && !preset->is_family) {
            return (fc_preset_id)id;
        }
    }
}

TEST(a_faster_or_longer_link_is_never_cheaper) {
    static const char *const topologies[] = {"fat-tree", "rail-optimized", "torus"};
    test_random random = {11};
    int priced = 0;
    for (int trial = 0; trial < 600; trial++) {
        const char *link = fc_preset_of(random_link(&random))->name;
        const char *topology = topologies[random_count(&random, 0, 2)];
        double figures[] = {random_log_uniform(&random, 25e9, 1e12),
                            random_log_uniform(&random, 0.3, 100),
                            random_log_uniform(&random, 1, 2e4)};
        fc_parts parts[2];
        for (int i = 0; i < 2; i++) {
            fc_case loaded;
            load_case(&loaded,
                      "cluster.gpus=512 network.link=%s network.topology=%s network.rate=%.0fb/s "
                      "network.cable_length=%.3fm network.trunk_length=%.3fm",
                      link, topology, figures[0], figures[1], figures[2]);
            parts[i] = loaded.system.network_parts;
            figures[trial % 3] *= random_log_uniform(&random, 1, 8);
        }
        assert_no_cheaper(parts[1].cost_usd, parts[0].cost_usd);
        assert_no_cheaper(parts[1].nic_cost_usd, parts[0].nic_cost_usd);
        assert_true(parts[1].power_watts >= parts[0].power_watts * (1 - 1e-12));
        priced += !fc_is_absent(parts[1].cost_usd);
    }
    assert_true(priced > 150);
}

TEST(a_link_at_another_rate_costs_what_that_rates_preset_does) {
    static const char *const pairs[][2] = {
        {"network.link=roce-400g network.rate=100Gb/s", "network.link=roce-100g"},
        {"network.link=roce-400g network.rate=200Gb/s", "network.link=roce-200g"},
        {"network.link=roce-400g network.rate=800Gb/s",
         "network.link=roce-800g network.radix=128"}};
    for (size_t i = 0; i < FC_COUNT_OF(pairs); i++) {
        const fc_parts scaled = network_parts(pairs[i][0]);
        const fc_parts preset = network_parts(pairs[i][1]);
        assert_near(scaled.cost_usd, preset.cost_usd, 1e-9);
        assert_near(scaled.nic_cost_usd, preset.nic_cost_usd, 1e-9);
        assert_near(scaled.power_watts, preset.power_watts, 1e-9);
        assert_near(scaled.nic_power_watts, preset.nic_power_watts, 1e-9);
    }
}

TEST(a_price_that_the_user_sets_is_for_the_users_rate) {
    assert_near(network_parts("network.rate=800Gb/s network.nic_price=5").nic_cost_usd, 5120, 0);
    assert_near(network_parts("network.nic_price=5 network.rate=3.2Tb/s").nic_cost_usd, 5120, 0);
}

TEST(what_is_not_on_sale_has_no_price) {
    assert_true(fc_is_absent(network_parts("network.rate=1.6Tb/s").cost_usd));
    assert_true(fc_is_absent(network_parts("network.trunk_length=80km").cost_usd));
    assert_true(fc_is_absent(network_parts("network.medium=hollow-core").cost_usd));
    assert_true(fc_is_absent(
        network_parts("network.trunk_length=500km network.long_fibre_price=1").cost_usd));
}

/* 1,024 cables to the nodes, and 1,024 trunks. */
TEST(only_the_long_links_need_long_optics) {
    const fc_parts parts = network_parts(
        "network.trunk_length=80km network.switch_price=1000 network.transceiver_price=10 "
        "network.fibre_price=1 network.long_transceiver_price=5000 network.long_fibre_price=700");
    assert_near(parts.cost_usd, 48 * 1000 + 1024 * (1 + 2 * 10) + 1024 * (700 + 2 * 5000), 1e-12);
    assert_int_equal(parts.transceivers, 4096);
}

/* Store prices of October 2026: $31,000 for 64 NDR ports, and EUR 33,894 for 128 of Ethernet. */
TEST(ethernet_is_cheaper_than_infiniband) {
    assert_between(network_parts("network.link=roce-400g").cost_usd /
                       network_parts("network.link=ib-ndr").cost_usd,
                   0.6, 0.9);
}

/* 2,048 GPUs of 32 ports fill 64 switches of 1,024. */
TEST(small_pods_share_switches_and_large_ones_outgrow_copper) {
    double before_usd = 0;
    for (int domain = 8; domain <= 1024; domain *= 2) {
        const fc_parts parts = pod_parts(domain);
        assert_int_equal(parts.switches, 64);
        assert_no_cheaper(parts.cost_usd, before_usd);
        before_usd = parts.cost_usd;
    }
    assert_int_equal(pod_parts(64).medium[0], FC_MEDIUM_COPPER);
    assert_int_equal(pod_parts(256).medium[0], FC_MEDIUM_ACTIVE_COPPER);
    assert_int_equal(pod_parts(1024).medium[0], FC_MEDIUM_FIBRE);
}

/* A DGX A100 has six NVSwitches and an NVL72 rack 18, however few of their ports are used. */
TEST(servers_do_not_share_their_own_switches) {
    fc_case loaded;
    load_case(&loaded, "cluster.gpu=a100-80gb cluster.gpus=64");
    assert_int_equal(loaded.system.scale_up_parts.switches, 8 * 6);
    load_case(&loaded, "cluster.gpu=gb200 cluster.gpus=288");
    assert_int_equal(loaded.system.scale_up_parts.switches, 4 * 18);
}

TEST(racks_hold_whole_domains) {
    static const struct {
        const char *assignments;
        int64_t racks;
    } cases[] = {{"cluster.gpu=h100", 1152 / 32},
                 {"cluster.gpu=gb200", 1152 / 72},
                 {"cluster.gpu=gb200 scale_up.domain=8", 1152 / 72},
                 {"cluster.gpu=gb200 scale_up.domain=64", 1152 / 64},
                 {"cluster.gpu=h100 scale_up.link=ualink-200g scale_up.domain=128", 1152 / 64}};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        fc_case loaded;
        load_case(&loaded, "cluster.gpus=1152 %s", cases[i].assignments);
        assert_int_equal(fc_node_racks(&loaded.system), cases[i].racks);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_faster_or_longer_link_is_never_cheaper),
        cmocka_unit_test(a_link_at_another_rate_costs_what_that_rates_preset_does),
        cmocka_unit_test(a_price_that_the_user_sets_is_for_the_users_rate),
        cmocka_unit_test(what_is_not_on_sale_has_no_price),
        cmocka_unit_test(only_the_long_links_need_long_optics),
        cmocka_unit_test(ethernet_is_cheaper_than_infiniband),
        cmocka_unit_test(small_pods_share_switches_and_large_ones_outgrow_copper),
        cmocka_unit_test(servers_do_not_share_their_own_switches),
        cmocka_unit_test(racks_hold_whole_domains),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
