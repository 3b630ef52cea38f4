#include "tests/fuzz/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <gsl/gsl_errno.h>

#include "reports/terminal.h"

void fuzz_broken(const char *promise) {
    fprintf(stderr, "broken: %s\n", promise);
    abort();
}

bool fuzz_accepted(fc_status status, const fc_error *error) {
    FUZZ_REQUIRE(status == FC_OK || (status != FC_FAILED && error->message[0] != '\0'));
    return status == FC_OK;
}

/* A path in the input would have the target read some other file. */
static bool names_a_file(const fc_inputs *inputs) {
    for (size_t i = 0; i < inputs->setting_count; i++) {
        if (fc_key_parameter(inputs->settings[i].key)->is_path) {
            return true;
        }
    }
    return false;
}

void fuzz_run_study(const fc_study *study, const fc_inputs *inputs) {
    fc_error error = {""};
    fc_case input = {.inputs = inputs, .with_details = true};
    fc_document document = {0};
    fc_buffer text = {0};
    void *result = fc_arena_alloc(&document.arena, 1, study->result_bytes);
    if (!names_a_file(inputs) && fuzz_accepted(fc_case_load(&input, NULL, 0, &error), &error) &&
        fuzz_accepted(fc_study_run(study, &input, result, &error), &error)) {
        study->describe(&input, result, &document);
        study->explain(&input, result, &document);
        fc_write_document(&document, &text);
    }
    fc_buffer_free(&text);
    fc_arena_free(&document.arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static FILE *file;
    file = file != NULL ? file : tmpfile();
    FUZZ_REQUIRE(file != NULL && ftruncate(fileno(file), 0) == 0);
    FUZZ_REQUIRE(pwrite(fileno(file), bytes, length, 0) == (ssize_t)length);
    rewind(file);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));

    char *text = calloc(length + 1, 1);
    FUZZ_REQUIRE(text != NULL);
    memcpy(text, bytes, length);
    gsl_set_error_handler_off();
    fuzz_target(&(fuzz_input){text, path});
    free(text);
    return 0;
}
