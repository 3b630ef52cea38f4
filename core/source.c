#include "core/source.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 64 * 1024, MOST_UTF8_BYTES_PER_BYTE = 4 };

struct fc_source {
    const char *path;
    const char *encoding;
    FILE *file;
    iconv_t decoder;
    size_t line;
    bool started;
    size_t held_bytes; /* of a character that the last chunk cut in two */
    char raw[CHUNK_BYTES];
};

fc_status fc_source_open(const char *path, const char *encoding, fc_source **source,
                         fc_error *error) {
    encoding = encoding != NULL ? encoding : "UTF-8";
    iconv_t decoder = iconv_open("UTF-8", encoding);
    if ((intptr_t)decoder == -1) {
        return FC_REFUSE(error, "--encoding: \"%s\" is unknown; `iconv -l` lists the names",
                         encoding);
    }
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    *source = file != NULL ? malloc(sizeof **source) : NULL;
    if (*source == NULL) {
        fc_error_set(error, "%s: %s", path, strerror(errno));
        if (file != NULL) {
            fclose(file);
        }
        iconv_close(decoder);
        return FC_BAD_INPUT;
    }
    **source = (fc_source){
        .path = path, .encoding = encoding, .file = file, .decoder = decoder, .line = 1};
    return FC_OK;
}

static size_t count_lines(const char *text, const char *end) {
    size_t lines = 0;
    for (; (text = memchr(text, '\n', (size_t)(end - text))) != NULL; text++) {
        lines++;
    }
    return lines;
}

fc_status fc_source_read(fc_source *source, fc_buffer *text, fc_error *error) {
    size_t in_left = source->held_bytes + fread(source->raw + source->held_bytes, 1,
                                                CHUNK_BYTES - source->held_bytes, source->file);
    if (ferror(source->file)) {
        return FC_REFUSE(error, "%s: %s", source->path, strerror(errno));
    }
    size_t out_left = in_left * MOST_UTF8_BYTES_PER_BYTE;
    char *const start = fc_buffer_reserve(text, out_left);
    if (start == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    char *in = source->raw;
    char *end = start;
    const bool stopped = iconv(source->decoder, &in, &in_left, &end, &out_left) == (size_t)-1;
    const bool invalid = stopped && (errno != EINVAL || feof(source->file));
    const char *nul = memchr(start, '\0', (size_t)(end - start));
    source->line += count_lines(start, nul != NULL ? nul : end);
    if (invalid || nul != NULL) {
        return FC_REFUSE(error,
                         "%s:%zu: this is not %s text; save it as UTF-8 (from a spreadsheet, as "
                         "\"CSV UTF-8\"), or name its encoding, as in --encoding windows-1252 or "
                         "--encoding utf-16",
                         source->path, source->line, source->encoding);
    }
    memmove(source->raw, in, in_left);
    source->held_bytes = in_left;

    size_t length = (size_t)(end - start);
    if (!source->started && length >= 3 && memcmp(start, "\xEF\xBB\xBF", 3) == 0) {
        length -= 3;
        memmove(start, start + 3, length);
    }
    source->started = true;
    fc_buffer_commit(text, length);
    return FC_OK;
}

void fc_source_close(fc_source *source) {
    if (source == NULL) {
        return;
    }
    if (source->file != stdin) {
        fclose(source->file);
    }
    iconv_close(source->decoder);
    free(source);
}

fc_status fc_source_read_all(const char *path, const char *encoding, size_t limit_bytes,
                             fc_buffer *text, fc_error *error) {
    fc_source *source = NULL;
    fc_status status = fc_source_open(path, encoding, &source, error);
    for (size_t before = SIZE_MAX; status == FC_OK && text->length != before;) {
        before = text->length;
        status = fc_source_read(source, text, error);
        if (status == FC_OK && text->length > limit_bytes) {
            status =
                FC_REFUSE(error, "%s: larger than the limit of %zu MiB", path, limit_bytes >> 20);
        }
    }
    fc_source_close(source);
    return status;
}
