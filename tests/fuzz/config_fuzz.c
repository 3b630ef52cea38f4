/* A Hugging Face config.json. An accepted shape is one that a scenario could have spelled out. */
#include "scenario/value.h"
#include "tests/fuzz/harness.h"

void fuzz_target(const fuzz_input *input) {
    fc_inputs inputs = {0};
    fc_scenario scenario;
    fc_error error = {""};
    fc_setting path = {.value = {.text = input->path}, .origin = "--set"};
    FUZZ_REQUIRE(fc_key_find("model.hf_config", &path.key, NULL) == FC_OK);
    if (fuzz_accepted(fc_resolve(&inputs, &path, 1, &scenario, &error), &error)) {
        for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
            const fc_parameter *parameter = fc_key_parameter(key);
            const fc_value value = fc_scenario_get(&scenario, key);
            FUZZ_REQUIRE(!fc_parameter_is_numeric(parameter) ||
                         fc_value_word(parameter, value) != NULL ||
                         fc_value_check(parameter, value.number, NULL) == FC_OK);
        }
    }
}
