#include "tests/support/shell.h"

static const char clean[] =
    "label,cluster.gpus,network.oversubscription,network.sharp,network.load,network.rate\n"
    "first,1024,1.5,on,0.25,400 Gb/s\n"
    "second,2048,2,off,,200 Gb/s\n";

static const char *answers(const char *table) {
    return shell_ok("fabricast collective --format csv --cases %s",
                    scratch_file("cases.csv", table));
}

static const char *refusal(const char *table) {
    return shell_refused("fabricast collective --format csv --cases %s",
                         scratch_file("cases.csv", table));
}

TEST(a_table_as_people_save_it_reads_like_a_clean_one) {
    static const char *const forms[] = {
        "\xEF\xBB\xBFlabel;cluster.gpus;network.oversubscription;network.sharp;network.load;"
        "network.rate\r\n"
        "first;1.024;1,5;WAHR;25 %;400 Gb/s\r\nsecond;2.048;2;FALSCH;;200 Gb/s\r\n;;;;;\r\n",
        "Quotes for \"Q3\", "
        "draft\n\nlabel\tCluster.GPUs\tNETWORK.OVERSUBSCRIPTION\tnetwork.sharp\tnetwork."
        "load\tnetwork.rate (Gb/s)\n"
        "first\t1 024\t1.5\tTRUE\t25%\t400\n\nsecond\t2048.0\t2:1\tFALSE\t\t200",
        "sep=,\r,label , "
        "cluster.gpus,network.oversubscription,network.sharp,network.load,network.rate [GB/s],,\r"
        ", first ,\"1,024\",1.5, On ,0.25,50,,\r,\"second\",\"2,048\",2,no,\xC2\xA0,25\r",
    };
    const char *expected = answers(clean);
    assert_int_equal(csv_row_count(expected), 2);
    for (size_t i = 0; i < FC_COUNT_OF(forms); i++) {
        assert_string_equal(answers(forms[i]), expected);
    }
}

TEST(a_case_is_the_same_as_its_settings) {
    const char *single = shell_ok("fabricast collective --format csv --set cluster.gpus=2048 --set "
                                  "network.oversubscription=2 --set network.rate=200Gb/s");
    assert_string_equal(csv_text(answers(clean), 1, "time_s"), csv_text(single, 0, "time_s"));
}

TEST(faults_name_their_line_and_cause) {
    assert_contains(refusal("cluster.gpus;network.cable_length\n8;1.250\n"),
                    "cases.csv:2: network.cable_length: \"1.250\" is ambiguous");
    assert_contains(refusal("note,cluster.gpus\r\n\"two\r\nlines\",8\r\n\r\nx,eight\r\n"),
                    "cases.csv:5: cluster.gpus");
    assert_contains(refusal("cluster.gpus,network.oversubscription\n8,1,5\n"),
                    "3 cells under a header of 2");
    assert_contains(refusal("cluster.gpus,note\n8,\"open\n16,x\n"), "never closed");
    assert_contains(refusal("cluster.gpus,network.load,note\n8,0.1,x\n16,0"), "middle of a row");
    assert_contains(refusal("cluster.gpus,cluster.GPUS\n8,8\n"), "twice");
    assert_contains(refusal("cluster.gpus\n"), "no cases");
    assert_contains(refusal("name,cluster.gpus\na,8\nTotal,8\n"),
                    "cases.csv:3: \"Total\" looks like a row of totals");
    assert_contains(refusal("name,cluster.gpus\na,8\nPrices exclude tax\n"), "no separators");
    assert_contains(refusal("cluster.gpus,NETWORK.RATE (GB/S)\n8,400\n"), "\"GB/S\"");
    assert_contains(refusal("a,b\n1,2\n"), "no header row");
    assert_contains(refusal("cluster.gpus,note\n8,caf\xE9\n"), "cases.csv:2: this is not UTF-8");
    assert_contains(
        shell_refused("(echo cluster.gpus; yes | tr -d '\\n') | fabricast link --cases -"),
        "limit of 1 MiB");
}

TEST(a_near_miss_is_an_error_and_other_columns_pass) {
    assert_contains(refusal("cluster.gpus,network.oversubscripton\n8,2\n"),
                    "did you mean network.oversubscription");
    assert_contains(refusal("cluster.gpus,network_sharp\n8,on\n"), "did you mean network.sharp");
    assert_contains(refusal("cluster.gpus,Oversubscription\n8,2\n"),
                    "did you mean network.oversubscription");
    const char *csv = answers("name,cluster.gpus,status,Cost\n\"a, \"\"b\"\"\",8,draft,12\n");
    assert_string_equal(csv_text(csv, 0, "name"), "a, \"b\"");
    assert_string_equal(csv_text(csv, 0, "Cost"), "12");
    assert_string_equal(csv_text(csv, 0, "status_input"), "draft");
}

TEST(another_encoding_is_named) {
    scratch_file("cases.csv", "note\tcluster.gpus\n\xE9\x9B\x86\xE7\xBE\xA4\t8\n");
    const char *csv = shell_ok("iconv -f utf-8 -t utf-16 $SCRATCH/cases.csv | fabricast collective "
                               "--cases - --encoding utf-16 --format csv");
    assert_string_equal(csv_text(csv, 0, "note"), "\xE9\x9B\x86\xE7\xBE\xA4");
}

TEST(no_label_becomes_a_formula) {
    const char *csv = answers("=title,cluster.gpus\n=1+1,8\n@SUM(A1),8\n-2+3,8\n-2.5,8\n");
    assert_string_equal(csv_text(csv, 0, "'=title"), "'=1+1");
    assert_string_equal(csv_text(csv, 1, "'=title"), "'@SUM(A1)");
    assert_string_equal(csv_text(csv, 2, "'=title"), "'-2+3");
    assert_string_equal(csv_text(csv, 3, "'=title"), "-2.5");
}

TEST(output_reads_back_as_cases) {
    const char *expected = answers(clean);
    const char *again =
        shell_ok("fabricast collective --cases $SCRATCH/cases.csv --decimal-comma | cut -d ';' -f "
                 "1-6 | fabricast collective --cases - --format csv");
    assert_string_equal(again, expected);
}

TEST(a_long_table_keeps_its_rows_and_lines) {
    shell_ok("(echo cluster.gpus,note; seq -f '8,a note long enough to cross several buffers %%g' "
             "40000) > $SCRATCH/long.csv");
    assert_string_equal(shell_ok("fabricast collective --cases $SCRATCH/long.csv --columns note "
                                 "--format csv | tr -dc '0-9\\n' | tail -n +2 | cksum"),
                        shell_ok("seq 40000 | cksum"));
    assert_contains(shell_refused("echo 0,x | cat $SCRATCH/long.csv - | fabricast collective "
                                  "--cases - -o $SCRATCH/out.csv"),
                    ":40002:");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_as_people_save_it_reads_like_a_clean_one),
        cmocka_unit_test(a_case_is_the_same_as_its_settings),
        cmocka_unit_test(faults_name_their_line_and_cause),
        cmocka_unit_test(a_near_miss_is_an_error_and_other_columns_pass),
        cmocka_unit_test(another_encoding_is_named),
        cmocka_unit_test(no_label_becomes_a_formula),
        cmocka_unit_test(output_reads_back_as_cases),
        cmocka_unit_test(a_long_table_keeps_its_rows_and_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
