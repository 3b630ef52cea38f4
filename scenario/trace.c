#include "scenario/trace.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "core/source.h"
#include "core/text.h"
#include "scenario/json.h"
#include "scenario/sheet.h"

enum { MOST_NUMBERS = 50000000, LEAST_REQUESTS = 3, MOST_TOKENS = 1 << 24 };

typedef enum { ARRIVAL, INPUT, OUTPUT, FIELDS } field;

/* Of Azure, BurstGPT and Mooncake. */
enum { SPELLINGS = 3 };
static const char *const field_names[FIELDS][SPELLINGS] = {
    [ARRIVAL] = {"TIMESTAMP", "Timestamp", "timestamp"},
    [INPUT] = {"ContextTokens", "Request tokens", "input_length"},
    [OUTPUT] = {"GeneratedTokens", "Response tokens", "output_length"}};

typedef struct {
    double requests;
    double sum[FIELDS], squares[FIELDS]; /* of the two lengths */
    fc_buffer arrivals, blocks;          /* arrays of doubles */
} tally;

static size_t count_of(const fc_buffer *numbers) {
    return numbers->length / sizeof(double);
}

static double *sorted(fc_buffer *numbers) {
    double *values = (double *)(void *)numbers->bytes;
    gsl_sort(values, 1, count_of(numbers));
    return values;
}

static fc_status keep(fc_buffer *numbers, double value, fc_error *error) {
    if (count_of(numbers) == MOST_NUMBERS) {
        return FC_REFUSE(error, "more than %d requests or blocks; give a part of the trace",
                         MOST_NUMBERS);
    }
    fc_buffer_add(numbers, (const char *)&value, sizeof value);
    return numbers->exhausted ? FC_OUT_OF_MEMORY(error) : FC_OK;
}

static fc_status add_request(tally *self, const double values[FIELDS], fc_error *error) {
    const double latest = 1e19; /* nanoseconds since 1970 */
    if (!(fabs(values[ARRIVAL]) < latest)) {
        return FC_REFUSE(error, "the timestamp %g is out of range", values[ARRIVAL]);
    }
    for (field i = INPUT; i <= OUTPUT; i++) {
        if (!(values[i] >= 0 && values[i] <= MOST_TOKENS) || values[i] != floor(values[i])) {
            return FC_REFUSE(error,
                             "a length of %g is not allowed; use a whole number from 0 to %d",
                             values[i], MOST_TOKENS);
        }
    }
    if (values[INPUT] == 0 || values[OUTPUT] == 0) {
        return FC_OK;
    }
    self->requests++;
    for (field i = INPUT; i <= OUTPUT; i++) {
        self->sum[i] += values[i];
        self->squares[i] += values[i] * values[i];
    }
    return keep(&self->arrivals, values[ARRIVAL], error);
}

/* "2023-11-16 18:17:03.97996", with T or a space in the middle, as seconds since the year 0. A
 * zone after it is taken to be the same in every row. */
static bool read_date(const char *text, double *seconds) {
    static const char *const separators[] = {"-/", "-/", "T ", ":", ":"};
    enum {
        YEAR,
        MONTH,
        DAY,
        HOUR,
        MINUTE,
        PARTS,
        DECIMAL = 10,
        FIRST_YEAR = 1900,
        LAST_YEAR = 9999
    };
    long part[PARTS];
    char *end = NULL;
    for (size_t i = 0; i < PARTS; i++, text = end + 1) {
        part[i] = strtol(text, &end, DECIMAL);
        if (end == text || *end == '\0' || strchr(separators[i], *end) == NULL || part[i] < 0 ||
            part[i] > LAST_YEAR) {
            return false;
        }
    }
    const double second = strtod(text, &end);
    /* Years start in March, so that the leap day comes last. */
    const long year = part[YEAR] - (part[MONTH] <= 2);
    const long month = (part[MONTH] + 9) % 12;
    const long days =
        365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + part[DAY];
    *seconds = (double)(((days * 24 + part[HOUR]) * 60 + part[MINUTE]) * 60) + second;
    return end != text && *end != ',' && part[YEAR] >= FIRST_YEAR;
}

