/* A file of fitted constants. */
#include "scenario/constants_file.h"
#include "studies/collective/study.h"
#include "tests/fuzz/harness.h"

void fuzz_target(const fuzz_input *input) {
    fc_inputs inputs = {0};
    fc_error error = {""};
    if (fuzz_accepted(fc_inputs_read_constants(&inputs, input->path, &error), &error)) {
        fuzz_run_study(&fc_collective_study, &inputs);
    }
    fc_arena_free(&inputs.arena);
}
