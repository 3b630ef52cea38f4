#include "calibration/measurement_file.h"

#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>

#include "calibration/kinds/kind.h"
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
    int figures[FC_MEASURED_KINDS][FC_MAX_FIGURES]; /* columns; -1 if absent */
    int memory, id, group, source, note;
    bool is_read[FC_MAX_SHEET_COLUMNS];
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

static bool sets_key(const fc_measurement *row, const char *name) {
    for (size_t i = 0; i < row->setting_count; i++) {
        if (strcmp(fc_key_full_name(row->settings[i].key).text, name) == 0) {
            return true;
        }
    }
    return false;
}

/* A table of sizes and times alone takes its operation from the scenario. */
static bool has_marker(const table *self, const fc_measurement *row, const fc_inputs *inputs,
                       const char *marker) {
    fc_key key;
    return fc_sheet_find(self->cases.sheet, marker) >= 0
               ? sets_key(row, marker)
               : fc_key_find(marker, &key, NULL) == FC_OK && fc_inputs_find(inputs, key) != NULL;
}

static bool has_figure(const table *self, const fc_sheet_row *row, fc_measured_kind kind) {
    for (size_t f = 0; f < fc_measured_descriptor_of(kind)->figure_count; f++) {
        if (label(row, self->figures[kind][f]) != NULL) {
            return true;
        }
    }
    return false;
}

static fc_column_name first_measured_column(const table *self) {
    for (fc_measured_kind kind = 0; kind < (unsigned)FC_MEASURED_KINDS; kind++) {
        const fc_measured_descriptor *descriptor = fc_measured_descriptor_of(kind);
        for (size_t f = 0; f < descriptor->figure_count; f++) {
            if (self->figures[kind][f] >= 0) {
                return fc_figure_column("measured_", &descriptor->figures[f], "");
            }
        }
    }
    return (fc_column_name){""};
}

/* Of the kinds whose figures the row gives, the one that its settings mark, or else the last. */
static fc_status choose_kind(const table *self, const fc_sheet_row *row, const fc_inputs *inputs,
                             fc_measurement *read, fc_error *error) {
    bool found = false;
    for (fc_measured_kind kind = 0; kind < (unsigned)FC_MEASURED_KINDS; kind++) {
        const char *marker = fc_measured_descriptor_of(kind)->marker;
        const bool gives_figure = has_figure(self, row, kind);
        if (!gives_figure && marker != NULL && sets_key(read, marker)) {
            return FC_REFUSE(
                error, "%s:%zu: %s is empty; give the time, or remove the row", read->file,
                read->line,
                fc_figure_column("measured_", fc_measured_descriptor_of(kind)->figures, "").text);
        }
        if (gives_figure) {
            read->kind = kind;
            found = true;
            if (marker != NULL && has_marker(self, read, inputs, marker)) {
                return FC_OK;
            }
        }
    }
    if (!found) {
        return FC_REFUSE(error, "%s:%zu: %s is empty; give the time, or remove the row", read->file,
                         read->line, first_measured_column(self).text);
    }
    if (sets_key(read, "collective.size")) {
        return FC_REFUSE(error,
                         "%s:%zu: the row has a collective.size but no collective.op; add that "
                         "column, or --set collective.op=allreduce",
                         read->file, read->line);
    }
    return FC_OK;
}

/* One measurement for each figure that the row gives. */
static fc_status add_figures(const table *self, const fc_sheet_row *row, fc_measurement *read,
                             fc_measurements *set, fc_error *error) {
    const fc_measured_descriptor *kind = fc_measured_descriptor_of(read->kind);
    for (read->figure = 0; read->figure < kind->figure_count; read->figure++) {
        const int column = self->figures[read->kind][read->figure];
        const bool is_rate = kind->figures[read->figure].is_rate;
        if (label(row, column) == NULL) {
            continue;
        }
        const double limits[] = {is_rate ? 1 / LONGEST_S : SHORTEST_S,
                                 is_rate ? 1 / SHORTEST_S : LONGEST_S};
        double value = 0;
        FC_TRY(read_figure(self, row, column, is_rate ? FC_UNIT_PER_S : FC_UNIT_SECONDS, limits,
                           &value, error));
        read->measured_s = is_rate ? 1 / value : value;
        FC_TRY_AT(fc_measurements_add(set, read, error), error, "%s:%zu", read->file, read->line);
        read->shares_run = true;
    }
    return FC_OK;
}