static bool is_known_column(const char *name) {
    bool is_known = false;
    for (size_t i = 0; i < (size_t)FIELDS * SPELLINGS; i++) {
        is_known |= fc_text_same_name(name, field_names[i / SPELLINGS][i % SPELLINGS]);
    }
    return is_known;
}

static fc_status find_columns(const fc_sheet *sheet, size_t columns[FIELDS], fc_error *error) {
    for (field i = ARRIVAL; i < FIELDS; i++) {
        int found = -1;
        for (size_t j = 0; j < SPELLINGS && found < 0; j++) {
            found = fc_sheet_find(sheet, field_names[i][j]);
        }
        if (found < 0) {
            return FC_REFUSE(error, "the trace has no column %s or %s", field_names[i][0],
                             field_names[i][1]);
        }
        columns[i] = (size_t)found;
    }
    return FC_OK;
}

static fc_status read_rows(const char *path, fc_sheet *sheet, tally *self, fc_error *error) {
    size_t columns[FIELDS];
    FC_TRY_AT(find_columns(sheet, columns, error), error, "%s", path);
    fc_sheet_row row;
    FC_TRY(fc_sheet_next(sheet, &row, error));
    while (row.cells != NULL) {
        double values[FIELDS];
        const char *arrival = row.cells[columns[ARRIVAL]];
        const bool is_date = strchr(arrival, ':') != NULL;
        if (is_date && !read_date(arrival, &values[ARRIVAL])) {
            return FC_REFUSE(error,
                             "%s:%zu: the timestamp \"%.40s\" is not allowed; use a number, or a "
                             "date and time such as 2023-11-16 18:17:03.98",
                             path, row.line, arrival);
        }
        for (field i = is_date ? INPUT : ARRIVAL; i < FIELDS; i++) {
            FC_TRY(fc_sheet_quantity(sheet, &row, columns[i], FC_UNIT_NONE, &values[i], error));
        }
        FC_TRY_AT(add_request(self, values, error), error, "%s:%zu", path, row.line);
        FC_TRY(fc_sheet_next(sheet, &row, error));
    }
    return FC_OK;
}

static fc_status read_table(const char *path, const char *encoding, tally *self, fc_error *error) {
    const fc_sheet_options options = {is_known_column, .expected = "a column of a request trace",
                                      .encoding = encoding};
    fc_sheet *sheet = NULL;
    FC_TRY(fc_sheet_open(path, &options, &sheet, error));
    const fc_status status = read_rows(path, sheet, self, error);
    fc_sheet_close(sheet);
    return status;
}

static fc_status add_object(tally *self, const cJSON *request, fc_error *error) {
    double values[FIELDS];
    for (field i = ARRIVAL; i < FIELDS; i++) {
        const char *name = field_names[i][SPELLINGS - 1];
        const cJSON *member = cJSON_GetObjectItem(request, name);
        if (!cJSON_IsNumber(member)) {
            return FC_REFUSE(error, "each request needs a number \"%s\"", name);
        }
        values[i] = member->valuedouble;
    }
    const cJSON *block = NULL;
    cJSON_ArrayForEach (block, cJSON_GetObjectItem(request, "hash_ids")) {
        if (!cJSON_IsNumber(block)) {
            return FC_REFUSE(error, "\"hash_ids\" must be a list of numbers");
        }
        FC_TRY(keep(&self->blocks, block->valuedouble, error));
    }
    return add_request(self, values, error);
}

static fc_status add_line(tally *self, const char *text, fc_error *error) {
    if (text[strspn(text, " \t\r")] == '\0') {
        return FC_OK;
    }
    cJSON *request = NULL;
    FC_TRY(fc_json_parse(text, "one request on each line", &request, error));
    const fc_status status = add_object(self, request, error);
    cJSON_Delete(request);
    return status;
}

