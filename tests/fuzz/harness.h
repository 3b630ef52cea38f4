/* What the fuzz targets share. Besides crashes, each looks for a broken promise of its reader. */
#ifndef FC_TESTS_FUZZ_HARNESS_H
#define FC_TESTS_FUZZ_HARNESS_H

#include "analysis/study.h"

/* Each target defines this. The bytes are also in the file `path`, and end in a NUL in `text`. */
typedef struct {
    char *text;
    const char *path;
} fuzz_input;

void fuzz_target(const fuzz_input *input);

#define FUZZ_REQUIRE(condition) ((condition) ? (void)0 : fuzz_broken(#condition))
_Noreturn void fuzz_broken(const char *promise);

/* Whether the status is FC_OK. Anything else must be a refusal with a message. */
bool fuzz_accepted(fc_status status, const fc_error *error);

/* Resolves the inputs, then evaluates, describes and explains the study. */
void fuzz_run_study(const fc_study *study, const fc_inputs *inputs);

#endif
