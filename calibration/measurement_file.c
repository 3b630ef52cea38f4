#include "calibration/measurement_file.h"

#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>

#include "calibration/logs/measure.h"
#include "core/source.h"
#include "core/text.h"
#include "scenario/case_table.h"

/* Times and memory outside these limits are a slip of the unit, or worse. */
#define SHORTEST_S 1e-9
#define LONGEST_S 1e6
#define LEAST_MEMORY_BYTES 1e6
#define MOST_MEMORY_BYTES 1e15

enum { MOST_STREAM_BYTES = 64 << 20 };

static const fc_key_filter measured_keys = {
    .sections = "cluster job sites scale_up network optical collective model training serving"};

typedef struct {
    fc_case_table cases;
    fc_key op_key;
    int time, memory; /* columns; -1 if absent */
    int id, group, source, note;
} table;

static const char *label(const fc_sheet_row *row, int column) {
    return column >= 0 && row->cells[column][0] != '\0' ? row->cells[column] : NULL;
}

static fc_status read_figure(const table *self, const fc_sheet_row *row, int column, fc_unit unit,
                             const double limits[2], double *figure, fc_error *error) {
    FC_TRY(fc_sheet_quantity(self->cases.sheet, row, (size_t)column, unit, figure, error));
    if (*figure < limits[0] || *figure > limits[1]) {
        size_t count = 0;
        return FC_REFUSE(
            error, "%s:%zu: %s: \"%.40s\" is out of range; allowed: %s to %s", self->cases.path,
            row->line, fc_sheet_columns(self->cases.sheet, &count)[column].name, row->cells[column],
            fc_show(limits[0], unit).text, fc_show(limits[1], unit).text);
    }
    return FC_OK;
}

static bool names_an_operation(const table *self, const fc_measurement *row,
                               const fc_inputs *inputs) {
    for (size_t i = 0; i < row->setting_count; i++) {
        if (fc_key_equal(row->settings[i].key, self->op_key)) {
            return true;
        }
    }
    /* A table of sizes and times alone takes its operation from the scenario. */
    return fc_sheet_find(self->cases.sheet, "collective.op") < 0 &&
           fc_inputs_find(inputs, self->op_key) != NULL;
}

static size_t collect_extras(const table *self, const fc_sheet_row *row, fc_extra_label *extras) {
    size_t column_count = 0;
    const fc_sheet_column *columns = fc_sheet_columns(self->cases.sheet, &column_count);
    size_t count = 0;
    for (int i = 0; i < (int)column_count; i++) {
        const bool is_known = self->cases.is_parameter[i] || i == self->time || i == self->memory ||
                              i == self->id || i == self->group || i == self->source ||
                              i == self->note;
        if (!is_known && label(row, i) != NULL) {
            extras[count++] = (fc_extra_label){columns[i].title, row->cells[i]};
        }
    }
    return count;
}

static fc_status add_row(const table *self, const fc_sheet_row *row, const fc_inputs *inputs,
                         fc_measurements *set, fc_error *error) {
    fc_setting settings[FC_MAX_SHEET_COLUMNS];
    fc_extra_label extras[FC_MAX_SHEET_COLUMNS];
    fc_measurement read = {.settings = settings,
                           .extras = extras,
                           .extra_count = collect_extras(self, row, extras),
                           .id = label(row, self->id),
                           .group = label(row, self->group),
                           .source = label(row, self->source),
                           .note = label(row, self->note),
                           .file = self->cases.path,
                           .line = row->line};
    FC_TRY(fc_case_table_settings(&self->cases, row, settings, &read.setting_count, error));
    if (label(row, self->time) == NULL) {
        return FC_REFUSE(error, "%s:%zu: measured_s is empty; give the time, or remove the row",
                         read.file, read.line);
    }
    FC_TRY(read_figure(self, row, self->time, FC_UNIT_SECONDS, (double[]){SHORTEST_S, LONGEST_S},
                       &read.measured_s, error));
    if (label(row, self->memory) != NULL) {
        FC_TRY(read_figure(self, row, self->memory, FC_UNIT_MEMORY_BYTES,
                           (double[]){LEAST_MEMORY_BYTES, MOST_MEMORY_BYTES},
                           &read.measured_memory_bytes, error));
    }
    const bool is_collective = names_an_operation(self, &read, inputs);
    for (size_t i = 0; !is_collective && i < read.setting_count; i++) {
        if (strcmp(fc_key_full_name(settings[i].key).text, "collective.size") == 0) {
            return FC_REFUSE(error,
                             "%s:%zu: the row has a collective.size but no collective.op; add that "
                             "column, or --set collective.op=allreduce",
                             read.file, read.line);
        }
    }
    read.kind = is_collective ? FC_MEASURED_COLLECTIVE : FC_MEASURED_TRAINING;
    FC_TRY_AT(fc_measurements_add(set, &read, error), error, "%s:%zu", read.file, read.line);
    return FC_OK;
}

