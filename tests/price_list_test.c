/* A buyer's price list. */
#include "tests/support/check.h"
#include "tests/support/shell.h"

#define JOB                                                                               \
    "--set model.preset=llama-3.1-8b --set cluster.gpus=1024 --set costs.spares=0 --set " \
    "costs.bill=hardware"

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

TEST(a_discount_is_applied) {
    assert_near(quoted_purchase("item,price,discount\nH100 server,300000,15%\n"),
                quoted_purchase("item,price\nH100 server,255000\n"), 1e-12);
}

TEST(a_note_changes_nothing) {
    assert_near(
        quoted_purchase("item,price,note\nH100 server,255000,optional\nelectricity,0.1,discount\n"),
        quoted_purchase("item,price\nH100 server,255000\n"), 0);
}

TEST(a_price_holds_only_for_its_hardware) {
    const char *const sheet = "item,hardware,price\nswitch,roce-400g,1\nserver,b200,1\n";
    assert_near(quoted_purchase(sheet), quoted_purchase("item,price\nelectricity,0.2\n"), 0);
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
        {"item,price\n32 NDR switches,900\n", "\"32\""},
        {"item,price\n4x NDR switch,900\n", "\"4x\""},
        {"item,price,ports\nNDR switch 32 ports,900,64\n", "says 32 ports"},
        {"item,price,ports\nNDR switch,900,2\n", "network.radix"},
        {"item,price,ports\nNDR switch,900,-64\n", "whole number"},
        {"item,price,ports\nNDR transceiver,900,1.5\n", "whole number"},
        {"item,price,ports\nNDR fibre,900,2\n", "several ports"},
        {"item,price\nH100 server support,900\n", "\"support\""},
        {"item,price,unit\nH100 server,30000,GPU\n", "\"per GPU\""},
        {"item,price\nGB200 node,200000\n", "how many GPUs"},
        {"item,price,gpus\n8x H100 server,200000,4\n", "says 8 GPUs"},
        {"item,qty,price\nH100 server,4,1200000\n", "for one or for all 4"},
        {"item,qty,unit price,total\nH100 server,4,300000,1000000\n", "is not the total"},
        {"item,price,currency\nH100 server,300000,EUR\n", "convert"},
        {"item,price\nsever h100,1\nswich ib-ndr,1\n", "prices.csv:3: item"},
        {"item,hardware,price\n", "no prices"},
        {"item,hardware\nserver,h100\n", "needs the columns"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(faults); i++) {
        assert_contains(shell_refused("fabricast train " JOB " --prices %s",
                                      scratch_file("prices.csv", faults[i][0])),
                        faults[i][1]);
    }
}

static double quoted_network(const char *settings, const char *column, const char *sheet) {
    return csv_number(shell_ok("fabricast topology --set cluster.gpus=1024 %s --prices %s "
                               "--columns %s --format csv",
                               settings, scratch_file("prices.csv", sheet), column),
                      0, column);
}

#define ROCE "--set network.link=roce-400g"
#define OPTICS "transceiver roce-400g,500,\nfibre roce-400g,100,\n"

/* 1,024 NICs take 32 leaves and 16 spines of 64 ports, and 2,048 cables. */
TEST(a_switch_has_the_ports_of_its_quote) {
    static const char *const sheets[] = {
        "item,price,ports\nswitch roce-400g,30000,64\n" OPTICS,
        "item,price,ports\n64-port 400G RoCE switch,30000,\n" OPTICS,
        "item,price,ports\nRoCE switch 64 x 400GbE,30000,64\n" OPTICS,
        "item,price,ports\nRoCE switch (64x400G),30000,\n" OPTICS,
        "item,price,ports\nRoCE switch 32x 800G,30000,\n" OPTICS};
    for (size_t i = 0; i < FC_COUNT_OF(sheets); i++) {
        assert_near(quoted_network(ROCE, "network_cost_usd", sheets[i]), 48 * 30000 + 2048 * 1100,
                    1e-9);
    }
    assert_near(quoted_network(ROCE " --set network.radix=128", "network_cost_usd", sheets[0]),
                24 * 60000 + 2048 * 1100, 1e-9);
}

TEST(a_twin_port_module_serves_two_links) {
    const double single =
        quoted_network("", "network_cost_usd", "item,price\nNDR transceiver,450\n");
    assert_near(
        quoted_network("", "network_cost_usd", "item,price\nNDR twin-port transceiver,900\n"),
        single, 0);
    assert_near(quoted_network("", "network_cost_usd", "item,price,ports\nNDR optics,900,2\n"),
                single, 0);
}

static const char fast_switch_quote[] = "item,hardware,price\nswitch,roce-800g,52000\n"
                                        "transceiver,roce-800g,890\ntransceiver,roce-400g,480\n"
                                        "fibre,ethernet,95\n";

/* 3,072 link ends at the switches share 1,536 modules of 800G. */
TEST(an_800g_switch_serves_400g_nics) {
    assert_near(quoted_network(ROCE, "network_cost_usd", fast_switch_quote),
                24 * 52000 + 1536 * 890 + 1024 * 480 + 2048 * 95, 1e-9);
    const char *text = shell_ok("fabricast topology --set cluster.gpus=1024 " ROCE " --prices %s",
                                scratch_file("prices.csv", fast_switch_quote));
    assert_contains(text, "quote: network.nic_price.");
    assert_null(strstr(text, "not used"));
}

TEST(a_links_own_switch_wins_over_a_split_one) {
    assert_near(quoted_network(ROCE, "network_cost_usd",
                               "item,price,ports\nswitch roce-800g,1,\ntransceiver roce-800g,1,\n"
                               "switch roce-400g,60000,\n" OPTICS),
                24 * 60000 + 2048 * 1100, 1e-9);
}

TEST(prices_that_buy_nothing_are_named) {
    assert_contains(shell_ok("fabricast topology --set cluster.gpus=1024 --prices %s",
                             scratch_file("prices.csv", fast_switch_quote)),
                    "Your prices for ethernet, roce-800g, roce-400g are not used");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_price_list_reads_as_spreadsheets_save_it),
        cmocka_unit_test(a_discount_is_applied),
        cmocka_unit_test(a_note_changes_nothing),
        cmocka_unit_test(a_price_holds_only_for_its_hardware),
        cmocka_unit_test(a_members_price_wins_over_its_familys),
        cmocka_unit_test(a_server_without_nics_pays_for_them),
        cmocka_unit_test(faulty_price_lists_name_the_line),
        cmocka_unit_test(a_switch_has_the_ports_of_its_quote),
        cmocka_unit_test(a_twin_port_module_serves_two_links),
        cmocka_unit_test(an_800g_switch_serves_400g_nics),
        cmocka_unit_test(a_links_own_switch_wins_over_a_split_one),
        cmocka_unit_test(prices_that_buy_nothing_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
