#include "studies/study.h"

static fc_status evaluate(const fc_case *input, void *result, fc_error *error) {
    (void)input;
    (void)result;
    return FC_FAIL(error, "the workload study is not built yet");
}

const fc_study fc_workload_study = {.name = "workload",
                                    .summary = "",
                                    .examples = "",
                                    .sections = "",
                                    .result_bytes = 1,
                                    .evaluate = evaluate};
