#include "studies/study.h"

static fc_status evaluate(const fc_case *input, void *result, fc_error *error) {
    (void)input;
    (void)result;
    return FC_FAIL(error, "the optical study is not built yet");
}

const fc_study fc_optical_study = {.name = "optical",
                                   .summary = "",
                                   .examples = "",
                                   .sections = "",
                                   .result_bytes = 1,
                                   .evaluate = evaluate};
