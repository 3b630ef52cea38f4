#include "calibration/logs/reader.h"

#include "core/text.h"
#include "scenario/value.h"

static const double SHORTEST_TIME_S = 1e-12;
static const double LONGEST_TIME_S = 1e6;

enum { LONGEST_NAME = 128 };

fc_status fc_log_open_run(fc_log_builder *builder, fc_log_run run, fc_log_run **opened) {
    fc_log *log = builder->log;
    if (log->run_count == FC_MAX_LOG_RUNS) {
        return FC_REFUSE(builder->error, "a log may hold at most %d runs", FC_MAX_LOG_RUNS);
    }
    fc_log_run *runs = fc_arena_grow(&log->arena, log->runs, log->run_count, sizeof run);
    if (runs == NULL || log->arena.exhausted) {
        return FC_OUT_OF_MEMORY(builder->error);
    }
    log->runs = runs;
    *opened = &runs[log->run_count++];
    run.format = builder->format;
    **opened = run;
    return FC_OK;
}

fc_log_run *fc_log_newest_run(const fc_log_builder *builder) {
    const fc_log *log = builder->log;
    const bool is_own =
        log->run_count > 0 && log->runs[log->run_count - 1].format == builder->format;
    return is_own ? &log->runs[log->run_count - 1] : NULL;
}

void fc_log_add_damage(fc_log_run *run, size_t line) {
    if (run->damaged_rows++ == 0) {
        run->first_damaged_line = line;
    }
}

fc_status fc_log_add_row(fc_log_builder *builder, fc_log_run *run, fc_log_row row) {
    const bool is_plausible = row.time_s >= SHORTEST_TIME_S && row.time_s <= LONGEST_TIME_S;
    if (!is_plausible && (row.size_bytes > 0 || fc_log_run_is_job(run))) {
        fc_log_add_damage(run, row.line);
        return FC_OK;
    }
    if (builder->row_count++ == FC_MAX_LOG_ROWS) {
        return FC_REFUSE(builder->error, "a log may hold at most %d rows", FC_MAX_LOG_ROWS);
    }
    fc_log_row *rows = fc_arena_grow(&builder->log->arena, run->rows, run->row_count, sizeof row);
    if (rows == NULL) {
        return FC_OUT_OF_MEMORY(builder->error);
    }
    row.time_s = is_plausible ? row.time_s : 0;
    run->rows = rows;
    rows[run->row_count++] = row;
    return FC_OK;
}

void fc_log_add_setting(fc_log_builder *builder, fc_log_run *run, fc_setting setting) {
    for (size_t i = 0; i < run->setting_count; i++) {
        if (fc_key_equal(run->settings[i].key, setting.key)) {
            run->settings[i] = setting;
            return;
        }
    }
    fc_setting *settings =
        fc_arena_grow(&builder->log->arena, run->settings, run->setting_count, sizeof setting);
    if (settings != NULL) {
        run->settings = settings;
        settings[run->setting_count++] = setting;
    }
}

void fc_log_state(fc_log_builder *builder, fc_log_run *run, const char *key, const char *format,
                  ...) {
    fc_arena *arena = &builder->log->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *text = fc_arena_vformat(arena, format, arguments);
    va_end(arguments);
    if (text == NULL) {
        return;
    }
    fc_setting stated = {.origin = "the log"};
    fc_error problem;
    if (fc_key_find(key, &stated.key, &problem) == FC_OK &&
        fc_value_parse(fc_key_parameter(stated.key), text, NULL, &stated.value, &problem) ==
            FC_OK) {
        fc_log_add_setting(builder, run, stated);
    } else {
        run->unmodelled = fc_arena_format(arena, "%s: %s", key, problem.message);
    }
}

const char *fc_log_join(fc_log_builder *builder, const fc_log_line *line, size_t first,
                        size_t end) {
    char text[LONGEST_NAME] = "";
    for (size_t i = first; i < end; i++) {
        fc_text_append(text, sizeof text, "%s%s", i > first ? " " : "", line->words[i]);
    }
    fc_text_keep_valid_utf8(text);
    const char *copy = fc_arena_copy(&builder->log->arena, text);
    return copy != NULL ? copy : "";
}

/* The count in "-np 16" or "--ntasks=16", if word `index` is one of these options. */
static void read_option(const fc_log_line *line, size_t index, const char *const *options,
                        int64_t *count) {
    const char *word = line->words[index];
    for (; *options != NULL; options++) {
        const size_t length = strlen(*options);
        if (fc_word_starts(word, *options) && (word[length] == '=' || word[length] == '\0')) {
            fc_word_count(word[length] == '=' ? word + length + 1 : fc_line_word(line, index + 1),
                          count);
        }
    }
}

void fc_log_read_launch(const fc_log_line *line, size_t program, int64_t *processes,
                        int64_t *processes_per_node) {
    static const char *const ranks[] = {"-np", "--np", "-n", "--ntasks", NULL};
    static const char *const per_node[] = {"-ppn", "-npernode", "--npernode", "--ntasks-per-node",
                                           NULL};
    for (size_t i = 0; i < program; i++) {
        read_option(line, i, ranks, processes);
        read_option(line, i, per_node, processes_per_node);
    }
}