/* `text` holds the start of the file, and then whatever is left of a line. */
static fc_status read_lines(const char *path, fc_source *source, fc_buffer *text, tally *self,
                            fc_error *error) {
    size_t line = 1;
    for (size_t held = 0; text->length > held;) {
        char *start = text->bytes;
        for (char *end = NULL; (end = strchr(start, '\n')) != NULL; start = end + 1, line++) {
            *end = '\0';
            FC_TRY_AT(add_line(self, start, error), error, "%s:%zu", path, line);
        }
        held = text->length = text->length - (size_t)(start - text->bytes);
        memmove(text->bytes, start, held + 1);
        if (held > FC_MAX_JSON_BYTES) {
            return FC_REFUSE(error, "%s:%zu: the line is too long for one request", path, line);
        }
        FC_TRY(fc_source_read(source, text, error));
    }
    FC_TRY_AT(add_line(self, text->bytes, error), error, "%s:%zu", path, line);
    return FC_OK;
}

static fc_status read_requests(const char *path, const char *encoding, tally *self,
                               fc_error *error) {
    fc_source *source = NULL;
    FC_TRY(fc_source_open(path, encoding, &source, error));
    fc_buffer text = {0};
    fc_status status = fc_source_read(source, &text, error);
    if (status == FC_OK) {
        const bool is_json = text.length > 0 && text.bytes[strspn(text.bytes, " \t\r\n")] == '{';
        status = is_json ? read_lines(path, source, &text, self, error)
                         : read_table(path, encoding, self, error);
    }
    fc_buffer_free(&text);
    fc_source_close(source);
    return status;
}

static double spread_of(const tally *self, field length) {
    const double mean = self->sum[length] / self->requests;
    return sqrt(fc_max(self->squares[length] / self->requests / (mean * mean) - 1, 0));
}

/* A block that an earlier prompt had is a hit, in a cache that never forgets. */
static double repeated_share(fc_buffer *blocks) {
    const double *ids = sorted(blocks);
    double repeats = 0;
    for (size_t i = 1; i < count_of(blocks); i++) {
        repeats += ids[i] == ids[i - 1];
    }
    return repeats / (double)count_of(blocks);
}

static fc_status summarise(tally *self, fc_request_mix *mix, fc_error *error) {
    if (self->requests < LEAST_REQUESTS) {
        return FC_REFUSE(error, "a trace needs at least %d requests that have tokens",
                         LEAST_REQUESTS);
    }
    double *gaps = sorted(&self->arrivals);
    const size_t gap_count = count_of(&self->arrivals) - 1;
    for (size_t i = 0; i < gap_count; i++) {
        gaps[i] = gaps[i + 1] - gaps[i];
    }
    const double mean_gap = gsl_stats_mean(gaps, 1, gap_count);
    if (!isnormal(mean_gap)) {
        return FC_REFUSE(error,
                         "every request has the same timestamp, so the trace has no arrivals");
    }
    mix->burstiness = gsl_stats_sd_with_fixed_mean(gaps, 1, gap_count, mean_gap) / mean_gap;
    mix->input_tokens = self->sum[INPUT] / self->requests;
    mix->output_tokens = self->sum[OUTPUT] / self->requests;
    mix->input_spread = spread_of(self, INPUT);
    mix->output_spread = spread_of(self, OUTPUT);
    if (count_of(&self->blocks) > 0) {
        mix->prefix_hits = repeated_share(&self->blocks);
    }
    return FC_OK;
}

fc_status fc_trace_read(const char *path, const char *encoding, fc_request_mix *mix,
                        fc_error *error) {
    if (strcmp(path, "-") == 0) {
        return FC_REFUSE(error, "a trace must be a file, not standard input");
    }
    tally self = {0};
    fc_status status = read_requests(path, encoding, &self, error);
    if (status == FC_OK && (status = summarise(&self, mix, error)) != FC_OK) {
        fc_error_prefix(error, "%s", path);
    }
    fc_buffer_free(&self.arrivals);
    fc_buffer_free(&self.blocks);
    return status;
}
