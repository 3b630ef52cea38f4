/* Rows that are written over one another against the same rows resolved from nothing. */
#include "scenario/resolver.h"
#include "tests/support/check.h"

static void assert_same_values(const fc_scenario *left, const fc_scenario *right, fc_key swept) {
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        const fc_value values[] = {fc_scenario_get(left, key), fc_scenario_get(right, key)};
        if (fc_scenario_is_set(left, key) != fc_scenario_is_set(right, key) ||
            (fc_field_is_numeric(fc_key_field(key)) &&
             !fc_same_bytes(&values[0].number, &values[1].number, sizeof(double)))) {
            fail_msg("%s differs after %s", fc_key_full_name(key).text,
                     fc_key_full_name(swept).text);
        }
    }
}

TEST(a_row_keeps_nothing_of_the_row_before) {
    fc_inputs inputs = {0};
    fc_resolver resolver = {.inputs = &inputs};
    fc_scenario reused;
    fc_scenario fresh;
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        const fc_parameter *parameter = fc_key_parameter(key);
        if (!fc_field_is_numeric(parameter->field) || fc_key_selects(key)) {
            continue;
        }
        const double numbers[] = {parameter->max, parameter->min, parameter->max};
        for (size_t i = 0; i < FC_COUNT_OF(numbers); i++) {
            const fc_setting row = {key, {.number = fc_min(numbers[i], 1e18)}, "the test"};
            assert_int_equal(fc_resolver_load(&resolver, &row, 1, &reused, NULL), FC_OK);
            assert_int_equal(fc_resolve(&inputs, &row, 1, &fresh, NULL), FC_OK);
            assert_same_values(&reused, &fresh, key);
            assert_true(fc_scenario_member_is_set(&reused, (const char *)&reused +
                                                               fc_key_field(key).offset));
        }
    }
    fc_resolver_free(&resolver);
    fc_arena_free(&inputs.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_row_keeps_nothing_of_the_row_before)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
