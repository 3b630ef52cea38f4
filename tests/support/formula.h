/* Works out the formulas that --explain prints, from their text alone. */
#ifndef FC_TESTS_SUPPORT_FORMULA_H
#define FC_TESTS_SUPPORT_FORMULA_H

#include "tests/support/check.h"

/* Numbers with their units, + - x / ^, brackets, and min, max, sqrt, ln, ceil and binomial_tail.
 * Other words are labels, and a semicolon ends the formula. Anything else fails the test. */
double formula_value(const char *text);

/* Checks the value of every term under "How it is worked out" against its formula, as closely as
 * three digits allow, and returns how many there were. `given` names the terms that are described
 * and not worked out, as in "|Ranks n|Algorithm|". */
int assert_terms_work_out(const char *output, const char *given);

#endif
