/* Costs against sums by hand, and default prices against their sources. */
#include <stdio.h>

#include "studies/train/study.h"
#include "tests/support/cases.h"

static fc_costs whole_bill(const char *assignments, int64_t idle_gpus) {
    fc_case loaded;
    load_case(&loaded, "%s", assignments);
    fc_costs costs;
    fc_case_costs(&loaded, FC_STORES_CHECKPOINTS, idle_gpus, &costs);
    return costs;
}

/* Servers, fabric and 2% of spares on the shelf, unless the assignments say otherwise. */
static fc_costs costs_of(const char *assignments, int64_t idle_gpus) {
    char all[512];
    snprintf(all, sizeof all, "costs.bill=hardware costs.spares=2%% %s", assignments);
    return whole_bill(all, idle_gpus);
}

/* A DGX H100 is rated at 10.2 kW. Four years are 35,064 hours. */
TEST(one_server_by_hand) {
    const fc_costs costs =
        costs_of("cluster.gpus=8 costs.server_price=300000 costs.rental_price=3", 0);
    assert_near(costs.facility_watts, 10200 * 1.3, 1e-12);
    assert_near(costs.purchase_usd, 306000, 1e-12);
    assert_near(costs.energy_usd, 10.2 * 1.3 * 0.8 * 0.10 * 35064, 1e-12);
    assert_near(costs.hosting_usd, 10.2 * 150 * 48, 1e-12);
    assert_near(costs.ownership_usd, 306000 * 1.2 + 37195.8912 + 73440, 1e-9);
    assert_near(costs.ownership_usd_per_day * 1461, costs.ownership_usd, 1e-12);
    assert_near(costs.rental_usd_per_day, 8 * 3 * 24, 1e-12);
}

/* A 1,024-GPU SuperPOD has 48 switches and 2,048 cables. */
TEST(the_fabric_adds_its_parts) {
    const fc_costs costs =
        costs_of("cluster.gpus=1024 costs.server_price=300000 costs.spares=0 "
                 "network.switch_price=40000 network.transceiver_price=500 network.fibre_price=100",
                 0);
    assert_near(costs.purchase_usd, 128 * 300000 + 48 * 40000 + 2048 * 1100, 1e-12);
}

TEST(other_nics_are_charged_at_the_difference) {
    assert_near(costs_of("cluster.gpus=64", 0).nics_usd, 0, 0);
    assert_near(costs_of("cluster.gpus=64 network.nic_price=2000 costs.included_nic_price=1500", 0)
                    .nics_usd,
                64 * 500, 1e-12);
}

TEST(whole_racks_are_paid_for) {
    assert_int_equal(costs_of("cluster.gpu=gb200 cluster.gpus=1024", 0).paid_gpus, 15 * 72);
    assert_int_equal(costs_of("cluster.gpu=gb200 cluster.gpus=1024", 8).paid_gpus, 16 * 72);
    assert_int_equal(costs_of("cluster.gpu=gb200 cluster.gpus=1024 scale_up.domain=64", 0).servers,
                     16);
    assert_int_equal(costs_of("cluster.gpus=12", 0).paid_gpus, 16);
}

TEST(only_a_scale_up_fabric_of_its_own_costs_extra) {
    assert_near(costs_of("cluster.gpu=gb200 cluster.gpus=72", 0).fabric_usd, 0, 0);
    const fc_costs pod = costs_of(
        "cluster.gpu=gb200 cluster.gpus=1152 scale_up.link=ualink-200g scale_up.domain=64", 0);
    assert_int_equal(pod.paid_gpus, 1152);
    assert_true(pod.has_own_scale_up);
    assert_true(pod.fabric_usd > costs_of("cluster.gpu=gb200 cluster.gpus=1152", 0).fabric_usd);
}

TEST(a_missing_price_leaves_the_sums_empty) {
    const fc_costs costs = costs_of("cluster.gpu=h800 cluster.gpus=64", 0);
    assert_true(fc_is_absent(costs.purchase_usd) && fc_is_absent(costs.ownership_usd_per_day));
    assert_true(costs.energy_usd > 0 && costs.fabric_usd > 0);
    assert_true(fc_is_absent(costs_of("cluster.gpus=256 scale_up.domain=256", 0).purchase_usd));
}

static double owning_usd(const char *gpu) {
    char assignments[64];
    snprintf(assignments, sizeof assignments, "cluster.gpu=%s cluster.gpus=4608", gpu);
    return costs_of(assignments, 0).ownership_usd;
}

/* SemiAnalysis, August 2025: what a GPU-hour costs a neocloud that owns it. */
TEST(default_prices_stand_on_one_basis) {
    static const struct {
        const char *gpu;
        double usd;
    } survey[] = {{"h100", 1.69},   {"h200", 1.74},   {"gb200", 2.75},
                  {"mi300x", 1.40}, {"mi325x", 1.59}, {"mi355x", 1.90}};
    const double b200_usd = owning_usd("b200");
    for (size_t i = 0; i < FC_COUNT_OF(survey); i++) {
        assert_near(owning_usd(survey[i].gpu) / b200_usd, survey[i].usd / 2.34, 0.02);
    }
    assert_between(owning_usd("gb200") / b200_usd, 1.13, 1.18);
    assert_between(whole_bill("cluster.gpu=gb200 cluster.gpus=4608", 0).ownership_usd /
                       whole_bill("cluster.gpu=b200 cluster.gpus=4608", 0).ownership_usd,
                   1.13, 1.18);
    assert_near(b200_usd / 4608 / 35064, 2.34, 0.1);
}

