/* A scenario file, with its phases. */
#include "studies/topology/study.h"
#include "studies/workload/study.h"
#include "tests/fuzz/harness.h"

void fuzz_target(const fuzz_input *input) {
    fc_inputs inputs = {0};
    fc_error error = {""};
    if (fuzz_accepted(fc_inputs_read_file(&inputs, input->path, &error), &error)) {
        fuzz_run_study(inputs.phases != NULL ? &fc_workload_study : &fc_topology_study, &inputs);
    }
    fc_arena_free(&inputs.arena);
}
