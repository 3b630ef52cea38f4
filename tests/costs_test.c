/* Costs against sums by hand, and a buyer's price list. */
#include "scenario/price_list.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

static fc_costs costs_of(const char *assignments, int64_t idle_gpus) {
    fc_case loaded;
    load_case(&loaded, "%s", assignments);
    fc_costs costs;
    fc_costs_evaluate(&loaded.scenario.costs, &loaded.system, idle_gpus, &costs);
    return costs;
}

/* A DGX H100 is rated at 10.2 kW. Four years are 35,064 hours. */
TEST(one_server_by_hand) {
    const fc_costs costs = costs_of("cluster.gpus=8 costs.server_price=300000", 0);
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

#define JOB "--set model.preset=llama-3.1-8b --set cluster.gpus=1024 --set costs.spares=0"

static double quoted_purchase(const char *sheet) {
    return csv_number(shell_ok("fabricast train " JOB " --prices %s --columns purchase_usd "
                               "--format csv",
                               scratch_file("prices.csv", sheet)),
                      0, "purchase_usd");
}

TEST(a_price_list_reads_as_spreadsheets_save_it) {
    static const char *const sheets[] = {
        "item,hardware,price\nserver,h100,300000\nswitch,ib-ndr,40000\ntransceiver,ib-ndr,500\n"
        "fibre,ib-ndr,100\nserver,b200,1\n",
        "\xEF\xBB\xBFOur quote;;;\r\n\r\nVendor;ITEM;Hardware;Unit price (USD)\r\n"
        "A;Server;H100;300.000,00\r\nA;Switch port;infiniband;625\r\n"
        "B; Transceiver ;ib-ndr;500,00 $\r\nB;fiber;ib-ndr;100\r\n",
        "part\tprice\thardware\tgpus\nserver\t$150k\thopper\t4\nswitch\t\"$40,000.00\"\tib-ndr\t\n"
        "transceiver\t$500\tib-ndr\t\nfibre\t$100\tib-ndr\t\n",
        "Description;Qty;Unit price;Total\nNVIDIA HGX H100 8-GPU server;2;$300.000,00;$600.000,00\n"
        "NDR InfiniBand switch (per port);64;$625,00;$40.000,00\n400G NDR optics;10;500;5000\n"
        "InfiniBand fiber cables;10;100;1000\nTotal;;;$646.000,00\n",
        "Item,Quantity,Amount,Currency\nH100\xC2\xA0nodes,4,1200000,USD\nIB NDR "
        "switches,2,80000,USD\n"
        "NDR transceiver,4,2000,USD\nNDR fibre,2,200,USD\nGrand total,,1282200,USD\n"};
    for (size_t i = 0; i < FC_COUNT_OF(sheets); i++) {
        assert_near(quoted_purchase(sheets[i]), 128 * 300000 + 48 * 40000 + 2048 * 1100, 1e-9);
    }
}

TEST(a_price_holds_only_for_its_hardware) {
    const char *const sheet = "item,hardware,price\nswitch,roce-400g,1\nserver,b200,1\n";
    assert_near(quoted_purchase(sheet),
                costs_of("cluster.gpus=1024 costs.spares=0", 0).purchase_usd, 1e-9);
}

TEST(a_members_price_wins_over_its_familys) {
    assert_near(quoted_purchase("item,hardware,price\nswitch,ib-ndr,100\nswitch,infiniband,900\n"),
                quoted_purchase("item,hardware,price\nswitch,ib-ndr,100\n"), 0);
}

TEST(a_server_without_nics_pays_for_them) {
    assert_near(quoted_purchase("item,hardware,price\nserver without NICs,h100,300000\n"
                                "nic,ib-ndr,1000\n") -
                    quoted_purchase("item,hardware,price\nserver,h100,300000\n"),
                1024 * 1000, 1e-6);
}

TEST(faulty_price_lists_name_the_line) {
    static const char *const faults[][2] = {
        {"item,hardware,price\nserver,h100,1\nsever,h100,1\n", "prices.csv:3: item \"sever h100\""},
        {"item,hardware,price\nserver,ib-ndr,1\n", "\"server ib-ndr\" names no hardware"},
        {"item,price\nswitch,1\n", "\"switch\" names no hardware"},
        {"item,hardware,price\nserver,h100,-5\n", "prices.csv:2"},
        {"item,hardware,price\nserver,h100,0\n", "prices.csv:2"},
        {"item,hardware,price\nserver,h100,\n", "prices.csv:2"},
        {"item,hardware,price\nserver,h100,\xE2\x82\xAC"
         "5\n",
         "US dollars"},
        {"item,hardware,price\nserver,h100,5\nserver,h100,6\n", "an earlier row"},
        {"item,hardware,price\nswitch,ib-ndr,5\nswitch-port,ib-ndr,6\n", "an earlier row"},
        {"item,hardware,price,gpus\nswitch,ib-ndr,5,8\n", "only a server"},
        {"item,hardware,price,gpus\nserver,h100,5,2.5\n", "prices.csv:2"},
        {"item,hardware,price\nrack,h100,5000000\n", "gpus"},
        {"item,hardware,price\nhosting,h100,5\n", "one price for all"},
        {"item,price\nNDR 800G transceiver,900\n", "\"800g\""},
        {"item,price\nNDR switch 32 ports,900\n", "\"32\""},
        {"item,price\nH100 server support,900\n", "\"support\""},
        {"item,price,unit\nH100 server,30000,GPU\n", "\"per GPU\""},
        {"item,price\nGB200 node,200000\n", "how many GPUs"},
        {"item,price,gpus\n8x H100 server,200000,4\n", "says 8 GPUs"},
        {"item,qty,price\nH100 server,4,1200000\n", "for one or for all 4"},
        {"item,qty,unit price,total\nH100 server,4,300000,1000000\n", "is not the total"},
        {"item,price,currency\nH100 server,300000,EUR\n", "convert"},
        {"item,price,discount\nH100 server,300000,15%\n", "discount"},
        {"item,hardware,price\n", "no prices"},
        {"item,hardware\nserver,h100\n", "needs the columns"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(faults); i++) {
        assert_contains(shell_refused("fabricast train " JOB " --prices %s",
                                      scratch_file("prices.csv", faults[i][0])),
                        faults[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_server_by_hand),
        cmocka_unit_test(the_fabric_adds_its_parts),
        cmocka_unit_test(other_nics_are_charged_at_the_difference),
        cmocka_unit_test(whole_racks_are_paid_for),
        cmocka_unit_test(only_a_scale_up_fabric_of_its_own_costs_extra),
        cmocka_unit_test(a_missing_price_leaves_the_sums_empty),
        cmocka_unit_test(a_price_list_reads_as_spreadsheets_save_it),
        cmocka_unit_test(a_price_holds_only_for_its_hardware),
        cmocka_unit_test(a_members_price_wins_over_its_familys),
        cmocka_unit_test(a_server_without_nics_pays_for_them),
        cmocka_unit_test(faulty_price_lists_name_the_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
