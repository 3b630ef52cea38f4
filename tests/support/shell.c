#include "tests/support/shell.h"

#include <csv.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/arena.h"

static fc_arena memory;
static const char *scratch;

static int run_in_shell(const char *command) {
    return system(command); // NOLINT(cert-env33-c): running shell commands is this file's job
}

static void remove_scratch(void) {
    run_in_shell("rm -rf \"$SCRATCH\"");
}

static const char *scratch_path(const char *name) {
    if (scratch == NULL) {
        scratch = mkdtemp(fc_arena_copy(&memory, "/tmp/fabricast-test-XXXXXX"));
        assert_non_null(scratch);
        setenv("SCRATCH", scratch, 1);
        atexit(remove_scratch);
    }
    return fc_arena_format(&memory, "%s/%s", scratch, name);
}

static const char *contents_of(const char *path) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    fseek(file, 0, SEEK_END);
    const size_t length = (size_t)ftell(file);
    rewind(file);
    char *text = fc_arena_alloc(&memory, length + 1, 1);
    assert_int_equal(fread(text, 1, length, file), length);
    fclose(file);
    return text;
}

enum { ANY_STATUS = -1 };

static shell_result FC_PRINTF(2, 0) run(int expected, const char *format, va_list arguments) {
    const char *command = fc_arena_vformat(&memory, format, arguments);
    const char *out = scratch_path(".out");
    const char *err = scratch_path(".err");
    const int status =
        run_in_shell(fc_arena_format(&memory, "(%s\n) >%s 2>%s </dev/null", command, out, err));
    const shell_result result = {WEXITSTATUS(status), contents_of(out), contents_of(err)};
    if (expected != ANY_STATUS && result.status != expected) {
        fail_msg("%s\nexited %d, not %d:\n%s", command, result.status, expected, result.err);
    }
    return result;
}

shell_result shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const shell_result result = run(ANY_STATUS, format, arguments);
    va_end(arguments);
    return result;
}

const char *shell_ok(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const shell_result result = run(0, format, arguments);
    va_end(arguments);
    return result.out;
}

const char *shell_refused(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const shell_result result = run(2, format, arguments);
    va_end(arguments);
    return result.err;
}

const char *scratch_file(const char *name, const char *text) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *shared_path(const char *relative) {
    const char *folder = getenv("FC_SHARED");
    const char *path = fc_arena_format(&memory, "%s/%s", folder ? folder : "../shared", relative);
    if (access(path, R_OK) != 0) {
        skip();
    }
    return path;
}

/* The CSV text last asked about, split into cells. */
static struct {
    const char *text;
    const char **cells;
    size_t cell_count;
    size_t column_count;
} parsed;

static void take_cell(void *text, size_t length, __attribute__((unused)) void *context) {
    parsed.cells = fc_arena_grow(&memory, parsed.cells, parsed.cell_count, sizeof *parsed.cells);
    parsed.cells[parsed.cell_count++] =
        fc_arena_format(&memory, "%.*s", (int)length, length ? (const char *)text : "");
}

static void end_row(__attribute__((unused)) int terminator, __attribute__((unused)) void *context) {
    if (parsed.column_count == 0) {
        parsed.column_count = parsed.cell_count;
    }
}

size_t csv_row_count(const char *csv) {
    if (parsed.text == NULL || strcmp(parsed.text, csv) != 0) {
        memset(&parsed, 0, sizeof parsed);
        parsed.text = fc_arena_copy(&memory, csv);
        struct csv_parser parser;
        csv_init(&parser, CSV_STRICT);
        csv_parse(&parser, csv, strlen(csv), take_cell, end_row, NULL);
        csv_fini(&parser, take_cell, end_row, NULL);
        csv_free(&parser);
    }
    return parsed.column_count == 0 ? 0 : parsed.cell_count / parsed.column_count - 1;
}

const char *csv_text(const char *csv, size_t row, const char *column) {
    const size_t row_count = csv_row_count(csv);
    for (size_t i = 0; row < row_count && i < parsed.column_count; i++) {
        if (strcmp(parsed.cells[i], column) == 0) {
            return parsed.cells[(row + 1) * parsed.column_count + i];
        }
    }
    fail_msg("no row %zu of column %s in:\n%.2000s", row, column, csv);
    return "";
}

double csv_number(const char *csv, size_t row, const char *column) {
    const char *text = csv_text(csv, row, column);
    char *end = NULL;
    const double number = strtod(text, &end);
    if (end == text || *end != '\0') {
        fail_msg("row %zu of column %s is \"%s\", not a number", row, column, text);
    }
    return number;
}
