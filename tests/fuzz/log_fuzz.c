/* A benchmark log. Each measurement has a positive time, and settings within their ranges. */
#include <math.h>

#include "calibration/logs/measure.h"
#include "scenario/value.h"
#include "tests/fuzz/harness.h"

static void check_row(const fc_measurement *row) {
    FUZZ_REQUIRE(row->measured_s > 0 && isfinite(row->measured_s));
    for (size_t i = 0; i < row->setting_count; i++) {
        const fc_parameter *parameter = fc_key_parameter(row->settings[i].key);
        FUZZ_REQUIRE(!fc_parameter_is_numeric(parameter) ||
                     fc_value_check(parameter, row->settings[i].value.number, NULL) == FC_OK);
    }
}

void fuzz_target(const fuzz_input *input) {
    fc_inputs inputs = {0};
    fc_measurements set = {0};
    fc_error error = {""};
    FUZZ_REQUIRE(fc_inputs_assign(&inputs, "cluster.gpu=h100", "--set", NULL) == FC_OK);
    FUZZ_REQUIRE(fc_inputs_assign(&inputs, "cluster.gpus=16", "--set", NULL) == FC_OK);
    if (fuzz_accepted(fc_log_add_measurements(input->path, &inputs, &set, &error), &error)) {
        FUZZ_REQUIRE(set.count > 0);
        for (size_t i = 0; i < set.count; i++) {
            check_row(&set.rows[i]);
        }
    }
    fc_arena_free(&set.arena);
    fc_arena_free(&inputs.arena);
}
