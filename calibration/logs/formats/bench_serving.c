/* Reads `vllm bench serve` and SGLang's bench_serving, which grew from one script: the printed
 * result, vLLM's JSON file and SGLang's JSON lines. */
#include <stdlib.h>
#include <strings.h>

#include "calibration/logs/formats/formats.h"
#include "calibration/logs/formats/serving_run.h"

/* SGLang's plain "Concurrency" is the mean that it reached, not the setting. */
static const struct {
    const char *label;
    const char *key; /* in JSON; NULL for a second label */
    fc_bench_field field;
} fields[] = {
    {"Successful requests:", "completed", FC_BENCH_COMPLETED},
    {"Maximum request concurrency:", "max_concurrency", FC_BENCH_CONCURRENCY},
    {"Max request concurrency:", NULL, FC_BENCH_CONCURRENCY},
    {"Max reqeuest concurrency:", NULL, FC_BENCH_CONCURRENCY},
    {"Traffic request rate:", "request_rate", FC_BENCH_RATE},
    {"Request rate configured (RPS):", NULL, FC_BENCH_RATE},
    {"Burstiness factor:", "burstiness", FC_BENCH_GAP_SHAPE},
    {"Total input tokens:", "total_input_tokens", FC_BENCH_INPUT_TOKENS},
    {"Total generated tokens:", "total_output_tokens", FC_BENCH_OUTPUT_TOKENS},
    {"Output token throughput (tok/s):", "output_throughput", FC_BENCH_TOKENS_PER_S},
    {"Mean TTFT (ms):", "mean_ttft_ms", FC_BENCH_TTFT_MS},
    {"Median TTFT (ms):", "median_ttft_ms", FC_BENCH_MEDIAN_TTFT_MS},
    {"P99 TTFT (ms):", "p99_ttft_ms", FC_BENCH_P99_TTFT_MS},
    {"Mean TPOT (ms):", "mean_tpot_ms", FC_BENCH_TPOT_MS},
    {"Median TPOT (ms):", "median_tpot_ms", FC_BENCH_MEDIAN_TPOT_MS},
};

/* Older clients print their settings before the result, so those are kept from above its title. */
typedef struct {
    fc_bench_result result;
    bool in_result;
} text_reader;

/* The index of the word after `label`, where the line has it from word `first` on; else 0. */
static size_t after_label(const fc_log_line *line, size_t first, const char *label) {
    size_t index = first;
    for (; *label != '\0'; index++) {
        const size_t length = strcspn(label, " ");
        const char *word = fc_line_word(line, index);
        if (strlen(word) != length || strncasecmp(word, label, length) != 0) {
            return 0;
        }
        label += length + (label[length] == ' ');
    }
    return index;
}

/* A time stamp or a host's name may stand before the label, but "Peak" makes it another figure. */
static void read_field(text_reader *reader, const fc_log_line *line, size_t first) {
    if (first > 0 && strcasecmp(line->words[first - 1], "Peak") == 0) {
        return;
    }
    for (size_t i = 0; i < FC_COUNT_OF(fields); i++) {
        const size_t end = after_label(line, first, fields[i].label);
        const bool is_setting =
            fields[i].field >= FC_BENCH_CONCURRENCY && fields[i].field <= FC_BENCH_GAP_SHAPE;
        fc_printed number = {0};
        if (end > 0 && (reader->in_result || is_setting)) {
            fc_word_number(fc_line_word(line, end), &number);
            reader->result.value[fields[i].field] = 0;
            fc_bench_keep(&reader->result, fields[i].field, number.value);
        }
    }
}

static fc_status finish(void *state, fc_log_builder *builder) {
    text_reader *reader = state;
    if (!reader->in_result) {
        return FC_OK;
    }
    const fc_bench_result result = reader->result;
    *reader = (text_reader){0};
    return fc_bench_add_run(builder, &result);
}

static fc_status read_line(void *state, fc_log_builder *builder, const fc_log_line *line) {
    enum { MOST_MARGIN = 8 };
    text_reader *reader = state;
    if (after_label(line, fc_line_find(line, "Serving"), "Serving Benchmark Result") > 0) {
        FC_TRY(finish(reader, builder));
        reader->in_result = true;
        reader->result.line = line->number;
        return FC_OK;
    }
    if (line->count > 0 && fc_word_starts(line->words[line->count - 1], "=====")) {
        return finish(reader, builder);
    }
    const bool may_have_label = reader->in_result || fc_line_has(line, "rate:") ||
                                fc_line_has(line, "concurrency:") || fc_line_has(line, "factor:");
    for (size_t first = 0;
         may_have_label && !line->is_cut && first < line->count && first <= MOST_MARGIN; first++) {
        read_field(reader, line, first);
    }
    return FC_OK;
}

static bool claims_json(const cJSON *document) {
    return cJSON_HasObjectItem(document, "total_input_tokens") &&
           cJSON_HasObjectItem(document, "completed");
}

/* vLLM writes an endless rate as the text "inf". */
static fc_status read_json(const cJSON *document, size_t line, fc_log_builder *builder) {
    fc_bench_result result = {.line = line};
    for (size_t i = 0; i < FC_COUNT_OF(fields); i++) {
        const cJSON *member =
            fields[i].key != NULL ? cJSON_GetObjectItem(document, fields[i].key) : NULL;
        if (member != NULL) {
            fc_bench_keep(&result, fields[i].field,
                          cJSON_IsString(member) ? strtod(member->valuestring, NULL)
                                                 : member->valuedouble);
        }
    }
    return fc_bench_add_run(builder, &result);
}

const fc_log_format fc_bench_serving_format = {.name = "vLLM or SGLang",
                                               .state_bytes = sizeof(text_reader),
                                               .read_line = read_line,
                                               .finish = finish,
                                               .claims_json = claims_json,
                                               .read_json = read_json,
                                               .needs = FC_SERVING_LOG_NEEDS};