static size_t collect_extras(const table *self, const fc_sheet_row *row, fc_extra_label *extras) {
    size_t column_count = 0;
    const fc_sheet_column *columns = fc_sheet_columns(self->cases.sheet, &column_count);
    size_t count = 0;
    for (int i = 0; i < (int)column_count; i++) {
        if (!self->cases.is_parameter[i] && !self->is_read[i] && label(row, i) != NULL) {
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
    FC_TRY(choose_kind(self, row, inputs, &read, error));
    if (label(row, self->memory) != NULL) {
        FC_TRY(read_figure(self, row, self->memory, FC_UNIT_MEMORY_BYTES,
                           (double[]){LEAST_MEMORY_BYTES, MOST_MEMORY_BYTES},
                           &read.measured_memory_bytes, error));
    }
    return add_figures(self, row, &read, set, error);
}

static int take_column(table *self, const char *name) {
    const int column = fc_sheet_find(self->cases.sheet, name);
    if (column >= 0) {
        self->is_read[column] = true;
    }
    return column;
}

static fc_status add_rows(table *self, const fc_inputs *inputs, fc_measurements *set,
                          fc_error *error) {
    fc_sheet *sheet = self->cases.sheet;
    for (fc_measured_kind kind = 0; kind < (unsigned)FC_MEASURED_KINDS; kind++) {
        const fc_measured_descriptor *descriptor = fc_measured_descriptor_of(kind);
        for (size_t f = 0; f < descriptor->figure_count; f++) {
            self->figures[kind][f] =
                take_column(self, fc_figure_column("measured_", &descriptor->figures[f], "").text);
        }
    }
    if (first_measured_column(self).text[0] == '\0') {
        return FC_REFUSE(error,
                         "%s: a measurement table needs a measured_s column, or another of the "
                         "measured columns in docs/calibration.md",
                         self->cases.path);
    }
    self->memory = take_column(self, "measured_memory_bytes");
    self->id = take_column(self, "id");
    self->group = take_column(self, "group");
    self->source = take_column(self, "source");
    self->note = take_column(self, "note");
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
    for (fc_measured_kind kind = 0; kind < (unsigned)FC_MEASURED_KINDS; kind++) {
        const fc_measured_descriptor *descriptor = fc_measured_descriptor_of(kind);
        for (size_t f = 0; f < descriptor->figure_count; f++) {
            if (fc_text_same_name(
                    name, fc_figure_column("measured_", &descriptor->figures[f], "").text)) {
                return true;
            }
        }
    }
    return false;
}

/* A table is known by its extension or by a measured column. */
static bool has_column(const char *path, const char *encoding, bool (*is_known)(const char *name)) {
    fc_sheet *sheet = NULL;
    const fc_sheet_options options = {
        .is_known_column = is_known, .expected = "", .encoding = encoding};
    if (fc_sheet_open(path, &options, &sheet, NULL) != FC_OK) {
        return false;
    }
    fc_sheet_close(sheet);
    return true;
}

/* A benchmark's summary has a row for each metric, and is read as a log. */
static bool is_metric_column(const char *name) {
    return fc_text_same_name(name, "Metric");
}

static bool is_table(const char *path, const char *encoding) {
    const char *extension = strrchr(path, '.');
    const bool is_sheet = extension != NULL && (strcasecmp(extension, ".csv") == 0 ||
                                                strcasecmp(extension, ".tsv") == 0);
    return has_column(path, encoding, is_time_column) ||
           (is_sheet && !has_column(path, encoding, is_metric_column));
}

static fc_status read_table(fc_measurements *set, const char *path, const char *encoding,
                            const fc_inputs *inputs, fc_error *error) {
    table self = {0};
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
    while (*text != '\0' && strncasecmp(text, "measured_", strlen("measured_")) != 0) {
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
    return set->count > 0 || set->takes_failed_runs
               ? FC_OK
               : FC_REFUSE(error, "the files hold no usable measurement");
}
