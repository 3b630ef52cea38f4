/* Every unit and parameter, in each notation. An accepted value reads back from its own spelling.
 */
#include <math.h>

#include "scenario/value.h"
#include "tests/fuzz/harness.h"

static void read_back(const fc_parameter *parameter, const char *text) {
    fc_error error = {""};
    fc_value value;
    fc_value again;
    if (parameter->field.type != FC_TYPE_TEXT &&
        fuzz_accepted(fc_value_parse(parameter, text, NULL, &value, &error), &error)) {
        const fc_value_text spelling = fc_value_spell(parameter, value);
        FUZZ_REQUIRE(fc_value_parse(parameter, spelling.text, NULL, &again, NULL) == FC_OK);
        FUZZ_REQUIRE(strcmp(fc_value_spell(parameter, again).text, spelling.text) == 0);
    }
}

void fuzz_target(const fuzz_input *input) {
    const fc_notation notations[] = {{.mark = FC_DECIMAL_POINT},
                                     {.mark = FC_DECIMAL_COMMA, .bare_unit = "ms"},
                                     {.mark = FC_DECIMAL_UNKNOWN, .bare_unit = input->text}};
    fc_quantity_mark(input->text);
    for (fc_unit unit = FC_UNIT_NONE; unit <= FC_UNIT_DECIBELS; unit++) {
        for (size_t i = 0; i < FC_COUNT_OF(notations); i++) {
            fc_error error = {""};
            double value = 0;
            if (fuzz_accepted(fc_quantity_parse(input->text, unit, &notations[i], &value, &error),
                              &error)) {
                FUZZ_REQUIRE(isfinite(value) && fc_show(value, unit).text[0] != '\0');
            }
        }
    }
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        read_back(fc_key_parameter(key), input->text);
    }
}