TEST(racks_draw_their_published_power) {
    assert_between(costs_of("cluster.gpu=gb200", 0).it_watts, 120e3, 132e3);
    assert_between(costs_of("cluster.gpu=gb300", 0).it_watts, 135e3, 142e3);
    assert_near(costs_of("cluster.gpu=b200", 0).it_watts, 14.3e3, 1e-9);
}

TEST(more_nics_draw_more) {
    const fc_costs usual = costs_of("cluster.gpus=64", 0);
    const fc_costs doubled = costs_of("cluster.gpus=64 network.nics_per_node=16", 0);
    assert_near(usual.it_watts - usual.fabric_watts, 8 * 10200, 1e-12);
    assert_near(doubled.it_watts - doubled.fabric_watts, 8 * 10200 + 64 * 24.9, 1e-12);
}

TEST(nics_without_a_price_are_not_free) {
    assert_true(
        fc_is_absent(costs_of("cluster.gpus=64 network.nic_price=unknown", 0).purchase_usd));
}

/* 16 GPUs of 32 ports fill half of one 1,024-port switch. */
TEST(a_replaced_fabric_is_credited) {
    const fc_costs costs =
        costs_of("cluster.gpus=16 scale_up.link=ualink-200g scale_up.domain=16 costs.spares=0 "
                 "costs.server_price=300000 costs.included_scale_up_price=2000 "
                 "costs.included_scale_up_power=50W scale_up.switch_price=100000 "
                 "scale_up.switch_port_power=1W scale_up.copper_cable_price=10",
                 0);
    assert_near(costs.purchase_usd, 2 * 300000 - 16 * 2000 + 100000 + 512 * 10, 1e-12);
    assert_near(costs.it_watts, 2 * 10200 - 16 * 50 + 1024, 1e-12);
}

TEST(a_servers_list_price_buys_no_faster_fabric) {
    assert_true(fc_is_absent(costs_of("scale_up.rate=400Gb/s", 0).purchase_usd));
    assert_true(fc_is_absent(costs_of("scale_up.ports=36", 0).purchase_usd));
    assert_near(costs_of("scale_up.rate=100Gb/s", 0).purchase_usd,
                costs_of("cluster.gpus=8", 0).purchase_usd, 0);
    assert_near(
        costs_of("scale_up.rate=400Gb/s costs.server_price=1000 costs.spares=0", 0).purchase_usd,
        1000, 0);
}

TEST(peer_to_peer_does_not_change_a_servers_price) {
    assert_near(costs_of("cluster.gpu=l40s scale_up.link=pcie4-host", 0).purchase_usd,
                costs_of("cluster.gpu=l40s", 0).purchase_usd, 0);
}

TEST(a_pod_that_comes_with_its_chips_costs_no_more) {
    const fc_costs costs =
        costs_of("cluster.gpu=tpu-v6e cluster.gpus=64 costs.server_price=1000 costs.spares=0", 0);
    assert_near(costs.purchase_usd, 8 * 1000, 0);
}

#define TWO_SITES                                                                    \
    "cluster.gpus=2048 sites.count=2 sites.rate=25.6Tb/s network.switch_price=1000 " \
    "network.transceiver_price=10 network.fibre_price=1 costs.fibre_lease_price=100 "

/* Each site is a SuperPOD of 48 switches and 2,048 cables. The 64 links of 400G between them take
 * two border switches and 64 trunks at each end, and share two leased pairs. */
TEST(sites_pay_for_the_links_between_them) {
    const double within_usd = 2 * (50 * 1000 + (2048 + 64) * 21);
    const fc_costs near = costs_of(TWO_SITES "sites.distance=2km", 0);
    assert_near(near.fabric_usd, within_usd + 64 * (2000 / 50.0 + 2 * 2 * 10), 1e-12);
    assert_near(near.fibre_lease_usd, 0, 0);
    const fc_costs far = costs_of(TWO_SITES "sites.distance=80km", 0);
    assert_near(far.fabric_usd, within_usd + 64 * 2 * 16 * 10, 1e-12);
    assert_near(far.fibre_lease_usd, 2 * 80 * 100 * 48, 1e-12);
    assert_true(fc_is_absent(costs_of(TWO_SITES "sites.distance=1000km", 0).purchase_usd));
}

