#include "scenario/megatron/job.h"

#include <stdlib.h>
#include <string.h>

#include "core/text.h"

enum { MOST_ARGUMENTS = 4096, LONGEST_VALUE = 1024 };

static const double MILLISECOND = 1e-3;

static bool is_run_of(const char *word, const char *mark) {
    const size_t length = strspn(word, mark);
    return length >= sizeof ".." && word[length] == '\0';
}

bool fc_megatron_job_ends_at(const fc_megatron_job *job, const fc_log_line *line) {
    const size_t at = fc_line_find(line, "arguments");
    return job->line != 0 && at > 0 && at < line->count && is_run_of(line->words[at - 1], "-");
}

static const fc_megatron_argument *find(const fc_megatron_job *job, const char *name) {
    for (size_t i = 0; i < job->argument_count; i++) {
        if (job->arguments[i].name[0] == name[0] && strcmp(job->arguments[i].name, name) == 0) {
            return &job->arguments[i];
        }
    }
    return NULL;
}

bool fc_megatron_has(const fc_megatron_job *job, const char *name) {
    return find(job, name) != NULL;
}

/* The first value counts: DeepSpeed later prints settings of its own under the same names. */
const char *fc_megatron_value(const fc_megatron_job *job, const char *name) {
    const fc_megatron_argument *argument = find(job, name);
    return argument != NULL && strcmp(argument->value, "None") != 0 ? argument->value : NULL;
}

static void add_argument(fc_megatron_job *job, const char *name, const char *value,
                         fc_arena *arena) {
    if (job->argument_count == MOST_ARGUMENTS || value == NULL) {
        return;
    }
    fc_megatron_argument *arguments =
        fc_arena_grow(arena, job->arguments, job->argument_count, sizeof *arguments);
    if (arguments != NULL) {
        job->arguments = arguments;
        arguments[job->argument_count++] = (fc_megatron_argument){name, value};
    }
}

/* A list or a tuple runs over several words. */
static const char *value_at(const fc_log_line *line, size_t first, fc_arena *arena) {
    if (strchr("[(", line->words[first][0]) == NULL) {
        return line->words[first];
    }
    char text[LONGEST_VALUE] = "";
    for (size_t i = first; i < line->count; i++) {
        fc_text_append(text, sizeof text, "%s", line->words[i]);
    }
    return fc_arena_copy(arena, text);
}

/* "elapsed time per iteration (ms): 137.1", which some forks give in seconds or as "now/mean". */
static bool read_step(fc_megatron_job *job, const fc_log_line *line, fc_arena *arena) {
    const size_t unit = fc_line_after(line, "per iteration");
    const double unit_s = strcmp(fc_line_word(line, unit), "(ms):") == 0  ? MILLISECOND
                          : strcmp(fc_line_word(line, unit), "(s):") == 0 ? 1
                                                                          : 0;
    if (unit_s == 0 || unit + 1 >= line->count - line->is_cut) {
        return false;
    }
    char now[sizeof "123456789012345.678"] = "";
    const char *word = line->words[unit + 1];
    fc_text_append(now, sizeof now, "%.*s", (int)strcspn(word, "/|"), word);
    fc_printed time;
    if (!fc_word_number(now, &time) || time.value == 0) {
        return false;
    }
    fc_megatron_step step = {.time_s = time.value * unit_s};
    const size_t batch = fc_line_after(line, "batch size:");
    if (batch < line->count - line->is_cut) {
        fc_word_count(line->words[batch], &step.global_batch);
    }
    if (step.global_batch == 0 && job->step_count > 0) {
        step.global_batch = job->steps[job->step_count - 1].global_batch;
    }
    fc_megatron_step *steps = fc_arena_grow(arena, job->steps, job->step_count, sizeof step);
    if (steps != NULL) {
        job->steps = steps;
        steps[job->step_count++] = step;
    }
    return true;
}

static bool read_argument(fc_megatron_job *job, const fc_log_line *line, fc_arena *arena) {
    if (line->is_cut) {
        return false;
    }
    /* "padded vocab (size: 50257) with 431 dummy tokens (new size: 50688)" */
    const size_t padded = fc_line_after(line, "(new size:");
    if (padded < line->count && fc_line_has(line, "vocab")) {
        add_argument(job, "tokenizer's vocab", line->words[padded], arena);
        return true;
    }
    for (size_t i = 1; i + 1 < line->count; i++) {
        if (is_run_of(line->words[i], ".")) {
            add_argument(job, line->words[i - 1], value_at(line, i + 1, arena), arena);
            return true;
        }
    }
    return false;
}

void fc_megatron_read_line(fc_megatron_job *job, const fc_log_line *line, fc_arena *arena) {
    if ((read_step(job, line, arena) || read_argument(job, line, arena)) && job->line == 0) {
        job->line = line->number;
    }
}

static int by_time(const void *left, const void *right) {
    const double gap =
        ((const fc_megatron_step *)left)->time_s - ((const fc_megatron_step *)right)->time_s;
    return (gap > 0) - (gap < 0);
}

fc_megatron_step fc_megatron_typical_step(fc_megatron_job *job, size_t *count) {
    *count = 0;
    if (job->step_count < 2) {
        return (fc_megatron_step){0};
    }
    size_t first = job->step_count - 1;
    const int64_t batch = job->steps[first].global_batch;
    while (first > 1 && job->steps[first - 1].global_batch == batch) {
        first--;
    }
    fc_megatron_step *steady = job->steps + first;
    *count = job->step_count - first;
    qsort(steady, *count, sizeof *steady, by_time);
    return (fc_megatron_step){(steady[(*count - 1) / 2].time_s + steady[*count / 2].time_s) / 2,
                              batch};
}
