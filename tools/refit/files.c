#include <errno.h>
#include <stdio.h>

#include "tools/refit/refit.h"

fc_status refit_write_file(const char *path, const fc_buffer *text, fc_error *error) {
    if (text->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    FILE *file = fopen(path, "w");
    const bool written = file != NULL && fwrite(text->bytes, 1, text->length, file) == text->length;
    if (file == NULL || fclose(file) != 0 || !written) {
        return FC_FAIL(error, "%s: %s", path, strerror(errno));
    }
    return FC_OK;
}

fc_status refit_write_json(const char *path, cJSON *root, bool whole, fc_error *error) {
    fc_buffer text = {.exhausted = !whole};
    if (whole) {
        fc_constants_print(root, &text);
    }
    const fc_status status = refit_write_file(path, &text, error);
    fc_buffer_free(&text);
    cJSON_Delete(root);
    return status;
}
