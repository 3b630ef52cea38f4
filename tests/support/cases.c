#include "tests/support/cases.h"

#include <stdlib.h>

/* Every case's inputs, kept reachable so that the leak checker sees only the library's leaks. */
static struct kept_inputs {
    fc_inputs inputs;
    struct kept_inputs *older;
} * newest;

static fc_status FC_PRINTF(3, 0)
    resolve(fc_case *loaded, fc_error *error, const char *format, va_list arguments) {
    struct kept_inputs *kept = calloc(1, sizeof *kept);
    if (kept == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    kept->older = newest;
    newest = kept;
    *loaded = (fc_case){.inputs = &kept->inputs};
    char *rest = NULL;
    char *text = fc_arena_vformat(&kept->inputs.arena, format, arguments);
    for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        FC_TRY(fc_inputs_assign(&kept->inputs, word, "--set", error));
    }
    return fc_resolve(&kept->inputs, NULL, 0, &loaded->scenario, error);
}

fc_status try_case(fc_case *loaded, fc_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const fc_status status = resolve(loaded, error, format, arguments);
    va_end(arguments);
    return status == FC_OK ? fc_case_refresh(loaded, error) : status;
}

void load_case(fc_case *loaded, const char *format, ...) {
    fc_error error;
    va_list arguments;
    va_start(arguments, format);
    const fc_status status = resolve(loaded, &error, format, arguments);
    va_end(arguments);
    if (status != FC_OK || fc_case_refresh(loaded, &error) != FC_OK) {
        fail_msg("%s", error.message);
    }
}

double study_number(const fc_study *study, const char *column, const char *format, ...) {
    fc_case loaded;
    fc_error error;
    va_list arguments;
    va_start(arguments, format);
    const fc_status status = resolve(&loaded, &error, format, arguments);
    va_end(arguments);
    const fc_column *found = fc_study_column(study, column);
    assert_non_null(found);
    fc_case_want(&loaded, found->flags);
    void *result = fc_arena_alloc(&newest->inputs.arena, 1, study->result_bytes);
    if (status != FC_OK || fc_study_run(study, &loaded, result, &error) != FC_OK) {
        fail_msg("%s", error.message);
    }
    return fc_study_cell(study, found, result, 0, FC_OK).number;
}
