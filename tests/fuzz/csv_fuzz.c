/* One sheet, as a measurement table, which is a case table too, and as a price list. */
#include "calibration/measurement_file.h"
#include "scenario/case_table.h"
#include "scenario/price_list.h"
#include "tests/fuzz/harness.h"

static void read_cases(const char *path) {
    fc_error error = {""};
    fc_case_table table;
    if (!fuzz_accepted(fc_case_table_open(path, NULL, NULL, &table, &error), &error)) {
        return;
    }
    fc_sheet_row row;
    while (fuzz_accepted(fc_sheet_next(table.sheet, &row, &error), &error) && row.cells != NULL) {
        fc_setting settings[FC_MAX_SHEET_COLUMNS];
        size_t count = 0;
        fuzz_accepted(fc_case_table_settings(&table, &row, settings, &count, &error), &error);
        FUZZ_REQUIRE(count <= table.column_count);
    }
    fc_sheet_close(table.sheet);
}

void fuzz_target(const fuzz_input *input) {
    fc_inputs inputs = {0};
    fc_measurements set = {0};
    fc_error errors[2] = {{""}};
    read_cases(input->path);
    fuzz_accepted(fc_measurements_read(&set, &input->path, 1, &inputs, &errors[0]), &errors[0]);
    fuzz_accepted(fc_inputs_read_prices(&inputs, input->path, &errors[1]), &errors[1]);
    fc_arena_free(&set.arena);
    fc_arena_free(&inputs.arena);
}
