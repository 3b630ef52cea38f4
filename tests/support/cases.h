/* Builds cases through the library, from presets and assignments. */
#ifndef FC_TESTS_SUPPORT_CASES_H
#define FC_TESTS_SUPPORT_CASES_H

#include "analysis/study.h"
#include "tests/support/check.h"

/* Loads assignments separated by spaces: "cluster.gpu=h100 network.rate=400Gb/s". The case stays
 * valid until the test program ends. */
fc_status try_case(fc_case *loaded, fc_error *error, const char *format, ...) FC_PRINTF(3, 4);

/* As try_case, but a refusal fails the test. */
void load_case(fc_case *loaded, const char *format, ...) FC_PRINTF(2, 3);

/* One numeric column of a study that must succeed on these assignments. */
double study_number(const fc_study *study, const char *column, const char *format, ...)
    FC_PRINTF(3, 4);

#endif
