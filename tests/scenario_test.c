#include "analysis/study.h"
#include "scenario/value.h"
#include "tests/support/shell.h"

static const char *refusal_of(const char *json) {
    return shell_refused("fabricast collective %s", scratch_file("bad.json", json));
}

TEST(broken_json_is_refused_with_its_place_and_cause) {
    assert_contains(refusal_of("{\n\"cluster\": {\"gpus\": 8"), "bad.json:2:");
    assert_contains(refusal_of("{\"cluster\": {\"gpus\": 8"), "ends too early");
    assert_contains(refusal_of(""), "ends too early");
    assert_contains(refusal_of("{\"cluster\": {}} }, \"network\": {}}"),
                    "follows the closing bracket");
    assert_contains(refusal_of("{\"cluster\": {\"gpus\": 8,}}"), "comma");
    assert_contains(refusal_of("{ // why\n}"), "no comments");
    assert_contains(refusal_of("[1]"), "one JSON object");
    assert_contains(refusal_of("{\"note\": \"a\\u0000b\"}"), "u0000");
    assert_contains(refusal_of("{\"note\": \"caf\xE9\"}"), "--encoding");
    assert_contains(refusal_of("{\"version\": 2}"), "version 1");
}

TEST(wrong_keys_and_values_name_what_is_allowed) {
    assert_contains(refusal_of("{\"cluster\": {\"gpus\": 8,\n\"gpus\": 16}}"),
                    "bad.json:2: duplicate key");
    assert_contains(refusal_of("{\"cluster\": {\"gpus\": 8}, \"Cluster\": {\"GPUs\": 16}}"),
                    "duplicate key");
    assert_contains(
        refusal_of("{\"note\": \"a: \\\"b\\\"\",\n\"network\": {\n\"oversubscripton\": 2}}"),
        "bad.json:3: unknown key");
    assert_contains(refusal_of("{\"network\": {\"oversubscripton\": 2}}"),
                    "network.oversubscription");
    assert_contains(refusal_of("{\"gpus\": 8}"), "a key of cluster");
    assert_contains(refusal_of("{\"network\": {\"rate\": 400}}"), "400 Gb/s");
    assert_contains(refusal_of("{\"cluster\": {\"gpu\": \"h1000\"}}"), "h100, ");
    static const char *const counts[] = {"0", "-8", "2.5", "175e9", "1e999", "null", "[8]"};
    for (size_t i = 0; i < FC_COUNT_OF(counts); i++) {
        const char *message = shell_refused(
            "echo '{\"cluster\": {\"gpus\": %s}}' | fabricast collective -", counts[i]);
        assert_contains(message, "cluster.gpus");
        assert_contains(message, "a whole number from 1");
    }
}

TEST(size_and_nesting_have_limits) {
    assert_contains(
        shell_refused("(printf '{\"note\":'; yes '[' | head -n 100000) | fabricast link -"),
        "limit of 32 levels");
    assert_contains(shell_refused("(printf '{\"note\":'; yes '[' | head -n 40; yes ']' | head -n "
                                  "40; echo '}') | fabricast link -"),
                    "limit of 32 levels");
    assert_contains(shell_refused("yes ' ' | fabricast link -"), "limit of 4 MiB");
}

static const char *value_of(const char *key, const char *arguments) {
    return csv_text(shell_ok("fabricast link --format csv --columns %s %s", key, arguments), 0,
                    key);
}

TEST(later_layers_win) {
    scratch_file("a.json",
                 "\xEF\xBB\xBF{\"cluster\": {\"gpus\": 16, \"gpu\": \"b200\", \"note\": 1}}");
    scratch_file("b.json", "{\"cluster.gpus\": \"32\"}");
    assert_string_equal(value_of("cluster.gpus", "$SCRATCH/a.json $SCRATCH/b.json"), "32");
    assert_string_equal(value_of("cluster.gpus", "$SCRATCH/b.json $SCRATCH/a.json"), "16");
    assert_string_equal(value_of("cluster.gpus", "--set cluster.gpus=64 $SCRATCH/a.json"), "64");
    assert_string_equal(value_of("scale_up.link", "$SCRATCH/a.json $SCRATCH/b.json"), "nvlink5");
}

