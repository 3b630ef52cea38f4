#include "calibration/logs/log.h"

#include <sys/stat.h>

#include "calibration/logs/formats/formats.h"
#include "core/source.h"
#include "core/text.h"
#include "scenario/json.h"

static const fc_log_format *const formats[] = {
    &fc_nccl_tests_format, &fc_osu_format,           &fc_perftest_format, &fc_deepep_format,
    &fc_megatron_format,   &fc_bench_serving_format, &fc_aiperf_format,
};

enum { FORMATS = FC_COUNT_OF(formats) };

static fc_status read_lines(char *text, fc_log_builder *builder) {
    void *states[FORMATS];
    for (size_t i = 0; i < FORMATS; i++) {
        states[i] = fc_arena_alloc(&builder->log->arena, 1, formats[i]->state_bytes + 1);
        if (states[i] == NULL) {
            return FC_OUT_OF_MEMORY(builder->error);
        }
    }
    fc_log_line line = {0};
    while (fc_log_line_next(&text, &line)) {
        for (size_t i = 0; i < FORMATS; i++) {
            builder->format = formats[i];
            if (formats[i]->read_line != NULL) {
                FC_TRY(formats[i]->read_line(states[i], builder, &line));
            }
        }
    }
    for (size_t i = 0; i < FORMATS; i++) {
        builder->format = formats[i];
        if (formats[i]->finish != NULL) {
            FC_TRY(formats[i]->finish(states[i], builder));
        }
    }
    return FC_OK;
}

static const fc_log_format *format_of(const cJSON *document) {
    for (size_t i = 0; document != NULL && i < FORMATS; i++) {
        if (formats[i]->claims_json != NULL && formats[i]->claims_json(document)) {
            return formats[i];
        }
    }
    return NULL;
}

/* A document that breaks off, closed after its last whole object or array. */
static cJSON *parse_cut(const char *text) {
    char closers[FC_MAX_JSON_DEPTH + 1] = "";
    char kept_closers[sizeof closers] = "";
    char *open = closers + FC_MAX_JSON_DEPTH;
    size_t kept = 0;
    bool is_quoted = false;
    for (const char *at = text; *at != '\0'; at += *at == '\\' && at[1] != '\0' ? 2 : 1) {
        is_quoted ^= *at == '"';
        if (!is_quoted && strchr("{[", *at) != NULL && open > closers) {
            *--open = *at == '{' ? '}' : ']';
        } else if (!is_quoted && *at == *open) {
            open++;
            kept = (size_t)(at + 1 - text);
            memcpy(kept_closers, open, strlen(open) + 1);
        }
    }
    fc_buffer closed = {0};
    fc_buffer_format(&closed, "%.*s%s", (int)kept, text, kept_closers);
    cJSON *document = closed.exhausted ? NULL : cJSON_Parse(closed.bytes);
    fc_buffer_free(&closed);
    return document;
}

/* The object at `*cursor`, which moves past it; NULL if there is none. */
static cJSON *next_document(const char **cursor) {
    const char *start = *cursor + strspn(*cursor, " \t\r\n");
    if (*start != '{') {
        return NULL;
    }
    cJSON *document = cJSON_ParseWithOpts(start, cursor, false);
    if (document != NULL) {
        return document;
    }
    *cursor = start + strlen(start);
    document = parse_cut(start);
    if (format_of(document) == NULL || !format_of(document)->reads_cut_json) {
        cJSON_Delete(document);
        return NULL;
    }
    return document;
}

static fc_status read_documents(const char *text, fc_log_builder *builder) {
    size_t line = 1;
    for (const char *cursor = text;;) {
        for (cursor += strspn(cursor, " \t\r\n"); text < cursor; text++) {
            line += *text == '\n';
        }
        cJSON *document = next_document(&cursor);
        if (document == NULL) {
            return FC_OK;
        }
        builder->format = format_of(document);
        const fc_status status =
            builder->format != NULL ? builder->format->read_json(document, line, builder) : FC_OK;
        cJSON_Delete(document);
        FC_TRY(status);
    }
}

static fc_status refuse_without_runs(const char *name, fc_error *error) {
    char tools[FC_MESSAGE_BYTES] = "";
    for (size_t i = 0; i < FORMATS; i++) {
        fc_text_append(tools, sizeof tools, "%s%s", i > 0 ? ", " : "", formats[i]->name);
    }
    return FC_REFUSE(error,
                     "%s: found no measurements: expected a table with a measured_s column, or the "
                     "output of one of %s",
                     name, tools);
}

fc_status fc_log_parse(char *text, const char *name, fc_log *log, fc_error *error) {
    fc_log_builder builder = {.log = log, .error = error};
    if (text[strspn(text, " \t\r\n")] == '{') {
        fc_json_respell_python(text);
        FC_TRY_AT(read_documents(text, &builder), error, "%s", name);
    }
    if (log->run_count == 0) {
        FC_TRY_AT(read_lines(text, &builder), error, "%s", name);
    }
    if (log->arena.exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    return log->run_count > 0 ? FC_OK : refuse_without_runs(name, error);
}

fc_status fc_log_read(const char *path, const char *encoding, fc_log *log, fc_error *error) {
    fc_buffer text = {0};
    char nothing[] = "";
    fc_status status = fc_source_read_all(path, encoding, FC_MAX_LOG_BYTES, &text, error);
    if (status == FC_OK) {
        status = fc_log_parse(text.bytes != NULL ? text.bytes : nothing, path, log, error);
    }
    fc_buffer_free(&text);
    return status;
}

bool fc_log_claims_json(const char *path) {
    struct stat file;
    fc_buffer text = {0};
    cJSON *document = NULL;
    if (stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
        fc_source_read_all(path, NULL, FC_MAX_LOG_BYTES, &text, NULL) == FC_OK && text.length > 0) {
        fc_json_respell_python(text.bytes);
        document = next_document(&(const char *){text.bytes});
    }
    const bool is_claimed = format_of(document) != NULL;
    cJSON_Delete(document);
    fc_buffer_free(&text);
    return is_claimed;
}
