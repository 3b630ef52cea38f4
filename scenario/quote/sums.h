/* The arithmetic between a quote's lines: subtotals, discount lines and the total. */
#ifndef FC_SCENARIO_QUOTE_SUMS_H
#define FC_SCENARIO_QUOTE_SUMS_H

#include "scenario/quote/quote.h"

/* Whether a row with this text and no quantity states a sum. */
bool fc_text_states_sum(const char *text);

/* For lines whose kinds are read. Fills the totals and what is paid for each line, and adds a
 * problem for each sum that is wrong. */
void fc_quote_add_up(fc_quote *quote, fc_arena *arena);

#endif
