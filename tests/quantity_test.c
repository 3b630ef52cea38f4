#include <stdio.h>

#include "core/decimal.h"
#include "scenario/quantity.h"
#include "tests/support/check.h"

static double parsed(const char *text, fc_unit unit, fc_decimal_mark mark) {
    double value = NAN;
    fc_error error;
    if (fc_quantity_parse(text, unit, &(fc_notation){mark, NULL}, &value, &error) != FC_OK) {
        fail_msg("%s", error.message);
    }
    return value;
}

TEST(units_give_base_values) {
    static const struct {
        const char *text;
        fc_unit unit;
        double value;
    } cases[] = {
        {"400 Gb/s", FC_UNIT_BITS_PER_S, 400e9},
        {"400Gbps", FC_UNIT_BITS_PER_S, 400e9},
        {"400gbps", FC_UNIT_BITS_PER_S, 400e9},
        {"50 GB/s", FC_UNIT_BITS_PER_S, 400e9},
        {"400 Gbit/s", FC_UNIT_BYTES_PER_S, 50e9},
        {"1 GiB/s", FC_UNIT_BYTES_PER_S, 1073741824},
        {"3.1 us", FC_UNIT_SECONDS, 3.1e-6},
        {"3.1 \xC2\xB5s", FC_UNIT_SECONDS, 3.1e-6},
        {"30 Days", FC_UNIT_SECONDS, 2592000},
        {"0", FC_UNIT_SECONDS, 0},
        {"2 weeks", FC_UNIT_DAYS, 14},
        {"30 m", FC_UNIT_METRES, 30},
        {"2 km", FC_UNIT_METRES, 2000},
        {"8G", FC_UNIT_BYTES, 8589934592},
        {"8 GiB", FC_UNIT_BYTES, 8589934592},
        {"8 GB", FC_UNIT_BYTES, 8e9},
        {"4096", FC_UNIT_BYTES, 4096},
        {"15T", FC_UNIT_LARGE_COUNT, 15e12},
        {"300B", FC_UNIT_LARGE_COUNT, 3e11},
        {"1.5e+13", FC_UNIT_LARGE_COUNT, 15e12},
        {"$1,200.50", FC_UNIT_USD, 1200.5},
        {"$50M", FC_UNIT_USD, 5e7},
        {"310 000 USD", FC_UNIT_USD, 310000},
        {"40%", FC_UNIT_FRACTION, 0.4},
        {"40 %", FC_UNIT_FRACTION, 0.4},
        {"2:1", FC_UNIT_NONE, 2},
        {"-2", FC_UNIT_NONE, -2},
        {"20 MW", FC_UNIT_WATTS, 2e7},
        {"20 mW", FC_UNIT_WATTS, 0.02},
        {"989 TFLOP/s", FC_UNIT_FLOPS_PER_S, 989e12},
        {"8,192", FC_UNIT_COUNT, 8192},
        {"8'192", FC_UNIT_COUNT, 8192},
        {"1,5", FC_UNIT_NONE, 1.5},
        {"1,00E-06", FC_UNIT_PROBABILITY, 1e-6},
        {"1.234.567,5", FC_UNIT_NONE, 1234567.5},
        {".5", FC_UNIT_NONE, 0.5},
    };
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        assert_near(parsed(cases[i].text, cases[i].unit, FC_DECIMAL_POINT), cases[i].value, 0);
    }
}

TEST(doubtful_text_is_refused) {
    static const struct {
        const char *text;
        fc_unit unit;
    } cases[] = {
        {"400", FC_UNIT_BITS_PER_S},
        {"400G", FC_UNIT_BITS_PER_S},
        {"400 gb/s", FC_UNIT_BITS_PER_S},
        {"400 GB/S", FC_UNIT_BITS_PER_S},
        {"3", FC_UNIT_SECONDS},
        {"3 m", FC_UNIT_SECONDS},
        {"8 Gb", FC_UNIT_BYTES},
        {"8k", FC_UNIT_COUNT},
        {"$8", FC_UNIT_COUNT},
        {"1e999", FC_UNIT_NONE},
        {"nan", FC_UNIT_NONE},
        {"inf", FC_UNIT_NONE},
        {"0x10", FC_UNIT_COUNT},
        {"", FC_UNIT_NONE},
        {"1,23,4", FC_UNIT_NONE},
        {"1 2", FC_UNIT_NONE},
        {"1..2", FC_UNIT_NONE},
        {"5 \xE2\x82\xAC", FC_UNIT_USD},
    };
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        double value = 0;
        fc_error error;
        assert_int_equal(fc_quantity_parse(cases[i].text, cases[i].unit, NULL, &value, &error),
                         FC_BAD_INPUT);
        assert_contains(error.message, cases[i].text);
    }
}