TEST(a_farther_site_is_never_cheaper) {
    static const char *const links[] = {"roce-100g", "ib-ndr", "roce-800g"};
    for (size_t i = 0; i < FC_COUNT_OF(links); i++) {
        fc_costs nearer = {0};
        for (int metres = 10; metres <= 120000; metres += metres / 8) {
            char assignments[160];
            snprintf(assignments, sizeof assignments,
                     "cluster.gpus=2048 sites.count=3 sites.rate=12.8Tb/s network.link=%s "
                     "sites.distance=%dm",
                     links[i], metres);
            const fc_costs costs = costs_of(assignments, 0);
            assert_true(costs.purchase_usd >= nearer.purchase_usd);
            assert_true(costs.ownership_usd >= nearer.ownership_usd);
            nearer = costs;
        }
    }
}

/* 128 servers stand in 32 racks and 48 switches in 3. The model has 70.55B weights of 14 bytes. */
TEST(the_whole_bill_by_hand) {
    const char *cluster = "model.preset=llama-3.1-70b cluster.gpus=1024 costs.spares=0";
    const fc_costs hardware = costs_of(cluster, 0);
    const fc_costs whole = whole_bill(cluster, 0);
    const double terabytes = 20 * 0.07055 * 14 + 1024 * 2;
    const double site_usd = terabytes * 300 + 1024 * 0.15 * 4000 + 1024 * (400 + 150) + 35 * 6000;
    const double purchase_usd = (hardware.purchase_usd + site_usd) * 1.01 + 1024 * 100 * 4;
    assert_near(whole.purchase_usd, purchase_usd, 1e-6);
    assert_near(whole.it_watts, hardware.it_watts + terabytes * 5 + 1024 * 25, 1e-6);
    assert_near(whole.capital_usd, purchase_usd * 0.08 * 2, 1e-6);
    assert_near(whole.ownership_usd,
                purchase_usd * 1.16 + (hardware.purchase_usd + site_usd) * 0.2 + whole.energy_usd +
                    whole.hosting_usd,
                1e-6);
}

/* Nodes fail and are back three days later. With the spares bought, the job is seldom short. */
TEST(spares_cover_a_simulation_of_repairs) {
    enum { NODES = 512, FAILURES = 20000 };
    static double failed_h[FAILURES];
    const double per_h = NODES * (8 / 79200.0 + 1 / 57700.0 + 8 / 3.03e6);
    const fc_costs costs = whole_bill("cluster.gpus=4096", 0);
    test_random random = {3};
    int short_with = 0, short_with_half = 0;
    for (int i = 1, oldest = 0; i < FAILURES; i++) {
        failed_h[i] = failed_h[i - 1] - log(random_uniform(&random)) / per_h;
        while (failed_h[oldest] < failed_h[i] - 72) {
            oldest++;
        }
        short_with += i - oldest > costs.spare_nodes;
        short_with_half += i - oldest > costs.spare_nodes / 2;
    }
    assert_between((double)short_with / FAILURES, 0, 0.025);
    assert_between((double)short_with_half / FAILURES, 0.2, 1);
    assert_near(costs.spares_usd,
                costs.spare_nodes / NODES * (costs.servers_usd + costs.fabric_usd), 1e-12);
    assert_near(whole_bill("cluster.gpus=4096 reliability.failures=off", 0).spares_usd, 0, 0);
}

static double trained(const char *column, const char *sizes) {
    return study_number(&fc_train_study, column, "model.preset=llama-3.1-8b %s", sizes);
}

TEST(a_job_pays_for_its_share_of_the_cluster) {
    const char *shared = "cluster.gpus=4096 job.gpus=512";
    const fc_costs cluster = whole_bill("model.preset=llama-3.1-8b cluster.gpus=4096", 0);
    assert_near(trained("purchase_usd", shared), cluster.purchase_usd, 1e-12);
    assert_near(trained("job_cost_usd", shared),
                cluster.ownership_usd / 8 * trained("days", shared) / 1461, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_server_by_hand),
        cmocka_unit_test(the_whole_bill_by_hand),
        cmocka_unit_test(spares_cover_a_simulation_of_repairs),
        cmocka_unit_test(the_fabric_adds_its_parts),
        cmocka_unit_test(other_nics_are_charged_at_the_difference),
        cmocka_unit_test(whole_racks_are_paid_for),
        cmocka_unit_test(only_a_scale_up_fabric_of_its_own_costs_extra),
        cmocka_unit_test(a_missing_price_leaves_the_sums_empty),
        cmocka_unit_test(default_prices_stand_on_one_basis),
        cmocka_unit_test(racks_draw_their_published_power),
        cmocka_unit_test(more_nics_draw_more),
        cmocka_unit_test(nics_without_a_price_are_not_free),
        cmocka_unit_test(a_replaced_fabric_is_credited),
        cmocka_unit_test(a_servers_list_price_buys_no_faster_fabric),
        cmocka_unit_test(peer_to_peer_does_not_change_a_servers_price),
        cmocka_unit_test(a_pod_that_comes_with_its_chips_costs_no_more),
        cmocka_unit_test(a_job_pays_for_its_share_of_the_cluster),
        cmocka_unit_test(sites_pay_for_the_links_between_them),
        cmocka_unit_test(a_farther_site_is_never_cheaper),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
