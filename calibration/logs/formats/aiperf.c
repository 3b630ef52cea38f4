/* Reads the summaries that NVIDIA's aiperf exports. Its inter-token latency is the time per token,
 * and its output sequence length counts reasoning tokens too. */
#include <strings.h>

#include "calibration/logs/formats/formats.h"
#include "calibration/logs/formats/serving_run.h"
#include "core/text.h"
#include "scenario/quantity.h"

typedef enum { MEAN, DEVIATION, P99, STATISTICS } statistic;

static const char *const statistic_names[STATISTICS] = {"avg", "std", "p99"};

/* The lengths' means are turned into totals once the count is known. */
static const struct {
    const char *title; /* in the CSV file */
    const char *tags[2];
    statistic statistic;
    fc_bench_field field;
} metrics[] = {
    {"Request Count", {"request_count"}, MEAN, FC_BENCH_COMPLETED},
    {"Input Sequence Length (tokens)", {"input_sequence_length"}, MEAN, FC_BENCH_INPUT_TOKENS},
    {"Input Sequence Length (tokens)",
     {"input_sequence_length"},
     DEVIATION,
     FC_BENCH_INPUT_DEVIATION},
    {"Output Sequence Length (tokens)", {"output_sequence_length"}, MEAN, FC_BENCH_OUTPUT_TOKENS},
    {"Output Sequence Length (tokens)",
     {"output_sequence_length"},
     DEVIATION,
     FC_BENCH_OUTPUT_DEVIATION},
    {"Time to First Token (ms)", {"ttft", "time_to_first_token"}, MEAN, FC_BENCH_TTFT_MS},
    {"Time to First Token (ms)", {"ttft", "time_to_first_token"}, P99, FC_BENCH_P99_TTFT_MS},
    {"Inter Token Latency (ms)", {"inter_token_latency"}, MEAN, FC_BENCH_TPOT_MS},
    {"Output Token Throughput (tokens/sec)",
     {"output_token_throughput"},
     MEAN,
     FC_BENCH_TOKENS_PER_S},
};

static fc_status add_run(fc_log_builder *builder, fc_bench_result result) {
    result.value[FC_BENCH_INPUT_TOKENS] *= result.value[FC_BENCH_COMPLETED];
    result.value[FC_BENCH_OUTPUT_TOKENS] *= result.value[FC_BENCH_COMPLETED];
    result.hides_load = true;
    return fc_bench_add_run(builder, &result);
}

/* Early versions keep the metrics under "records". */
static const cJSON *metrics_of(const cJSON *document) {
    const cJSON *records = cJSON_GetObjectItem(document, "records");
    return cJSON_IsObject(records) ? records : document;
}

static bool claims_json(const cJSON *document) {
    return cJSON_IsObject(cJSON_GetObjectItem(metrics_of(document), "request_count")) &&
           cJSON_HasObjectItem(metrics_of(document), "output_sequence_length");
}

static void keep_member(fc_bench_result *result, fc_bench_field field, const cJSON *object,
                        const char *key) {
    fc_bench_keep(result, field, cJSON_GetNumberValue(cJSON_GetObjectItem(object, key)));
}

static fc_status read_json(const cJSON *document, size_t line, fc_log_builder *builder) {
    fc_bench_result result = {.line = line};
    for (size_t i = 0; i < FC_COUNT_OF(metrics); i++) {
        for (size_t j = 0; j < FC_COUNT_OF(metrics[i].tags) && metrics[i].tags[j] != NULL; j++) {
            keep_member(&result, metrics[i].field,
                        cJSON_GetObjectItem(metrics_of(document), metrics[i].tags[j]),
                        statistic_names[metrics[i].statistic]);
        }
    }
    const cJSON *load =
        cJSON_GetObjectItem(cJSON_GetObjectItem(document, "input_config"), "loadgen");
    keep_member(&result, FC_BENCH_CONCURRENCY, load, "concurrency");
    keep_member(&result, FC_BENCH_RATE, load, "request_rate");
    return add_run(builder, result);
}

