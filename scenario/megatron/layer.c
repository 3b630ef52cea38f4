#include "scenario/megatron/layer.h"

#include "core/source.h"
#include "scenario/megatron/settings.h"

enum { MOST_START_BYTES = 256 << 20, LONGEST_MARK = 64 };

/* Only the start of a log is needed: up to the size of the vocabulary, or else the first step. */
static fc_status read_start(fc_source *source, fc_buffer *text, fc_error *error) {
    for (size_t before = SIZE_MAX; text->length != before && text->length < MOST_START_BYTES;) {
        const size_t from = before != SIZE_MAX && before > LONGEST_MARK ? before - LONGEST_MARK : 0;
        const bool is_enough = text->length > 0 &&
                               (strstr(text->bytes + from, "dummy tokens (new") != NULL ||
                                strstr(text->bytes + from, "elapsed time per iteration (") != NULL);
        before = text->length;
        FC_TRY(fc_source_read(source, text, error));
        if (is_enough) {
            break;
        }
    }
    return FC_OK;
}

static fc_status read_settings(char *text, fc_arena *arena, fc_job_settings *settings,
                               fc_error *error) {
    fc_megatron_job job = {0};
    fc_log_line line = {0};
    while (text != NULL && fc_log_line_next(&text, &line)) {
        if (fc_megatron_job_ends_at(&job, &line)) {
            if (fc_megatron_has_arguments(&job)) {
                break;
            }
            job = (fc_megatron_job){0};
        }
        fc_megatron_read_line(&job, &line, arena);
    }
    if (arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    if (!fc_megatron_has_arguments(&job)) {
        return FC_REFUSE(error, "found no Megatron arguments: expected the lines from "
                                "\"hidden_size ..... N\" to \"world_size ..... N\" that rank 0 "
                                "prints at the start");
    }
    return fc_megatron_settings(&job, settings, error);
}

static fc_status read_log(const char *path, const char *encoding, fc_buffer *text, fc_arena *arena,
                          fc_job_settings *settings, fc_error *error) {
    fc_source *source = NULL;
    FC_TRY(fc_source_open(path, encoding, &source, error));
    const fc_status status = read_start(source, text, error);
    fc_source_close(source);
    FC_TRY(status);
    FC_TRY_AT(read_settings(text->bytes, arena, settings, error), error, "%s", path);
    return FC_OK;
}

fc_status fc_training_log_apply(const char *path, const char *encoding, fc_scenario *scenario,
                                fc_error *error) {
    fc_buffer text = {0};
    fc_arena arena = {0};
    fc_job_settings settings = {0};
    const fc_status status = read_log(path, encoding, &text, &arena, &settings, error);
    fc_arena_free(&arena);
    fc_buffer_free(&text);
    FC_TRY(status);
    const bool has_model = scenario->model.preset != 0 || scenario->model.hf_config != NULL;
    if (settings.is_hybrid && !has_model) {
        return FC_REFUSE(error,
                         "%s: the job has Mamba, linear or sparse attention layers, which are not "
                         "read from a log; add --set model.hf_config=FILE or model.preset=NAME",
                         path);
    }
    for (const fc_setting *at = settings.items; at < settings.items + settings.count; at++) {
        if (!has_model || strcmp(fc_key_section(at->key), "model") != 0) {
            fc_scenario_put(scenario, at->key, at->value);
        }
    }
    return FC_OK;
}
