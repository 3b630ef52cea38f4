/* One sheet as a quote. Whatever it says, no line is dropped from its total. */
#include "scenario/quote/read.h"
#include "studies/quote/study.h"
#include "tests/fuzz/harness.h"

void fuzz_target(const fuzz_input *input) {
    fc_inputs inputs = {0};
    fc_error error = {""};
    fc_inputs_assign(&inputs, "quote.exchange_rates=EUR:1.1", "--set", NULL);
    if (fuzz_accepted(fc_inputs_read_quotes(&inputs, &input->path, 1, &error), &error)) {
        const fc_quote *quote = inputs.quotes;
        double usd = 0;
        for (size_t i = 0; i < quote->line_count; i++) {
            usd += fc_line_is_bought(quote->lines[i].kind) ? quote->lines[i].usd : 0;
        }
        FUZZ_REQUIRE(isfinite(usd) && usd == quote->total_usd);
        fuzz_run_study(&fc_quote_study, &inputs);
    }
    fc_arena_free(&inputs.arena);
}
