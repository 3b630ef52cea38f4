/* What a line of a quote buys, from its words. */
#ifndef FC_SCENARIO_QUOTE_KINDS_H
#define FC_SCENARIO_QUOTE_KINDS_H

#include "scenario/quote/quote.h"

/* The kind that a user names: "copper-cable", or in other words, "DAC". False if it is none. */
bool fc_line_kind_named(const char *name, fc_line_kind *kind);

/* Fills the kind and the facts of a line that has an amount or a quantity. Returns false if its
 * stated kind is not known, and then reads it as if it had none. */
bool fc_line_read_kind(fc_quote_line *line);

#endif