TEST(a_preset_only_supplies_defaults) {
    assert_string_equal(value_of("scale_up.domain", "--set cluster.gpu=gb200"), "72");
    assert_string_equal(
        value_of("scale_up.domain", "--set scale_up.domain=36 --set cluster.gpu=gb200"), "36");
    assert_string_not_equal(
        value_of("scale_up.domain", "--set cluster.gpu=gb200 --set scale_up.link=ualink-200g"),
        "72");
}

/* What fc_value_spell writes is what --save stores. */
TEST(every_default_and_limit_survives_spelling) {
    const fc_inputs none = {0};
    fc_scenario scenario;
    assert_int_equal(fc_resolve(&none, NULL, 0, &scenario, NULL), FC_OK);
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        const fc_parameter *parameter = fc_key_parameter(key);
        assert_non_null(parameter->help);
        const fc_value values[] = {
            fc_scenario_get(&scenario, key), {parameter->min}, {parameter->max}};
        for (size_t i = 0; i < (fc_parameter_is_numeric(parameter) ? FC_COUNT_OF(values) : 1);
             i++) {
            const fc_value_text spelled = fc_value_spell(parameter, values[i]);
            fc_value again;
            fc_error error;
            if (fc_value_parse(parameter, spelled.text, NULL, &again, &error) != FC_OK) {
                fail_msg("%s: %s", fc_key_full_name(key).text, error.message);
            }
            assert_string_equal(fc_value_spell(parameter, again).text, spelled.text);
        }
        assert_true(!fc_parameter_is_numeric(parameter) ||
                    fc_value_check(parameter, 2 * parameter->max + 1, NULL) == FC_BAD_INPUT);
    }
}

TEST(a_saved_scenario_gives_the_same_figures) {
    const char *first =
        shell_ok("fabricast train examples/llama-405b.json --set network.rate=33.3GB/s --range "
                 "network.load=0.1..0.2 --format csv --save $SCRATCH/saved.json");
    const char *again = shell_ok("fabricast train $SCRATCH/saved.json --format csv");
    assert_string_equal(csv_text(again, 0, "days"), csv_text(first, 0, "days"));
    assert_contains(shell_ok("cat $SCRATCH/saved.json"), "\"micro_batch\"");
}

/* Users keep their files. This one is never edited; a new format version gets another. */
TEST(a_version_1_scenario_opens_whole) {
    const char *csv = shell_ok(
        "fabricast train tests/fixtures/scenario-v1.json --format csv --columns "
        "cluster.gpus,network.rate,network.sharp,training.tokens,training.tp,goal.deadline,status");
    assert_contains(csv, "\n8192,400000000000,on,15000000000000,4,2592000,ok\n");
}

TEST(the_schema_and_the_lists_cover_the_tables) {
    const char *schema = shell_ok("fabricast schema");
    const char *listed = shell_ok("fabricast list parameters --format csv");
    size_t count = 0;
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        assert_contains(schema, fc_key_parameter(key)->name);
        assert_string_equal(csv_text(listed, count++, "name"), fc_key_full_name(key).text);
    }
    assert_contains(shell_ok("fabricast list presets h100"), "published");
    assert_contains(shell_ok("fabricast list columns train"), "step_time_s");
    assert_contains(shell_refused("fabricast list presets h1000"), "h1000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(broken_json_is_refused_with_its_place_and_cause),
        cmocka_unit_test(wrong_keys_and_values_name_what_is_allowed),
        cmocka_unit_test(size_and_nesting_have_limits),
        cmocka_unit_test(later_layers_win),
        cmocka_unit_test(a_preset_only_supplies_defaults),
        cmocka_unit_test(every_default_and_limit_survives_spelling),
        cmocka_unit_test(a_saved_scenario_gives_the_same_figures),
        cmocka_unit_test(a_version_1_scenario_opens_whole),
        cmocka_unit_test(the_schema_and_the_lists_cover_the_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
