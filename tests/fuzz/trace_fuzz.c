/* A request trace. An accepted one gives requests that a forecast can take. */
#include <math.h>

#include "scenario/trace.h"
#include "tests/fuzz/harness.h"

void fuzz_target(const fuzz_input *input) {
    fc_request_mix mix = {0};
    fc_error error = {""};
    if (fuzz_accepted(fc_trace_read(input->path, NULL, &mix, &error), &error)) {
        FUZZ_REQUIRE(mix.input_tokens >= 1 && mix.output_tokens >= 1);
        FUZZ_REQUIRE(isfinite(mix.input_spread + mix.output_spread + mix.burstiness));
        FUZZ_REQUIRE(mix.prefix_hits >= 0 && mix.prefix_hits < 1);
    }
}
