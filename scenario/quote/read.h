/* Reads quotes and price lists. */
#ifndef FC_SCENARIO_QUOTE_READ_H
#define FC_SCENARIO_QUOTE_READ_H

#include "scenario/inputs.h"
#include "scenario/quote/quote.h"

/* Reads every row, into the inputs' arena and under their settings of `quote`. It fails only if the
 * file is no sheet of prices; what is wrong with its rows is among the quote's problems. */
fc_status fc_quote_read(fc_inputs *inputs, const char *path, fc_quote *quote, fc_error *error);

/* Adds "FILE:ROW: problem" to the message in `error` for each fatal problem, and each of arithmetic
 * if asked. Returns their count. */
size_t fc_quote_list_problems(const fc_quote *quote, bool with_arithmetic, fc_error *error);

/* Adds one line to a message that lists many. */
void fc_error_add_line(fc_error *error, const char *format, ...) FC_PRINTF(2, 3);

/* Reads the quotes that the `quote` study compares. A refusal names what is wrong with them all. */
fc_status fc_inputs_read_quotes(fc_inputs *inputs, const char *const *paths, size_t count,
                                fc_error *error);

#endif
