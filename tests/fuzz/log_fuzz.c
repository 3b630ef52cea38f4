/* A benchmark log. Each measurement has a positive time, and settings within their ranges,
 * and `check` gives it a verdict or a message. */
#include <math.h>

#include "calibration/check/check.h"
#include "calibration/logs/measure.h"
#include "scenario/megatron/layer.h"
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

static void judge(const fc_measurements *set, const fc_inputs *inputs) {
    fc_document document = {0};
    fc_check check;
    fc_check_table table;
    fc_error error = {""};
    if (fuzz_accepted(fc_check_run(set, inputs, FC_ABSENT, &document.arena, &check, &error),
                      &error)) {
        FUZZ_REQUIRE(check.judged > 0 && check.failed <= check.judged);
        fc_check_describe(&check, &document);
        FUZZ_REQUIRE(fc_check_rows(&check, &document.arena, &table, NULL) == FC_OK);
    }
    fc_arena_free(&document.arena);
}

void fuzz_target(const fuzz_input *input) {
    fc_inputs inputs = {0};
    fc_measurements set = {.takes_failed_runs = true};
    fc_error error = {""};
    FUZZ_REQUIRE(fc_inputs_assign(&inputs, "cluster.gpu=h100", "--set", NULL) == FC_OK);
    FUZZ_REQUIRE(fc_inputs_assign(&inputs, "cluster.gpus=16", "--set", NULL) == FC_OK);
    if (fuzz_accepted(fc_log_add_measurements(input->path, &inputs, &set, &error), &error)) {
        FUZZ_REQUIRE(set.count > 0 || set.last_run != NULL);
        for (size_t i = 0; i < set.count; i++) {
            check_row(&set.rows[i]);
        }
        judge(&set, &inputs);
    }
    fc_scenario scenario;
    fuzz_accepted(fc_resolve(&inputs, NULL, 0, &scenario, &error), &error);
    fuzz_accepted(fc_training_log_apply(input->path, NULL, &scenario, &error), &error);
    fc_arena_free(&set.arena);
    fc_arena_free(&inputs.arena);
}
