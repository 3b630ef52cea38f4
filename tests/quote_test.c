/* Vendors' quotes. The fixtures are made up; their totals and parts were worked out apart from the
 * reader. */
#include <stdio.h>

#include "core/text.h"
#include "tests/support/shell.h"

#define FIXTURES "tests/fixtures/quotes/"
#define LOAD "--set model.preset=llama-3.1-8b "
#define HEADER "Description,Qty,Unit price\n"
#define SERVERS "HGX B200 server with 8x ConnectX-7,128,400000\n"
#define SWITCHES "NDR switch,48,30000\n"
#define OPTICS "NDR twin-port transceiver,1536,900\nNDR 400G transceiver,1024,600\n"
#define FIBRES "MPO-12 fibre,2048,100\n"
#define WHOLE HEADER SERVERS SWITCHES OPTICS FIBRES

static const char *rows_of(const char *arguments) {
    return shell_ok("fabricast quote %s --format csv --columns all", arguments);
}

static double figure(const char *sheet, const char *options, const char *column) {
    return csv_number(shell_ok("fabricast quote %s %s --format csv --columns all",
                               scratch_file("q.csv", sheet), options),
                      0, column);
}

static const char *words(const char *sheet) {
    return shell_ok("fabricast quote %s | tr '\\n' ' '", scratch_file("q.csv", sheet));
}

TEST(quotes_in_many_styles_are_read_whole) {
    static const struct {
        const char *arguments, *gpu, *link;
        double gpus, total_usd, problems;
    } quotes[] = {{"examples/quote-aster.csv", "b200", "ib-ndr", 512, 29417920, 0},
                  {"examples/quote-birch.csv", "mi355x", "roce-400g", 512, 26288640, 0},
                  {FIXTURES "dell.csv", "h200", "ib-ndr", 256, 9500360, 0},
                  {FIXTURES "hpe.csv", "gb200", "ib-ndr", 576, 37456064, 0},
                  {FIXTURES "lenovo.csv --set quote.exchange_rates=EUR:1.25", "mi300x", "roce-400g",
                   1024, 1.25 * 34269524.8, 0},
                  {FIXTURES "supermicro.csv", "mi325x", "roce-400g", 1024, 31374400, 0},
                  {FIXTURES "white-box.csv", "h100", "roce-400g", 1024, 35136800, 0},
                  {FIXTURES "part-numbers.csv", "gb200", "ib-ndr", 288, 16699200, 0},
                  {FIXTURES "german.csv", "h200", "ib-ndr", 256, 9617280, 0},
                  {FIXTURES "sections.csv", "mi355x", "roce-400g", 2048, 91000000, 0},
                  {FIXTURES "dgx.csv", "b200", "ib-ndr", 256, 16349500, 1},
                  {FIXTURES "nvl72-xdr.csv", "gb300", "ib-xdr", 1152, 92040160, 1},
                  {FIXTURES "wrong-sums.csv", "h200", "ib-ndr", 512, 23003000, 2}};
    for (size_t i = 0; i < FC_COUNT_OF(quotes); i++) {
        const char *csv = rows_of(quotes[i].arguments);
        assert_string_equal(csv_text(csv, 0, "gpu"), quotes[i].gpu);
        assert_string_equal(csv_text(csv, 0, "link"), quotes[i].link);
        assert_near(csv_number(csv, 0, "gpus"), quotes[i].gpus, 0);
        assert_near(csv_number(csv, 0, "total_usd"), quotes[i].total_usd, 1e-9);
        assert_near(csv_number(csv, 0, "missing_usd") + csv_number(csv, 0, "other_usd"), 0, 0);
        assert_near(csv_number(csv, 0, "problems"), quotes[i].problems, 0);
    }
}

TEST(the_shared_quote_is_complete_and_gives_prices) {
    const char *path = shared_path("faults/quote_b200_infiniband.csv");
    assert_near(csv_number(rows_of(path), 0, "total_usd"), 59429072, 0);
    assert_near(csv_number(rows_of(path), 0, "problems"), 0, 0);
    assert_near(csv_number(shell_ok("fabricast topology --set cluster.gpus=1024 --prices %s "
                                    "--format csv --columns network_cost_usd",
                                    path),
                           0, "network_cost_usd"),
                1478400 + 1413120 + 638976 + 229376, 1e-9);
}