/* The CSV file has two tables: one with a column for each statistic, and one of single values. */
enum { MOST_CELLS = 32 };

typedef struct {
    fc_bench_result result; /* its line is 0 until a header is met */
    char separator[2];
    size_t columns[STATISTICS]; /* 0 where the table has none */
} table_reader;

static size_t split_cells(char *text, const char *separator, char *cells[MOST_CELLS]) {
    size_t count = 0;
    for (bool has_more = true; has_more && count < MOST_CELLS; count++) {
        const bool is_quoted = *text == '"';
        text += is_quoted;
        char *end = text + strcspn(text, is_quoted ? "\"" : separator);
        char *next = end + strcspn(end, separator);
        has_more = *next != '\0';
        *end = '\0';
        cells[count] = fc_text_trim(text);
        text = next + has_more;
    }
    return count;
}

static fc_status finish(void *state, fc_log_builder *builder) {
    table_reader *reader = state;
    const fc_bench_result result = reader->result;
    reader->result = (fc_bench_result){0};
    return result.value[FC_BENCH_OUTPUT_TOKENS] > 0 ? add_run(builder, result) : FC_OK;
}

static fc_status read_header(table_reader *reader, fc_log_builder *builder, char *const *cells,
                             size_t count, size_t line) {
    const bool has_one_value = count > 1 && fc_text_same_name(cells[1], "Value");
    if (!has_one_value) {
        FC_TRY(finish(reader, builder));
        reader->result.line = line;
    }
    for (statistic which = MEAN; which < STATISTICS; which++) {
        reader->columns[which] = has_one_value && which == MEAN;
        for (size_t i = 1; i < count; i++) {
            reader->columns[which] =
                fc_text_same_name(cells[i], statistic_names[which]) ? i : reader->columns[which];
        }
    }
    return FC_OK;
}

static fc_status read_line(void *state, fc_log_builder *builder, const fc_log_line *line) {
    table_reader *reader = state;
    const char *first = fc_line_word(line, 0);
    const char *title = first + (*first == '"');
    const bool is_header = strncasecmp(title, "Metric", strlen("Metric")) == 0;
    if (line->count == 0 || line->is_cut || (!is_header && reader->result.line == 0)) {
        return FC_OK;
    }
    if (is_header) {
        reader->separator[0] = strchr(first, ';') != NULL ? ';' : ',';
    }
    char text[FC_MESSAGE_BYTES] = "";
    for (size_t i = 0; i < line->count; i++) {
        fc_text_append(text, sizeof text, "%s ", line->words[i]);
    }
    char *cells[MOST_CELLS];
    const size_t count = split_cells(text, reader->separator, cells);
    if (is_header) {
        return read_header(reader, builder, cells, count, line->number);
    }
    const fc_notation notation = {.mark = reader->separator[0] == ';' ? FC_DECIMAL_UNKNOWN
                                                                      : FC_DECIMAL_POINT};
    for (size_t i = 0; i < FC_COUNT_OF(metrics); i++) {
        const size_t column = reader->columns[metrics[i].statistic];
        double value = 0;
        if (column > 0 && column < count && fc_text_same_name(cells[0], metrics[i].title) &&
            fc_quantity_parse(cells[column], FC_UNIT_NONE, &notation, &value, NULL) == FC_OK) {
            fc_bench_keep(&reader->result, metrics[i].field, value);
        }
    }
    return FC_OK;
}

const fc_log_format fc_aiperf_format = {.name = "aiperf",
                                        .state_bytes = sizeof(table_reader),
                                        .read_line = read_line,
                                        .finish = finish,
                                        .claims_json = claims_json,
                                        .read_json = read_json,
                                        .needs = FC_SERVING_LOG_NEEDS
                                        " serving.concurrency|serving.request_rate"};