TEST(three_digits_after_a_mark_follow_the_notation) {
    assert_near(parsed("1.250", FC_UNIT_NONE, FC_DECIMAL_POINT), 1.25, 0);
    assert_near(parsed("1.250", FC_UNIT_NONE, FC_DECIMAL_COMMA), 1250, 0);
    assert_near(parsed("1,250", FC_UNIT_NONE, FC_DECIMAL_COMMA), 1.25, 0);
    assert_near(parsed("0,125", FC_UNIT_NONE, FC_DECIMAL_UNKNOWN), 0.125, 0);
    assert_near(parsed("1.024", FC_UNIT_COUNT, FC_DECIMAL_UNKNOWN), 1024, 0);
    assert_near(parsed("$310,000", FC_UNIT_USD, FC_DECIMAL_UNKNOWN), 310000, 0);
    const fc_notation unknown = {FC_DECIMAL_UNKNOWN, NULL};
    double value = 0;
    fc_error error;
    assert_int_equal(fc_quantity_parse("1.250", FC_UNIT_NONE, &unknown, &value, &error),
                     FC_BAD_INPUT);
    assert_contains(error.message, "ambiguous");
    assert_int_equal(fc_quantity_parse("2,000", FC_UNIT_COUNT, &unknown, &value, &error),
                     FC_BAD_INPUT);
}

TEST(written_numbers_match_printf) {
    test_random random = {1};
    for (int i = 0; i < 200000; i++) {
        double value = random_log_uniform(&random, 1e-20, 1e25) * (i % 7 == 0 ? -1 : 1);
        value = i % 3 == 0 ? (double)random_count(&random, 0, 100000) / 1024 : value;
        value = i % 5 == 0 && fabs(value) > 1 ? trunc(value) : value;
        value =
            i % 1000 == 1 ? nextafter(pow(10, (double)random_count(&random, -12, 20)), 0) : value;
        char expected[64];
        snprintf(expected, sizeof expected,
                 fabs(value) < 1e15 && value == floor(value) ? "%.0f" : "%.9g", value);
        char actual[FC_DECIMAL_BYTES + 1] = "";
        actual[fc_decimal_write(value, actual)] = '\0';
        assert_string_equal(actual, expected);
    }
}

TEST(exact_text_reads_back_unchanged) {
    test_random random = {2};
    for (int i = 0; i < 20000; i++) {
        const double value = random_log_uniform(&random, 1e-30, 1e30);
        assert_near(parsed(fc_decimal_exact(value).text, FC_UNIT_NONE, FC_DECIMAL_POINT), value, 0);
    }
}

TEST(people_get_fitting_units) {
    assert_string_equal(fc_show(3.14159e-6, FC_UNIT_SECONDS).text, "3.14 us");
    assert_string_equal(fc_show(0.99999e-3, FC_UNIT_SECONDS).text, "1 ms");
    assert_string_equal(fc_show(90, FC_UNIT_SECONDS).text, "90 s");
    assert_string_equal(fc_show(8589934592, FC_UNIT_BYTES).text, "8 GiB");
    assert_string_equal(fc_show(16384, FC_UNIT_COUNT).text, "16,384");
    assert_string_equal(fc_show(317.4e6, FC_UNIT_USD).text, "$317M");
    assert_string_equal(fc_show(0.412, FC_UNIT_FRACTION).text, "41.2%");
    assert_string_equal(fc_show(FC_ABSENT, FC_UNIT_SECONDS).text, "-");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_give_base_values),
        cmocka_unit_test(doubtful_text_is_refused),
        cmocka_unit_test(three_digits_after_a_mark_follow_the_notation),
        cmocka_unit_test(written_numbers_match_printf),
        cmocka_unit_test(exact_text_reads_back_unchanged),
        cmocka_unit_test(people_get_fitting_units),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