TEST(the_planted_omission_is_found_and_said_first) {
    const char *text =
        shell_ok("fabricast quote examples/quotes.json examples/quote-*.csv | head -8");
    assert_contains(text, "The runner-up");
    assert_contains(text, "quote-cedar lacks 2 spine switches, transceivers for 512 NIC ports");
    assert_near(csv_number(rows_of("examples/quote-cedar.csv"), 0, "missing_usd"),
                2 * 58000 + 512 * 410, 1e-9);
    assert_contains(shell_ok("fabricast report examples/quotes.json examples/quote-*.csv"),
                    "quote-cedar lacks");
}

/* 1,024 NICs need 48 switches, 2,048 fibres, 1,024 single modules and 1,536 twin ones. */
TEST(any_shortage_is_priced_at_the_quotes_own_prices) {
    test_random random = {17};
    for (int i = 0; i < 20; i++) {
        const int64_t switches = random_count(&random, 0, 15);
        const int64_t twins = random_count(&random, 0, 1500);
        const int64_t singles = random_count(&random, 0, 1000);
        const int64_t fibres = random_count(&random, 0, 2000);
        char sheet[512];
        snprintf(sheet, sizeof sheet,
                 HEADER SERVERS "NDR switch,%d,30000\nNDR twin-port transceiver,%d,900\n"
                                "NDR 400G transceiver,%d,600\nMPO-12 fibre,%d,100\n",
                 (int)(48 - switches), (int)(1536 - twins), (int)(1024 - singles),
                 (int)(2048 - fibres));
        assert_near(figure(sheet, "", "missing_usd"),
                    (double)(switches * 30000 + twins * 900 + singles * 600 + fibres * 100), 1e-9);
    }
}

TEST(cables_and_nics_are_counted_in_links) {
    assert_near(figure(HEADER SERVERS SWITCHES "NDR 800G to 2x400G DAC splitter,512,400\n"
                                               "NDR twin-port 800G AOC,384,2000\n",
                       "", "missing_usd"),
                128 * 2000, 1e-9);
    assert_near(
        figure(HEADER
               "HGX B200 server,128,400000\nConnectX-7 NIC,512,1500\n" SWITCHES OPTICS FIBRES,
               "", "missing_usd"),
        512 * 1500, 1e-9);
    assert_near(figure(HEADER "HGX B200 server with 4x ConnectX-7,128,400000\nNDR switch,24,30000\n"
                              "NDR AOC,1024,900\n",
                       "", "missing_usd"),
                0, 0);
}

TEST(a_quantity_is_never_guessed_to_be_one) {
    assert_near(figure("Item;Qty;Unit price\nHGX B200 server;1.024;$400,000.00\n", "", "gpus"),
                8192, 0);
    assert_near(
        figure("Item,Qty,Unit price,Total\nHGX B200 server,n/a,400000,1600000\n", "", "gpus"), 32,
        0);
}

TEST(only_a_line_that_is_itself_optional_leaves_the_total) {
    const char *const sheet =
        HEADER "\"HGX B200 server, optional rails, NICs not included\",2,400000\n"
               "Flash storage (optional),1,90000\n";
    assert_near(figure(sheet, "", "total_usd"), 800000, 0);
    assert_contains(words(sheet), "lacks 16 NICs");
}

TEST(twin_port_modules_do_not_fit_nics) {
    const char *const sheet = HEADER SERVERS SWITCHES "NDR twin-port transceiver,2048,900\n" FIBRES;
    assert_near(figure(sheet, "", "missing_usd"), 1024 * 450, 1e-9);
    assert_contains(words(sheet), "Too many twin-port modules");
}

/* At 3:1 a leaf has 48 down and 16 up: 22 leaves, and 342 uplinks on 6 spines. */
TEST(spines_are_held_to_the_promised_bisection) {
    const char *const sheet =
        "3:1 oversubscribed\n" HEADER SERVERS "NDR switch,32,30000\n" OPTICS FIBRES;
    assert_near(figure(sheet, "", "missing_usd"), 0, 0);
    assert_near(figure(sheet, "--set network.oversubscription=1", "missing_usd"), 16 * 30000, 1e-9);
}

