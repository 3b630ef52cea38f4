/* Lines of KEY=VALUES, as --sweep, --range and --set take them. A sweep stays within its range. */
#include "analysis/sweep.h"
#include "scenario/value.h"
#include "tests/fuzz/harness.h"

static void check_value(const fc_sweep_axis *axis, uint64_t index) {
    const fc_value value = fc_sweep_value(axis, index);
    const fc_parameter *parameter = fc_key_parameter(axis->key);
    FUZZ_REQUIRE(!fc_parameter_is_numeric(parameter) || fc_value_word(parameter, value) != NULL ||
                 fc_value_check(parameter, value.number, NULL) == FC_OK);
}

void fuzz_target(const fuzz_input *input) {
    fc_inputs inputs = {0};
    fc_sweep sweep = {0};
    char *rest = NULL;
    for (const char *line = strtok_r(input->text, "\n", &rest); line != NULL;
         line = strtok_r(NULL, "\n", &rest)) {
        fc_error errors[3] = {{""}};
        fuzz_accepted(fc_inputs_assign(&inputs, line, "--set", &errors[0]), &errors[0]);
        fuzz_accepted(fc_inputs_assign_range(&inputs, line, &errors[1]), &errors[1]);
        if (!fuzz_accepted(fc_sweep_add(&sweep, line, &inputs.arena, &errors[2]), &errors[2])) {
            break;
        }
        const fc_sweep_axis *axis = &sweep.axes[sweep.axis_count - 1];
        FUZZ_REQUIRE(axis->count > 0 && fc_sweep_rows(&sweep) <= FC_MAX_SWEEP_ROWS);
        check_value(axis, 0);
        check_value(axis, axis->count / 2);
        check_value(axis, axis->count - 1);
    }
    fc_arena_free(&inputs.arena);
}
