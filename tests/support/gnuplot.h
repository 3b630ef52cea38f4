/* A missing or faulty gnuplot. */
#ifndef FC_TESTS_SUPPORT_GNUPLOT_H
#define FC_TESTS_SUPPORT_GNUPLOT_H

#include "tests/support/shell.h"

/* Runs the program with this shell script as gnuplot; NULL leaves it with none. */
shell_result with_gnuplot(const char *script, const char *arguments);

#endif