TEST(a_line_that_cannot_be_placed_counts_until_it_is_placed) {
    const char *const sheet = WHOLE "Frobnicator,2,50000\n";
    assert_near(figure(sheet, "", "other_usd"), 100000, 0);
    assert_near(figure(sheet, "", "purchase_usd") - figure(WHOLE, "", "purchase_usd"), 100000,
                1e-6);
    assert_near(figure(sheet, "--set quote.kinds=7:storage", "other_usd"), 0, 0);
    assert_near(
        figure("Description,Qty,Unit price,kind\nB200 box,1,400000,server\nThing,1,5,racks\n", "",
               "other_usd"),
        0, 0);
    assert_contains(shell_refused("fabricast quote %s --set quote.kinds=70:storage",
                                  scratch_file("q.csv", sheet)),
                    "row 70");
}

TEST(the_quote_lies_over_files_and_under_set) {
    const char *scenario =
        scratch_file("s.json", "{\"cluster\": {\"gpu\": \"h100\", \"gpus\": 64}}");
    assert_near(figure(WHOLE, scenario, "gpus"), 1024, 0);
    assert_string_equal(
        csv_text(rows_of("examples/quote-aster.csv --set cluster.gpu=b300"), 0, "gpu"), "b300");
}

/* Without spares and site items the hardware is all that support is a share of. */
TEST(support_is_neither_free_nor_counted_twice) {
    scratch_file("none.csv", WHOLE);
    scratch_file("two.csv", WHOLE "Support 2 years,1,2000000\n");
    scratch_file("six.csv", WHOLE "Support 72 months,1,6000000\n");
    const char *csv = rows_of(LOAD "$SCRATCH/none.csv $SCRATCH/two.csv $SCRATCH/six.csv "
                                   "--set costs.spares=0 --set costs.bill=hardware");
    const double bare =
        figure(WHOLE, "--set costs.spares=0 --set costs.bill=hardware --set costs.support=0",
               "ownership_usd");
    for (size_t row = 0; row < 3; row++) {
        assert_near(csv_number(csv, row, "ownership_usd"), bare + 4000000, 1e-9);
    }
}

TEST(storage_that_one_quote_has_is_added_to_the_other) {
    scratch_file("none.csv", WHOLE);
    scratch_file("some.csv", WHOLE "Flash storage 10 PB usable,1,5000000\n");
    const char *csv = rows_of(LOAD "$SCRATCH/none.csv $SCRATCH/some.csv");
    assert_near(csv_number(csv, 0, "usd_per_million_tokens"),
                csv_number(csv, 1, "usd_per_million_tokens"), 1e-9);
}

/* Where a quote is only hardware, its cost of a token is that of the study at its prices. */
TEST(a_token_costs_what_the_workloads_own_study_says) {
    static const char *const studies[][2] = {
        {"train", LOAD "--set training.global_batch=2048"},
        {"serve", LOAD "--set serving.request_rate=2000 --set serving.tp=1"}};
    for (size_t i = 0; i < FC_COUNT_OF(studies); i++) {
        const char *own =
            shell_ok("fabricast %s %s --set cluster.gpu=b200 --set cluster.gpus=1024 --prices %s "
                     "--format csv --columns usd_per_million_tokens",
                     studies[i][0], studies[i][1], scratch_file("p.csv", WHOLE));
        assert_near(figure(WHOLE, studies[i][1], "usd_per_million_tokens"),
                    csv_number(own, 0, "usd_per_million_tokens"), 1e-6);
    }
}

TEST(a_cheap_quote_that_breaks_a_limit_ranks_last) {
    scratch_file("large.csv", WHOLE);
    scratch_file("small.csv", HEADER "HGX B200 server,1,900000\n");
    const char *csv = rows_of("$SCRATCH/large.csv $SCRATCH/small.csv --set goal.budget=5M");
    assert_string_equal(csv_text(csv, 1, "verdict"), "over the budget");
    assert_string_equal(csv_text(csv, 1, "usd_per_million_tokens"), "");
}

