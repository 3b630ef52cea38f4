#include "tests/support/steps.h"

#include "studies/collective/study.h"

fc_train_result forecast(const char *job, const char *more) {
    fc_case input;
    load_case(&input, "%s %s", job, more);
    input.really_ran = true;
    input.with_details = true;
    fc_train_result result;
    fc_error error;
    if (fc_study_evaluate(&fc_train_study, &input, &result, &error) != FC_OK) {
        fail_msg("%s", error.message);
    }
    return result;
}

double collective_s(const char *hardware, const char *op, double bytes) {
    return study_number(&fc_collective_study, "time_s", "%s collective.op=%s collective.size=%.0f",
                        hardware, op, bytes);
}