static fc_status add_rows(table *self, const fc_inputs *inputs, fc_measurements *set,
                          fc_error *error) {
    fc_sheet *sheet = self->cases.sheet;
    self->time = fc_sheet_find(sheet, "measured_s");
    if (self->time < 0) {
        return FC_REFUSE(error, "%s: a measurement table needs a measured_s column",
                         self->cases.path);
    }
    self->memory = fc_sheet_find(sheet, "measured_memory_bytes");
    self->id = fc_sheet_find(sheet, "id");
    self->group = fc_sheet_find(sheet, "group");
    self->source = fc_sheet_find(sheet, "source");
    self->note = fc_sheet_find(sheet, "note");
    FC_TRY(fc_key_find("collective.op", &self->op_key, error));
    for (;;) {
        fc_sheet_row row;
        FC_TRY(fc_sheet_next(sheet, &row, error));
        if (row.cells == NULL) {
            return FC_OK;
        }
        FC_TRY(add_row(self, &row, inputs, set, error));
    }
}

static bool is_time_column(const char *name) {
    return fc_text_same_name(name, "measured_s");
}

/* A table is known by its extension or by its measured_s column. */
static bool is_table(const char *path, const char *encoding) {
    const char *extension = strrchr(path, '.');
    if (extension != NULL &&
        (strcasecmp(extension, ".csv") == 0 || strcasecmp(extension, ".tsv") == 0)) {
        return true;
    }
    fc_sheet *sheet = NULL;
    const fc_sheet_options options = {
        .is_known_column = is_time_column, .expected = "measured_s", .encoding = encoding};
    if (fc_sheet_open(path, &options, &sheet, NULL) != FC_OK) {
        return false;
    }
    fc_sheet_close(sheet);
    return true;
}

static fc_status read_table(fc_measurements *set, const char *path, const char *encoding,
                            const fc_inputs *inputs, fc_error *error) {
    table self;
    FC_TRY(fc_case_table_open(path, encoding, &measured_keys, &self.cases, error));
    const size_t earlier_count = set->count;
    const fc_status status = add_rows(&self, inputs, set, error);
    fc_sheet_close(self.cases.sheet);
    return status == FC_OK && set->count == earlier_count
               ? FC_REFUSE(error, "%s: the table has a header but no measurements", path)
               : status;
}

/* The sheet reader takes a path, so a table that came through a pipe is read from a copy. */
static fc_status read_table_text(fc_measurements *set, const fc_buffer *text,
                                 const fc_inputs *inputs, fc_error *error) {
    FILE *copy = tmpfile();
    if (copy == NULL) {
        return FC_FAIL(error, "cannot make a temporary file: %s", strerror(errno));
    }
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(copy));
    const bool copied =
        fwrite(text->bytes, 1, text->length, copy) == text->length && fseek(copy, 0, SEEK_SET) == 0;
    const fc_status status =
        copied ? read_table(set, path, NULL, inputs, error)
               : FC_FAIL(error, "cannot write a temporary file: %s", strerror(errno));
    fclose(copy);
    return status;
}

static bool mentions_time_column(const char *text) {
    while (*text != '\0' && strncasecmp(text, "measured_s", strlen("measured_s")) != 0) {
        text++;
    }
    return *text != '\0';
}

/* Standard input and other pipes can be read only once. */
static fc_status read_stream(fc_measurements *set, const char *path, const fc_inputs *inputs,
                             fc_buffer *text, fc_log *log, fc_error *error) {
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    FC_TRY(fc_source_read_all(path, inputs->encoding, MOST_STREAM_BYTES, text, error));
    if (text->length == 0) {
        return FC_REFUSE(error, "%s is empty", name);
    }
    if (mentions_time_column(text->bytes)) {
        return read_table_text(set, text, inputs, error);
    }
    FC_TRY(fc_log_parse(text->bytes, name, log, error));
    return fc_log_measure(log, name, inputs, set, error);
}

static fc_status read_file(fc_measurements *set, const char *path, const fc_inputs *inputs,
                           fc_error *error) {
    struct stat file;
    if (strcmp(path, "-") != 0 && (stat(path, &file) != 0 || S_ISREG(file.st_mode))) {
        return is_table(path, inputs->encoding)
                   ? read_table(set, path, inputs->encoding, inputs, error)
                   : fc_log_add_measurements(path, inputs, set, error);
    }
    fc_buffer text = {0};
    fc_log log = {0};
    const fc_status status = read_stream(set, path, inputs, &text, &log, error);
    fc_arena_free(&log.arena);
    fc_buffer_free(&text);
    return status;
}

fc_status fc_measurements_read(fc_measurements *set, const char *const *paths, size_t path_count,
                               const fc_inputs *inputs, fc_error *error) {
    if (path_count == 0) {
        return FC_REFUSE(error, "no measurements given; name a table with a measured_s column, or "
                                "a benchmark log");
    }
    for (size_t i = 0; i < path_count; i++) {
        FC_TRY(read_file(set, paths[i], inputs, error));
    }
    return set->count > 0 ? FC_OK : FC_REFUSE(error, "the files hold no usable measurement");
}