TEST(every_unreadable_amount_is_named_at_once) {
    scratch_file("a.csv", HEADER "H100 server,1x2,5\nNDR switch,1,3.0.0\n");
    const char *message = shell_refused("fabricast quote $SCRATCH/a.csv " FIXTURES "lenovo.csv");
    assert_contains(message, "a.csv:2");
    assert_contains(message, "a.csv:3");
    assert_contains(message, "quote.exchange_rates=EUR");
    assert_contains(shell_refused("fabricast quote"), "QUOTE.csv");
}

/* Each row gets a price of its own, so the purchase is the sheet's sum without support. Storage is
 * asked for in whole TB, so the sheet may be dearer by one, which is under $1,000. */
TEST(a_request_reads_back_as_prices_and_as_a_quote) {
    static const char *const clusters[] = {
        "--set cluster.gpu=b200 --set cluster.gpus=1024",
        "--set cluster.gpu=mi355x --set cluster.gpus=2048 --set network.oversubscription=2",
        ("--set cluster.gpu=gb200 --set cluster.gpus=1152 --set network.link=roce-400g --set "
         "network.trunk_length=400m")};
    for (size_t i = 0; i < FC_COUNT_OF(clusters); i++) {
        char job[512] = "";
        fc_text_append(job, sizeof job, LOAD "%s --set costs.spares=0", clusters[i]);
        shell_ok("fabricast train %s --rfq $SCRATCH/r.csv && awk 'NR > 1 {"
                 "sub(/,,,$/, \",\" (/^server/ ? 3000000 : 100 * NR) \",,\")} 1' $SCRATCH/r.csv > "
                 "$SCRATCH/f.csv",
                 job);
        const char *sheet = shell_ok("cat $SCRATCH/f.csv");
        double sum_usd = 0;
        double support_usd = 0;
        for (size_t row = 0; row < csv_row_count(sheet); row++) {
            const double usd =
                csv_number(sheet, row, "Quantity") * csv_number(sheet, row, "Unit price (USD)");
            *(strcmp(csv_text(sheet, row, "kind"), "support") == 0 ? &support_usd : &sum_usd) +=
                usd;
        }
        assert_between(
            csv_number(shell_ok("fabricast train %s --prices $SCRATCH/f.csv --format csv "
                                "--columns purchase_usd",
                                job),
                       0, "purchase_usd"),
            sum_usd - 1000, sum_usd + 0.01);
        const char *csv = rows_of("$SCRATCH/f.csv");
        assert_near(csv_number(csv, 0, "total_usd"), sum_usd + support_usd, 1e-12);
        assert_near(csv_number(csv, 0, "missing_usd"), 0, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quotes_in_many_styles_are_read_whole),
        cmocka_unit_test(the_shared_quote_is_complete_and_gives_prices),
        cmocka_unit_test(the_planted_omission_is_found_and_said_first),
        cmocka_unit_test(any_shortage_is_priced_at_the_quotes_own_prices),
        cmocka_unit_test(cables_and_nics_are_counted_in_links),
        cmocka_unit_test(a_quantity_is_never_guessed_to_be_one),
        cmocka_unit_test(only_a_line_that_is_itself_optional_leaves_the_total),
        cmocka_unit_test(twin_port_modules_do_not_fit_nics),
        cmocka_unit_test(spines_are_held_to_the_promised_bisection),
        cmocka_unit_test(a_line_that_cannot_be_placed_counts_until_it_is_placed),
        cmocka_unit_test(the_quote_lies_over_files_and_under_set),
        cmocka_unit_test(support_is_neither_free_nor_counted_twice),
        cmocka_unit_test(storage_that_one_quote_has_is_added_to_the_other),
        cmocka_unit_test(a_token_costs_what_the_workloads_own_study_says),
        cmocka_unit_test(a_cheap_quote_that_breaks_a_limit_ranks_last),
        cmocka_unit_test(every_unreadable_amount_is_named_at_once),
        cmocka_unit_test(a_request_reads_back_as_prices_and_as_a_quote),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
