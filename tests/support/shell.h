/* Runs the program as a user would. `fabricast` is on PATH, $SCRATCH names an empty folder that is
 * removed at exit, and the working folder is the top of the source tree. */
#ifndef FC_TESTS_SUPPORT_SHELL_H
#define FC_TESTS_SUPPORT_SHELL_H

#include "tests/support/check.h"

/* The text stays valid until the test program ends. */
typedef struct {
    int status;
    const char *out;
    const char *err;
} shell_result;

shell_result shell(const char *format, ...) FC_PRINTF(1, 2);

/* Standard output of a command that must exit 0. */
const char *shell_ok(const char *format, ...) FC_PRINTF(1, 2);

/* Standard error of a command that must exit 2. */
const char *shell_refused(const char *format, ...) FC_PRINTF(1, 2);

/* Writes $SCRATCH/name and returns its path. */
const char *scratch_file(const char *name, const char *text);

/* The path of a file under the folder of outside data; skips the test if it is absent. */
const char *shared_path(const char *relative);

/* Cells of CSV output, by data row from 0 and column name. A missing cell fails the test. */
size_t csv_row_count(const char *csv);
const char *csv_text(const char *csv, size_t row, const char *column);
double csv_number(const char *csv, size_t row, const char *column);

#endif
